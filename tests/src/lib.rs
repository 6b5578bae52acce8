//! Instruments for the tests and benchmarks: a stack gauge, a log of drops and a tiny executor.

pub mod library;
#[cfg(doctest)]
mod manual;
pub mod package;

use std::cell::{Cell, RefCell};
use std::hint::black_box;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

/// Far more calls than [`on_a_small_stack`] has room for.
pub const DEEP: u64 = 200_000;

thread_local! {
    static LOWEST: Cell<usize> = const { Cell::new(usize::MAX) };
    static LOG: RefCell<String> = const { RefCell::new(String::new()) };
}

#[inline(never)]
fn stack_address() -> usize {
    let local = 0_u8;
    black_box(&raw const local).addr()
}

/// Records how deep the stack is here, for [`stack_used`].
#[inline(never)]
pub fn gauge() {
    LOWEST.set(LOWEST.get().min(stack_address()));
}

/// The bytes of stack between here and the deepest [`gauge`] that `work` calls.
pub fn stack_used<T>(work: impl FnOnce() -> T) -> usize {
    LOWEST.set(usize::MAX);
    let top = stack_address();
    black_box(work());
    top.checked_sub(LOWEST.get()).expect("the work calls `gauge`")
}

/// Runs `work` on 128 KiB of stack, so that a chain of real calls would abort the test.
pub fn on_a_small_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(128 << 10).spawn_scoped(scope, work);
        thread.expect("a thread").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Adds to this thread's log.
pub fn log(mark: char) {
    LOG.with_borrow_mut(|log| log.push(mark));
}

/// Empties this thread's log.
pub fn take_log() -> String {
    LOG.take()
}

/// Logs its mark when it is dropped, and then panics if the mark is `!`.
pub struct Loud(pub char);

impl Drop for Loud {
    fn drop(&mut self) {
        log(self.0);
        if self.0 == '!' {
            std::panic::resume_unwind(Box::new("a destructor panicked"));
        }
    }
}

/// Polls `future` until it is ready. Asking for `Send` checks that the marks keep it so.
pub fn block_on<T>(future: impl Future<Output = T> + Send) -> T {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(value) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return value;
        }
    }
}

/// Is pending once.
pub async fn yield_now() {
    let mut yielded = false;
    std::future::poll_fn(|_| {
        if std::mem::replace(&mut yielded, true) { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
}
