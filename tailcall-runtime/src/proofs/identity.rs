//! Whether two paths lead to one function. Every function has a type of its own, so types tell.

use super::receiver::{Here, Through};
use super::rules::{No, Yes};
use super::unreachable;
use core::any::type_name;
use core::fmt::{Debug, Display};
use core::hash::Hash;
use core::marker::PhantomData;
use core::ops::Deref;

/// Holds only for one function.
#[diagnostic::on_unimplemented(
    message = "this call goes to another function than the marked one of its name, so it cannot become a jump",
    label = "an inherent method, an import or a name that a macro binds takes precedence",
    note = "wrap the call in `non_tail!(..)` to call that other function"
)]
pub trait SameFunction<Found> {}

#[diagnostic::do_not_recommend]
impl<F> SameFunction<F> for F {}

/// Returns `found`, provided that it is the function `_marked`.
#[inline(always)]
pub const fn same<F: Copy, M: SameFunction<F> + Copy>(found: F, _marked: M) -> F {
    found
}

/// [`same`] for a call whose arguments choose among generic instances or impls.
///
/// It must not help inference along, or it would choose for them. So it is asked of an integer
/// literal, and has two impls: the compiler picks one only after all else has been inferred.
#[diagnostic::on_unimplemented(
    message = "this call goes to another function, or to this one with other generic arguments, so it cannot become a jump",
    label = "not the function that is running",
    note = "if an argument has another type than its generic parameter had, move the recursion to an inner function that takes one type",
    note = "otherwise wrap the call in `non_tail!(..)`"
)]
pub trait SameInstance<Found, Marked, Given, Expected> {
    /// Returns the arguments.
    fn same(self, found: Found, marked: Marked, arguments: Given) -> Expected;
}

macro_rules! same_instance {
    ($($integer:ty)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<F, Arguments> SameInstance<F, F, Arguments, Arguments> for $integer {
            #[inline(always)]
            fn same(self, _: F, _: F, arguments: Arguments) -> Arguments {
                arguments
            }
        }
    )*};
}

same_instance!(i32 u8);

/// `S` behind any number of `Deref`s, as a call would find it.
pub trait DerefsTo<S: ?Sized, Path> {}
impl<S: ?Sized> DerefsTo<S, Here> for S {}
impl<S: ?Sized, Rest, P: Deref<Target: DerefsTo<S, Rest>>> DerefsTo<S, Through<Rest>> for P {}

/// Asks whether a `T` leads to an `S`.
pub struct Probe<S: ?Sized, T: ?Sized, Path>(PhantomData<S>, PhantomData<T>, PhantomData<Path>);

/// Starts a [`Probe`].
pub fn probe<S: ?Sized, T: ?Sized, Path>(_: PhantomData<S>, _: &T) -> Probe<S, T, Path> {
    unreachable()
}

/// The type of a function, for [`probe`].
pub fn type_of<T>(_: T) -> PhantomData<T> {
    PhantomData
}

impl<S: ?Sized, T: ?Sized + DerefsTo<S, Path>, Path> Probe<S, T, Path> {
    /// It does.
    pub fn verdict(self) -> <T as Resolved>::Yes {
        unreachable()
    }
}

/// Withholds a verdict on a type that an error has left unknown, which would lead anywhere.
pub trait Resolved {
    /// [`Yes`].
    type Yes;
}

impl<T: ?Sized> Resolved for T {
    type Yes = Yes;
}

/// What a [`Probe`] says when the types are unrelated. The inherent method takes precedence.
pub trait ProbeFallback: Sized {
    /// It does not.
    fn verdict(self) -> No {
        0
    }
}

impl<S: ?Sized, T: ?Sized> ProbeFallback for Probe<S, T, ()> {}

/// Refuses a `Self::name` that is not the trait's function of that name.
///
/// That path is ambiguous if another trait in scope has the name too. So a type with no generic
/// parameters is asked from a module that sees no such trait.
#[doc(hidden)]
#[macro_export]
macro_rules! __tailcall_no_inherent_rival {
    (in $ty:ty, $name:ident) => {{
        #[no_implicit_prelude]
        mod __tailcall_apart {
            use $crate::internal::core::marker::Sized;
            use $crate::internal::{NoInherentRival, ProbeFallback as _, demand, probe, type_of};
            pub(super) trait Marked {
                type Type: ?Sized;
            }
            trait Fallback {
                fn $name() {}
            }
            impl<T: ?Sized> Fallback for T {}
            type Type = <() as Marked>::Type;
            const _: fn() = || {
                let verdict = probe(type_of(<Type as Fallback>::$name), &Type::$name).verdict();
                demand(verdict, NoInherentRival::HOLDS);
            };
        }
        impl __tailcall_apart::Marked for () {
            type Type = $ty;
        }
    }};
    ($of_the_trait:expr, $found:expr) => {
        let _ = || {
            use $crate::internal::{NoInherentRival, ProbeFallback as _, demand, probe, type_of};
            demand(probe(type_of($of_the_trait), &$found).verdict(), NoInherentRival::HOLDS);
        };
    };
}

/// Whether `Self::name` is an inherent function, as in `List::next` and not `<List as Tr>::next`.
///
/// A method's attribute is not told what `impl` it is in, so only names can show this. Their
/// format is not promised, and any other gives `false`. Optimised, it is a constant.
#[inline(always)]
pub fn is_inherent<Function>(_: Function) -> bool {
    let name = type_name::<Function>().as_bytes();
    match name {
        [b'<', b'd', b'y', b'n', b' ', ..] => !type_name::<Function>().contains(" as "),
        [first, ..] => *first != b'<',
        [] => false,
    }
}

/// Whether the closure stands in a trait's `impl`, while `Self::name` is an inherent function.
#[inline(always)]
pub fn is_hidden<Function, Closure>(function: Function, _inside: Closure) -> bool {
    let place = type_name::<Closure>();
    is_inherent(function)
        && !place.starts_with(type_name::<Function>())
        && (place.contains(" as ") || place.contains(" for "))
}

/// Whether a receiver is more than one reference away from an `S`.
pub fn is_indirect<S: ?Sized, Receiver: ?Sized>(_: &Receiver) -> bool {
    let name = type_name::<Receiver>();
    name.strip_prefix("&mut ").or(name.strip_prefix('&')).unwrap_or(name) != type_name::<S>()
}

/// Stands where a tail call turns out to mean another method, and cannot be made as an ordinary
/// call.
#[cold]
#[track_caller]
pub fn hidden_method<T>() -> T {
    panic!("an inherent method and a trait's have this name: rename one, or write `non_tail!(..)`")
}

/// What a question about a trait says for the types that lack it.
pub trait Lacks {
    /// They do not.
    const IMPLEMENTS: bool = false;
}

impl<T> Lacks for T {}

/// Whether a type has a trait that `Box` and the other standard pointers pass on.
macro_rules! forwarded {
    ($($Trait:ident)*) => {
        /// One question for each trait.
        pub mod implements {$(
            /// Asks about `T`.
            pub struct $Trait<T: ?Sized>(core::marker::PhantomData<T>);
        )*}

        $(impl<T: ?Sized + $Trait> implements::$Trait<T> {
            /// It does.
            pub const IMPLEMENTS: bool = true;
        })*
    };
}

forwarded!(Display Debug Iterator DoubleEndedIterator PartialEq PartialOrd Ord Hash);
