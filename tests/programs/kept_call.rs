//! A handler that ends in a jump, and one that cannot, since the address of its local escapes.

use std::hint::black_box;
use tailcall_runtime::{tail, tail_fn, trampoline};

#[trampoline]
type Op = fn(&mut Vec<usize>, usize) -> usize;

static OPS: [Op; 2] = [tail_fn!(op_push), tail_fn!(op_trace)];

/// Its call to grow the `Vec` is not a tail call, and is not to be reported.
#[trampoline]
fn op_push(stack: &mut Vec<usize>, pc: usize) -> usize {
    stack.push(pc);
    if pc > 9 { pc } else { tail!(OPS[pc % 2](stack, pc + 1)) }
}

#[trampoline]
fn op_trace(stack: &mut Vec<usize>, pc: usize) -> usize {
    let depth = stack.len();
    eprintln!("{depth}");
    tail!(OPS[pc % 2](stack, pc + 1))
}

/// Ends in a call too, but is not open.
#[inline(never)]
fn ordinary(show: fn(&usize), result: usize) {
    show(&result);
}

fn main() {
    ordinary(black_box(|_| ()), op_push(&mut Vec::new(), black_box(0)));
}
