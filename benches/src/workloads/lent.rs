//! Handlers that lend a local to a helper, which keeps it in memory.

use super::handlers::{CODE, Code, Op, fetch, fuel};
use crate::{Form, Run, Workload};
use std::hint::black_box;

/// In one codegen unit with its callers, the optimiser sees that this keeps no address.
#[inline(never)]
pub fn pick(choices: &mut [u64; 3], by: u64) -> u64 {
    std::mem::take(&mut choices[(by & 3).min(2) as usize])
}

/// The same where the optimiser cannot see that, as in another crate.
#[inline(always)]
fn pick_out_of_sight(choices: &mut [u64; 3], by: u64) -> u64 {
    pick(black_box(choices), by)
}

/// Goes on through a `next!` macro, which hides the call from the attribute.
mod in_macro {
    use super::*;

    macro_rules! next {
        ($code:ident, $pc:ident, $fuel:expr, $top:expr) => {
            tail!(TABLE[fetch($code, $pc) as usize]($code, $pc + 1, $fuel, $top))
        };
    }

    handlers! { [] fn(code: &'a Code, pc: usize, fuel: u64, top: u64);
        add { next!(code, pc, fuel, top.wrapping_add(fuel)) }
        mix {
            let mut choices = [fuel, fuel >> 1, !fuel];
            let top = top ^ pick(&mut choices, fuel);
            next!(code, pc, fuel, top)
        }
        burn { if fuel == 0 { top } else { next!(code, pc, fuel - 1, top) } }
    }

    pub fn forms(fuel: u64) -> Vec<(Form, Run)> {
        runs!([Table Plain Become Thunks Tramp] |form, finish| {
            finish(form::burn(black_box(&CODE), 0, fuel, 1))
        })
    }
}

mod escaping {
    use super::*;

    handlers! { [] fn(code: &'a Code, pc: usize, fuel: u64, top: u64);
        add { tail!(TABLE[fetch(code, pc) as usize](code, pc + 1, fuel, top.wrapping_add(fuel))) }
        mix {
            let mut choices = [fuel, fuel >> 1, !fuel];
            let top = top ^ pick_out_of_sight(&mut choices, fuel);
            tail!(TABLE[fetch(code, pc) as usize](code, pc + 1, fuel, top))
        }
        burn {
            if fuel == 0 {
                top
            } else {
                tail!(TABLE[fetch(code, pc) as usize](code, pc + 1, fuel - 1, top))
            }
        }
    }

    pub fn forms(fuel: u64) -> Vec<(Form, Run)> {
        runs!([Table Plain Become Thunks Tramp] |form, finish| {
            finish(form::burn(black_box(&CODE), 0, fuel, 1))
        })
    }
}

fn by_hand(
    code: &Code,
    mut fuel: u64,
    mut top: u64,
    helper: impl Fn(&mut [u64; 3], u64) -> u64,
) -> u64 {
    let (mut op, mut pc) = (Op::Burn, 0);
    loop {
        match op {
            Op::Add => top = top.wrapping_add(fuel),
            Op::Mix => {
                let mut choices = [fuel, fuel >> 1, !fuel];
                top ^= helper(&mut choices, fuel);
            }
            Op::Burn if fuel == 0 => return top,
            Op::Burn => fuel -= 1,
        }
        (op, pc) = (fetch(code, pc), pc + 1);
    }
}

pub fn workloads(size: usize) -> [Workload; 2] {
    let (fuel, steps) = fuel(size);
    [
        super::workload("lent local, `next!`", steps, in_macro::forms(fuel), move || {
            by_hand(black_box(&CODE), fuel, 1, pick)
        }),
        super::workload("escaping local", steps, escaping::forms(fuel), move || {
            by_hand(black_box(&CODE), fuel, 1, pick_out_of_sight)
        }),
    ]
}
