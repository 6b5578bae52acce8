//! What a tail call would lose when its caller's locals are dropped first.
//!
//! Each verdict is a method that is inherent for some types, and comes from a trait for the rest.

use super::rules::{No, Yes};
use core::fmt::Pointer;
use core::ops::Deref;

/// A variable that looks like a guard, such as `_lock`.
pub struct Guard<'a, T: ?Sized>(pub &'a T);

impl<T: Copy> Guard<'_, T> {
    /// It has no destructor.
    pub fn verdict(self) -> No {
        0
    }
}

/// What a [`Guard`] says of a `&mut`.
pub trait BorrowIsNoGuard: Sized {
    /// It has no destructor.
    fn verdict(self) -> No {
        0
    }
}

impl<T: ?Sized> BorrowIsNoGuard for Guard<'_, &mut T> {}

/// What a [`Guard`] says of any other type.
pub trait MayBeGuard {
    /// It may have a destructor.
    fn verdict(&self) -> Yes {
        0
    }
}

impl<T: ?Sized> MayBeGuard for Guard<'_, T> {}

/// A temporary or a local variable that an operand of a tail call borrows.
pub struct Local<'a, T: ?Sized>(pub &'a T);

impl<T: ?Sized> Local<'_, &T> {
    /// It only borrows what it leads to.
    pub fn verdict(self) -> No {
        0
    }
}

impl<T: ?Sized> Local<'_, &mut T> {
    /// It only borrows what it leads to.
    pub fn verdict(self) -> No {
        0
    }
}

/// What a [`Local`] says of an `Rc`, a `Box` or another pointer that is no reference.
pub trait OwningPointer: Sized {
    /// What it leads to may go when it does.
    fn verdict(self) -> Yes {
        0
    }
}

impl<T: Deref + Pointer> OwningPointer for Local<'_, T> {}

/// What a [`Local`] says of any other value, which the borrow checker judges.
pub trait NoPointer {
    /// It is no pointer.
    fn verdict(&self) -> No {
        0
    }
}

impl<T: ?Sized> NoPointer for Local<'_, T> {}

/// What a [`Local`] says of any value that is no reference, where an argument borrows it.
pub trait OwnsItsValue: Sized {
    /// The borrow ends with it.
    fn verdict(self) -> Yes {
        0
    }
}

impl<T: ?Sized> OwnsItsValue for Local<'_, T> {}
