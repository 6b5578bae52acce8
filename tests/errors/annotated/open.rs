//! Calls from open functions that cannot be guaranteed.
#![allow(dead_code)]
use tailcall_runtime::{tail, tail_fn, trampoline};

fn plain(n: u64) -> u64 {
    n
}

fn take(n: u64) -> u64 {
    n
}

static TABLE: [fn(u64) -> u64; 1] = [plain];

#[trampoline]
fn caller(n: u64) -> u64 {
    match n {
        0 => plain(n), //~ mark the callee `#[trampoline]`, or wrap the call in `non_tail!(..)`
        1 => 1 + callee(n), //~ from one open function to another
        _ => tail!(TABLE[0](n)), //~ `#[trampoline] type` alias
    }
}

#[trampoline]
fn callee(n: u64) -> u64 {
    let closure = |n: u64| n;
    tail!(closure(n)) //~ `#[trampoline] type` alias
}

#[trampoline]
fn standard_name(n: u64) -> u64 {
    take(n) //~ not open
}

#[trampoline]
fn other_result(n: u64) {
    callee(n); //~ return different types
}

#[trampoline]
fn in_other_bodies(n: Option<u64>) -> u64 {
    fn nested(n: u64) -> u64 {
        1 + callee(n)
    }
    n.map_or(nested(0), |n| callee(n)) //~ from one open function to another
}

mod elsewhere {
    pub fn callee(n: u64) -> u64 {
        n
    }
}

#[trampoline]
fn hidden_by_a_nested_function(n: u64) -> u64 {
    fn callee(n: u64) -> u64 {
        n
    }
    let n = callee(n);
    callee(n) //~ not open
}

#[trampoline]
fn hidden_by_an_import(n: u64) -> u64 {
    use elsewhere::callee;
    let n = callee(n);
    callee(n) //~ not open
}

#[trampoline]
mod closed {
    pub fn count(n: u64, then: super::Step) -> u64 {
        if n == 0 { super::tail!(then(n)) } else { count(n - 1, then) } //~ closed group
    }
}

#[trampoline]
type Step = fn(u64) -> u64;

#[trampoline]
fn misspelled(n: u64) -> u64 {
    calee(n) //~ no `#[trampoline]` function has this name
}

mod eval {
    pub fn eval<const DEPTH: u8, T>() -> u64 {
        0
    }
}

#[trampoline]
fn named_as_its_module(by_path: bool) -> u64 {
    use eval::eval;
    if by_path {
        return self::eval::eval::<1, u8>(); //~ not open
    }
    eval::<1, u8>() //~ not open
}

mod str {
    #[tailcall_runtime::trampoline]
    pub fn skip(n: u64) -> u64 {
        n
    }
}

#[trampoline]
fn module_named_as_a_type(text: &str) -> u64 {
    match text.len() {
        0 => u64::from(true),
        1 => self::str::skip(1),
        _ => str::skip(2), //~ write `self::` before the path
    }
}

#[trampoline]
type Shared = dyn Fn(u64) -> u64;

#[trampoline]
fn forgets_tail(steps: [Step; 1], shared: std::rc::Rc<Shared>) -> u64 {
    if steps.is_empty() {
        return shared(0); //~ takes 2 arguments //~ mismatched types
    }
    steps[0](0) //~ takes 2 arguments //~ mismatched types
}

const UNMARKED: Step = tail_fn!(plain); //~ not open
const CLOSURE: Step = tail_fn!(|n| 1 + callee(n)); //~ from one open function to another

fn captures(then: Step) -> Box<Shared> {
    Box::new(tail_fn!(move |n| then(n))) //~ captured function value with `tail!(..)` //~ non-constant value
}

fn main() {}
