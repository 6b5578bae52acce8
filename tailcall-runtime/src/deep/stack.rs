//! What happens when a call finds itself outside the window: it moves the window, or it moves.
//!
//! A region is a stretch of stack that marked calls may use: a little of the thread's own, or the
//! upper part of a segment. The open window is one of its two:
//!
//! ```text
//! top                              edge
//!  |------------- main -------------|
//!                               |------ over the edge ------|
//! ```
//!
//! A call past the edge moves to a new segment. When it has returned, the second window opens, so
//! that a loop of such calls pays for one move. The next call from higher up opens the first again.

use crate::chain::{Chain, Done};
use super::limit::LIMIT;
use super::segment::{self, Segment};
pub use super::window::has_room;
use super::window::{Window, position};
use core::cell::Cell;
use core::sync::atomic::Ordering;

/// The part of a thread's own stack that is used lies this far above and below [`HOME`]. The
/// position is read a few frames under the check that failed, and the window has to take that in.
const ABOVE_HOME: usize = 1 << 10;
const BELOW_HOME: usize = 11 << 10;

/// How far the second window reaches on each side of the edge.
const BEFORE_EDGE: usize = 2 << 10;
const PAST_EDGE: usize = 4 << 10;

/// What a move counts towards the limit when it starts on a stack that is no segment of ours. Not
/// nothing, or recursion that goes through such a stack at each level would never be stopped.
const UNKNOWN_USE: usize = 64 << 10;

std::thread_local! {
    /// The highest position of any marked call off the segments. It outlasts the call, so that the
    /// next one passes the check. It never falls, so no recursion can take it down the stack.
    static HOME: Cell<usize> = const { Cell::new(0) };
    /// The region of the segment that was entered last, if the thread is on one.
    static CURRENT: Cell<Option<Region>> = const { Cell::new(None) };
    /// The bytes in use behind all the moves that have not returned.
    static USED: Cell<usize> = const { Cell::new(0) };
}

#[derive(Clone, Copy, PartialEq)]
enum Limit {
    Enforced,
    Waived,
}

#[derive(Clone, Copy)]
struct Region {
    top: usize,
    room: usize,
    limit: Limit,
}

impl Region {
    fn current() -> Self {
        CURRENT.get().unwrap_or_else(|| Self {
            top: HOME.get().saturating_add(ABOVE_HOME),
            room: ABOVE_HOME + BELOW_HOME,
            limit: Limit::Enforced,
        })
    }

    fn main_window(self) -> Window {
        Window::around(self.top, self.room, 0)
    }

    fn window_over_the_edge(self) -> Window {
        Window::around(self.top.wrapping_sub(self.room), PAST_EDGE, BEFORE_EDGE)
    }
}

/// Runs `work` where it has enough stack.
#[inline(always)]
pub fn checked<R>(work: impl FnOnce() -> R) -> R {
    if has_room() { work() } else { make_room(work) }
}

/// [`checked`] for the step of an open function. The rest of its chain has to move with it, or the
/// next call would be made from the old stack.
#[inline(always)]
pub fn checked_step<'t, K, R>(cx: Chain<'t, K, R>, step: impl FnOnce(Chain<'t, K, R>) -> Done) -> Done {
    if has_room() { step(cx) } else { make_room(|| cx.finish_here(step)) }
}

/// [`checked`] for a destructor, which would leak or abort if it panicked at the limit.
#[inline(always)]
pub(super) fn checked_without_limit(work: impl FnOnce()) {
    #[cold]
    #[inline(never)]
    fn make_room(work: impl FnOnce()) {
        erase(work, Limit::Waived);
    }

    if has_room() { work() } else { make_room(work) }
}

/// The second half of [`checked`], for when [`has_room`] has said no.
#[cold]
#[inline(never)]
pub fn make_room<R>(work: impl FnOnce() -> R) -> R {
    erase(work, Limit::Enforced)
}

/// Whether a call can stay on this stack, if need be by moving the window.
#[inline]
pub fn can_stay() -> bool {
    has_room() || reopen_main_window(position())
}

/// Hides the types, so that the rest is compiled once and not for each marked function.
#[inline(always)]
fn erase<R>(work: impl FnOnce() -> R, limit: Limit) -> R {
    let (mut work, mut result) = (Some(work), None);
    run_with_room(&mut || result = work.take().map(|work| work()), limit);
    result.expect("the work has run")
}

fn run_with_room(work: &mut dyn FnMut(), limit: Limit) {
    let here = position();
    if reopen_main_window(here) { work() } else { run_on_a_segment(work, here, limit) }
}

/// Opens the current region's main window, unless `here` is outside it.
fn reopen_main_window(here: usize) -> bool {
    if CURRENT.get().is_none() {
        HOME.set(HOME.get().max(here));
    }
    let window = Region::current().main_window();
    let is_inside = window.contains(here);
    if is_inside {
        window.open();
    }
    is_inside
}

fn run_on_a_segment(work: &mut dyn FnMut(), here: usize, limit: Limit) {
    let outer = CURRENT.get();
    let filled =
        outer.map(|outer| outer.top.wrapping_sub(here)).filter(|&depth| depth < segment::SIZE);
    let charge = filled.unwrap_or(UNKNOWN_USE);
    let limit = if Region::current().limit == Limit::Waived { Limit::Waived } else { limit };
    let room = allowance(USED.get() + charge, limit).min(segment::ROOM);

    let mut segment = Segment::take(filled.is_some());
    let region = Region { top: segment.top(), room, limit };
    USED.set(USED.get() + charge);
    CURRENT.set(Some(region));
    region.main_window().open();

    let outcome = segment.run(work);

    // Coroutines can leave segments in any order, and `outer` may then have been freed.
    let is_in_order = CURRENT.get().is_some_and(|current| current.top == region.top);
    CURRENT.set(outer.filter(|_| is_in_order));
    USED.set(USED.get() - charge);
    Region::current().window_over_the_edge().open();
    segment.give_back();
    if let Err(panic) = outcome {
        std::panic::resume_unwind(panic);
    }
}

/// The bytes that a thread may still take, when it has `used` so many. Panics if there are none.
fn allowance(used: usize, limit: Limit) -> usize {
    let bytes = LIMIT.load(Ordering::Relaxed);
    match limit {
        Limit::Waived => usize::MAX,
        Limit::Enforced if used < bytes => bytes - used,
        // Destructors run at the limit while its panic unwinds, and a second panic would abort.
        Limit::Enforced if std::thread::panicking() && used / 2 < bytes => segment::ROOM,
        Limit::Enforced => panic!(
            "deep recursion has reached this thread's stack limit of {bytes} bytes ({} MiB); \
             if it is meant to go deeper, call `set_deep_stack_limit`",
            bytes >> 20
        ),
    }
}
