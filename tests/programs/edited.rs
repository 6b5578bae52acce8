//! What `tests/editor` opens in rust-analyzer. It finds each function by its name, so no comment or
//! variable may share one.

use tailcall_runtime::{deep_recursive, non_tail, tail, tail_fn, tail_recursive, trampoline};

#[tail_recursive]
fn ackermann(m: u64, n: u64) -> u64 {
    match (m, n) {
        (0, _) => n + 1,
        (_, 0) => ackermann(m - 1, 1),
        _ => ackermann(m - 1, non_tail!(ackermann(m, n - 1))),
    }
}

struct Node(u64, Option<Box<Node>>);

impl Node {
    #[tail_recursive]
    fn last(&self, sum: u64) -> u64 {
        match &self.1 {
            Some(node) => node.last(sum + self.0),
            None => sum + self.0,
        }
    }
}

#[trampoline]
impl Node {
    fn ping(&self, n: u64) -> u64 {
        if n == 0 { self.0 } else { self.pong(n - 1) }
    }

    fn pong(&self, n: u64) -> u64 {
        Self::ping(self, n)
    }
}

mod odd {
    #[tailcall_runtime::trampoline]
    pub fn is_odd(n: u64) -> bool {
        n != 0 && super::is_even(n - 1)
    }
}

#[trampoline]
fn is_even(n: u64) -> bool {
    n == 0 || odd::is_odd(n - 1)
}

#[trampoline(open)]
trait Rule {
    fn apply(&self, n: u64, start: &dyn Rule) -> u64;
}

#[trampoline(open)]
impl Rule for Node {
    fn apply(&self, n: u64, start: &dyn Rule) -> u64 {
        if n == 0 { self.0 } else { tail!(start.apply(n - 1, start)) }
    }
}

#[trampoline]
type Step = fn(u64) -> u64;

static STEPS: [Step; 2] = [tail_fn!(decrement), tail_fn!(|n| dispatch(n - 1))];

macro_rules! next {
    ($n:expr) => {
        tail!(STEPS[$n as usize % 2]($n))
    };
}

#[trampoline]
fn dispatch(n: u64) -> u64 {
    if n > 0 {
        next!(n)
    }
    0
}

#[trampoline]
fn decrement(n: u64) -> u64 {
    tail!(dispatch(n - 1))
}

#[deep_recursive]
fn height(n: u64) -> u64 {
    if n == 0 { 0 } else { 1 + height(n - 1) }
}

fn main() {
    let (node, n) = (Node(7, None), 1_000_000);
    assert_eq!([node.last(0), node.ping(n), node.apply(n, &node)], [7; 3]);
    assert_eq!([ackermann(2, 3), dispatch(n), height(n)], [9, 0, n]);
    assert!(is_even(n));
}
