//! Handlers whose arguments fill every integer register that x86-64 Linux has for them.

use std::hint::black_box;
use tailcall_runtime::{tail, tail_fn, trampoline};

#[trampoline]
type Op = fn(usize, u64, u64, u64, u64, u64) -> u64;

static OPS: [Op; 2] = [tail_fn!(op_add), tail_fn!(op_halt_if_zero)];

// Each changes its last argument, since one that spills can stay where it is if it does not change.
#[trampoline]
fn op_add(pc: usize, a: u64, b: u64, c: u64, d: u64, e: u64) -> u64 {
    tail!(OPS[pc % 2](pc + 1, a, b, c, d, e.wrapping_add(b)))
}

#[trampoline]
fn op_halt_if_zero(pc: usize, a: u64, b: u64, c: u64, d: u64, e: u64) -> u64 {
    if a == 0 { b ^ c ^ d ^ e } else { tail!(OPS[pc % 2](pc + 1, a - 1, c, d, e, b)) }
}

#[trampoline]
fn start(pc: usize) -> u64 {
    tail!(black_box(&OPS)[pc % 2](pc, 9, 1, 2, 3, 4))
}

fn main() {
    black_box(start(black_box(0)));
}
