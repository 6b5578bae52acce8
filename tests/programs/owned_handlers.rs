//! Handlers that pass on a `Vec`, which the calling convention keeps in memory.

use std::hint::black_box;
use tailcall_runtime::{tail, tail_fn, trampoline};

#[trampoline]
type Op = fn(usize, Vec<usize>) -> Vec<usize>;

static OPS: [Op; 2] = [tail_fn!(op_push), tail_fn!(op_halt_if_full)];

#[trampoline]
fn op_push(pc: usize, mut stack: Vec<usize>) -> Vec<usize> {
    stack.push(pc);
    tail!(OPS[pc % 2](pc + 1, stack))
}

#[trampoline]
fn op_halt_if_full(pc: usize, stack: Vec<usize>) -> Vec<usize> {
    if stack.len() > 9 { stack } else { tail!(OPS[pc % 2](pc + 1, stack)) }
}

#[trampoline]
fn start(pc: usize) -> Vec<usize> {
    tail!(black_box(&OPS)[pc % 2](pc, Vec::new()))
}

fn main() {
    black_box(start(black_box(0)));
}
