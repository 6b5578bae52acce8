//! What the environment may change.

use std::env;

/// Enough to spread the cost of starting rustc, while its memory stays small.
pub const PROGRAMS_PER_FILE: usize = 70;

pub fn seeds(default_count: u64) -> impl Iterator<Item = u64> {
    let first = setting("TAILCALL_SEED", 1);
    (0..setting("TAILCALL_PROGRAMS", default_count)).map(move |index| first.wrapping_add(index))
}

pub fn with_become() -> bool {
    setting("TAILCALL_BECOME", 0) != 0
}

fn setting(name: &str, default: u64) -> u64 {
    let parse = |text: String| text.parse().unwrap_or_else(|_| panic!("{name} must be a number"));
    env::var(name).map_or(default, parse)
}
