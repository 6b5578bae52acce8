//! The errors that need types or name resolution.
//!
//! A check fails by asking for a trait that is not implemented, and the trait holds the message.
//! An expansion names the trait itself: as a function's bound, rustc would also quote our source.

use crate::check::{No, Yes};
use core::marker::PhantomData;

/// What rustc says that a rule is not implemented for.
pub struct ThisCall<Verdict = ()>(pub Verdict);

/// Puts a verdict to the rule whose `HOLDS` this is.
#[inline(always)]
pub const fn demand<Verdict: Copy>(_: Verdict, _holds: PhantomData<ThisCall<Verdict>>) {}

/// Defines traits that accept one verdict, and report the other in the given words.
macro_rules! rules {
    ($($Rule:ident($Verdict:ident) { $($message:tt)* })*) => {$(
        /// Holds the message.
        #[diagnostic::on_unimplemented($($message)*)]
        pub trait $Rule {
            /// For [`demand`].
            const HOLDS: PhantomData<Self> = PhantomData;

            /// `Self`, by a name that stays unresolved if the rule fails, so no second error follows.
            type Held;
        }

        #[diagnostic::do_not_recommend]
        impl $Rule for ThisCall<$Verdict> {
            type Held = Self;
        }

        // With only one impl, inference would pick it instead of falling back.
        #[diagnostic::do_not_recommend]
        impl $Rule for ThisCall<u16> {
            type Held = Self;
        }
    )*};
}

rules! {
    InFreeFunction(Yes) {
        message = "inside an `impl` or a trait, a bare name does not call the function itself",
        label = "this calls another function of the same name",
        note = "write `Self::` before the name to make it a self-call"
    }
    SelfCall(Yes) {
        message = "`#[tail_recursive]` found no tail call of this function to itself",
        label = "nothing to turn into a loop",
        note = "if a macro makes the call, write it there as `tail!(..)`; otherwise remove the attribute"
    }
    SameFunction(Yes) {
        message = "this path leads to another function, so `#[tail_recursive]` cannot make it a jump",
        label = "not a self-call",
        note = "wrap it in `non_tail!(..)`, or mark both functions `#[trampoline]`"
    }
    OtherFunction(No) {
        message = "this is a recursive use of the function, and it cannot become a jump",
        label = "this path leads back to the function itself",
        note = "call it in tail position by its bare name, or as `Self::name(..)` in an `impl`",
        note = "to recurse on the stack on purpose, wrap the call in `non_tail!(..)`"
    }
    OtherReceiver(No) {
        message = "this recursive call is not in tail position",
        label = "its receiver is a `Self`, and the function has work left after it",
        note = "move that work into an accumulator, or wrap the call in `non_tail!(..)` to use the stack on purpose"
    }
    OutsideCycle(No) {
        message = "this call closes a cycle of the group on another value of the same type",
        label = "its receiver is a `Self`",
        note = "write `tail!(..)` to make it a jump, or `non_tail!(..)` to use the stack on purpose"
    }
    Unshadowed(Yes) {
        message = "this name is hidden by another function, so the call cannot become a jump",
        label = "an inherent method or a glob import takes precedence",
        note = "wrap the call in `non_tail!(..)` to call that other function"
    }
    OrdinaryCallee(No) {
        message = "this call from one open function to another is not in tail position",
        label = "the caller has work left after it",
        note = "make it the last thing that the function does, or wrap it in `non_tail!(..)` to use the stack on purpose"
    }
    OrdinaryValue(No) {
        message = "this function value is open, so only `tail!` can call it",
        label = "its type is a `#[trampoline]` alias",
        note = "wrap the call in `tail!(..)`"
    }
    InPrimitiveType(No) {
        message = "this call cannot be guaranteed as it is written, because its module has the name of a type",
        label = "an open function, which the attribute took for a function of that type",
        note = "write `self::` before the path"
    }
    OpenCallee(Yes) {
        message = "this function is not open, so a tail call to it cannot be guaranteed",
        label = "no `#[trampoline]` function has this name here",
        note = "mark the callee `#[trampoline]`, or wrap the call in `non_tail!(..)` to use the stack on purpose",
        note = "in a `tail_fn!` closure, call a captured function value with `tail!(..)`"
    }
}

/// What a function that has a marked function's name requires, inside that function's body.
#[diagnostic::on_unimplemented(
    message = "this recursive call is inside a macro, where the attribute cannot see it",
    label = "it would grow the stack",
    note = "write `tail!(..)` to make it a jump, or `non_tail!(..)` to use the stack on purpose"
)]
pub trait VisibleCall {}

/// A step or a call that has `N` arguments.
pub struct Counted<const N: usize, T>(pub T);

/// Compares the two numbers, which rustc would count with the step's own parameter.
#[diagnostic::on_unimplemented(
    message = "wrong number of arguments: this function takes {TAKES}, and the call has {GIVEN}",
    label = "expected {TAKES}, found {GIVEN}"
)]
pub trait ArgumentCount<const TAKES: usize, const GIVEN: usize>: Sized {
    /// `Step`, by a name that stays unresolved if they differ.
    type Same<Step>;

    /// The step. `Self` comes last, or inference would take one number for the other.
    fn step<Step>(function: Counted<TAKES, Step>, call: Counted<GIVEN, Self>) -> Self::Same<Step>;
}

#[diagnostic::do_not_recommend]
impl<const N: usize> ArgumentCount<N, N> for ThisCall {
    type Same<Step> = Step;

    #[inline(always)]
    fn step<Step>(function: Counted<N, Step>, _: Counted<N, Self>) -> Step {
        function.0
    }
}
