//! What `#[deep_recursive]` and `Deep` do. Any warning that the mark adds fails the build.

#![forbid(unsafe_op_in_unsafe_fn)]
#![deny(warnings)]

mod blocks;
mod drops;
mod futures;
mod other_stacks;
mod segments;
mod signatures;
mod tail_calls;
mod wrapper;

use std::hint::black_box;
use tailcall_runtime::deep_recursive;

/// Runs `leaf` under `depth` marked calls.
#[deep_recursive]
fn at_depth<T>(depth: u64, leaf: &mut dyn FnMut() -> T) -> T {
    if depth == 0 { leaf() } else { black_box(at_depth(depth - 1, leaf)) }
}

/// Returns `depth`, by that many marked calls.
#[deep_recursive]
fn count(depth: u64) -> u64 {
    if depth == 0 { 0 } else { black_box(count(depth - 1)) + 1 }
}
