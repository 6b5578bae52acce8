//! Which method `receiver.name(..)` finds.
//!
//! Rust tries the receiver's type `T`, then `&T`, then `&mut T`, and then the same for what `T`
//! dereferences to. A *rival* is a method of that name at an earlier type than the marked method's.

use super::receiver::Receiver;
use super::rules::{No, Yes};
use super::unreachable;
use core::fmt::Pointer;
use core::marker::PhantomData;
use core::ops::Deref;
use core::slice::SliceIndex;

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

/// Finds the type behind `$receiver` that has an open method, as a [`Level`].
///
/// Each open method has a hidden `$question(&self)`. A local trait answers for the other types,
/// and takes `&mut self` so that it comes second.
#[doc(hidden)]
#[macro_export]
macro_rules! __tailcall_find_open {
    ($receiver:expr, $question:ident) => {{
        use $crate::internal::LastLevel as _;
        trait NoOpenMethod {
            fn $question(&mut self) -> $crate::internal::NotOpen {
                $crate::internal::NotOpen
            }
        }
        impl<T> NoOpenMethod for T {}
        let level = $crate::internal::first_level($receiver).past_reference();
        $crate::internal::find_open!(@ level $question . . . . .);
        level
    }};
    (@ $level:ident $question:ident $($step:tt)*) => {$(
        let $level = $level $step answer($level.value().$question()).go_deeper();
    )*};
}

/// The answer of a type that has no such open method.
pub struct NotOpen;

/// The answer of a function in an open block that cannot itself be open.
pub struct LeftClosed;

/// The answer of an open function that has no `self`.
pub struct NoReceiver;

/// The answer of an open method that takes a pointer to `Self`, such as `Box<Self>` or `&Rc<Self>`.
pub struct Behind<How>(PhantomData<How>);

/// A type `T` on the way from a receiver, the pointer `Outer` that led to it, and its answer.
pub struct Level<Outer: ?Sized, T: ?Sized, Answer>(
    PhantomData<Answer>,
    PhantomData<Outer>,
    PhantomData<T>,
);

/// Starts at the receiver's own type.
pub fn first_level<T: ?Sized>(_: &T) -> Level<T, T, NotOpen> {
    unreachable()
}

impl<Outer: ?Sized, T: ?Sized, Answer> Level<Outer, T, Answer> {
    /// Something to ask.
    pub fn value(&self) -> &T {
        unreachable()
    }

    /// Records what it said.
    pub fn answer<New>(&self, _: New) -> Level<Outer, T, New> {
        unreachable()
    }
}

impl<'a, T: ?Sized> Level<&'a T, &'a T, NotOpen> {
    /// Rust tries `T`'s own `&self` methods first.
    pub fn past_reference(self) -> Level<&'a T, T, NotOpen> {
        unreachable()
    }
}

impl<'a, T: ?Sized> Level<&'a mut T, &'a mut T, NotOpen> {
    /// Rust tries `T`'s own `&mut self` methods first.
    pub fn past_reference(self) -> Level<&'a mut T, T, NotOpen> {
        unreachable()
    }
}

impl<Outer: ?Sized, T: ?Sized + Deref> Level<Outer, T, NotOpen> {
    /// On to what it dereferences to.
    pub fn go_deeper(self) -> Level<T, T::Target, NotOpen> {
        unreachable()
    }

    /// It has a `Deref`.
    pub fn dereferences(self) -> Yes {
        0
    }
}

impl<Outer: ?Sized, T: ?Sized + Deref + Pointer> Level<Outer, T, NotOpen> {
    /// On to what a standard pointer leads to.
    pub fn past_pointer(self) -> Level<T, T::Target, NotOpen> {
        unreachable()
    }
}

/// What a [`Level`] does where it has no inherent method of that name.
pub trait LastLevel: Sized {
    /// Stays.
    fn past_reference(self) -> Self {
        self
    }

    /// Stays.
    fn past_pointer(self) -> Self {
        self
    }

    /// Stays.
    fn go_deeper(self) -> Self {
        self
    }

    /// It has no `Deref`.
    fn dereferences(self) -> No {
        0
    }
}

impl<Outer: ?Sized, T: ?Sized, Answer> LastLevel for Level<Outer, T, Answer> {}

