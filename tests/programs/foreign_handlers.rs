//! Handlers that are `unsafe` and have a C ABI, as their alias has.

use std::hint::black_box;
use tailcall_runtime::{tail, tail_fn, trampoline};

#[trampoline]
type Op = unsafe extern "C" fn(*const u8, u64) -> u64;

static OPS: [Op; 2] = [tail_fn!(halt), tail_fn!(op_count)];

#[trampoline]
unsafe extern "C" fn halt(_: *const u8, total: u64) -> u64 {
    total
}

#[trampoline]
unsafe extern "C" fn op_count(code: *const u8, total: u64) -> u64 {
    // SAFETY: the code goes on until its `halt`.
    unsafe { tail!(OPS[usize::from(*code) % 2](code.add(1), total + 1)) }
}

#[trampoline]
fn start() -> u64 {
    // SAFETY: the code ends in `halt`.
    unsafe { tail!(black_box(&OPS)[1](black_box(b"\x01\x00").as_ptr(), 0)) }
}

fn main() {
    black_box(start());
}
