//! Three recursions, each 10,000,000 calls deep, and the stack that they use. Try it in a debug
//! build, and then with the attributes removed.

use std::cell::Cell;
use tailcall_runtime::{tail_recursive, trampoline};

const DEPTH: u64 = 10_000_000;
const PRIME: u64 = 1_000_000_007;

#[tail_recursive]
fn fib(n: u64, a: u64, b: u64) -> u64 {
    if n == 0 { at_the_bottom(a) } else { fib(n - 1, b, (a + b) % PRIME) }
}

#[tail_recursive]
fn factorial(n: u64, product: u64) -> u64 {
    if n == 0 { at_the_bottom(product) } else { factorial(n - 1, product * n % PRIME) }
}

#[trampoline]
mod parity {
    use super::at_the_bottom;

    pub fn is_even(n: u64) -> bool {
        if n == 0 { at_the_bottom(true) } else { is_odd(n - 1) }
    }

    fn is_odd(n: u64) -> bool {
        if n == 0 { at_the_bottom(false) } else { is_even(n - 1) }
    }
}

thread_local!(static BOTTOM: Cell<usize> = const { Cell::new(0) });

/// Notes where the stack is when a recursion reaches its base case.
#[inline(never)]
fn at_the_bottom<T>(result: T) -> T {
    BOTTOM.set(std::hint::black_box(&raw const result).addr());
    result
}

fn report<T: std::fmt::Display>(call: &str, recursion: fn() -> T) {
    let top = (&raw const call).addr();
    let result = recursion();
    println!("{call:<36} = {result:<10} using {} bytes of stack", top.abs_diff(BOTTOM.get()));
}

fn main() {
    report("fib(10,000,000) mod 1,000,000,007", || fib(DEPTH, 0, 1));
    report("10,000,000! mod 1,000,000,007", || factorial(DEPTH, 1));
    report("is_even(10,000,000)", || parity::is_even(DEPTH));
}

#[test]
fn the_results_are_right() {
    assert_eq!(fib(DEPTH, 0, 1), 490_189_494);
    assert_eq!(factorial(DEPTH, 1), 682_498_929);
    assert!(parity::is_even(DEPTH));
}