/// The type of `self` in the open method that a search found.
#[diagnostic::on_unimplemented(
    message = "this method is not open, so a tail call to it cannot be guaranteed",
    label = "no open method has this name here",
    note = "put `#[trampoline(open)]` on its `impl` or trait, or write `return` for an ordinary call"
)]
pub trait OpenMethod<'a> {
    /// That type.
    type Receiver;
}

macro_rules! open_methods {
    ($($Answer:ty => $Receiver:ty $(where $Sized:ident)?;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<'a, Outer: ?Sized + 'a, T: ?Sized + 'a> OpenMethod<'a> for Level<Outer, T, $Answer>
        where
            $($Sized: Sized)?
        {
            type Receiver = $Receiver;
        }
    )*};
}

open_methods! {
    ByValue => T where T;
    ByRef => &'a T;
    ByMut => &'a mut T;
    Behind<ByValue> => Outer where Outer;
    Behind<ByRef> => &'a Outer;
    Behind<ByMut> => &'a mut Outer;
}

/// The receiver that a search ended at, for `no_rival!`.
pub fn open_receiver<'a, Found: OpenMethod<'a>>(_: &Found) -> PhantomData<Found::Receiver> {
    PhantomData
}

/// Holds for the answers that leave a call without `tail!` an ordinary call.
#[diagnostic::on_unimplemented(
    message = "this is a tail call to a function of an open `impl` or trait, and it would use the stack",
    label = "it needs a marker",
    note = "write `tail!(..)` around the call to guarantee it, or `non_tail!(..)` to use the stack on purpose"
)]
pub trait OrdinaryMethod {}

#[diagnostic::do_not_recommend]
impl<Outer: ?Sized, T: ?Sized> OrdinaryMethod for Level<Outer, T, NotOpen> {}

#[diagnostic::do_not_recommend]
impl<Outer: ?Sized, T: ?Sized> OrdinaryMethod for Level<Outer, T, LeftClosed> {}

/// Refuses a search that found an open method.
pub fn is_ordinary(_: impl OrdinaryMethod) {}

/// Holds if a search found no method under `#[trampoline(open)]`.
#[diagnostic::on_unimplemented(
    message = "this call cannot be guaranteed, because the function that makes it cannot be open",
    label = "a function under `#[trampoline(open)]`, which may call back",
    note = "put both in one `impl` marked `#[trampoline]`, or wrap the call in `non_tail!(..)` to use the stack on purpose"
)]
pub trait UnmarkedMethod {}

#[diagnostic::do_not_recommend]
impl<Outer: ?Sized, T: ?Sized> UnmarkedMethod for Level<Outer, T, NotOpen> {}

/// Refuses a search that found any such method.
pub fn is_unmarked(_: impl UnmarkedMethod) {}

/// Holds if only standard pointers lead from a receiver to the type that a search found.
#[diagnostic::on_unimplemented(
    message = "this receiver's own `Deref` would run after the arguments of the tail call",
    label = "an argument has a call in it, which could tell the difference",
    note = "compute the arguments in a `let`, or borrow the receiver first: `let receiver = &**receiver;`"
)]
pub trait ReachedByPointers<Found, Path> {}

#[diagnostic::do_not_recommend]
impl<R: ?Sized + Receiver<T, Path>, Outer: ?Sized, T: ?Sized, Answer, Path>
    ReachedByPointers<Level<Outer, T, Answer>, Path> for R
{
}

/// Refuses a receiver that runs the user's code on the way to its method.
pub fn is_reached_by_pointers<R: ?Sized + ReachedByPointers<Found, Path>, Found, Path>(
    _: &Found,
    _: &R,
) {
}

/// Holds for a slice, an array or a `Vec`, whose indexing does nothing but check the bounds.
#[diagnostic::on_unimplemented(
    message = "this receiver's own `Index` would run after the arguments of the tail call",
    label = "an argument has a call in it, which could tell the difference",
    note = "borrow the receiver first, as in `let receiver = &mut items[i];`"
)]
pub trait IndexedAsSlice<Index, Element> {
    /// Panics now, if indexing is going to.
    fn check_bounds(&self, index: &Index);
}

#[diagnostic::do_not_recommend]
impl<Items: ?Sized + AsRef<[Element]>, Index: SliceIndex<[Element]> + Clone, Element>
    IndexedAsSlice<Index, Element> for Items
{
    #[inline(always)]
    #[track_caller]
    fn check_bounds(&self, index: &Index) {
        let _element = &self.as_ref()[index.clone()];
    }
}
