//! The marks hide no warning.
use tailcall_runtime::{tail_recursive, trampoline};

#[tail_recursive]
fn lone(n: u64, spare: u8) { //~ unused variable: `spare`
    if n > 0 {
        lone(n - 1, 0);
    }
}

#[tail_recursive]
fn unused_lone() { //~ `unused_lone` is never used
    unused_lone();
}

#[tail_recursive]
fn overwrites(mut n: u64) { //~ value assigned to `n` is never read
    n = 1;
    if n == 1 {
        return;
    }
    panic!();
    overwrites(n) //~ unreachable
}

#[trampoline]
mod group {
    pub fn first(n: u64, spare: u8) { //~ unused variable: `spare`
        if n > 0 {
            old(n); //~ deprecated
        }
    }

    #[deprecated]
    fn old(mut n: u64) { //~ does not need to be mutable
        first(n - 1, 0);
    }

    fn ping() { //~ `ping` is never used
        pong();
    }

    fn pong() { //~ `pong` is never used
        ping();
    }

    pub unsafe fn risky(byte: *const u8) -> u8 {
        if *byte == 0 { 0 } else { unsafe { riskier(byte) } } //~ dereference of raw pointer
    }

    unsafe fn riskier(byte: *const u8) -> u8 {
        unsafe { risky(byte) }
    }
}

#[trampoline]
fn open(spare: u8) { //~ unused variable: `spare`
    old(); //~ deprecated
}

#[trampoline]
#[deprecated]
fn old() {}

#[trampoline]
fn unused_open() { //~ `unused_open` is never used
    open(0);
}

#[trampoline(open)]
trait Stage {
    fn used(&self);
    fn required(&self); //~ `required` is never used
}

struct Last;

#[trampoline(open)]
impl Stage for Last {
    fn used(&self) {}
    fn required(&self) {}
}

#[warn(unsafe_code)]
#[trampoline(open)]
pub trait Risky {
    unsafe fn declared(&self); //~ `unsafe` method
}

#[trampoline(open)]
impl Last {
    fn unused(&self) {} //~ `unused` is never used
}

fn main() {
    Last.used();
    lone(1, 0);
    overwrites(0);
    group::first(1, 0);
    unsafe { group::risky(&0) };
    open(0);
}
