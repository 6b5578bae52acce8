//! A handler that lends a local, and goes on to a function with the name of a standard one.

use std::hint::black_box;
use tailcall_runtime::{tail, tail_fn, trampoline};

#[trampoline]
type Op = fn(usize, u64) -> u64;

static OPS: [Op; 2] = [tail_fn!(op_mix), tail_fn!(halt)];

#[inline(never)]
fn helper(scratch: &mut [u64; 2], top: u64) {
    scratch[(top % 2) as usize] = top.rotate_left(5);
}

#[trampoline]
fn op_mix(pc: usize, top: u64) -> u64 {
    let mut scratch = [1, 2];
    helper(&mut scratch, top);
    read(pc, scratch[0] ^ scratch[1])
}

#[trampoline]
fn read(pc: usize, top: u64) -> u64 {
    tail!(OPS[pc % 2](pc + 1, top))
}

#[trampoline]
fn halt(_: usize, top: u64) -> u64 {
    top
}

#[trampoline]
fn start(pc: usize) -> u64 {
    tail!(black_box(&OPS)[pc % 2](pc, 9))
}

fn main() {
    black_box(start(black_box(0)));
}
