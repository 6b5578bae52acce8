//! An impl cannot override a method where tail calls would miss it.
#![allow(dead_code)]
use tailcall_runtime::{tail, trampoline};

#[trampoline]
fn one() -> u64 {
    1
}

#[trampoline(open)]
trait Stage {
    fn required(&self);

    fn provided(&self) -> u64 {
        one()
    }
}

impl Stage for () { //~ missing: `__mark_this_impl_and_its_trait_trampoline_open`missing
    fn required(&self) {}
}

#[trampoline(open)]
impl Stage for u8 {} //~ missing: `required`missing

macro_rules! overrides {
    () => {
        fn required(&self) {}

        fn provided(&self) -> u64 {
            2
        }
    };
}

#[trampoline(open)]
impl Stage for u16 {
    overrides!(); //~ have the macro generate the whole marked `impl`
}

#[trampoline(open)] //~ `__provided_with_this_attribute` is not a member
impl Stage for u32 {
    fn required(&self) {}

    #[track_caller]
    fn provided(&self) -> u64 {
        2
    }
}

#[trampoline]
fn closed_method(text: &str) -> usize {
    tail!(text.len()) //~ this method is not open //~ `__len_marked_trampoline_open`
}

fn main() {}
