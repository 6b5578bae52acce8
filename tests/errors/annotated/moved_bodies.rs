//! A body is refused where the function that it moves to would give it another meaning.
#![allow(dead_code, unused_macros)]
use tailcall_runtime::trampoline;

#[trampoline]
mod redefines {
    macro_rules! limit {
        () => {
            1
        };
    }
    fn first(n: u8) -> u8 {
        if n < limit!() { n } else { second(n) }
    }
    macro_rules! limit { //~ `first` would see this `limit!`
        () => {
            2
        };
    }
    fn second(n: u8) -> u8 {
        first(n - limit!())
    }
}

fn main() {}

#[trampoline]
mod partly_unsafe {
    pub fn check(n: u8) {
        if n > 0 {
            unsafe { trust(n - 1) }
        }
    }

    unsafe fn trust(n: u8) {
        check(n);
    }

    pub fn forge() {
        let _ = __TailcallNext_check::Member1(tailcall_runtime::internal::Vouched::new()); //~ call to unsafe function
    }
}
