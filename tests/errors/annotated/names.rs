//! Recursion that only name resolution or types reveal.
#![allow(dead_code)]
use tailcall_runtime::{tail_recursive, trampoline};

macro_rules! again {
    ($n:expr) => {
        hidden($n - 1) //~ this recursive call is inside a macro
    };
}

#[tail_recursive]
fn hidden(n: u64) -> u64 {
    if n == 0 { hidden(1) } else { again!(n) }
}

macro_rules! nothing {
    () => {};
}

#[tail_recursive] //~ found no tail call
fn only_a_macro() {
    nothing!();
}

#[tail_recursive]
fn by_path(n: u64) -> u64 {
    if n == 0 { by_path(1) } else { 1 + crate::by_path(n - 1) } //~ this is a recursive use
}

mod elsewhere {
    pub fn other_path(n: u64) -> u64 {
        n
    }
    pub fn globbed(n: u64) -> u64 {
        n
    }
}

#[tail_recursive]
fn other_path(n: u64) -> u64 {
    elsewhere::other_path(n) //~ goes to another function
}

#[tail_recursive]
fn globbed(n: u64) -> u64 {
    use elsewhere::*;
    let _ = other_path;
    globbed(n) //~ goes to another function
}

fn size(n: u64) -> u64 {
    n
}

mod twins {
    #[tailcall_runtime::tail_recursive]
    pub fn walk(n: u64) -> u64 {
        crate::twins::walk(n)
    }

    mod below {
        #[tailcall_runtime::tail_recursive]
        pub fn walk(n: u64) -> u64 {
            crate::twins::walk(n) //~ goes to another function
        }
    }
}

mod inner {
    #[tailcall_runtime::tail_recursive]
    fn size(n: u64) -> u64 {
        use crate::*;
        size(n) //~ goes to another function
    }
}

struct Tree(Vec<Tree>);
struct Cached(Tree);

impl Cached {
    fn depth(&self) -> u64 {
        0
    }
}

impl Tree {
    #[tail_recursive]
    fn size(n: u64) -> u64 {
        size(n - 1) //~ write `Self::`
    }

    #[tail_recursive]
    fn count(&self) -> u64 {
        let _ = self.0[0].count(); //~ its receiver is a `Self`
        let _ = self.0.first().unwrap().count(); //~ its receiver is a `Self`
        assert!(self.0[0].count() > 0); //~ its receiver is a `Self`
        assert!(matches!(self.0[0].count(), 1)); //~ its receiver is a `Self`
        let _ = Tree::count(self); //~ this is a recursive use
        self.count()
    }

    #[tail_recursive]
    fn depth(&self) -> u64 {
        Cached(Tree(Vec::new())).depth() //~ its receiver is not a `Tree`
    }

    fn inherent(&self) -> u64 {
        0
    }
}

#[trampoline]
impl Tree {
    fn even(&self) -> bool {
        if self.0.is_empty() { self.even() } else { self.odd() }
    }

    fn odd(&self) -> bool {
        self.0[0].even() //~ closes a cycle
    }
}

trait Delegate {
    fn inherent(&self) -> u64;
}

#[trampoline]
impl Delegate for Tree {
    fn inherent(&self) -> u64 {
        Tree::inherent(self) //~ goes to another function
    }
}

fn main() {}
