//! Turns the expression in `tail!(value(..))` into a callee, as its type requires.
//!
//! Each choice is a method that is inherent for some types and comes from a trait for the rest.

use super::call::{Callee, Closure, Step};
use super::driver::{Cx, Done};
use crate::proofs::No;
use core::marker::PhantomData;
use core::ops::Deref;

/// An index that a closure captures by move, even if it is `Copy`.
pub struct Moved<T>(pub T);

/// A function value in a variable. One that a reference leads to is copied out if it can be, so
/// that its owner is free to be an argument.
pub struct Variable<F>(pub F);

impl<F: Copy> Variable<&F> {
    /// The copy.
    #[inline(always)]
    pub fn copy_or_move(self) -> F {
        *self.0
    }
}

/// What a [`Variable`] does with any other value.
pub trait VariableFallback<F> {
    /// The value.
    fn copy_or_move(self) -> F;
}

impl<F> VariableFallback<F> for Variable<F> {
    #[inline(always)]
    fn copy_or_move(self) -> F {
        self.0
    }
}

/// A function value in a field, an element or behind a pointer.
///
/// One that is `Copy` is copied out, so that its owner is free to be an argument.
pub struct Place<'a, F: ?Sized>(pub &'a F);

impl<F: Copy> Place<'_, F> {
    /// The copy.
    #[inline(always)]
    pub fn copy_or_borrow(self) -> F {
        *self.0
    }
}

/// What a [`Place`] does with a value that is not `Copy`.
pub trait PlaceFallback<'a, F: ?Sized> {
    /// A reference to the value.
    fn copy_or_borrow(self) -> &'a F;
}

impl<'a, F: ?Sized> PlaceFallback<'a, F> for Place<'a, F> {
    #[inline(always)]
    fn copy_or_borrow(self) -> &'a F {
        self.0
    }
}

/// A function value in a place that has not been reached yet, since that may run a user's `Deref`.
pub struct Unreached<F: ?Sized, Reach>(Reach, PhantomData<F>);

/// The place that `reach` borrows.
#[inline(always)]
pub fn unreached<'a, F: ?Sized + 'a, Reach: FnOnce() -> &'a F>(
    reach: Reach,
) -> Unreached<F, Reach> {
    Unreached(reach, PhantomData)
}

impl<F: Copy, Reach> Unreached<F, Reach> {
    /// The copy, for [`Copied::or`].
    #[inline(always)]
    pub fn try_copy<'a>(self) -> Copied<F>
    where
        F: 'a,
        Reach: FnOnce() -> &'a F,
    {
        Copied(*self.0())
    }

    /// It is reached at once, so there is nothing to prove.
    pub fn if_called_in_place<Verdict>(self, _: Verdict) -> No {
        0
    }
}

/// What an [`Unreached`] does with a value that is not `Copy`.
pub trait UnreachedFallback: Sized {
    /// Nothing, which ends the borrow.
    #[inline(always)]
    fn try_copy(self) -> NotCopied {
        NotCopied
    }

    /// The verdict on reaching it late.
    fn if_called_in_place<Verdict>(self, verdict: Verdict) -> Verdict {
        verdict
    }
}

impl<F: ?Sized, Reach> UnreachedFallback for Unreached<F, Reach> {}

/// A function value that was copied out of its place.
pub struct Copied<F>(F);

impl<F> Copied<F> {
    /// The copy.
    #[inline(always)]
    pub fn or<R, Args, G>(self, _in_place: Callee<'_, '_, R, Args, G>) -> F {
        self.0
    }
}

/// A function value that is still in its place.
pub struct NotCopied;

impl NotCopied {
    /// The closure that calls it there, having borrowed or moved it as its kind demands.
    #[inline(always)]
    pub fn or<R, Args, G>(self, in_place: Callee<'_, '_, R, Args, G>) -> G {
        in_place.0
    }
}

impl<'t, 'k, R, Args, F: Step<'t, 'k, R, Args>> Closure<'t, 'k, R, Args, F> {
    /// The value itself.
    #[inline(always)]
    pub fn callee(self) -> Callee<'t, 'k, R, Args, Owner<F>> {
        Callee::new(Owner(self.0.0))
    }
}

/// What a [`Closure`] does with a pointer that is not itself callable, such as `Rc`.
pub trait ClosureFallback<'t, 'k, R, Args, F> {
    /// The value behind the pointer.
    fn callee<Depth>(self) -> Callee<'t, 'k, R, Args, Owner<Indirect<'t, 'k, R, Args, F>>>
    where
        F: OpenValue<'t, 'k, R, Args, Depth>;
}

impl<'t, 'k, R, Args, F> ClosureFallback<'t, 'k, R, Args, F> for Closure<'t, 'k, R, Args, F> {
    #[inline(always)]
    fn callee<Depth>(self) -> Callee<'t, 'k, R, Args, Owner<Indirect<'t, 'k, R, Args, F>>>
    where
        F: OpenValue<'t, 'k, R, Args, Depth>,
    {
        Callee::new(Owner(Indirect(self.0.0, F::call_through)))
    }
}

/// A function value, which may own what it captured until its step returns.
pub struct Owner<F>(F);

impl<'t, 'k: 't, R, Args, F: Step<'t, 'k, R, Args>> Step<'t, 'k, R, Args> for Owner<F> {
    #[inline(always)]
    fn call(self, args: Args, cx: Cx<'t, 'k, R>) -> Done {
        // The captures have to be dropped before the next callee starts, so the step must return.
        let cx = if const { core::mem::needs_drop::<F>() } { cx.exhausted() } else { cx };
        self.0.call(args, cx)
    }
}

/// A pointer to a function value, and how to call it.
pub struct Indirect<'t, 'k, R, Args, P>(P, fn(&P, Args, Cx<'t, 'k, R>) -> Done);

impl<'t, 'k, R, Args, P> Step<'t, 'k, R, Args> for Indirect<'t, 'k, R, Args, P> {
    #[inline(always)]
    fn call(self, args: Args, cx: Cx<'t, 'k, R>) -> Done {
        self.1(&self.0, args, cx)
    }
}

/// A pointer, or a reference to one, that leads to an open `Fn`. `Depth` tells the two apart.
#[diagnostic::on_unimplemented(
    message = "`tail!` cannot guarantee a call through this value",
    label = "not an open function value that takes this many arguments",
    note = "give the function pointer or closure a `#[trampoline] type` alias, and make its values with `tail_fn!`",
    note = "inside a macro or a `tail_fn!` closure, name an open function by a path: `tail!(self::name(..))`"
)]
pub trait OpenValue<'t, 'k, R, Args, Depth> {
    /// Calls the function.
    fn call_through(&self, args: Args, cx: Cx<'t, 'k, R>) -> Done;
}

#[diagnostic::do_not_recommend]
impl<'t, 'k, R, Args, P: Deref> OpenValue<'t, 'k, R, Args, [(); 1]> for P
where
    for<'a> &'a P::Target: Step<'t, 'k, R, Args>,
{
    #[inline(always)]
    fn call_through(&self, args: Args, cx: Cx<'t, 'k, R>) -> Done {
        Step::call(&**self, args, cx)
    }
}

#[diagnostic::do_not_recommend]
impl<'t, 'k, R, Args, P> OpenValue<'t, 'k, R, Args, [(); 2]> for &P
where
    P: OpenValue<'t, 'k, R, Args, [(); 1]>,
{
    #[inline(always)]
    fn call_through(&self, args: Args, cx: Cx<'t, 'k, R>) -> Done {
        P::call_through(self, args, cx)
    }
}
