//! Function values that are `unsafe` or `extern`.

use tailcall_runtime::{tail, tail_fn, trampoline};
use tailcall_tests::{DEEP, on_a_small_stack};

#[trampoline]
type Handler = unsafe extern "C" fn(*const u64, u64) -> u64;

static HANDLERS: [Handler; 1] = [tail_fn!(read)];

#[trampoline]
unsafe extern "C" fn read(from: *const u64, n: u64) -> u64 {
    // SAFETY: the caller gives a valid pointer.
    unsafe { if n == 0 { *from } else { tail!(HANDLERS[0](from, n - 1)) } }
}

#[test]
fn a_table_of_unsafe_extern_handlers() {
    // SAFETY: the pointer comes from a reference.
    assert_eq!(on_a_small_stack(|| unsafe { read(&7, DEEP) }), 7);
}
