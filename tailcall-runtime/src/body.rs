//! Runs the body of an open function, which may leave by a tail call with no result to return.
//!
//! The body is an `async` block that is polled once: `return` and `?` work in it as written, and
//! waiting forever is the one safe way out of it that needs no value.

use crate::chain::{Chain, Deferred, Lane, PARKING_BYTES};
use core::convert::Infallible;
use core::mem::{MaybeUninit, forget};
use core::pin::Pin;
use core::task::{Context, Poll, Waker};

/// Runs `body` until it returns or leaves.
#[inline(always)]
pub fn poll_once<R>(body: Pin<&mut impl Future<Output = R>>) -> Poll<R> {
    body.poll(&mut Context::from_waker(Waker::noop()))
}

/// Ends the chain if the body returned.
#[inline(always)]
pub fn finish<K, R>(cx: Chain<'_, K, R>, outcome: Poll<R>) {
    if let Poll::Ready(result) = outcome {
        cx.finish(result);
    }
}

/// Where a call waits when a macro hides its type. The optimiser sees through a lane whose calls
/// all have one type, so calls of function values, such as a table's, have a lane of their own.
pub struct Lanes<'t, R> {
    values: Lane<'t, R>,
    others: Lane<'t, R>,
}

impl<'t, R> Lanes<'t, R> {
    /// Lanes that lead to `cx`.
    #[inline(always)]
    pub fn new<K>(cx: Chain<'t, K, R>) -> Self {
        Self { values: Lane::new(cx), others: Lane::new(cx) }
    }

    /// Runs and drops `body`, and then makes the call that it left here, or else runs `otherwise`.
    ///
    /// The body holds each such call across an `await`, so room for the body is room for the call.
    #[inline(always)]
    pub fn run<Body>(&self, mut body: Pin<&mut Option<Body>>, otherwise: impl FnOnce(Poll<R>))
    where
        Body: Future<Output = R>,
    {
        let Self { values, others } = self;
        values.with_room::<[u8; PARKING_BYTES]>(
            #[inline(always)]
            || {
                others.with_room::<Body>(
                    #[inline(always)]
                    || {
                        let outcome = match body.as_mut().as_pin_mut() {
                            Some(body) => poll_once(body),
                            None => Poll::Pending,
                        };
                        body.set(None);
                        if values.is_occupied() {
                            forget(outcome);
                            values.resume();
                        } else if others.is_occupied() {
                            forget(outcome);
                            others.resume();
                        } else {
                            otherwise(outcome);
                        }
                    },
                )
            },
        );
    }

    /// Leaves `call` to be made once the body that awaits the result has been dropped.
    #[inline(always)]
    pub fn leave<C: Deferred<'t, R>>(&self, is_value: bool, call: C) -> Leaving<C> {
        let lane =
            if is_value && size_of::<C>() <= PARKING_BYTES { &self.values } else { &self.others };
        lane.hold(call);
        Leaving(MaybeUninit::uninit())
    }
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
pub struct Leaving<C>(MaybeUninit<C>);

impl<C> Future for Leaving<C> {
    type Output = Infallible;

    #[inline(always)]
    fn poll(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Infallible> {
        Poll::Pending
    }
}

/// Never called: returning this first gives an `async` block the chain's result type.
pub fn result_of<K, R>(_: Chain<'_, K, R>) -> R {
    crate::check::unreachable()
}
