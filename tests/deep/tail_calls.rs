//! Beside the other two attributes, tail calls stay jumps and the other calls cannot overflow.

use std::cell::RefCell;
use std::collections::BTreeSet;
use tailcall_runtime::{deep_recursive, non_tail, tail_recursive, trampoline};
use tailcall_tests::{DEEP, on_a_small_stack};

thread_local! {
    static FRAMES: RefCell<BTreeSet<usize>> = const { RefCell::new(BTreeSet::new()) };
}

/// Counts the places that calls run at. A distance would mean nothing between two segments.
fn note_frame() {
    let local = 0_u8;
    FRAMES.with_borrow_mut(|frames| frames.insert(std::hint::black_box(&raw const local).addr()));
}

/// Makes `spin` tail calls to `$next`, and then nests `nest` calls to it.
macro_rules! function {
    ($(#[$attribute:meta])* $name:ident calls $next:ident) => {
        $(#[$attribute])*
        fn $name(nest: u64, spin: u64) -> u64 {
            note_frame();
            match (nest, spin) {
                (0, 0) => 0,
                (_, 0) => non_tail!($next(nest - 1, 2)) + 1,
                _ => $next(nest, spin - 1),
            }
        }
    };
}

function!(#[deep_recursive] #[tail_recursive] deep_first calls deep_first);
function!(#[tail_recursive] #[deep_recursive] deep_second calls deep_second);
function!(#[deep_recursive] #[trampoline] open_first calls open_second);
function!(#[trampoline] #[deep_recursive] open_second calls open_first);

#[deep_recursive]
mod block {
    use super::note_frame;
    use super::{non_tail, tail_recursive, trampoline};

    #[tail_recursive]
    pub fn member(nest: u64, spin: u64) -> u64 {
        note_frame();
        match (nest, spin) {
            (0, 0) => 0,
            (_, 0) => non_tail!(member(nest - 1, 2)) + 1,
            _ => member(nest, spin - 1),
        }
    }

    #[tail_recursive]
    pub const fn gcd(a: u64, b: u64) -> u64 {
        if b == 0 { a } else { gcd(b, a % b) }
    }

    pub struct Group;

    #[trampoline]
    impl Group {
        pub fn eval(nest: u64, spin: u64) -> u64 {
            match (nest, spin) {
                (0, 0) => 0,
                (_, 0) => non_tail!(Self::eval(nest - 1, 2)) + 1,
                _ => Self::apply(nest, spin),
            }
        }

        fn apply(nest: u64, spin: u64) -> u64 {
            note_frame();
            Self::eval(nest, spin - 1)
        }
    }
}

#[test]
fn in_either_order_and_in_a_marked_block() {
    let functions =
        [deep_first, deep_second, open_first, open_second, block::member, block::Group::eval];
    for function in functions {
        on_a_small_stack(|| {
            function(0, 10_000);
            let frames = FRAMES.take().len();
            // Recursion would have 10,000. AddressSanitizer moves a local among some 2,000 places.
            assert!((1..5_000).contains(&frames), "{frames}");
            assert_eq!(function(20_000, 2), 20_000);
        });
    }
}

#[test]
fn a_const_loop_in_a_marked_block_stays_const() {
    const GCD: u64 = block::gcd(12, 18);
    assert_eq!(GCD, 6);
}

#[test]
fn a_chain_moves_to_the_segment_of_a_step_that_only_passes_the_call_on() {
    #[trampoline]
    fn enter(n: u64) -> u64 {
        pass_on(n)
    }

    #[trampoline]
    #[deep_recursive]
    fn pass_on(n: u64) -> u64 {
        recurse(n)
    }

    #[trampoline]
    fn recurse(n: u64) -> u64 {
        n.checked_sub(1).map_or(0, enter) + 1
    }

    assert_eq!(on_a_small_stack(|| enter(20_000)), 20_001);
}

#[test]
fn a_group_of_boxed_futures() {
    type Count = std::pin::Pin<Box<dyn Future<Output = u64> + Send>>;
    struct Group;
    #[deep_recursive]
    #[trampoline]
    impl Group {
        fn jump(n: u64) -> Count {
            Box::pin(async move { if n == 0 { 0 } else { Self::nest(n - 1).await } })
        }
        fn nest(n: u64) -> Count {
            Box::pin(async move {
                if n > 0 { non_tail!(Self::jump(n)).await + 1 } else { Self::jump(n).await }
            })
        }
    }
    assert_eq!(on_a_small_stack(|| tailcall_tests::block_on(Group::jump(DEEP))), DEEP - 1);
}
