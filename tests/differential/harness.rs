//! Compiled with the generated programs, not with the test: it records and compares their runs.
//!
//! What programs use is associated with a type, since an open function may end in such a call.

use std::cell::RefCell;
use std::fmt::Debug;
use std::ops::{Deref, Index};
use std::time::Duration;

const DEEP: u64 = 30_000;
const SMALL_STACK: usize = 128 << 10;
const BIG_STACK: usize = 512 << 20;
/// A sound program ends in milliseconds.
const PATIENCE: Duration = Duration::from_secs(30);

/// Enters the member with the given number, modulo their count, for a chain of the given length.
type Run = fn(u64, u64) -> String;

#[derive(Default)]
pub struct Log {
    /// A hash of every event but the drops. Branches follow it, so any slip changes the whole run.
    work: u64,
    /// A hash of every event.
    work_and_drops: u64,
    drop_counts: Vec<u32>,
}

thread_local!(static LOG: RefCell<Log> = RefCell::default());

fn mix(hash: u64, event: u64) -> u64 {
    (hash ^ event).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}

impl Log {
    pub fn mix(event: u64) -> u64 {
        LOG.with_borrow_mut(|log| {
            log.work_and_drops = mix(log.work_and_drops, event);
            log.work = mix(log.work, event);
            log.work
        })
    }

    pub fn note(event: u64) {
        Self::mix(event);
    }

    pub fn coin() -> bool {
        Self::mix(0) % 2 == 0
    }

    /// Only ever true near the end of a chain, so that a deep run stays deep.
    pub fn stop(fuel: u64) -> bool {
        fuel < 8 && Self::mix(0) % 4 == 0
    }

    pub fn check(fuel: u64) -> Result<u64, u32> {
        if Self::stop(fuel) { Err(fuel as u32) } else { Ok(fuel) }
    }

    pub fn choose<T>(options: &[T; 2]) -> &T {
        &options[usize::from(Self::coin())]
    }

    /// The result of `work`, or the message of its panic.
    pub fn outcome<T: Debug>(work: impl FnOnce() -> T + std::panic::UnwindSafe) -> String {
        match std::panic::catch_unwind(work) {
            Ok(result) => format!("{result:?}"),
            Err(panic) => {
                let message = (panic.downcast_ref::<&str>(), panic.downcast_ref::<String>());
                // Any attribute may change the spacing of the source that a message quotes.
                format!("{message:?}").replace(' ', "")
            }
        }
    }
}

/// Lets a method log which receiver it got.
pub trait Numbered: Sync {
    fn number(&self) -> u64;
}

/// A wrapper that logs each time it is dereferenced or indexed.
pub struct Logged<T> {
    inner: T,
}

impl<T> Logged<T> {
    pub const fn new(inner: T) -> Self {
        Self { inner }
    }
}

impl<T> Deref for Logged<T> {
    type Target = T;
    fn deref(&self) -> &T {
        Log::note(2);
        &self.inner
    }
}

impl<T> Index<usize> for Logged<[T; 2]> {
    type Output = T;
    fn index(&self, index: usize) -> &T {
        Log::note(3);
        &self.inner[index]
    }
}

/// The markers as plain Rust.
pub mod unmarked {
    macro_rules! tail { ($($call:tt)*) => { return $($call)* } }
    macro_rules! tail_fn { ($($function:tt)*) => { $($function)* } }
    pub(crate) use {tail, tail_fn};
}

/// A value that logs its drop. It fits a register, as `become` needs.
pub struct Token(usize);

impl Token {
    pub fn new() -> Self {
        Log::note(1);
        LOG.with_borrow_mut(|log| {
            log.drop_counts.push(0);
            Self(log.drop_counts.len() - 1)
        })
    }

    pub fn maybe() -> Option<Self> {
        Log::coin().then(Self::new)
    }

    pub fn id(&self) -> u64 {
        self.0 as u64
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        LOG.with_borrow_mut(|log| {
            log.drop_counts[self.0] += 1;
            log.work_and_drops = mix(log.work_and_drops, !self.id());
        });
    }
}

/// The result, `work` and `work_and_drops` of many short runs and a deep one.
fn observe(name: &str, run: Run, stack: usize) -> Vec<(String, u64, u64)> {
    let one = move |(start, fuel)| {
        Log::note(start);
        let result = run(start, fuel);
        let log = LOG.take();
        let wrong = log.drop_counts.iter().enumerate().find(|(_, count)| **count != 1);
        assert_eq!(wrong, None, "(token, drops) in run({start}, {fuel})");
        (result, log.work, log.work_and_drops)
    };
    let runs = (0..200).map(|start| (start, start % 13)).chain([(0, DEEP)]);
    let thread = std::thread::Builder::new().name(name.into()).stack_size(stack);
    thread.spawn(move || runs.map(one).collect()).unwrap().join().unwrap()
}

pub fn compare(plain: Run, marked: Run, with_become: Option<Run>) {
    std::thread::spawn(|| {
        std::thread::sleep(PATIENCE);
        eprintln!("the program does not end");
        std::process::exit(1);
    });
    let marked = observe("marked", marked, SMALL_STACK);
    for (plain, marked) in observe("plain", plain, BIG_STACK).iter().zip(&marked) {
        assert_eq!(plain.0, marked.0, "the results differ");
        assert_eq!(plain.1, marked.1, "the side effects differ");
    }
    if let Some(run) = with_become {
        for (reference, marked) in observe("become", run, SMALL_STACK).iter().zip(&marked) {
            assert_eq!(reference, marked, "the order of drops is not that of `become`");
        }
    }
}
