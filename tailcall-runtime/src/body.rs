//! Runs the body of an open function, which may leave by a tail call with no result to return.
//!
//! The body is an `async` block that is polled once: `return` and `?` work in it as written, and
//! waiting forever is the one safe way out of it that needs no value.

use crate::chain::{Chain, Held, Lanes};
use core::convert::Infallible;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::pin::{Pin, pin};
use core::task::{Context, Poll, Waker};

/// Runs `body` until it returns or leaves, and drops it.
#[inline(always)]
pub fn poll_once<R>(body: impl Future<Output = R>) -> Poll<R> {
    pin!(body).poll(&mut const { Context::from_waker(Waker::noop()) })
}

/// Ends the chain if the body returned.
#[inline(always)]
pub fn finish<K, R>(cx: Chain<'_, K, R>, outcome: Poll<R>) {
    if let Poll::Ready(result) = outcome {
        cx.finish(result);
    }
}

impl<R> Lanes<'_, '_, R> {
    /// [`poll_once`] for a body that may call [`Self::hold`], which also returns what it left in
    /// the lane for values and in the other.
    ///
    /// The body awaits a future as large as each such call, so room for it is room for the call.
    #[inline(always)]
    pub fn poll_once<Body: Future<Output = R>>(
        &self,
        _room: PhantomData<Body>,
        body: Body,
    ) -> (Poll<R>, Option<Held<'_>>, Option<Held<'_>>) {
        let (polled, value, other);
        {
            let body = pin!(body);
            polled = body.poll(&mut const { Context::from_waker(Waker::noop()) });
            // Before the body's locals are dropped, so that a panic there drops the call too.
            (value, other) = (self.close(true), self.close(false));
        }
        (polled, value, other)
    }
}

/// A future that is never ready, and is as large as a `Padding`.
pub struct Left<Padding>(MaybeUninit<Padding>);

/// Leaves the body that awaits it.
#[inline(always)]
pub const fn left<Padding>() -> Left<Padding> {
    Left(MaybeUninit::uninit())
}

impl<Padding> Future for Left<Padding> {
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
