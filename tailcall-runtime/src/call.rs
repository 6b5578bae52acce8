//! Typed deferred calls, with one module for each number of arguments.
//!
//! Arguments pass through a real call of `with`, so they coerce and reborrow as they would have.
//!
//! The chain relies on the bounds here: each function that puts data in a [`Call`] requires it to
//! outlive `'t`. A function pointer holds none.

use crate::chain::{Cx, Deferred};
use crate::check::DerefsTo;
use crate::value::Value;
use core::marker::PhantomData;

/// A parameter of a step. Its type tells the step that `T` outlives the chain, even where `T` has
/// lifetimes that the signature does not name, and it is passed just as a `T` is. It is invariant
/// so that a closure given for a generic `T` still takes its signature from `T`'s bounds.
#[repr(transparent)]
pub struct Arg<'t, T: ?Sized + 't>(pub PhantomData<(&'t (), Invariant<*const T>)>, pub T);

/// The code of an open function, which takes the tuple `Args` as separate arguments.
pub trait Step<'t, 'k, R, Args> {
    /// Calls it.
    fn call(self, cx: Cx<'t, 'k, R>, args: Args);
}

type Invariant<T> = PhantomData<fn(T) -> T>;

/// A step that awaits its arguments.
pub struct Callee<'t, 'k, R, Args, F>(pub(crate) F, Invariant<(Cx<'t, 'k, R>, Args)>);

/// A step and its arguments.
pub struct Call<'t, 'k, R, Args, F>(Callee<'t, 'k, R, Args, F>, Args);

impl<R, Args, F> Callee<'_, '_, R, Args, F> {
    #[inline(always)]
    pub(crate) fn new(step: F) -> Self {
        Self(step, PhantomData)
    }
}

impl<'t, 'k, R, Args> Callee<'t, 'k, R, Args, ()> {
    /// Never called: takes on the signature of `other`.
    pub fn like<F>(&self, _other: Callee<'t, 'k, R, Args, F>) {}
}

impl<'t, 'k, R, Args> Call<'t, 'k, R, Args, ()> {
    /// Supplies a callee that was left for later.
    #[inline(always)]
    pub fn to<F>(self, callee: Callee<'t, 'k, R, Args, F>) -> Call<'t, 'k, R, Args, F> {
        Call(callee, self.1)
    }
}

#[diagnostic::do_not_recommend]
impl<'t, 'k: 't, R, Args, F> Deferred<'t, R> for Call<'t, 'k, R, Args, F>
where
    F: Step<'t, 'k, R, Args>,
{
    #[inline(always)]
    fn run(self, cx: Cx<'t, 't, R>) {
        self.0.0.call(cx.capturing(), self.1);
    }
}

macro_rules! arity {
    ($module:ident $($a:ident $A:ident)*) => {
        impl<'t, 'k: 't, R, F, $($A: 't),*> Step<'t, 'k, R, ($($A,)*)> for F
        where
            F: FnOnce(Cx<'t, 'k, R>, $(Arg<'t, $A>),*),
        {
            #[inline(always)]
            fn call(self, cx: Cx<'t, 'k, R>, ($($a,)*): ($($A,)*)) {
                self(cx, $(Arg(PhantomData, $a)),*);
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

        /// The callees that take this many arguments.
        pub mod $module {
            use super::*;

            type Pointer<'t, 'k, R, $($A),*> = fn(Cx<'t, 'k, R>, $(Arg<'t, $A>),*);

            /// For a probe: any open function value.
            pub enum AnyValue {}

            impl<'t, 'k, R, F, $($A: 't),*> DerefsTo<AnyValue, Pointer<'t, 'k, R, $($A),*>> for F
            where
                F: ?Sized + FnOnce(Cx<'t, 'k, R>, $(Arg<'t, $A>),*),
            {
            }

            /// An open function that was named by a path.
            #[inline(always)]
            pub fn pointer<'t, R, $($A),*>(
                step: Pointer<'t, 't, R, $($A),*>,
            ) -> Callee<'t, 't, R, ($($A,)*), Pointer<'t, 't, R, $($A),*>> {
                Callee::new(step)
            }

            /// A closure that calls a step.
            #[inline(always)]
            pub fn closure<'t, 'k: 't, R, F, $($A: 't),*>(
                step: F,
            ) -> Callee<'t, 'k, R, ($($A,)*), F>
            where
                F: FnOnce(Cx<'t, 'k, R>, $(Arg<'t, $A>),*) + 't,
            {
                Callee::new(step)
            }

            /// A function value, which may turn out not to be open.
            #[inline(always)]
            pub fn value<'t, 'k, R, F: 't, $($A),*>(value: F) -> Value<'t, 'k, R, ($($A,)*), F> {
                Value(Callee::new(value))
            }

            /// A callee that is supplied after its arguments.
            #[inline(always)]
            pub fn later<'t, 'k, R, $($A),*>() -> Callee<'t, 'k, R, ($($A,)*), ()> {
                Callee::new(())
            }
        }
    };
}

macro_rules! arities {
    ($module:ident $($smaller:ident $a:ident $A:ident)*) => {
        arity!($module $($a $A)*);
        arities!(@next $($smaller $a $A)*);
    };
    (@next) => {};
    (@next $module:ident $a:ident $A:ident $($rest:ident)*) => {
        arities!($module $($rest)*);
    };
}

arities! {
    arity24 arity23 x X arity22 w W arity21 v V arity20 u U arity19 t T arity18 s S arity17 r Z
    arity16 q Q arity15 p P arity14 o O arity13 n N arity12 m M arity11 l L arity10 k K arity9 j J
    arity8 i I arity7 h H arity6 g G arity5 f Y arity4 e E arity3 d D arity2 c C arity1 b B
    arity0 a A
}
