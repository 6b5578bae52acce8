//! The errors that need types or name resolution.
//!
//! A check fails by asking for a trait that is not implemented, and the trait holds the message.
//! An expansion names the trait itself: as a function's bound, rustc would also quote our source.

use core::marker::PhantomData;

/// A verdict. It is an integer so that inference can reach it: a literal that nothing
/// constrains falls back to [`No`].
pub type Yes = u8;

/// The other verdict.
pub type No = i32;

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

            /// `Self`, by a name that stays unresolved if the rule fails, so no second error
            /// follows.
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
        note = "if a macro makes the call, write it there as `tail!(..)`",
        note = "for recursion that is not in tail position, use `#[deep_recursive]` in place of this attribute"
    }
    OtherFunction(No) {
        message = "this is a recursive use of the function, and it cannot become a jump",
        label = "this path leads back to the function itself",
        note = "in tail position, call it by its bare name, or as `Self::name(..)` in an `impl`",
        note = "elsewhere, use `#[deep_recursive]` in place of the attribute; if there are tail calls too, keep both and wrap this call in `non_tail!(..)`"
    }
    OtherReceiver(No) {
        message = "this recursive call is not in tail position",
        label = "its receiver is a `Self`, and the function has work left after it",
        note = "use `#[deep_recursive]` in place of the attribute; if there are tail calls too, keep both and wrap this call in `non_tail!(..)`"
    }
    OtherReceiverInClosure(No) {
        message = "this recursive call is not in tail position: it is inside a closure, which returns to its own caller",
        label = "its receiver is a `Self`",
        note = "write a `match` in place of a combinator such as `map_or` or `is_some_and`",
        note = "or use `#[deep_recursive]` in place of the attribute; if there are tail calls too, keep both and wrap this call in `non_tail!(..)`"
    }
    OutsideCycle(No) {
        message = "this call closes a cycle of the group on another value of the same type",
        label = "its receiver is a `Self`",
        note = "write `tail!(..)` to make it a jump, or `non_tail!(..)` to use the stack on purpose"
    }
    BorrowedReceiver(No) {
        message = "this tail call cannot become a jump, because the pointer that owns its receiver is dropped before the call starts",
        label = "the receiver is a local `Rc` or `Box`, such as `Weak::upgrade` gives",
        note = "take `self: Rc<Self>` or `self: Box<Self>`, so that the call owns it, or use `#[deep_recursive]` in place of this attribute"
    }
    BorrowedLocal(No) {
        message = "this borrowed value does not live long enough: by the drop rule, a tail call drops its caller's locals before the callee starts",
        label = "borrows a local or a temporary",
        note = "have the callee own the value, as a `String` in place of a `&str`",
        note = "or use `#[deep_recursive]` in place of the attribute; if there are other tail calls, keep both and wrap this call in `non_tail!(..)`"
    }
    NoGuard(No) {
        message = "a guard would be dropped before this tail call starts, and would no longer cover it",
        label = "a variable whose name starts with `_` is still alive here",
        note = "write `tail!(..)` around the call if that is meant, or `non_tail!(..)` to keep the guard and use the stack"
    }
    OrdinaryCallee(No) {
        message = "this call from one open function to another is not in tail position",
        label = "the caller has work left after it",
        note = "wrap the call in `non_tail!(..)` to use the stack, and add `#[deep_recursive]` if it may go deep"
    }
    UnmarkedCallee(No) {
        message = "this call cannot be guaranteed, because the function that makes it cannot be open",
        label = "a function under `#[trampoline]`, which may call back",
        note = "put both in one `mod` marked `#[trampoline]`, or wrap the call in `non_tail!(..)` to use the stack on purpose"
    }
    OrdinaryMethod(No) {
        message = "this is a tail call to a function of an open `impl` or trait, and it would use the stack",
        label = "it needs a marker",
        note = "write `tail!(..)` around the call to guarantee it, or `non_tail!(..)` to use the stack on purpose"
    }
    UnmarkedMethod(No) {
        message = "this call cannot be guaranteed, because the function that makes it cannot be open",
        label = "a function under `#[trampoline(open)]`, which may call back",
        note = "put both in one `impl` marked `#[trampoline]`, or wrap the call in `non_tail!(..)` to use the stack on purpose"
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
        note = "call a function of the standard library by its whole path, as in `std::ptr::read(..)`",
        note = "in a `tail_fn!` closure, call a captured function value with `tail!(..)`"
    }
    NoInherentRival(Yes) {
        message = "an inherent function hides this function of an open trait, and a tail call could not tell them apart",
        label = "the type has an inherent function of the same name",
        note = "rename the inherent function"
    }
    StandardBox(Yes) {
        message = "this type is not the standard `Box`, so its inherent methods have not been checked",
        label = "the attribute took it for that",
        note = "name it by a path, as in `self::Box<T>`"
    }
    NoHiddenMethod(No) {
        message = "this tail call has to name its trait, because an inherent method could hide the trait's",
        label = "this comes from a blanket impl, or is a generic default that a generic type inherits",
        note = "write it as `<_ as Trait>::method(receiver, ..)`",
        note = "for a `dyn` or another unsized type, make the call in a function that is generic over it"
    }
    NoOwnDeref(No) {
        message = "this callee's own `Deref` would run after the arguments of the tail call",
        label = "an argument has a call in it, which could tell the difference",
        note = "compute the arguments in a `let`, or borrow the callee first: `let callee = &wrapper.field;`"
    }
}

/// What the decoy that has a marked function's name requires, inside that function's body.
#[diagnostic::on_unimplemented(
    message = "this recursive call is inside a macro, where the attribute cannot see it",
    label = "it would grow the stack",
    note = "write `tail!(..)` to make it a jump, or `non_tail!(..)` to use the stack on purpose"
)]
pub trait VisibleCall {}

/// Lets a visible call name the decoy, to prove that nothing hides it.
pub enum Visible {}

#[diagnostic::do_not_recommend]
impl VisibleCall for Visible {}
