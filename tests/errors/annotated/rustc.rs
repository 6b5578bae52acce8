//! rustc's own errors point where they do in unmarked code, and it refuses what it refused there.
#![allow(dead_code)]
use tailcall_runtime::{tail_recursive, trampoline};

#[tail_recursive]
fn wrong_type(n: u64) -> u64 {
    if n == 0 {
        return "none"; //~ mismatched types
    }
    wrong_type(
        "one", //~ mismatched types
    )
}

#[tail_recursive]
fn wrong_count(n: u64) -> u64 {
    wrong_count(n, n) //~ takes 1 argument but 2 arguments were supplied
}

#[tail_recursive]
fn moved(text: String) {
    drop(text); //~ use of moved value: `text`
    moved(text)
}

#[tail_recursive]
fn immutable(n: u64) {
    n += 1; //~ cannot assign
    immutable(n)
}

#[tail_recursive]
fn refutable(Some(n): Option<u64>) { //~ refutable pattern
    refutable(n.checked_sub(1))
}

#[tail_recursive]
fn stray_break() {
    if true {
        break; //~ `break`
    }
    stray_break()
}

#[trampoline]
mod group {
    pub fn safe() {
        risky() //~ call to unsafe function
    }

    unsafe fn risky() {
        safe()
    }
}

mod private {
    #[tailcall_runtime::trampoline]
    fn secret() {}

    #[tailcall_runtime::trampoline]
    pub unsafe fn risky() {}
}

#[trampoline]
fn calls_private() {
    private::secret() //~ is private //~ is private
}

#[trampoline]
fn calls_unsafe() {
    private::risky() //~ call to unsafe function //~ call to unsafe function
}

#[trampoline]
fn open_wrong_type(n: u64) -> u64 {
    if n == 0 {
        return "none"; //~ mismatched types
    }
    opened(
        "one", //~ mismatched types
    )
}

#[trampoline]
fn opened(n: u64) -> u64 {
    n
}

#[trampoline]
fn open_wrong_count(n: u64) -> u64 {
    opened(n, n) //~ method takes 1 argument but 2 //~ function takes 1 argument but 2 //~ no field
}

#[trampoline]
fn misspelled(n: u64) -> u64 {
    1 + opend(n) //~ cannot find function `opend`
}

#[trampoline]
fn no_such_field(pair: (fn(), fn())) {
    (pair.2)() //~ no field `2`
}

struct Counter;

#[trampoline(open)]
impl Counter {
    fn count(&self) -> u64 {
        0
    }
}

#[trampoline]
fn associated_wrong_count() -> u64 {
    tailcall_runtime::tail!(Counter::count()) //~ method takes 1 argument but 0 //~ function takes 1 argument but 0
}

fn main() {}
