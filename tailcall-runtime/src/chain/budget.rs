//! How far a chain may go by direct calls before it has to return to its driver.

use super::slot::Shared;
use crate::raw::{HAS_STACK_POINTER, stack_pointer};

/// The stack that direct calls may use, where the stack pointer can be read.
pub(super) const BYTES: usize = 4096;

/// The direct calls that may be made elsewhere: few enough for a microcontroller's stack.
const CALLS: usize = 8;

/// The lowest address from which a direct call is allowed, or the number of calls that are.
pub(crate) struct Budget(Shared<usize>);

impl Budget {
    /// Empty if it is an address, since the chain's handle allows the first calls.
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self(Shared::new(if HAS_STACK_POINTER { usize::MAX } else { CALLS }))
    }

    #[inline(always)]
    pub(crate) fn refill(&self) {
        self.0.set(match stack_pointer() {
            // Should this wrap, no direct call is ever allowed, which is slow but still bounded.
            Some(address) => address.wrapping_sub(BYTES),
            None => CALLS,
        });
    }

    #[inline(always)]
    pub(crate) fn exhaust(&self) {
        self.0.set(if HAS_STACK_POINTER { usize::MAX } else { 0 });
    }

    /// Whether one more direct call is allowed.
    #[inline(always)]
    pub(crate) fn spend(&self) -> bool {
        match (stack_pointer(), self.0.get()) {
            (Some(address), lowest) => address > lowest,
            (None, 0) => false,
            (None, calls) => {
                self.0.set(calls - 1);
                true
            }
        }
    }
}

#[test]
fn an_exhausted_budget_allows_no_call_until_it_is_refilled() {
    let budget = Budget::new();
    budget.exhaust();
    assert!(!budget.spend());
    budget.refill();
    assert!(budget.spend());
}
