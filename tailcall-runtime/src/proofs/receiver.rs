//! Adjusts the receiver of `next.method(..)` as the method call would have, for a jump.

use core::fmt::Pointer;
use core::marker::PhantomData;
use core::ops::Deref;

/// The end of a path of pointers.
pub struct Here;

/// One more pointer on a path.
pub struct Through<Rest>(PhantomData<Rest>);

/// `S` itself, or `S` behind pointers that add no methods of their own.
///
/// `fmt::Pointer` picks out `&`, `&mut`, `Box`, `Rc`, `Arc` and `Pin` with no need for `alloc`.
#[diagnostic::on_unimplemented(
    message = "this tail call cannot become a jump, because its receiver is not a `{S}`",
    label = "the receiver is a `{Self}`",
    note = "if this calls another type's method of the same name, wrap the call in `non_tail!(..)`",
    note = "if the receiver is a `Ref` or another guard, it would be dropped before the call: pass a clone of the `Rc` to a function that takes one, or use `#[deep_recursive]` in place of this attribute",
    note = "if it is a borrowed wrapper that leads to a `{S}`, dereference it: `(**receiver).method(..)`"
)]
pub trait Receiver<S: ?Sized, Path> {}

impl<S: ?Sized> Receiver<S, Here> for S {}

#[diagnostic::do_not_recommend]
impl<S: ?Sized, Rest, P: Deref<Target: Receiver<S, Rest>> + Pointer> Receiver<S, Through<Rest>>
    for P
{
}

/// [`Receiver`] from the other side, so that the compiler waits to be told `Self`, and does not
/// guess it.
pub trait ReachedFrom<P: ?Sized, Path> {}

impl<S: ?Sized, P: ?Sized + Receiver<S, Path>, Path> ReachedFrom<P, Path> for S {}

/// A path that reached its end.
pub trait Found {
    /// `T`, by a name that stays unresolved when [`Receiver`] fails, so no second error follows.
    type Same<T>;

    /// The identity.
    fn same<T>(value: T) -> Self::Same<T>;
}

impl Found for Here {
    type Same<T> = T;

    #[inline(always)]
    fn same<T>(value: T) -> T {
        value
    }
}

impl<Rest: Found> Found for Through<Rest> {
    type Same<T> = Rest::Same<T>;

    #[inline(always)]
    fn same<T>(value: T) -> Self::Same<T> {
        Rest::same(value)
    }
}

/// Borrows a receiver by method syntax, so that it needs no `mut` binding, and so that the
/// arguments may still read it. The names are unusual because the trait covers every type.
///
/// `S` comes in a `PhantomData`, which lets the next receiver have shorter lifetimes than this one.
pub trait Autoref {
    /// For a method that takes `&S`.
    #[inline(always)]
    fn tail_call_by_ref<S: ?Sized + ReachedFrom<Self, Path>, Path: Found, Args>(
        &self,
        _: PhantomData<S>,
        args: Args,
    ) -> (Path::Same<&Self>, Args) {
        (Path::same(self), args)
    }

    /// For a method that takes `&mut S`.
    #[inline(always)]
    fn tail_call_by_mut<S: ?Sized + ReachedFrom<Self, Path>, Path: Found, Args>(
        &mut self,
        _: PhantomData<S>,
        args: Args,
    ) -> (Path::Same<&mut Self>, Args) {
        (Path::same(self), args)
    }
}

impl<T: ?Sized> Autoref for T {}

/// The receiver of a method that takes a pointer to `S`, such as `Pin<&mut S>`.
#[inline(always)]
pub fn pointer_to<S: ?Sized, Path: Found, P: Receiver<S, Path>>(receiver: P) -> Path::Same<P> {
    Path::same(receiver)
}

/// Never called: `receiver`, with a type that stays unknown if it does not lead to an `S`.
pub fn leading_to<S: ?Sized + ReachedFrom<P, Path>, Path: Found, P: ?Sized>(
    receiver: &P,
    _: PhantomData<S>,
) -> Path::Same<&P> {
    Path::same(receiver)
}

/// `!`, which stable Rust can name only as what a function returns.
pub type Never = <fn() -> ! as Returns>::Output;

/// Names the result of a function pointer.
pub trait Returns {
    /// That result.
    type Output;
}

impl<T> Returns for fn() -> T {
    type Output = T;
}

/// The receiver of a method that takes `self`. Only the caller can move out of a `Box`, so the
/// caller dereferences `Behind`.
pub enum Owned<S, P> {
    /// The receiver itself.
    Direct(S),
    /// A pointer to it.
    Behind(P),
}

/// Sorts a receiver into one variant of [`Owned`].
#[diagnostic::on_unimplemented(
    message = "this tail call cannot become a jump, because its receiver is not a `{S}`",
    label = "the receiver is a `{Self}`",
    note = "if this calls another type's method of the same name, wrap the call in `non_tail!(..)`",
    note = "if the receiver is a `Ref` or another guard, it would be dropped before the call: pass a clone of the `Rc` to a function that takes one, or use `#[deep_recursive]` in place of this attribute",
    note = "if it is a borrowed wrapper that leads to a `{S}`, dereference it: `(**receiver).method(..)`"
)]
pub trait IntoOwned<S, Path> {
    /// A pointer whose target coerces to `S`.
    type Pointer;

    /// The variant that fits.
    fn into_owned(self) -> Owned<S, Self::Pointer>;
}

impl<S> IntoOwned<S, Here> for S {
    type Pointer = &'static Never;

    #[inline(always)]
    fn into_owned(self) -> Owned<S, &'static Never> {
        Owned::Direct(self)
    }
}

#[diagnostic::do_not_recommend]
impl<S, P: Deref<Target = S> + Pointer> IntoOwned<S, Through<Here>> for P {
    type Pointer = P;

    #[inline(always)]
    fn into_owned(self) -> Owned<S, P> {
        Owned::Behind(self)
    }
}
