//! The wrappers that put a value's destructor, and a future's polls, behind the check.

use super::stack::{checked, checked_without_limit};
use core::mem::ManuallyDrop;
use core::ops::{Deref, DerefMut};
use core::pin::Pin;
use core::task::{Context, Poll};

/// A wrapper for the recursive field of a type, with which derived traits work at any depth.
///
/// `Drop`, `Clone`, `Default`, `Debug`, `Display`, the comparisons and `Hash` forward to `T` behind
/// the check of [`#[deep_recursive]`](crate::deep_recursive). With the `serde` feature, so do
/// `Serialize` and `Deserialize`. It has the layout of `T`, and prints and serialises as `T` does.
///
/// ```
/// use tailcall_runtime::Deep;
///
/// #[derive(Clone, Debug, PartialEq)]
/// enum Json {
///     Null,
///     Array(Deep<Vec<Json>>),
/// }
///
/// let nested = (0..100_000).fold(Json::Null, |inner, _| Json::Array(vec![inner].into()));
/// assert!(nested == nested.clone());
/// assert!(matches!(&nested, Json::Array(items) if items.len() == 1));
/// ```
///
/// Dropping one never hits the [limit](crate::set_deep_stack_limit). Like any type with a
/// destructor, it has to be dropped before what it borrows. On a target that cannot switch stacks,
/// it forwards with no check.
#[repr(transparent)]
pub struct Deep<T>(ManuallyDrop<T>);

impl<T> Deep<T> {
    /// Wraps `value`.
    #[inline]
    pub const fn new(value: T) -> Self {
        Self(ManuallyDrop::new(value))
    }

    /// Unwraps the value. It is not a method, so that it hides none of `T`'s.
    #[inline]
    pub fn into_inner(this: Self) -> T {
        let mut this = ManuallyDrop::new(this);
        // SAFETY: `this` is neither dropped nor used again, so the value is taken once.
        unsafe { ManuallyDrop::take(&mut this.0) }
    }
}

impl<T> Drop for Deep<T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the closure runs at most once, and nothing uses the field after this destructor.
        checked_without_limit(move || unsafe { ManuallyDrop::drop(&mut self.0) });
    }
}

impl<T> Deref for Deep<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Deep<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

/// A future whose polls and destructor are behind the check.
#[must_use = "futures do nothing unless you `.await` or poll them"]
pub struct CheckedFuture<F>(Deep<F>);

impl<F> CheckedFuture<F> {
    /// Wraps `future`.
    #[inline]
    pub fn new(future: F) -> Self {
        Self(Deep::new(future))
    }
}

impl<F: Future> Future for CheckedFuture<F> {
    type Output = F::Output;

    #[inline]
    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<F::Output> {
        // SAFETY: the field is private and never moved out, `Deep` drops it in place, and the
        // wrapper is `Unpin` only if `F` is.
        let future = unsafe { self.map_unchecked_mut(|this| &mut *this.0) };
        checked(move || future.poll(context))
    }
}
