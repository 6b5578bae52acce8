//! Handlers that can panic before they go on from a macro. With a C ABI a panic aborts, and on the
//! way there the optimiser inlines only the tiniest of destructors.

use std::hint::black_box;
use tailcall_runtime::{tail, tail_fn, trampoline};

#[trampoline]
type Op = extern "C" fn(&mut Vec<u64>, usize) -> u64;

static OPS: [Op; 4] = [tail_fn!(op_push), tail_fn!(op_swap), tail_fn!(op_remove), tail_fn!(halt)];

macro_rules! next {
    ($stack:ident, $pc:ident) => {
        tail!(OPS[$pc % 4]($stack, $pc + 1))
    };
}

#[trampoline]
extern "C" fn op_push(stack: &mut Vec<u64>, pc: usize) -> u64 {
    stack.push(stack[pc]);
    next!(stack, pc)
}

#[trampoline]
extern "C" fn op_swap(stack: &mut Vec<u64>, pc: usize) -> u64 {
    stack.swap(0, pc);
    next!(stack, pc)
}

#[trampoline]
extern "C" fn op_remove(stack: &mut Vec<u64>, pc: usize) -> u64 {
    stack.swap_remove(pc);
    next!(stack, pc)
}

#[trampoline]
extern "C" fn halt(stack: &mut Vec<u64>, pc: usize) -> u64 {
    stack[pc]
}

#[trampoline]
fn start(stack: &mut Vec<u64>, pc: usize) -> u64 {
    tail!(black_box(&OPS)[pc % 4](stack, pc))
}

fn main() {
    black_box(start(&mut vec![0; 8], black_box(0)));
}
