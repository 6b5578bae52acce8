//! Closed groups whose members differ.

use std::fmt::{self, Write};
use tailcall_runtime::{tail, trampoline};
use tailcall_tests::{DEEP, block_on, on_a_small_stack, yield_now};

#[trampoline]
mod words {
    pub fn between<'t>(text: &'t str, stop: &str, words: &mut Vec<&'t str>) -> &'t str {
        match text.split_once(' ') {
            Some((word, rest)) if word != stop => found(words, (word, rest), stop),
            _ => finish(text, &words.len()),
        }
    }

    pub fn found<'x>(
        list: &mut Vec<&'x str>,
        (word, rest): (&'x str, &'x str),
        end: &str,
    ) -> &'x str {
        static CALLS: std::sync::atomic::AtomicUsize = std::sync::atomic::AtomicUsize::new(0);
        assert_eq!(CALLS.fetch_add(1, std::sync::atomic::Ordering::Relaxed), list.len());
        list.push(word);
        self::between(rest, end, list)
    }

    fn finish<'t>(text: &'t str, _borrowed: &usize) -> &'t str {
        text
    }
}

#[test]
fn every_member_is_an_entry_and_the_result_borrows_only_what_it_did() {
    let (text, mut list) = ("a ".repeat(DEEP as usize) + "stop here", Vec::new());
    let rest = on_a_small_stack(|| words::between(&text, &String::from("stop"), &mut list));
    assert_eq!((rest, list.len()), ("stop here", DEEP as usize));
    assert_eq!(words::found(&mut list, ("b", "c"), ""), "c");
}

struct Countdown(u64);

#[trampoline]
impl Countdown {
    fn number(&self, out: &mut fmt::Formatter, n: u64) -> fmt::Result {
        write!(out, "{}", n % 2)?;
        Self::comma(n, self, out)
    }

    fn comma(n: u64, countdown: &Self, out: &mut std::fmt::Formatter<'_>) -> fmt::Result {
        if n == 0 {
            return Ok(());
        }
        out.write_char(',')?;
        countdown.number(out, n - 1)
    }
}

impl fmt::Display for Countdown {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.number(out, self.0)
    }
}

#[test]
fn members_with_and_without_a_receiver_pass_on_an_invariant_lifetime() {
    assert!(
        on_a_small_stack(|| Countdown(DEEP).to_string()) == "0,1,".repeat(DEEP as usize / 2) + "0"
    );
}

#[trampoline]
mod generic {
    pub fn take<Out: From<u64>, const K: u64>(
        mut items: impl Iterator<Item = u64>,
        total: u64,
    ) -> Out {
        match items.next() {
            Some(item) => add::<K, Out>(total, item, items),
            None => total.into(),
        }
    }

    fn add<const K: u64, Out>(total: u64, item: u64, items: impl Iterator<Item = u64>) -> Out
    where
        Out: From<u64>,
    {
        take::<Out, K>(items, total + K * item)
    }

    pub const fn hold<T>(value: T, n: u64) -> T {
        if n == 0 { value } else { pass(n, 1, value) }
    }

    const fn pass<T>(n: u64, step: u8, value: T) -> T {
        hold(value, n - step as u64)
    }

    #[cfg(any())]
    const fn pass<T>(missing: Missing) -> T {}
}

#[test]
fn two_cycles_in_one_module_have_their_own_generics() {
    const EMPTY: String = generic::hold(String::new(), 9);
    assert_eq!(
        on_a_small_stack(|| generic::take::<u128, 2>((0..DEEP).map(|_| 1), 0)),
        u128::from(2 * DEEP)
    );
    assert_eq!(on_a_small_stack(|| generic::hold(EMPTY, DEEP)), "");
}

trait Parity<Input> {
    type Out;
    fn even(&self, n: Input) -> Self::Out;
    fn odd(&self, n: Input) -> Self::Out;
}

#[trampoline]
impl<T: Copy> Parity<&[u8]> for [T] {
    type Out = T;

    fn even(&self, n: &[u8]) -> Self::Out {
        if n.is_empty() { self[0] } else { self.odd(&n[1..]) }
    }

    fn odd(&self, n: &[u8]) -> T {
        if n.is_empty() { self[1] } else { <Self as Parity<&[u8]>>::even(self, &n[1..]) }
    }
}

#[test]
fn a_trait_impl_for_an_unsized_type() {
    assert_eq!(on_a_small_stack(|| ["even", "odd"][..].even(&vec![0; DEEP as usize + 1])), "odd");
}

struct Relay<'a>(&'a Relay<'a>, Vec<u64>);

#[trampoline]
impl Relay<'_> {
    async fn push(&self, n: u64) -> u64 {
        yield_now().await;
        if n == DEEP { n } else { tail!(self.0.first(n + 1).await) }
    }

    async fn first(&self, n: u64) -> u64 {
        self.1.clone().push(n);
        Box::pin(self.push(n)).await
    }
}

#[test]
fn async_methods_jump_to_another_receiver() {
    static RING: [Relay<'static>; 2] = [Relay(&RING[1], Vec::new()), Relay(&RING[0], Vec::new())];
    assert_eq!(on_a_small_stack(|| block_on(RING[0].push(0))), DEEP);
}

#[trampoline]
mod mixed_safety {
    pub fn start(byte: &u8, n: u64) -> u8 {
        // SAFETY: the pointer comes from a reference.
        unsafe { read(byte, n) }
    }

    unsafe fn read(byte: *const u8, n: u64) -> u8 {
        // SAFETY: the caller passes a valid pointer.
        if n == 0 { unsafe { *byte } } else { start(&3, n - 1) }
    }
}

#[test]
fn safe_and_unsafe_members_share_a_loop() {
    assert_eq!(on_a_small_stack(|| mixed_safety::start(&1, DEEP)), 3);
}

#[trampoline]
#[allow(clippy::needless_lifetimes, reason = "they are what is tested")]
mod renamed_lifetimes {
    pub fn first<'a>(a: &'a str, n: u64) -> (&'a str, &'a str) {
        let copy: &'a str = a;
        if n == 0 { a.split_at(1) } else { second(copy, n - 1) }
    }

    fn second<'b>(b: &'b str, n: u64) -> (&'b str, &'b str) {
        let copy: &'b str = b;
        first(copy, n)
    }
}

#[test]
fn renaming_a_lifetime_leaves_a_variable_of_its_name_alone() {
    assert_eq!(on_a_small_stack(|| renamed_lifetimes::first("ab", DEEP)), ("a", "b"));
}
