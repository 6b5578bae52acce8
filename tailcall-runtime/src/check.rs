//! Compile-time checks that need types or name resolution, which a macro does not have.
//!
//! None of this does anything when run. A check fails by asking for a trait that is not
//! implemented, and the trait holds the message.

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

/// `S` behind any number of `Deref`s: a receiver on which a method call can find `S`'s method.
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
    pub fn verdict(self) -> Yes {
        0
    }
}

/// What a [`Probe`] says when the types are unrelated. The inherent method takes precedence.
pub trait ProbeFallback: Sized {
    /// It does not.
    fn verdict(self) -> No {
        0
    }
}

impl<S: ?Sized, T: ?Sized> ProbeFallback for Probe<S, T, ()> {}

/// Defines functions that accept one verdict, and report the other in the given words.
macro_rules! demands {
    ($(fn $name:ident($Verdict:ident): $Trait:ident { $($message:tt)* })*) => {$(
        /// Accepts one verdict.
        #[inline(always)]
        pub const fn $name<V: $Trait + Copy>(_: V) {}

        /// Holds the message.
        #[diagnostic::on_unimplemented($($message)*)]
        pub trait $Trait {}

        #[diagnostic::do_not_recommend]
        impl $Trait for $Verdict {}

        // With only one impl, inference would pick it instead of falling back.
        #[diagnostic::do_not_recommend]
        impl $Trait for u16 {}
    )*};
}

demands! {
    fn is_free_function(Yes): FreeFunction {
        message = "inside an `impl` or a trait, a bare name does not call the function itself",
        label = "this calls another function of the same name",
        note = "write `Self::` before the name to make it a self-call"
    }
    fn has_hidden_jump(Yes): SelfCall {
        message = "`#[tail_recursive]` found no tail call of this function to itself",
        label = "nothing to turn into a loop",
        note = "if a macro makes the call, write it there as `tail!(..)`; otherwise remove the attribute"
    }
    fn is_own_path(Yes): OwnPath {
        message = "this path leads to another function, so `#[tail_recursive]` cannot make it a jump",
        label = "not a self-call",
        note = "wrap it in `non_tail!(..)`, or mark both functions `#[trampoline]`"
    }
    fn is_other_path(No): OtherPath {
        message = "this is a recursive use of the function, and it cannot become a jump",
        label = "this path leads back to the function itself",
        note = "call it in tail position by its bare name, or as `Self::name(..)` in an `impl`",
        note = "to recurse on the stack on purpose, wrap the call in `non_tail!(..)`"
    }
    fn is_other_receiver(No): OtherReceiver {
        message = "this recursive call is not in tail position",
        label = "its receiver is a `Self`, and the function has work left after it",
        note = "move that work into an accumulator, or wrap the call in `non_tail!(..)` to use the stack on purpose"
    }
    fn stays_outside_cycle(No): OutsideCycle {
        message = "this call closes a cycle of the group on another value of the same type",
        label = "its receiver is a `Self`",
        note = "write `tail!(..)` to make it a jump, or `non_tail!(..)` to use the stack on purpose"
    }
    fn is_not_open(No): NotOpen {
        message = "this call from one open function to another is not in tail position",
        label = "the caller has work left after it",
        note = "make it the last thing that the function does, or wrap it in `non_tail!(..)` to use the stack on purpose"
    }
    fn is_not_hidden(Yes): NotHidden {
        message = "this name is hidden by another function, so the call cannot become a jump",
        label = "an inherent method or a glob import takes precedence",
        note = "wrap the call in `non_tail!(..)` to call that other function"
    }
    fn is_from_std(Yes): Marked {
        message = "this tail call is to a function that is not open",
        label = "not marked `#[trampoline]`",
        note = "mark the callee `#[trampoline]`, or wrap the call in `non_tail!(..)` to use the stack on purpose"
    }
}

/// What a function that has a marked function's name requires, inside that function's body.
#[diagnostic::on_unimplemented(
    message = "this recursive call is inside a macro, where the attribute cannot see it",
    label = "it would grow the stack",
    note = "write `tail!(..)` to make it a jump, or `non_tail!(..)` to use the stack on purpose"
)]
pub trait VisibleCall {}

/// What the twin module of every open function re-exports.
pub mod open {
    /// The verdict on whether the callee is open.
    pub const __TAILCALL_IS_OPEN: super::Yes = 0;

    pub use crate::__tailcall_if_open as __tailcall_choose;
}

/// What shows through when a callee has no twin module.
pub mod unmarked {
    /// The verdict on whether the callee is open.
    pub const __TAILCALL_IS_OPEN: super::No = 0;

    pub use crate::__tailcall_unless_open as __tailcall_choose;

    /// Stands for the type that holds an open function's step.
    pub enum Open {}

    impl Open {
        /// Cannot be called.
        pub const fn pointer<Step: super::Marked>() -> Step {
            super::unreachable()
        }
    }
}
