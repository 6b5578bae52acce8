//! No tail call allocates.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use tailcall_runtime::{tail, tail_fn, tail_recursive, trampoline};
use tailcall_tests::block_on;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every request goes to the system allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations<T>(work: impl FnOnce() -> T) -> usize {
    let before = ALLOCATIONS.get();
    std::hint::black_box(work());
    ALLOCATIONS.get() - before
}

#[tail_recursive]
async fn boxed(n: u64) -> u64 {
    if n == 0 { 0 } else { Box::pin(boxed(n - 1)).await }
}

#[trampoline]
mod group {
    pub fn even(n: u64) -> bool {
        n == 0 || odd(n - 1)
    }

    fn odd(n: u64) -> bool {
        n != 0 && even(n - 1)
    }
}

#[trampoline]
type Large = fn(u64, [u8; 1024]) -> u8;

#[trampoline]
fn small(n: u64, next: Large) -> u8 {
    tail!(next(n, [1; 1024]))
}

#[trampoline]
fn large(n: u64, page: [u8; 1024]) -> u8 {
    if n == 0 { page[0] } else { small(n - 1, tail_fn!(large)) }
}

#[test]
fn no_form_allocates() {
    assert_eq!(allocations(|| Box::new(1)), 1);
    assert_eq!(allocations(|| block_on(boxed(10_000))), 0);
    assert_eq!(allocations(|| group::even(10_000)), 0);
    assert_eq!(allocations(|| small(10_000, tail_fn!(large))), 0);
}
