//! Asks the compiler about types and names, which a macro cannot see.
//!
//! None of this does anything, and most is never run. Each question ends in a verdict, for one of
//! the `rules`.

use crate::receiver::{Here, Through};
use core::marker::PhantomData;
use core::mem::ManuallyDrop;
use core::ops::Deref;

/// A verdict. It is an integer so that inference can reach it: a literal that nothing
/// constrains falls back to [`No`].
pub type Yes = u8;

/// The other verdict.
pub type No = i32;

/// Stands in a branch that is never taken. Unlike a panic, it does not make lints see dead code.
pub const fn unreachable<T>() -> T {
    panic!("entered a branch that is never taken")
}

/// `mem::forget` by a name that Clippy does not object to for a value with no destructor.
#[inline(always)]
pub const fn forget<T>(value: T) {
    let _kept = ManuallyDrop::new(value);
}

/// Somewhere for a debugger to stop. Only an unoptimised build keeps the call.
#[inline]
pub const fn breakpoint() {}

/// Never called: keeps a function from looking as if it could be `const`.
pub fn not_const() {}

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

/// Never called: lets [`inspect`] see a place that it would be an error to borrow.
pub const fn referent<'a, T: ?Sized>(_: *const T) -> &'a T {
    unreachable()
}

/// `S` behind any number of `Deref`s, as a call would find it.
pub trait DerefsTo<S: ?Sized, Path> {}
impl<S: ?Sized> DerefsTo<S, Here> for S {}
impl<S: ?Sized, Rest, P: Deref<Target: DerefsTo<S, Rest>>> DerefsTo<S, Through<Rest>> for P {}

/// Asks whether a `T` leads to an `S`.
pub struct Probe<S: ?Sized, T: ?Sized, Path>(PhantomData<S>, PhantomData<T>, PhantomData<Path>);

/// Starts a [`Probe`].
pub fn probe<S: ?Sized, T: ?Sized, Path>(_: PhantomData<S>, _: &T) -> Probe<S, T, Path> {
    Probe(PhantomData, PhantomData, PhantomData)
}

/// The type of a function item, for [`probe`].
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
