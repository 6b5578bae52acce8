//! Handlers that lend a local to a helper, and then go on from their body or from a macro.

use std::hint::black_box;
use tailcall_runtime::{tail, tail_fn, trampoline};

#[trampoline]
type Op = fn(usize, u64) -> u64;

static OPS: [Op; 3] = [tail_fn!(op_in_body), tail_fn!(op_in_macro), tail_fn!(halt)];

macro_rules! next {
    ($pc:expr, $top:expr) => {
        tail!(OPS[$pc % 3]($pc + 1, $top))
    };
}

#[inline(never)]
fn helper(scratch: &mut [u64; 2], top: u64) {
    scratch[(top % 2) as usize] = top.rotate_left(5);
}

#[trampoline]
fn op_in_body(pc: usize, top: u64) -> u64 {
    let mut scratch = [1, 2];
    helper(&mut scratch, top);
    tail!(OPS[pc % 3](pc + 1, scratch[0] ^ scratch[1]))
}

#[trampoline]
fn op_in_macro(pc: usize, top: u64) -> u64 {
    let mut scratch = [3, 4];
    helper(&mut scratch, top);
    next!(pc, scratch[0] ^ scratch[1])
}

#[trampoline]
fn halt(_: usize, top: u64) -> u64 {
    top
}

#[trampoline]
fn start(pc: usize) -> u64 {
    tail!(black_box(&OPS)[pc % 3](pc, 9))
}

fn main() {
    black_box(start(black_box(0)));
}
