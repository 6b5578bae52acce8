//! The limit and the memory of deep recursion. Both belong to the process, so the tests take turns.

use std::hint::black_box;
use std::panic::catch_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tailcall_runtime::{Deep, deep_recursive, set_deep_stack_limit};
use tailcall_tests::on_a_small_stack;

const MIB: usize = 1 << 20;
const FRAME: usize = 4096;

fn take_turn_with_limit(bytes: usize) -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    set_deep_stack_limit(bytes);
    turn
}

/// Runs `leaf` under at least `bytes` of stack, all of it written to.
#[deep_recursive]
fn under<T>(bytes: usize, leaf: &dyn Fn() -> T) -> T {
    let mut frame = [1_u8; FRAME];
    black_box(&mut frame);
    black_box(if bytes < FRAME { leaf() } else { under(bytes - FRAME, leaf) })
}

fn message_of_runaway_recursion() -> String {
    *catch_unwind(|| under(usize::MAX, &|| ())).unwrap_err().downcast().unwrap()
}

#[test]
fn the_limit_is_a_panic_that_leaves_the_thread_usable() {
    for limit in [MIB, 20 * MIB] {
        let _turn = take_turn_with_limit(limit);
        on_a_small_stack(|| {
            for _ in 0..2 {
                assert!(
                    message_of_runaway_recursion().contains(&format!("limit of {limit} bytes"))
                );
                assert!(catch_unwind(|| under(limit + MIB / 8, &|| ())).is_err());
                assert_eq!(under(limit / 10 * 8, &|| 7), 7);
            }
        });
    }
}

#[test]
fn destructors_can_recurse_while_the_limits_panic_unwinds() {
    static FINISHED: AtomicUsize = AtomicUsize::new(0);

    struct Recurses;

    impl Drop for Recurses {
        fn drop(&mut self) {
            under(8 * FRAME, &|| FINISHED.fetch_add(1, Ordering::Relaxed));
        }
    }

    #[deep_recursive]
    fn run_away(started: &AtomicUsize) {
        let _local = Recurses;
        if started.fetch_add(1, Ordering::Relaxed) < usize::MAX {
            run_away(started);
        }
    }

    let (_turn, started) = (take_turn_with_limit(MIB), AtomicUsize::new(0));
    assert!(catch_unwind(|| run_away(&started)).is_err());
    assert_eq!(FINISHED.load(Ordering::Relaxed), started.into_inner());
}

#[test]
fn a_drop_never_hits_the_limit() {
    static DROPPED: AtomicUsize = AtomicUsize::new(0);

    struct List {
        _rest: Option<Deep<Box<List>>>,
    }

    impl Drop for List {
        #[deep_recursive]
        fn drop(&mut self) {
            DROPPED.fetch_add(1, Ordering::Relaxed);
        }
    }

    let _turn = take_turn_with_limit(0);
    let list = (0..1_000_000).fold(None, |_rest, _| Some(Box::new(List { _rest }).into()));
    on_a_small_stack(|| drop(list));
    assert_eq!(DROPPED.load(Ordering::Relaxed), 1_000_000);
}

#[cfg(target_os = "linux")]
mod memory {
    use super::{MIB, message_of_runaway_recursion, take_turn_with_limit, under};
    use std::process::Command;

    fn resident() -> usize {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
        line.trim_end_matches("kB").trim().parse::<usize>().unwrap() << 10
    }

    #[test]
    fn all_but_one_segment_is_given_back_and_that_one_when_the_thread_ends() {
        let _turn = take_turn_with_limit(1024 * MIB);
        let before = resident();
        let thread = std::thread::spawn(|| (under(100 * MIB, &resident), resident()));
        let (at_the_bottom, afterwards) = thread.join().unwrap();
        assert!(at_the_bottom > before + 90 * MIB);
        assert!(afterwards < before + 12 * MIB);
        assert!(resident() < before + 3 * MIB);
    }

    /// Runs again in a process of its own, which has too little address space to reach the limit.
    #[test]
    fn a_failed_allocation_is_a_clear_panic() {
        const IS_CHILD: &str = "TAILCALL_SHORT_OF_MEMORY";
        let _turn = take_turn_with_limit(usize::MAX);
        if std::env::var_os(IS_CHILD).is_some() {
            assert!(message_of_runaway_recursion().contains("could not allocate a stack segment"));
            assert_eq!(under(MIB, &|| 7), 7);
            return;
        }
        let mut child = Command::new("sh");
        child.args(["-c", "ulimit -v 400000 && exec \"$0\" a_failed_allocation"]);
        child.arg(std::env::current_exe().unwrap()).env(IS_CHILD, "").env("RUST_BACKTRACE", "0");
        let report = String::from_utf8(child.output().unwrap().stdout).unwrap();
        assert!(report.contains("ok. 1 passed"), "{report}");
    }
}
