//! Pending calls, with one module for each number of arguments.
//!
//! Arguments pass through a real call of `with`, so they coerce and reborrow as they would have.
//!
//! The driver relies on the bounds here: each function that puts data in a [`Call`] requires it to
//! outlive `'t`. A function pointer holds none.

use super::driver::{Cx, Done, Pending};
use crate::proofs::VisibleCall;
use core::marker::PhantomData;

/// A parameter of a step. Its type tells the step that `T` outlives the chain, even where `T` has
/// lifetimes that the signature does not name, and it is passed just as a `T` is. It is invariant
/// so that a closure given for a generic `T` still takes its signature from `T`'s bounds.
#[repr(transparent)]
pub struct Arg<'t, T: ?Sized + 't>(pub PhantomData<(&'t (), Invariant<*const T>)>, pub T);

/// The code of an open function, which takes the tuple `Args` as separate arguments.
pub trait Step<'t, 'k, R, Args> {
    /// Calls it.
    fn call(self, args: Args, cx: Cx<'t, 'k, R>) -> Done;
}

type Invariant<T> = PhantomData<fn(T) -> T>;

/// A step that awaits its arguments.
pub struct Callee<'t, 'k, R, Args, F>(pub(super) F, Invariant<(Cx<'t, 'k, R>, Args)>);

/// A step and its arguments.
pub struct Call<'t, 'k, R, Args, F>(Callee<'t, 'k, R, Args, F>, pub Args);

/// A pointer to a step. If that is `unsafe`, whoever made this has vouched for one call of it.
pub struct Pointer<P>(P);

/// A function value that is no pointer to a step, and may turn out not to be open.
pub struct Closure<'t, 'k, R, Args, F>(pub(super) Callee<'t, 'k, R, Args, F>);

impl<R, Args, F> Callee<'_, '_, R, Args, F> {
    #[inline(always)]
    pub(super) fn new(step: F) -> Self {
        Self(step, PhantomData)
    }

    /// The counterpart of [`Closure::callee`], for a pointer.
    #[inline(always)]
    pub fn callee(self) -> Self {
        self
    }
}

impl<'t, 'k, R, Args> Callee<'t, 'k, R, Args, ()> {
    /// Never called: the arguments for the user's own call, from which they get their types.
    pub fn arguments(&self) -> Args {
        crate::proofs::unreachable()
    }

    /// The end of a list of values. An `R` itself might be uninhabited, and draw a warning.
    pub fn result(&self) -> PhantomData<R> {
        PhantomData
    }

    /// Supplies the step before the arguments.
    #[inline(always)]
    pub fn to<F>(self, callee: Callee<'t, 'k, R, Args, F>) -> Callee<'t, 'k, R, Args, F> {
        callee
    }
}

impl<'t, 'k, R, Args> Call<'t, 'k, R, Args, ()> {
    /// Supplies the step after the arguments.
    #[inline(always)]
    pub fn to<F>(self, callee: Callee<'t, 'k, R, Args, F>) -> Call<'t, 'k, R, Args, F> {
        Call(callee, self.1)
    }
}

#[diagnostic::do_not_recommend]
impl<'t, 'k: 't, R, Args, F> Pending<'t, R> for Call<'t, 'k, R, Args, F>
where
    F: Step<'t, 'k, R, Args>,
{
    #[inline(always)]
    fn run(self, cx: Cx<'t, 't, R>) -> Done {
        self.0.0.call(self.1, cx.capturing())
    }
}

/// The call of an exit that turned out to be an ordinary call. None is ever made, but an empty type
/// would draw a warning from some compilers.
pub struct NoCall(());

#[diagnostic::do_not_recommend]
impl<'t, R> Pending<'t, R> for NoCall {
    fn run(self, _: Cx<'t, 't, R>) -> Done {
        crate::proofs::unreachable()
    }
}

/// A function value of unknown kind. For a pointer, an inherent `open` takes precedence.
pub trait NotPointer<'t, 'k, R, Args, F> {
    /// The value.
    fn open(self) -> Closure<'t, 'k, R, Args, F>;
}

/// No trait covers a pointer that is `unsafe` or `extern`, so each kind has impls of its own.
macro_rules! pointer {
    ([$($kind:tt)*] [$($unsafety:tt)?] $($a:ident $A:ident $index:tt)*) => {
        #[allow(improper_ctypes_definitions, reason = "both sides are Rust")]
        impl<'t, R, $($A),*> Value<$($kind)* fn($(Arg<'t, $A>,)* Cx<'t, 't, R>) -> Done> {
            /// The pointer as a callee, which needs `unsafe` if a call of it does.
            #[inline(always)]
            #[allow(clippy::missing_safety_doc, reason = "the contract is the pointer's")]
            pub $($unsafety)? fn open(
                self,
            ) -> Callee<'t, 't, R, ($($A,)*), Pointer<$($kind)* fn($(Arg<'t, $A>,)* Cx<'t, 't, R>) -> Done>> {
                Callee(Pointer(self.0), PhantomData)
            }
        }

        #[allow(improper_ctypes_definitions, reason = "both sides are Rust")]
        impl<'t, R, $($A),*> Step<'t, 't, R, ($($A,)*)>
            for Pointer<$($kind)* fn($(Arg<'t, $A>,)* Cx<'t, 't, R>) -> Done>
        {
            #[inline(always)]
            fn call(self, _args: ($($A,)*), cx: Cx<'t, 't, R>) -> Done {
                // SAFETY: the caller of `open` vouched for this call.
                $($unsafety)? { self.0($(Arg(PhantomData, _args.$index),)* cx) }
            }
        }
    };
}

macro_rules! pointers {
    ([$($(#[$cfg:meta])? $abi:literal)*] $parameters:tt) => {
        $($(#[$cfg])? pointers!($abi $parameters);)*
    };
    ($abi:literal [$($parameters:tt)*]) => {
        pointer!([extern $abi] [] $($parameters)*);
        pointer!([unsafe extern $abi] [unsafe] $($parameters)*);
    };
}

macro_rules! first {
    ($First:ident $($Rest:ident)*) => {
        $First
    };
}

macro_rules! arity {
    ($module:ident $abis:tt $($a:ident $A:ident $index:tt)*) => {
        /// The calls that have this many arguments.
        pub mod $module {
            use super::*;

            impl<'t, 'k: 't, R, F, $($A: 't),*> Step<'t, 'k, R, ($($A,)*)> for F
            where
                F: FnOnce($(Arg<'t, $A>,)* Cx<'t, 'k, R>) -> Done,
            {
                #[inline(always)]
                fn call(self, _args: ($($A,)*), cx: Cx<'t, 'k, R>) -> Done {
                    self($(Arg(PhantomData, _args.$index),)* cx)
                }
            }

            impl<'t, 'k, R, F, $($A: 't),*> Callee<'t, 'k, R, ($($A,)*), F> {
                /// Supplies the arguments.
                #[inline(always)]
                #[allow(clippy::too_many_arguments, reason = "as many as the callee has")]
                pub fn with(self, $($a: $A),*) -> Call<'t, 'k, R, ($($A,)*), F> {
                    Call(self, ($($a,)*))
                }
            }

            /// A step that is a pointer, or any function value.
            #[derive(Clone, Copy)]
            pub struct Value<F>(pub F);

            pointers!($abis [$($a $A $index)*]);

            impl<'t, 'k, R, F: 't, $($A),*> NotPointer<'t, 'k, R, ($($A,)*), F> for Value<F> {
                #[inline(always)]
                fn open(self) -> Closure<'t, 'k, R, ($($A,)*), F> {
                    Closure(Callee::new(self.0))
                }
            }

            /// A closure that calls a step.
            #[inline(always)]
            pub fn closure<'t, 'k: 't, R, F, $($A: 't),*>(step: F) -> Callee<'t, 'k, R, ($($A,)*), F>
            where
                F: FnOnce($(Arg<'t, $A>,)* Cx<'t, 'k, R>) -> Done + 't,
            {
                Callee::new(step)
            }

            /// A callee whose step is supplied later.
            #[inline(always)]
            pub fn later<'t, 'k, R, $($A),*>() -> Callee<'t, 'k, R, ($($A,)*), ()> {
                Callee::new(())
            }

            /// Takes a recursive function's name in its own body, where only a macro can find it.
            #[allow(clippy::too_many_arguments, reason = "as many as the function has")]
            pub const fn decoy<Result, $($A),*>($($a: $A),*) -> Result
            where
                first!($($A)* Result): VisibleCall,
            {
                let _kept = core::mem::ManuallyDrop::new(($($a,)*));
                crate::proofs::unreachable()
            }
        }
    };
}

/// Defines each module with one parameter more than the one before it.
macro_rules! arities {
    ($abis:tt [$($done:tt)*] $module:ident $a:ident $A:ident $index:tt $($rest:tt)*) => {
        arity!($module $abis $($done)*);
        arities!($abis [$($done)* $a $A $index] $($rest)*);
    };
    ($abis:tt $done:tt $next_abis:tt $($rest:tt)+) => {
        arities!($next_abis $done $($rest)*);
    };
    ($abis:tt [$($done:tt)*] $module:ident) => {
        arity!($module $abis $($done)*);
    };
}

// Each ABI adds to every user's build time, so the long signatures have only Rust's.
arities! {
    ["Rust" "C" "C-unwind" "system" #[cfg(target_arch = "x86_64")] "sysv64" #[cfg(target_arch = "x86_64")] "win64"]
    []
    arity0 a A 0 arity1 b B 1 arity2 c C 2 arity3 d D 3 arity4 e E 4 arity5 f Y 5 arity6 g G 6
    arity7 h H 7 arity8 i I 8 arity9 j J 9 arity10 k K 10 arity11 l L 11 arity12 m M 12
    arity13 n N 13 arity14 o O 14 arity15 p P 15 arity16 q Q 16
    ["Rust"]
    arity17 r Z 17 arity18 s S 18 arity19 t T 19 arity20 u U 20 arity21 v V 21 arity22 w W 22
    arity23 x X 23 arity24
}
