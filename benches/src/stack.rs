//! How much stack a chain uses, in each form.
//!
//! Every call owns a value with a destructor, so this is what the optimiser cannot fix by itself.

use crate::Form;
use std::hint::black_box;
use tailcall_runtime::{tail_recursive, trampoline};
use tailcall_tests::{gauge, stack_used};

struct Local;

impl Drop for Local {
    fn drop(&mut self) {
        black_box(());
    }
}

fn enter() -> Local {
    gauge();
    Local
}

/// A pair of functions with the given attribute, and a macro around their tail calls.
macro_rules! pair {
    ($(#[$on_module:meta])? mod $module:ident $(#[$on_each:meta])? $($call:ident)::*) => {
        $(#[$on_module])?
        mod $module {
            $(#[$on_each])?
            pub fn even(n: u64) -> bool {
                let _local = super::enter();
                if n == 0 { true } else { $($call)::* ! { odd(n - 1) } }
            }

            $(#[$on_each])?
            #[allow(dead_code)]
            fn odd(n: u64) -> bool {
                let _local = super::enter();
                if n == 0 { false } else { $($call)::* ! { even(n - 1) } }
            }
        }
    };
}

pair!(#[trampoline] mod group tailcall_runtime::tail);
pair!(mod open #[tailcall_runtime::trampoline] tailcall_runtime::tail);
pair!(mod plain tailcall_runtime::non_tail);
pair!(mod thunks #[tailcall::tailcall] tailcall::call);

#[tail_recursive]
fn self_loop(n: u64) -> bool {
    let _local = enter();
    n == 0 || tailcall_runtime::tail!(self_loop(n - 1))
}

fn by_hand(n: u64) -> bool {
    (0..=n).for_each(|_| drop(enter()));
    n % 2 == 0
}

pub const DEPTHS: [u64; 6] = [1, 10, 100, 1_000, 10_000, 100_000];

/// For each form, the bytes of stack at each of [`DEPTHS`].
pub fn measure() -> Vec<(Form, [usize; 6])> {
    let forms = [
        (Form::Plain, plain::even as fn(u64) -> bool),
        (Form::ByHand, by_hand),
        (Form::Tailcall, thunks::even),
        (Form::SelfLoop, self_loop),
        (Form::Group, group::even),
        (Form::Open, open::even),
    ];
    crate::on_a_large_stack(|| {
        forms
            .map(|(form, run)| (form, DEPTHS.map(|depth| stack_used(|| black_box(run)(depth)))))
            .into()
    })
}
