//! Passes a page-aligned value by a direct call, from a macro and through a pointer.

use tailcall_runtime::{tail, tail_fn, trampoline};

#[repr(align(4096))]
struct Page([u8; 4096]);

#[trampoline]
type Next = fn(Page, usize) -> u8;

macro_rules! hidden {
    ($call:expr) => {
        tail!($call)
    };
}

#[trampoline]
fn mark(mut page: Page, at: usize) -> u8 {
    if at == 0 {
        return page.0[9];
    }
    page.0[at] = 3;
    by_name(page, at)
}

#[trampoline]
fn by_name(page: Page, at: usize) -> u8 {
    from_macro(page, at - 1)
}

#[trampoline]
fn from_macro(page: Page, at: usize) -> u8 {
    let next: Next = std::hint::black_box(tail_fn!(mark));
    hidden!(next(page, at))
}

fn main() {
    let thread = std::thread::spawn(|| mark(Page([0; 4096]), 20));
    assert_eq!(thread.join().unwrap(), 3);
}
