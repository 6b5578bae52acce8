//! Runs the body of an open function, which may leave by a tail call with no result to return.
//!
//! The body is an `async` block that is polled once: `return` and `?` work in it as written, and
//! waiting forever is the one safe way out of it that needs no value.

use super::driver::{Chain, Done};
use core::convert::Infallible;
use core::pin::Pin;
use core::task::{Context, Poll, Waker};

/// Runs `body` and drops it. If it returns, that ends the chain.
#[inline(always)]
pub fn run_body<K, R>(cx: Chain<'_, K, R>, mut body: impl Future<Output = R>) -> Option<Done> {
    // SAFETY: the body is dropped where it is.
    unsafe { poll_once(cx, &mut body) }
}

/// # Safety
///
/// The body must not move afterwards.
#[inline(always)]
pub(super) unsafe fn poll_once<K, R>(
    cx: Chain<'_, K, R>,
    body: &mut impl Future<Output = R>,
) -> Option<Done> {
    // SAFETY: the caller vouches for it.
    let pinned = unsafe { Pin::new_unchecked(body) };
    match pinned.poll(&mut const { Context::from_waker(Waker::noop()) }) {
        Poll::Ready(result) => Some(cx.finish(result)),
        Poll::Pending => None,
    }
}

/// A future that is never ready, and so leaves the body that awaits it.
pub struct Leave;

impl Future for Leave {
    type Output = Infallible;

    #[inline(always)]
    fn poll(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Infallible> {
        Poll::Pending
    }
}

/// Never called: returning this first gives an `async` block the chain's result type.
pub fn result_of<K, R>(_: Chain<'_, K, R>) -> R {
    crate::proofs::unreachable()
}
