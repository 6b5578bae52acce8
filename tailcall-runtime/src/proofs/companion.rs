//! What a call site finds in the companion module of an open function, or finds in its place.
//!
//! Modules and functions have separate names, so `use` of a function brings its companion along.

use core::marker::PhantomPinned;

/// The value in a companion that holds the step. Where there is no companion, `T` stays unresolved
/// whatever the value, so that a method call on the result adds no second error.
pub const fn holder<T>(value: <T as Itself>::Type) -> T {
    value
}

/// A name for a type, from which the type cannot be inferred.
pub trait Itself {
    /// `Self`.
    type Type;
}

impl<T> Itself for T {
    type Type = T;
}

/// An open function, and the one that a call site found under its name.
///
/// No signature can name a function's type, so the companion returns this as an `impl Copy`.
/// Auto traits show through that, and this is `Unpin` only if the two are one function.
pub struct Both<Open, Found>(Open, Found, PhantomPinned);

impl<F> Unpin for Both<F, F> {}

/// Pairs the two.
pub const fn both<Open, Found>(open: Open, found: Found) -> Both<Open, Found> {
    Both(open, found, PhantomPinned)
}

/// Holds for a [`Both`] of one function.
#[diagnostic::on_unimplemented(
    message = "this function is not open, so a tail call to it cannot be guaranteed",
    label = "it hides a `#[trampoline]` function of the same name",
    note = "mark it `#[trampoline]` and call it as `self::name(..)`, or wrap the call in `non_tail!(..)` to use the stack on purpose",
    note = "in a `tail_fn!` closure, call a captured function value with `tail!(..)`"
)]
pub trait IsTheOpenOne: Copy {}

#[diagnostic::do_not_recommend]
impl<Evidence: Unpin + Copy> IsTheOpenOne for Evidence {}

impl<Open: Copy, Found: Copy> Clone for Both<Open, Found> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Open: Copy, Found: Copy> Copy for Both<Open, Found> {}

/// Accepts the evidence that comes with a step.
pub const fn is_the_open_one<Step: Copy>(found: (Step, impl IsTheOpenOne)) -> Step {
    found.0
}

/// Whether the last name in a module's path starts with a capital.
pub const fn is_capitalised(path: &str) -> bool {
    let (path, mut start) = (path.as_bytes(), path.len());
    while start > 0 && path[start - 1] != b':' {
        start -= 1;
    }
    start > 0 && path[start].is_ascii_uppercase()
}

/// The module that an open function stands in.
pub struct ThisModule<const IS_CAPITALISED: bool>;

/// Refuses a module whose name starts with a capital.
#[diagnostic::on_unimplemented(
    message = "the module of an open function needs a lower-case name",
    label = "a call through `Module::` would be taken for a type's function, and use the stack",
    note = "rename the module"
)]
pub trait LowerCase {
    /// Something to name.
    const HOLDS: () = ();
}

#[diagnostic::do_not_recommend]
impl LowerCase for ThisModule<false> {}

/// What the companion of an open function re-exports.
pub mod open {
    /// The verdict on whether the callee is marked.
    pub const __TAILCALL_IS_MARKED: crate::proofs::Yes = 0;

    /// The verdict on whether it is open.
    pub const __TAILCALL_IS_OPEN: crate::proofs::Yes = 0;

    pub use crate::__tailcall_first as __tailcall_choose;
}

/// What the companion of a member that an open module leaves closed re-exports.
pub mod left_closed {
    pub use super::open::__TAILCALL_IS_MARKED;
    pub use super::unmarked::{__TAILCALL_IS_OPEN, __tailcall_choose, Open_};
}

/// What shows through when a callee has no companion.
pub mod unmarked {
    use crate::proofs::{No, OpenCallee, ThisCall};

    /// The verdict on whether the callee is marked.
    pub const __TAILCALL_IS_MARKED: No = 0;

    /// The verdict on whether it is open.
    pub const __TAILCALL_IS_OPEN: No = 0;

    pub use crate::__tailcall_second as __tailcall_choose;

    /// An error wherever it is named.
    pub type Open_ = <ThisCall<No> as OpenCallee>::Held;

    /// Stands in for the value of that type.
    #[allow(non_upper_case_globals)]
    pub const Open_: () = ();
}

/// Picks the code for an open callee.
#[doc(hidden)]
#[macro_export]
macro_rules! __tailcall_first {
    ($open:tt $ordinary:tt) => {
        $open
    };
}

/// Picks the code for any other.
#[doc(hidden)]
#[macro_export]
macro_rules! __tailcall_second {
    ($open:tt $ordinary:tt) => {
        $ordinary
    };
}

/// Stands in for the macro by which an open trait lists its default methods, if it has none.
#[doc(hidden)]
#[macro_export]
macro_rules! __tailcall_no_defaults {
    ($($unused:tt)*) => {};
}
