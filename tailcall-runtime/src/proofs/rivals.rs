//! Which method `receiver.name(..)` finds.
//!
//! Rust tries the receiver's type `T`, then `&T`, then `&mut T`, and then the same for what `T`
//! dereferences to. A *rival* is a method of that name at an earlier type than the marked method's.

use super::unreachable;
use core::marker::PhantomData;
use core::ops::Deref;

/// Calls `$name` on each type that Rust tries before it reaches the type in `$marked`.
///
/// A local trait gives every type a method of that name, so a rival makes the call an error.
#[doc(hidden)]
#[macro_export]
macro_rules! __tailcall_no_rival {
    ($receiver:expr, $marked:expr, $name:ident) => {{
        use $crate::internal::NextTry as _;
        trait ATailCallNeedsAPathWhereAnotherMethodHasThisName: $crate::internal::core::marker::Sized {
            fn $name(self) -> $crate::internal::NoRival {
                $crate::internal::NoRival
            }
        }
        impl<T> ATailCallNeedsAPathWhereAnotherMethodHasThisName for T {}
        let at = $crate::internal::first_try($receiver, $marked);
        $crate::internal::no_rival!(@ at $name . . . . . . . . . . . . . . .);
        let $crate::internal::Reached = at;
    }};
    (@ $at:ident $name:ident $($try:tt)*) => {$(
        let (candidate, $at) = $at $try tail_call_next_try();
        let $crate::internal::NoRival = candidate.$name();
    )*};
}

/// What the method of the local trait returns.
pub struct NoRival;

/// The search has come to the marked method's receiver, `P`.
pub struct Reached;

/// Rust is about to try `T`, `&T` or `&mut T`, as `How` says.
pub struct Try<How, T: ?Sized, P>(PhantomData<(How, P)>, PhantomData<T>);

/// By value. As an open method's answer, the method takes `Self`.
pub struct ByValue;

/// By `&`.
pub struct ByRef;

/// By `&mut`.
pub struct ByMut;

/// Starts a search from the receiver's own type.
pub fn first_try<T: ?Sized, P>(_: &T, _: PhantomData<P>) -> Try<ByValue, T, P> {
    unreachable()
}

macro_rules! reached {
    ($(impl$(<$($parameter:tt $(: ?$Sized:ident)?),*>)? for $ty:ty;)*) => {$(
        impl$(<$($parameter $(: ?$Sized)?),*>)? $ty {
            /// Nothing is left to try.
            pub fn tail_call_next_try(self) -> (Reached, Reached) {
                (Reached, Reached)
            }
        }
    )*};
}

reached! {
    impl<P> for Try<ByValue, P, P>;
    impl<'a, T: ?Sized> for Try<ByRef, T, &'a T>;
    impl<'a, T: ?Sized> for Try<ByMut, T, &'a mut T>;
    impl for Reached;
}

/// A value of the type to try, and what comes next, unless an inherent method ends the search.
pub trait NextTry<Candidate, Next>: Sized {
    /// Both. The name is unusual, since the local trait would be a rival of its own namesake.
    fn tail_call_next_try(self) -> (Candidate, Next) {
        unreachable()
    }
}

impl<T, P> NextTry<T, Try<ByRef, T, P>> for Try<ByValue, T, P> {}
impl<T: ?Sized, P> NextTry<Reached, Try<ByRef, T, P>> for &Try<ByValue, T, P> {}
impl<T: ?Sized, P> NextTry<&T, Try<ByMut, T, P>> for Try<ByRef, T, P> {}
impl<T: ?Sized + Deref, P> NextTry<&mut T, Try<ByValue, T::Target, P>> for Try<ByMut, T, P> {}
impl<'a, T: ?Sized, P> NextTry<&'a mut T, Reached> for &'a Try<ByMut, T, P> {}
