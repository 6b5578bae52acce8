//! Whether a receiver can be reached after the arguments, as an open call does, with no difference.

use super::open_method::Level;
use super::receiver::Receiver;
use core::slice::SliceIndex;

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
