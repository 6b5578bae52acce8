//! One half of a cycle that crosses crates.

use tailcall_runtime::{tail, trampoline};

/// Implemented in another crate.
#[trampoline(open)]
pub trait Visitor {
    /// Handles an item, with this many left.
    fn item(&mut self, left: u64) -> u64;
}

/// Hands the next item to `visitor`.
#[trampoline]
pub fn visit(visitor: &mut dyn Visitor, left: u64) -> u64 {
    tail!(visitor.item(left - 1))
}
