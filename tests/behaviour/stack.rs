//! The stack that a chain uses does not depend on its length.

use tailcall_runtime::{tail, tail_fn, tail_recursive, trampoline};
use tailcall_tests::{gauge, stack_used};

#[tail_recursive]
fn self_loop(n: u64) {
    gauge();
    if n > 0 {
        self_loop(n - 1);
    }
}

#[trampoline]
mod group {
    pub fn ping(n: u64) {
        super::gauge();
        if n > 0 {
            pong(n, 1);
        }
    }

    fn pong(n: u64, step: u64) {
        ping(n - step);
    }
}

#[trampoline]
type Step = fn(u64) -> Option<()>;

static STEPS: [Step; 2] = [tail_fn!(open), tail_fn!(through_table)];

macro_rules! next {
    ($n:expr) => {
        tail!(STEPS[$n as usize % 2]($n))
    };
}

#[trampoline]
fn open(n: u64) -> Option<()> {
    gauge();
    through_table(n.checked_sub(1)?)
}

#[trampoline]
fn through_table(n: u64) -> Option<()> {
    gauge();
    let n = n.checked_sub(1)?;
    next!(n)
}

#[test]
fn a_loop_is_as_deep_after_a_million_calls_as_after_ten() {
    for chain in [self_loop, group::ping] {
        assert_eq!(stack_used(|| chain(10)), stack_used(|| chain(1_000_000)));
    }
}

#[test]
fn an_open_chain_stops_growing_within_its_budget() {
    let [short, long] = [1_000, 1_000_000].map(|calls| stack_used(|| open(calls)));
    assert_eq!(short, long);
    let bound = if cfg!(feature = "count-calls") { 32 << 10 } else { 16 << 10 };
    assert!(long < bound, "{long} bytes");
}

/// Without optimisation each direct call takes a frame, so a deeper stack shows that they are made.
#[test]
#[cfg(debug_assertions)]
fn direct_calls_start_again_after_a_return_to_the_driver() {
    #[trampoline]
    fn ping(n: u64) {
        if n == 0 { tailcall_runtime::non_tail!(gauge()) } else { pong(n - 1) }
    }

    #[trampoline]
    fn pong(n: u64) {
        ping(n);
    }

    let depths: Vec<usize> = (100..110).map(|calls| stack_used(|| ping(calls))).collect();
    assert!(depths.iter().min() < depths.iter().max(), "{depths:?}");
}
