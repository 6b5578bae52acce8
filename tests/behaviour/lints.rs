//! The marks trip no lint, and allow none, so they compile where lints are forbidden.

#![forbid(
    unsafe_code,
    unreachable_code,
    unused_mut,
    unused_labels,
    dead_code,
    non_camel_case_types
)]
#![forbid(unused_macros, unused_imports, unused_qualifications, unused_lifetimes, unused_results)]
#![deny(clippy::pedantic, clippy::nursery)]
#![allow(clippy::redundant_pub_crate, reason = "the unmarked code trips it")]

use tailcall_runtime::{tail, tail_fn, tail_recursive, trampoline};

macro_rules! nothing {
    () => {};
}

#[tail_recursive]
fn lone(n: u64, (a, b): (u8, u8), _unused: u8) -> u8 {
    nothing!();
    if n == 0 {
        return a;
    }
    if n % 2 == 0 { lone(n - 1, (b, a), 0) } else { lone(n - 1, (a, b), 0) }
}

struct Counter(u64);

#[trampoline]
impl Counter {
    #[must_use]
    #[inline]
    fn up(&mut self, n: u64) -> u64 {
        self.0 += 1;
        if n == 0 { self.0 } else { self.only_jumped_to(n) }
    }

    #[cold]
    #[expect(unused_variables)]
    fn only_jumped_to(&mut self, n: u64) -> u64 {
        let spare = 0;
        self.up(n - 1)
    }
}

#[trampoline(open)]
trait Stage {
    fn run(&self, n: u64) -> u64;
}

#[trampoline(open)]
impl Stage for Counter {
    fn run(&self, n: u64) -> u64 {
        if n == 0 { self.0 } else { through(tail_fn!(relay), self, n - 1) }
    }
}

#[trampoline]
type Relay = fn(&dyn Stage, u64) -> u64;

#[trampoline]
fn through(next: Relay, stage: &dyn Stage, n: u64) -> u64 {
    tail!(next(stage, n))
}

#[trampoline]
fn relay(stage: &dyn Stage, n: u64) -> u64 {
    tail!(stage.run(n))
}

#[test]
fn every_form_compiles_under_strict_lints() {
    assert_eq!((lone(2, (1, 2), 0), Counter(0).up(2), Counter(5).run(3)), (2, 3, 5));
}

#[test]
fn a_tail_call_keeps_its_attributes_and_may_follow_return() {
    #[deprecated]
    const STEP: u64 = 1;

    #[tail_recursive]
    fn count(n: u64, steps: &mut u64) {
        *steps += 1;
        if n > 5 {
            return tailcall_runtime::tail!(count(n - 5, steps));
        }
        if n > 0 {
            #[expect(deprecated)]
            count(n - STEP, steps);
        }
    }

    let mut steps = 0;
    count(7, &mut steps);
    assert_eq!(steps, 4);
}

#[test]
fn an_owned_receiver_may_go_unused() {
    #[trampoline(open)]
    trait Last {
        fn finish(self: Box<Self>) -> u64;
    }

    #[trampoline(open)]
    impl Last for () {
        fn finish(self: Box<Self>) -> u64 {
            one()
        }
    }

    #[trampoline]
    fn one() -> u64 {
        std::hint::black_box(1)
    }

    assert_eq!(Box::new(()).finish(), 1);
}

#[test]
fn what_the_marks_rewrite_gives_clippy_no_new_idea() {
    #[tail_recursive]
    fn could_be_const(mut page: [u8; 512], n: usize) -> u8 {
        page[n] += 1;
        if n == 0 { page[0] } else { could_be_const(page, n - 1) }
    }

    #[trampoline]
    fn starts_with_an_item(fail: fn() -> !, n: u8) -> u8 {
        const fn next(n: u8) -> u8 {
            n - 1
        }
        if n == 0 { fail() } else { u8::min(next(n), n) }
    }

    #[trampoline]
    fn only_reads(n: &mut u8) -> u8 {
        std::hint::black_box(*n)
    }

    #[trampoline]
    type Reader = fn(&mut u8) -> u8;

    #[trampoline]
    type Sum = dyn FnOnce(u8, u8) -> u8;

    #[trampoline]
    fn add(read: Reader, sum: Box<Sum>, n: &mut u8) -> u8 {
        if *n == 0 { tail!(read(n)) } else { tail!(sum(*n, 1)) }
    }

    let (a, b, c) = (1, 2, 3);
    let sum: Box<Sum> = Box::new(tail_fn!(move |x, y| a + b + c + x + y));
    assert_eq!(add(tail_fn!(only_reads), sum, &mut 4), 11);
    assert_eq!((could_be_const([0; 512], 3), starts_with_an_item(|| panic!(), 3)), (1, 2));
}

#[test]
fn a_parameter_may_be_a_lock_or_have_no_values() {
    use std::convert::Infallible;
    use std::sync::{Mutex, MutexGuard};

    #[tail_recursive]
    fn count(mut total: MutexGuard<'_, u8>, n: u8) -> u8 {
        *total += 1;
        if n == 0 { *total } else { count(total, n - 1) }
    }

    #[trampoline]
    type Absurd = fn(Infallible) -> u8;

    let _: Absurd = tail_fn!(|never| match never {});
    assert_eq!(count(Mutex::new(0).lock().unwrap(), 2), 3);
}
