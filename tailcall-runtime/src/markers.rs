//! The macros that users write inside function bodies. Each passes `$crate` on, so that they work
//! when the dependency is renamed.

/// A guaranteed tail call.
#[macro_export]
macro_rules! tail {
    ($($call:tt)*) => { $crate::__private::expand_tail! { $crate; $($call)* } };
}

/// An ordinary call.
#[macro_export]
macro_rules! non_tail {
    ($($call:tt)*) => { $crate::__private::expand_non_tail! { $crate; $($call)* } };
}

/// A function value.
#[macro_export]
macro_rules! tail_fn {
    ($($function:tt)*) => { $crate::__private::expand_tail_fn! { $crate; $($function)* } };
}

/// Receives a marker that no marked function does.
#[doc(hidden)]
#[macro_export]
macro_rules! __tailcall_outside {
    (non_tail $($call:tt)*) => { $($call)* };
    (tail $call:tt $open:tt $refused:tt $outside:tt) => { $outside };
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
