//! Asks the compiler about types and names, which a macro cannot see.
//!
//! Nearly all of this stands in branches that are never taken. A question ends in a verdict, which
//! is put to one of the `rules`.

pub mod companion;
mod doubt;
mod identity;
mod late;
mod locals;
mod open_method;
mod receiver;
mod rivals;
mod rules;

pub use doubt::*;
pub use identity::*;
pub use late::*;
pub use locals::*;
pub use open_method::*;
pub use receiver::*;
pub use rivals::*;
pub use rules::*;

use core::mem::ManuallyDrop;

/// Stands in a branch that is never taken. Unlike a panic, it does not make lints see dead code.
pub const fn unreachable<T>() -> T {
    panic!("entered a branch that is never taken")
}

/// `mem::forget` by a name that Clippy does not object to for a value with no destructor.
#[inline(always)]
pub const fn forget<T>(value: T) {
    let _kept = ManuallyDrop::new(value);
}

/// Stands for `.await`, which would make a recursive future infinitely large.
#[track_caller]
pub fn output_of<F: Future>(_: F) -> F::Output {
    hidden_method()
}

/// Puts a check before `value` without a block, which would shorten its temporaries' lives.
#[inline(always)]
pub const fn after<T>((): (), value: T) -> T {
    value
}

/// Shows the type of `value` to `check`, a closure so that it need not be `const`.
#[inline(always)]
pub const fn inspect<T>(value: T, _check: fn(&T)) -> T {
    value
}

/// [`inspect`] as a constructor, through which a constant can still be borrowed for `'static`.
pub struct Inspected<T>(pub T, pub fn(&T));

/// Never called: [`inspect`] for a place, which it might be an error to move or to borrow.
pub const fn inspect_place<T: ?Sized>(_: *const T, _check: fn(&T)) {}

/// Goes with the arguments of an `unsafe` function into a loop that it shares with safe ones.
pub struct Vouched(());

impl Vouched {
    /// # Safety
    ///
    /// The contract of that function has to hold.
    #[allow(unsafe_code)]
    #[inline(always)]
    pub const unsafe fn new() -> Self {
        Self(())
    }
}
