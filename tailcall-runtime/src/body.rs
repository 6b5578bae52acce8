//! Runs the body of an open function, which may leave by a tail call with no result to return.
//!
//! The body is an `async` block that is polled once: `return` and `?` work in it as written, and
//! waiting forever is the one safe way out of it that needs no value.

use crate::chain::{Chain, Deferred, Lane};
use core::convert::Infallible;
use core::pin::{Pin, pin};
use core::task::{Context, Poll, Waker};

/// Runs `body`, and ends the chain if it returns.
#[inline(always)]
pub fn step<K, R>(cx: Chain<'_, K, R>, body: impl Future<Output = R>) {
    let outcome = pin!(body).poll(&mut Context::from_waker(Waker::noop()));
    if let Poll::Ready(result) = outcome {
        cx.finish(result);
    }
}

/// One lane for function values and one for the rest. The optimiser sees through a lane whose
/// calls all have one type, as a dispatch macro's calls of its table do.
pub type Lanes<'t, R> = [Lane<'t, R>; 2];

/// [`step`] for a body that invokes macros, which may leave a call in one of `lanes`.
///
/// The body holds such a call across an `await`, so room for the body is room for the call.
#[inline(always)]
pub fn step_with_lanes<K, R, Body>(cx: Chain<'_, K, R>, lanes: &Lanes<'_, R>, body: Body)
where
    Body: Future<Output = R>,
{
    lanes[0].open::<Body>(
        #[inline(always)]
        || {
            lanes[1].open::<Body>(
                #[inline(always)]
                || step(cx, body),
            );
        },
    );
}

/// A future that is never ready.
pub struct Left;

impl Future for Left {
    type Output = Infallible;

    #[inline(always)]
    fn poll(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Infallible> {
        Poll::Pending
    }
}

/// [`Left`], padded to the size of `C`.
pub struct Leaving<C>(core::mem::MaybeUninit<C>);

impl<C> Future for Leaving<C> {
    type Output = Infallible;

    #[inline(always)]
    fn poll(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Infallible> {
        Poll::Pending
    }
}

/// Leaves `call` in `lane`, to be made once the body that awaits the result has been dropped.
#[inline(always)]
pub fn leave<'t, R, C: Deferred<'t, R>>(lane: &Lane<'t, R>, call: C) -> Leaving<C> {
    lane.hold(call);
    Leaving(core::mem::MaybeUninit::uninit())
}

/// Never called: returning this first gives an `async` block the chain's result type.
pub fn result_of<K, R>(_: Chain<'_, K, R>) -> R {
    crate::check::unreachable()
}
