//! A variable that we cannot see hides a function, which must not run in its place.
#![allow(dead_code, unused_variables)]
use tailcall_runtime::{tail, tail_fn, tail_recursive, trampoline};

macro_rules! bind {
    ($name:ident) => {
        let $name = |n: u64| n + 100;
    };
}

macro_rules! go {
    ($name:ident) => {
        tail!($name(0))
    };
}

#[tail_recursive]
fn bound_by_a_macro(n: u64) -> u64 {
    bind!(bound_by_a_macro);
    bound_by_a_macro(n) //~ a name that a macro binds
}

#[tail_recursive]
fn called_by_a_macro(n: u64) -> u64 {
    let called_by_a_macro = |n: u64| n;
    go!(called_by_a_macro) //~ a name that a macro binds
}

#[trampoline]
fn open(n: u64) -> u64 {
    bind!(open);
    open(n) //~ a name that a macro binds
}

#[trampoline]
type Then = dyn FnOnce(u64) -> u64;

fn captured(open: fn(u64) -> u64) -> [Box<Then>; 2] {
    [
        Box::new(tail_fn!(move |n| open(n))), //~ non-constant value
        Box::new(tail_fn!(open)), //~ non-constant value
    ]
}

fn main() {}
