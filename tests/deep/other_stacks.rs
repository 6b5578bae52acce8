//! Other code may switch stacks too.

use crate::{at_depth, count};
use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult};
use tailcall_tests::{DEEP, on_a_small_stack};

/// Waits under `depth` marked calls, and then makes `more`.
fn waiting_at(depth: u64, more: u64) -> Coroutine<(), (), u64> {
    let stack = DefaultStack::new(128 << 10).unwrap();
    let mut coroutine = Coroutine::with_stack(stack, move |yielder, ()| {
        at_depth(depth, &mut || {
            yielder.suspend(());
            count(more)
        })
    });
    assert_eq!(coroutine.resume(()), CoroutineResult::Yield(()));
    coroutine
}

#[test]
fn inside_stacker() {
    on_a_small_stack(|| {
        for depth in [0, 1, 20_000] {
            assert_eq!(at_depth(depth, &mut || stacker::grow(128 << 10, || count(DEEP))), DEEP);
        }
    });
}

#[test]
fn coroutines_leave_their_segments_in_any_order() {
    on_a_small_stack(|| {
        for order in [[0, 1, 2], [2, 1, 0], [1, 0, 2], [1, 2, 0]] {
            let mut coroutines = order.map(|_| at_depth(2_000, &mut || waiting_at(2_000, 20_000)));
            for index in order {
                assert_eq!(coroutines[index].resume(()), CoroutineResult::Return(20_000));
                assert_eq!(count(20_000), 20_000);
            }
        }
    });
}

#[test]
fn many_shallow_coroutines_stay_within_the_limit() {
    let coroutines: Vec<_> = (0..200).map(|_| waiting_at(1, 1)).collect();
    for mut coroutine in coroutines {
        assert_eq!(coroutine.resume(()), CoroutineResult::Return(1));
    }
}

#[test]
fn a_coroutine_is_dropped_while_it_waits_on_a_segment() {
    on_a_small_stack(|| {
        drop(waiting_at(2_000, 0));
        assert_eq!(count(DEEP), DEEP);
    });
}
