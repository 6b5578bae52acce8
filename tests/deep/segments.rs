//! What holds when recursion has moved off its thread's stack.

use crate::{at_depth, count};
use std::backtrace::Backtrace;
use std::cell::Cell;
use std::hint::black_box;
use std::panic::{catch_unwind, resume_unwind};
use std::sync::{Arc, mpsc};
use std::thread;
use tailcall_runtime::deep_recursive;
use tailcall_tests::{DEEP, on_a_small_stack};

/// Enough calls of [`wide`] to fill several segments.
const WIDE_CALLS: u64 = 500;

/// Runs `leaf` under frames of 64 KiB, each of which holds a clone of `held`.
#[deep_recursive]
fn wide(depth: u64, held: &Arc<()>, leaf: &dyn Fn(u64)) {
    let frame = (Arc::clone(held), std::mem::MaybeUninit::<[u8; 64 << 10]>::uninit());
    leaf(depth);
    if depth > 0 {
        wide(depth - 1, held, leaf);
    }
    black_box(&frame);
}

#[test]
fn a_panic_crosses_segments_and_drops_each_value_once() {
    let held = Arc::new(());
    let fail = |depth| {
        if depth == 0 {
            resume_unwind(Box::new(Arc::strong_count(&held) as u64));
        }
    };
    let panic = catch_unwind(|| wide(WIDE_CALLS, &held, &fail)).unwrap_err();
    assert_eq!((panic.downcast_ref(), Arc::strong_count(&held)), (Some(&(WIDE_CALLS + 2)), 1));
    assert_eq!(count(DEEP), DEEP);
}

#[test]
fn a_backtrace_crosses_segments() {
    #[inline(never)]
    fn where_it_began() {
        wide(black_box(WIDE_CALLS), &Arc::new(()), &|depth| {
            if depth == 0 {
                let trace = Backtrace::force_capture().to_string();
                assert!(trace.lines().any(|line| line.ends_with("where_it_began")), "{trace}");
            }
        });
    }

    where_it_began();
}

#[test]
fn unmarked_code_has_a_main_threads_stack_at_every_depth() {
    const BYTES: usize = if usize::BITS < 64 { 1 << 20 } else { 8 << 20 };

    #[inline(never)]
    fn large_leaf(_: u64) {
        let mut frame = std::mem::MaybeUninit::<[u8; BYTES]>::uninit();
        black_box(&mut frame);
    }

    let reached = at_depth(2_000, &mut || {
        wide(150, &Arc::new(()), &large_leaf);
        true
    });
    assert!(reached);
}

/// Where the stack is, as the tests named `measured_` see it. A sanitizer moves locals elsewhere.
#[inline(never)]
fn address() -> usize {
    let local = 0_u8;
    black_box(&raw const local).addr()
}

#[test]
fn measured_use_of_the_threads_own_stack_is_about_16_kib() {
    on_a_small_stack(|| {
        let top = address();
        let loop_of_calls =
            |depth| at_depth(depth, &mut || [3, 3].map(|n| at_depth(n, &mut address)));
        let used = (0..2_000).flat_map(loop_of_calls).map(|leaf| top.abs_diff(leaf));
        let most = used.filter(|&bytes| bytes < 128 << 10).max().unwrap();
        assert!((8 << 10..18 << 10).contains(&most), "{most}");
    });
}

#[test]
fn measured_loop_at_the_edge_moves_once() {
    on_a_small_stack(|| {
        let moves = |depth| {
            at_depth(depth, &mut || {
                let here = address();
                (0..10).filter(|_| here.abs_diff(at_depth(1, &mut address)) > 64 << 10).count()
            })
        };
        assert_eq!((0..2_000).map(moves).max(), Some(1));
    });
}

#[test]
fn many_threads_of_64_kib() {
    let spawn = |_| thread::Builder::new().stack_size(64 << 10).spawn(|| count(DEEP)).unwrap();
    for thread in (0..8).map(spawn).collect::<Vec<_>>() {
        assert_eq!(thread.join().unwrap(), DEEP);
    }
}

#[test]
fn in_the_destructors_of_thread_locals() {
    struct CountsAtExit(mpsc::Sender<u64>);

    impl Drop for CountsAtExit {
        fn drop(&mut self) {
            self.0.send(count(DEEP)).unwrap();
        }
    }

    thread_local! {
        static LOCAL: Cell<Option<CountsAtExit>> = const { Cell::new(None) };
    }

    // The thread's spare segment is destroyed before the local, after it, or has never existed.
    for (before, after) in [(0, DEEP), (DEEP, 0), (0, 0)] {
        let (sender, receiver) = mpsc::channel();
        on_a_small_stack(|| {
            count(before);
            LOCAL.set(Some(CountsAtExit(sender)));
            count(after);
        });
        assert_eq!(receiver.recv(), Ok(DEEP));
    }
}
