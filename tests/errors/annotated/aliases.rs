//! An alias that is refused gives one error, and a value has to have its alias's qualifiers.
#![allow(dead_code)]
use tailcall_runtime::{tail, tail_fn, trampoline};

#[trampoline]
type Foreign = extern "efiapi" fn(u32) -> u32; //~ cannot have this ABI

static FOREIGN: [Foreign; 1] = [tail_fn!(foreign)];

#[trampoline]
fn foreign(n: u32) -> u32 {
    tail!(FOREIGN[0](n))
}

#[trampoline]
type NoFunction = Vec<u8>; //~ needs a `fn(..)`

static NO_FUNCTION: NoFunction = tail_fn!(no_function);

#[trampoline]
fn no_function(value: NoFunction) -> u32 {
    tail!(value(1))
}

#[trampoline]
type Plain = fn();

#[trampoline]
unsafe fn risky() {}

#[trampoline]
extern "C" fn from_c() {}

static RISKY: Plain = tail_fn!(risky); //~ expected safe fn, found unsafe fn
static FROM_C: Plain = tail_fn!(from_c); //~ found "C" fn

fn main() {}
