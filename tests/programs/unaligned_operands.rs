//! Handlers that decode through a raw pointer, as fast interpreters do.
//!
//! With debug assertions, `read_unaligned` checks the address of a local, which so escapes.

use std::hint::black_box;
use tailcall_runtime::{tail, tail_fn, trampoline};

#[trampoline]
type Op = fn(*const u16, u64) -> u64;

static OPS: [Op; 2] = [tail_fn!(op_add), tail_fn!(halt)];

#[trampoline]
fn op_add(code: *const u16, total: u64) -> u64 {
    // SAFETY: an operand and another opcode follow this one.
    let [operand, opcode] = unsafe { code.cast::<[u16; 2]>().read_unaligned() };
    tail!(OPS[usize::from(opcode) % 2](code.wrapping_add(2), total + u64::from(operand)))
}

#[trampoline]
fn halt(_: *const u16, total: u64) -> u64 {
    total
}

#[trampoline]
fn start(code: *const u16) -> u64 {
    tail!(black_box(&OPS)[0](code, 0))
}

fn main() {
    black_box(start(black_box([7, 0, 8, 1].as_ptr())));
}
