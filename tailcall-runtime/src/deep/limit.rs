//! How much stack a thread's segments may hold.

use core::sync::atomic::{AtomicUsize, Ordering};

/// A call may need a segment however shallow it is, so there is always room for a small one.
const SMALLEST: usize = 128 << 10;

pub(super) static LIMIT: AtomicUsize = AtomicUsize::new(1 << 30);

/// Sets how many bytes of stack each thread may use on segments. The default is 1 GiB.
///
/// A [`#[deep_recursive]`](crate::deep_recursive) call that needs more panics, and the thread stays
/// usable. The limit holds for all threads, from the next segment that each one enters. A limit
/// below 128 KiB is raised to that.
///
/// ```
/// use tailcall_runtime::{deep_recursive, set_deep_stack_limit};
///
/// #[deep_recursive]
/// fn depth(n: u64) -> u64 {
///     if n == 0 { 0 } else { 1 + depth(n - 1) }
/// }
///
/// set_deep_stack_limit(4 << 20);
/// assert!(std::panic::catch_unwind(|| depth(u64::MAX)).is_err());
/// assert_eq!(depth(1_000), 1_000);
/// ```
pub fn set_deep_stack_limit(bytes: usize) {
    LIMIT.store(bytes.max(SMALLEST), Ordering::Relaxed);
}
