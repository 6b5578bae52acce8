//! The one word that each step is given. It leads to the chain's frame, and is a stack limit too,
//! so that a tail call is checked with no load from the frame.
//!
//! ```text
//! near    the frame's address, less the budget     a call is allowed while the stack is above it
//! far     odd, and above the stack                 each call has to ask the frame's `Budget`
//! ```
//!
//! Where the stack pointer cannot be read, it is only the frame's address.

use super::budget::BYTES;
use super::unlikely;
use crate::raw::{HAS_STACK_POINTER, stack_pointer};

/// Leads to a frame whose address is a multiple of 8.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Handle(*const ());

/// The bits that a far handle sets, in the room that shifting its address by two leaves.
const FAR: usize = (0b11 << (usize::BITS - 2)) | 1;

impl Handle {
    /// Near, unless the frame is below the stack and so is no limit for it. A sanitizer may put a
    /// frame there, and deep recursion may move the stack.
    #[inline(always)]
    pub(crate) fn new(frame: *const ()) -> Self {
        match stack_pointer() {
            // Should this wrap, every call asks the budget, which is slower but still bounded.
            Some(stack) if frame as usize >= stack => {
                Self((frame as usize).wrapping_sub(BYTES) as *const ())
            }
            Some(_) => {
                unlikely();
                Self::far(frame)
            }
            None => Self(frame),
        }
    }

    #[inline(always)]
    pub(crate) fn far(frame: *const ()) -> Self {
        Self(if HAS_STACK_POINTER { ((frame as usize >> 2) | FAR) as *const () } else { frame })
    }

    /// Integers and a branch keep this to one register. With a second, a handler that has few to
    /// spare would save one on each call.
    #[inline(always)]
    pub(crate) fn frame(self) -> *const () {
        if !HAS_STACK_POINTER {
            return self.0;
        }
        let mut near = self.0 as usize;
        if near & 1 == 1 {
            unlikely();
            near = ((near - 1) << 2).wrapping_sub(BYTES);
        }
        near.wrapping_add(BYTES) as *const ()
    }

    /// Whether a direct call is allowed, with no need to ask the budget.
    #[inline(always)]
    pub(crate) fn has_room(self) -> bool {
        match stack_pointer() {
            Some(stack) if stack > self.0 as usize => return true,
            Some(_) => unlikely(),
            None => {}
        }
        false
    }
}

#[test]
fn a_handle_leads_to_its_frame_wherever_that_is() {
    for address in [8, BYTES, usize::MAX / 2 - 7, usize::MAX / 2 + 1, usize::MAX - 7] {
        let frame = core::ptr::without_provenance(address);
        assert_eq!([Handle::new(frame).frame(), Handle::far(frame).frame()], [frame; 2]);
    }
}

#[test]
fn a_frame_below_the_stack_allows_no_call() {
    assert!(!Handle::new(core::ptr::without_provenance(2 * BYTES)).has_room());
}
