//! The check that every marked call makes.

use crate::raw::stack_pointer;
use core::cell::Cell;

/// A range of stack addresses.
///
/// A lower bound alone would pass any stack that lies above it, such as a coroutine's.
#[derive(Clone, Copy)]
pub struct Window {
    floor: usize,
    size: usize,
}

std::thread_local! {
    /// Where a call may start with no more questions. Having no destructor, it is one load away,
    /// and lasts through the destructors of other thread-locals.
    static OPEN: Cell<Window> = const { Cell::new(Window { floor: 0, size: 0 }) };
}

impl Window {
    pub fn around(address: usize, below: usize, above: usize) -> Self {
        Self { floor: address.wrapping_sub(below), size: below + above }
    }

    #[inline(always)]
    pub fn contains(self, address: usize) -> bool {
        address.wrapping_sub(self.floor) < self.size
    }

    pub fn open(self) {
        OPEN.set(self);
    }
}

/// Whether the stack pointer is in the open window. Miri has no real stack to run out of.
#[inline(always)]
pub fn has_room() -> bool {
    // Read first, so that the window's loads can fold into the comparison.
    let here = position();
    cfg!(miri) || OPEN.get().contains(here)
}

/// The stack pointer, or an address near it.
#[inline(always)]
pub fn position() -> usize {
    match stack_pointer() {
        Some(address) => address,
        None => {
            let local = 0_u8;
            core::hint::black_box(&raw const local).addr()
        }
    }
}
