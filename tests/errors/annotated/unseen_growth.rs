//! Calls that would use the stack without anybody having asked for that.
#![allow(dead_code, non_snake_case, unreachable_code)]
use tailcall_runtime::{tail, tail_recursive, trampoline};

struct Machine;

#[trampoline(open)]
impl Machine {
    fn run(&self) {}
}

#[trampoline]
fn forgets_the_marker(machines: &[Machine]) {
    machines[0].run() //~ it needs a marker
}

#[trampoline]
fn forgets_it_on_a_value() {
    Machine.run() //~ it needs a marker
}

mod Capitalised {
    #[tailcall_runtime::trampoline]
    pub fn open() {} //~ needs a lower-case name
}

#[trampoline(open)]
mod left_closed {
    #[track_caller]
    fn member() {
        super::forgets_it_on_a_value() //~ cannot be guaranteed
    }
}

#[trampoline]
mod through_a_constant {
    const TABLE: [fn(u8); 1] = [|n| back(n)];

    fn out(n: u8) {
        TABLE[0](n) //~ may lead back here through `back`
    }
    fn back(n: u8) {
        out(n)
    }
}

#[trampoline]
mod through_an_item_macro {
    macro_rules! forward {
        ($name:ident $to:ident) => {
            fn $name() {
                $to()
            }
        };
    }
    forward!(generated member);

    fn member() {
        generated() //~ may lead back here through `member`
    }
}

#[tail_recursive]
fn through_a_constant_of_the_body(n: u8) {
    const AGAIN: fn(u8) = through_a_constant_of_the_body; //~ passed as a value
    if n == 0 { AGAIN(n) } else { through_a_constant_of_the_body(n - 1) }
}

#[tail_recursive]
fn as_an_operand(n: u8) -> bool {
    if n == 0 { as_an_operand(1) } else { !tail!(as_an_operand(n - 1)) } //~ `tail!`
}

#[tail_recursive]
fn through_a_nested_function(n: u8) {
    fn inner(trampoline: u8) {
        through_a_nested_function(trampoline) //~ inside a nested function
    }
    if n == 0 { inner(n) } else { through_a_nested_function(n - 1) }
}

#[tail_recursive]
fn through_a_nested_trait(n: u8) {
    trait Again {
        #[tail_recursive]
        fn marked(&self) {
            self.marked()
        }
        fn again(&self) {
            through_a_nested_trait(1) //~ inside a nested function
        }
    }
    impl Again for u8 {}
    if n == 0 { n.again() } else { through_a_nested_trait(n - 1) }
}

fn main() {}
