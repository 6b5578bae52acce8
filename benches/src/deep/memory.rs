//! How much memory recursion takes, and how much of it stays when the recursion has returned.

use super::Form;

pub const DEPTHS: [usize; 5] = [1_000, 10_000, 100_000, 1_000_000, 10_000_000];

/// Resident bytes, beyond what the process had before the recursion.
pub struct Memory {
    pub at_the_bottom: usize,
    pub afterwards: usize,
}

/// `None` where there is no `/proc` to ask.
pub fn measure(form: &Form, depth: usize) -> Option<Memory> {
    form.on_a_new_thread(|| {
        let (before, mut at_the_bottom) = (resident()?, None);
        (form.descend)(depth, &mut || at_the_bottom = resident());
        Some(Memory {
            at_the_bottom: at_the_bottom?.saturating_sub(before),
            afterwards: resident()?.saturating_sub(before),
        })
    })
}

fn resident() -> Option<usize> {
    let totals = std::fs::read_to_string("/proc/self/smaps_rollup").ok()?;
    let kibibytes = totals.lines().find_map(|line| line.strip_prefix("Anonymous:"))?;
    Some(kibibytes.trim_end_matches("kB").trim().parse::<usize>().ok()? << 10)
}
