//! Whether `receiver.name(..)` can find an open method, and on which type.

use super::rivals::{ByMut, ByRef, ByValue};
use super::rules::{No, Yes};
use super::unreachable;
use core::fmt::Pointer;
use core::marker::PhantomData;
use core::ops::Deref;

/// Finds the type behind `$receiver` that has an open method, as a [`Level`].
///
/// Each open method has a hidden `$question(&self)`. A local trait answers for the other types,
/// and takes `&mut self` so that it comes second. As in a call, a reference is asked just after
/// its target.
#[doc(hidden)]
#[macro_export]
macro_rules! __tailcall_find_open {
    ($receiver:expr, $question:ident) => {{
        use $crate::internal::{LastLevel as _, PlainSubject as _};
        trait NoOpenMethod {
            fn $question(&mut self) -> $crate::internal::NotOpen {
                $crate::internal::NotOpen
            }
        }
        impl<T: ?$crate::internal::core::marker::Sized> NoOpenMethod for T {}
        let level = $crate::internal::first_level($receiver);
        $crate::internal::find_open!(@ level $question
            [past_reference()] [back_to_reference()] [past_reference().go_deeper()]
            [go_deeper()] [go_deeper()] [go_deeper()]
        );
        level
    }};
    (@ $level:ident $question:ident $([$($step:tt)*])*) => {$(
        let $level = $level.$($step)*;
        let $level = $level.answer((*$level.subject().place()).$question());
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
    /// The type.
    pub fn owner(&self) -> PhantomData<T> {
        PhantomData
    }
}

impl<Outer: ?Sized, T: ?Sized> Level<Outer, T, NotOpen> {
    /// Something to ask.
    pub fn subject(&self) -> Subject<T> {
        unreachable()
    }

    /// The search found nothing.
    pub fn has_found(self) -> No {
        0
    }

    /// Records what it said.
    pub fn answer<New>(&self, _: New) -> Level<Outer, T, New> {
        unreachable()
    }
}

/// Gives a place whose `&self` methods are a `T`'s, and no other type's.
pub struct Subject<T: ?Sized>(PhantomData<T>);

/// The place for a [`Subject`] that is no reference.
pub trait PlainSubject<T: ?Sized>: Sized {
    /// The value itself.
    fn place<'a>(self) -> &'a mut T {
        unreachable()
    }
}

impl<T: ?Sized> PlainSubject<T> for Subject<T> {}

/// Stands for the [`Subject`] of a level that has answered.
pub struct Answered;

/// Only the local trait takes a `&mut`, even if a blanket impl covers every type.
impl PlainSubject<&'static mut ()> for Answered {}

macro_rules! references {
    ($($Reference:ty),*) => {$(
        impl<'a, T: ?Sized> Subject<$Reference> {
            /// A reference to it, since the value itself would find its target's methods first.
            pub fn place(self) -> &'a mut &'a $Reference {
                unreachable()
            }
        }

        impl<'a, T: ?Sized> Level<$Reference, $Reference, NotOpen> {
            /// Rust tries the methods of `T` that take this reference first.
            pub fn past_reference(self) -> Level<$Reference, T, NotOpen> {
                unreachable()
            }
        }

        impl<'a, T: ?Sized> Level<$Reference, T, NotOpen> {
            /// And then those of the reference.
            pub fn back_to_reference(self) -> Level<$Reference, $Reference, NotOpen> {
                unreachable()
            }
        }
    )*};
}

references!(&'a T, &'a mut T);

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

impl<Outer: ?Sized, T: ?Sized, How, Types> Level<Outer, T, (How, Types)> {
    /// Infers a generic trait's arguments for the question, as the call's own types did for it.
    pub fn is_called_with<Values>(&self, _: Values)
    where
        Types: Describes<Values>,
    {
    }
}

/// Types to match values against, in nested pairs. `()` matches anything.
pub trait Describes<Values> {}
impl<T> Describes<T> for () {}
impl<T> Describes<T> for PhantomData<T> {}
impl<A: Describes<X>, B: Describes<Y>, X, Y> Describes<(X, Y)> for (A, B) {}
impl<Last: Describes<R>, R> Describes<PhantomData<R>> for (Last, ()) {}

/// What a [`Level`] does where it has no inherent method of that name.
pub trait LastLevel: Sized {
    /// It has answered, and is not asked again.
    fn subject(&self) -> Answered {
        Answered
    }

    /// Stays.
    fn answer(&self, _: NotOpen) -> Self {
        unreachable()
    }

    /// Stays.
    fn past_reference(self) -> Self {
        self
    }

    /// Stays.
    fn back_to_reference(self) -> Self {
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

    /// The search found a method.
    fn has_found(self) -> Yes {
        0
    }

    /// There is no method, and that is the only error.
    fn is_called_with<Values>(&self, _: Values) {}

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
        impl<'a, Outer: ?Sized + 'a, T: ?Sized + 'a, Types> OpenMethod<'a>
            for Level<Outer, T, ($Answer, Types)>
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
