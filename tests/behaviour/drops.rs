//! Every form drops as `become` does: arguments first, then temporaries, locals and parameters.

use std::panic::catch_unwind;
use tailcall_runtime::{non_tail, tail, tail_fn, tail_recursive, trampoline};
use tailcall_tests::{Loud, log, take_log};

fn made(mark: char) -> Loud {
    log(mark.to_ascii_uppercase());
    Loud(mark)
}

/// A function that logs the start of each call, and whose last local has the mark `fuse`.
macro_rules! noisy {
    ($(#[$mark:meta])? $name:ident calls $next:ident, $tail:ident) => {
        $(#[$mark])?
        pub fn $name(_a: Loud, _: Loud, (_c, _): (Loud, Loud), n: usize, fuse: char) -> Option<()> {
            log('|');
            let (_outer, _inner) = (Loud('o'), Loud(fuse));
            $tail!($next(made('a'), made('b'), (made('c'), made('d')), n.checked_sub(made('t').0.len_utf8())?, fuse))
        }
    };
}

macro_rules! ordinary {
    ($call:expr) => {
        return $call
    };
}

macro_rules! hidden {
    ($($call:tt)*) => {
        tail!(self::$($call)*)
    };
}

noisy!(unmarked calls self_loop, ordinary);
noisy!(#[tail_recursive] self_loop calls self_loop, tail);
noisy!(#[tail_recursive] hidden_loop calls hidden_loop, hidden);
noisy!(#[trampoline] open calls open_hidden, tail);
noisy!(#[trampoline] open_hidden calls open, hidden);

#[trampoline]
mod group {
    use super::*;

    pub fn first(_a: Loud, _: Loud, (_c, _): (Loud, Loud), n: usize, fuse: char) -> Option<()> {
        log('|');
        let (_outer, _inner) = (Loud('o'), Loud(fuse));
        tail!(second(
            made('a'),
            made('b'),
            (made('c'), made('d')),
            n.checked_sub(made('t').0.len_utf8())?,
            fuse,
            ()
        ))
    }

    fn second(
        _a: Loud,
        _: Loud,
        (_c, _): (Loud, Loud),
        n: usize,
        fuse: char,
        (): (),
    ) -> Option<()> {
        log('|');
        let (_outer, _inner) = (Loud('o'), Loud(fuse));
        tail!(first(
            made('a'),
            made('b'),
            (made('c'), made('d')),
            n.checked_sub(made('t').0.len_utf8())?,
            fuse
        ))
    }
}

type Noisy = fn(Loud, Loud, (Loud, Loud), usize, char) -> Option<()>;

const FORMS: [Noisy; 5] = [self_loop, hidden_loop, group::first, open, open_hidden];

fn start(form: Noisy, n: usize, fuse: char) {
    form(Loud('a'), Loud('b'), (Loud('c'), Loud('d')), n, fuse);
}

#[test]
fn the_order_is_that_of_become_and_a_question_mark_drops_the_earlier_arguments() {
    start(unmarked, 0, 'i');
    let last_call = take_log();
    for form in FORMS {
        start(form, 2, 'i');
        assert_eq!(take_log(), "|ABCDTtiocdba".repeat(2) + &last_call);
    }
}

#[test]
fn a_panic_in_a_destructor_drops_the_waiting_arguments_once() {
    for form in FORMS {
        assert!(catch_unwind(|| start(form, 100, '!')).is_err());
        let log = take_log();
        let mut waiting: Vec<char> =
            log.strip_prefix("|ABCDTt!ocdba").expect(&log).chars().collect();
        waiting.sort_unstable();
        assert_eq!(waiting, ['a', 'b', 'c', 'd']);
    }
}

#[test]
fn an_owned_receiver_is_dropped_before_the_callee_starts() {
    struct Owner(#[expect(dead_code)] Loud);

    #[trampoline(open)]
    impl Owner {
        fn leave(self) {
            arrive();
        }
    }

    #[trampoline]
    fn arrive() {
        non_tail!(log('|'));
    }

    Owner(Loud('s')).leave();
    assert_eq!(take_log(), "s|");
}

#[trampoline]
type Then = dyn FnOnce();

#[trampoline]
fn call(then: Box<Then>) {
    tail!(then())
}

#[test]
fn a_boxed_closure_drops_its_captures_before_its_callee_starts() {
    let mut then: Box<Then> = Box::new(tail_fn!(|| non_tail!(log('.'))));
    for _ in 0..50 {
        let held = Loud('h');
        then = Box::new(tail_fn!(move || {
            let _borrowed = &held;
            log('|');
            tail!(then())
        }));
    }
    call(then);
    assert_eq!(take_log(), "|h".repeat(50) + ".");
}

#[test]
fn a_panic_in_a_captures_destructor_drops_the_parked_call() {
    #[trampoline]
    fn arrive(_: Loud) {
        non_tail!(log('|'));
    }

    let fuse = Loud('!');
    let then: Box<Then> = Box::new(tail_fn!(move || {
        let _borrowed = &fuse;
        arrive(Loud('a'))
    }));
    assert!(catch_unwind(std::panic::AssertUnwindSafe(|| call(then))).is_err());
    assert_eq!(take_log(), "!a");
}
