//! Open impls and traits.

use std::rc::Rc;
use tailcall_runtime::{tail, trampoline};
use tailcall_tests::{DEEP, on_a_small_stack};

struct Context<'a> {
    state: &'static dyn State,
    states: &'a [&'static dyn State],
    left: u64,
}

#[trampoline(open)]
trait State: Sync {
    fn enter(&self, context: &mut Context) -> &'static str {
        if context.left == 0 { self.name() } else { Self::leave(self, context) }
    }

    fn leave(&self, context: &mut Context) -> &'static str;

    fn name(&self) -> &'static str;
}

struct Ping;
struct Wrapper<S>(S);

#[trampoline(open)]
impl State for Ping {
    fn leave(&self, context: &mut Context) -> &'static str {
        context.left -= 1;
        tail!(context.state.enter(context))
    }

    fn name(&self) -> &'static str {
        "ping"
    }
}

#[trampoline(open)]
impl<S: State> State for Wrapper<S> {
    fn enter(&self, context: &mut Context) -> &'static str {
        if context.left == 1 { self.name() } else { tail!(context.states[0].enter(context)) }
    }

    fn leave(&self, context: &mut Context) -> &'static str {
        tail!(self.0.leave(context))
    }

    fn name(&self) -> &'static str {
        "overridden"
    }
}

#[test]
fn calls_go_through_dyn_and_generics_to_defaults_and_overrides() {
    let run = |state| Wrapper(Ping).leave(&mut Context { state, states: &[&Ping], left: DEEP });
    assert_eq!(on_a_small_stack(|| (run(&Ping), run(&Wrapper(Ping)))), ("ping", "overridden"));
}

#[trampoline(open)]
trait Source {
    type Item;

    fn create(n: u64) -> Self::Item;

    fn drain(&mut self, out: &mut impl Extend<Self::Item>) -> usize;
}

struct Counter {
    left: u64,
    children: Vec<Counter>,
}

#[trampoline(open)]
impl Source for Counter {
    type Item = u64;

    fn create(n: u64) -> u64 {
        n
    }

    fn drain(&mut self, out: &mut impl Extend<u64>) -> usize {
        tail!(self.emit(self.left, out))
    }
}

#[trampoline(open)]
impl Counter {
    const fn new(left: u64, children: Vec<Self>) -> Self {
        Self { left, children }
    }

    fn is_done(&self) -> bool {
        self.left == 0
    }

    fn emit(&mut self, item: u64, out: &mut impl Extend<u64>) -> usize {
        if self.is_done() {
            return self.descend(out);
        }
        out.extend([item]);
        self.left -= 1;
        again(self, out)
    }

    fn descend(&mut self, out: &mut impl Extend<u64>) -> usize {
        if self.children.is_empty() { 7 } else { tail!(self.children[0].drain(out)) }
    }

    fn boxed(self: Box<Self>) -> u64 {
        if self.is_done() { tail!(Self::create(9)) } else { tail!(Rc::new(*self).shared()) }
    }

    fn shared(self: Rc<Self>) -> u64 {
        tail!(Self::new(self.left - 1, Vec::new()).owned())
    }

    fn owned(self) -> u64 {
        tail!(Box::new(self).boxed())
    }
}

#[trampoline]
fn again<S: Source>(source: &mut S, out: &mut impl Extend<S::Item>) -> usize {
    tail!(S::drain(source, out))
}

#[test]
fn associated_types_and_mutable_receivers() {
    let (mut counter, mut out) =
        (Counter::new(DEEP, vec![Counter::new(2, Vec::new())]), Vec::new());
    assert_eq!(on_a_small_stack(|| counter.drain(&mut out)), 7);
    assert_eq!(out[DEEP as usize - 1..], [1, 2, 1]);
}

#[test]
fn owning_receivers() {
    assert_eq!(on_a_small_stack(|| Counter::new(DEEP, Vec::new()).owned()), 9);
}

#[trampoline(open)]
mod hybrid {
    pub fn even(n: u64, text: &str) -> &str {
        if n == 0 { text } else { odd(text, n - 1, 0) }
    }

    pub fn odd(text: &str, n: u64, _: u8) -> &str {
        if n % 1_000 == 1 { super::outside(n, text) } else { even(n - 1, text) }
    }
}

#[trampoline]
fn outside(n: u64, text: &str) -> &str {
    hybrid::even(n - 1, &text[1..])
}

#[test]
fn a_group_jumps_inside_and_leaves_through_the_runtime() {
    let text = "x".repeat(DEEP as usize / 1_000) + "end";
    assert_eq!(on_a_small_stack(|| hybrid::even(DEEP, &text)), "end");
}
