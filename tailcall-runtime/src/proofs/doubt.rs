//! Whether an inherent method could hide the method of an open trait that a call site found.
//!
//! An impl proves for itself that its type has no such method, if it can name both. A blanket impl
//! cannot name the type, and a generic one cannot name a generic default. Those record the doubt,
//! and a site that does not name the trait asks for it:
//!
//! ```text
//! impl<T: Copy> Named for T { fn name(&self) { .. } }
//!
//! impl<T: Copy> Unchecked<ThatImpl<T>, T> for Method</* "name" */> {}
//! ```

use super::receiver::{Here, Through};
use super::rules::{No, Yes};
use super::unreachable;
use core::marker::PhantomData;

/// A method's name, as a hash.
pub struct Method<const NAME: u64>;

/// `Impl` gives `T` a method of this name, and could not check `T`'s inherent ones.
pub trait Unchecked<Impl, T: ?Sized> {}

/// A list, as in `(PhantomData<A>, (PhantomData<B>, ()))`, that has `T`.
pub trait Includes<T: ?Sized, Path> {}
impl<T: ?Sized, Rest> Includes<T, Here> for (PhantomData<T>, Rest) {}
impl<T: ?Sized, First, Rest: Includes<T, Path>, Path> Includes<T, Through<Path>> for (First, Rest) {}

/// Asks about the method `Name` of a `T`, from a site that has these type `Parameters`.
pub struct Doubt<Name, T: ?Sized, Parameters, Why>(
    PhantomData<(Name, Parameters, Why)>,
    PhantomData<T>,
);

/// Starts the question.
pub fn doubt<Name, T: ?Sized, Parameters, Why>(
    _: Name,
    _: PhantomData<T>,
    _: Parameters,
) -> Doubt<Name, T, Parameters, Why> {
    unreachable()
}

impl<Name, T: ?Sized, Parameters: Includes<T, Path>, Path> Doubt<Name, T, Parameters, Path> {
    /// A type parameter has no inherent methods.
    pub fn verdict(self) -> No {
        0
    }
}

/// What a [`Doubt`] says if an impl has recorded a doubt.
pub trait Doubted: Sized {
    /// The method may be hidden.
    fn verdict(self) -> Yes {
        0
    }
}

impl<Name: Unchecked<Impl, T>, T: ?Sized, Parameters, Impl> Doubted
    for Doubt<Name, T, Parameters, Impl>
{
}

/// What a [`Doubt`] says otherwise.
pub trait Undoubted {
    /// The impl has proved that it is not.
    fn verdict(&self) -> No {
        0
    }
}

impl<Name, T: ?Sized, Parameters> Undoubted for Doubt<Name, T, Parameters, ()> {}
