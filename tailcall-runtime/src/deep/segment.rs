//! The memory that recursion moves to.
//!
//! ```text
//! top                                                           guard page
//!  | ROOM, where marked calls start | HEADROOM, for what they call |
//! ```

use core::cell::Cell;
use corosensei::stack::{DefaultStack, Stack};

pub const ROOM: usize = 8 << 20;

/// A main thread's stack, and an eighth more for the frames of the last marked calls.
const HEADROOM: usize = if usize::BITS < 64 { 1 << 20 } else { 8 << 20 } / 8 * 9;

pub const SIZE: usize = ROOM + HEADROOM;

pub struct Segment(DefaultStack);

std::thread_local! {
    /// Kept so that recursion that comes and goes across an edge does not map memory each time.
    static SPARE: Cell<Option<Segment>> = const { Cell::new(None) };
}

impl Segment {
    /// The spare, or a new one. `follows_a_full_one` says that much of it is likely to be used.
    pub fn take(follows_a_full_one: bool) -> Self {
        SPARE.try_with(Cell::take).ok().flatten().unwrap_or_else(|| Self::map(follows_a_full_one))
    }

    /// Makes it the spare, in place of any other. A thread that is ending may keep none.
    pub fn give_back(self) {
        let _ = SPARE.try_with(|spare| spare.set(Some(self)));
    }

    pub fn top(&self) -> usize {
        self.0.base().get()
    }

    /// Runs `work` on the segment, and returns its panic, if any.
    pub fn run(&mut self, work: &mut dyn FnMut()) -> std::thread::Result<()> {
        let work = std::panic::AssertUnwindSafe(work);
        corosensei::on_stack(&mut self.0, || std::panic::catch_unwind(work))
    }

    #[cold]
    fn map(wants_huge_pages: bool) -> Self {
        let segment = Self(DefaultStack::new(SIZE).unwrap_or_else(|error| {
            panic!("deep recursion could not allocate a stack segment of {SIZE} bytes: {error}")
        }));
        if wants_huge_pages {
            segment.ask_for_huge_pages();
        }
        segment
    }

    /// Faulting small pages in takes longer than most recursion spends on them.
    fn ask_for_huge_pages(&self) {
        #[cfg(target_os = "linux")]
        // SAFETY: the range lies in this segment's mapping, and the advice changes neither its
        // contents nor its protection. A refusal leaves small pages, so the result is ignored.
        unsafe {
            let room = core::ptr::without_provenance_mut(self.top() - ROOM);
            libc::madvise(room, ROOM, libc::MADV_HUGEPAGE);
        }
    }
}
