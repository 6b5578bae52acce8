//! What a call site finds in the twin module of an open function, or finds in its place.

/// The type in a twin that holds the step.
pub trait Holder {
    /// A receiver for its methods. If the type is unresolved, a method call adds no second error.
    const VALUE: Self;
}

/// What every twin re-exports.
pub mod open {
    /// The verdict on whether the callee is open.
    pub const __TAILCALL_IS_OPEN: crate::check::Yes = 0;

    pub use crate::__tailcall_if_open as __tailcall_choose;
}

/// What shows through when a callee has no twin.
pub mod unmarked {
    use crate::check::No;
    use crate::rules::{OpenCallee, ThisCall};

    /// The verdict on whether the callee is open.
    pub const __TAILCALL_IS_OPEN: No = 0;

    pub use crate::__tailcall_unless_open as __tailcall_choose;

    /// An error wherever it is named.
    pub type Open_ = <ThisCall<No> as OpenCallee>::Held;
}

/// Exported by the twin module of an open function.
#[doc(hidden)]
#[macro_export]
macro_rules! __tailcall_if_open {
    ($open:tt $ordinary:tt) => {
        $open
    };
}

/// Shows through where a function has no twin module.
#[doc(hidden)]
#[macro_export]
macro_rules! __tailcall_unless_open {
    ($open:tt $ordinary:tt) => {
        $ordinary
    };
}
