//! A marked function drops what an unmarked one drops, in the same order.

use crate::at_depth;
use tailcall_tests::take_log;

#[allow(clippy::boxed_local, reason = "each kind of parameter is under test")]
mod program {
    include!("../programs/drop_order.rs");
}

#[test]
fn the_order_is_plain_rusts_whether_or_not_the_call_moves() {
    program::plain::run();
    let expected = take_log();
    assert!(expected.len() > 50);
    // One of these depths is at the edge of the thread's own stack.
    for depth in 0..1_000 {
        at_depth(depth, &mut program::marked::run);
        assert_eq!(take_log(), expected, "at depth {depth}");
    }
}
