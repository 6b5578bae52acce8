//! The slots that two members share.

use super::check;
use crate::model::{Group, syntax};
use crate::plan::Plan;

/// Each member's slots, and then the slots' types.
fn slots(_: &Group, plan: &Plan) -> String {
    let slots = &plan.units[0].form.inner_loop().unwrap().slots;
    let types = slots.types.iter().map(|ty| syntax::text(ty).replace(' ', ""));
    format!("{:?} {}", slots.of, types.collect::<Vec<_>>().join(" "))
}

#[test]
fn members_share_a_slot_only_where_no_lifetimes_would_merge() {
    check(
        "#[trampoline] mod m { fn f(x: u8, y: u8) { g(y, x) } fn g(y: u8, x: u8) { f(x, y) } }
        => [[0, 1], [1, 0]] u8 u8

        #[trampoline] mod m { fn f(x: &'static S) { g(x) } fn g(x: &'static S) { f(x) } }
        => [[0], [0]] &'staticS

        #[trampoline] mod m { fn f(x: &S) { g(X) } fn g(x: &'static S) { f(x) } }
        => [[0], [1]] &'l0_S &'staticS

        #[trampoline] impl<'s> S<'s> { fn f(x: &'s S) { Self::g(X) } fn g(x: &'static S) { Self::f(x) } }
        => [[0], [1]] &'sS &'staticS

        #[trampoline] mod m {
            fn f<'a>(x: &'a S, y: &'a T) { g(x, y) }
            fn g<'b>(x: &'b S, y: &'b T) { f(x, y) }
        }
        => [[0, 1], [0, 1]] &'aS &'aT

        #[trampoline] mod m { fn f(x: &S, y: &T) { g(x, y) } fn g<'b>(x: &'b S, y: &'b T) { f(x, y) } }
        => [[0, 1], [0, 2]] &'l0_S &'l1_T &'l0_T

        #[trampoline] mod m { fn f<'a>(x: C, y: &'a S) { g(x) } fn g<'b>(x: C<'b>) { f(x, Y) } }
        => [[1, 0], [1]] &'aS C

        #[trampoline] mod m {
            fn f<'a>(x: C, y: &'a S) { g(x, y) }
            fn g<'b>(x: C<'b>, y: &'b S) { f(x, y) }
        }
        => [[1, 0], [2, 3]] &'aS C C<'b> &'bS

        #[trampoline] mod m { fn f(x: &mut S) { g(Y) } fn g(y: &mut T) { f(X) } }
        => [[0], [1]] &'l0_mutS &'l0_mutT

        #[trampoline] mod m {
            fn f<'a>(x: &'a S) -> &'a S { g(x) }
            fn g<'b>(x: &'b S) -> &'b S { f(x) }
        }
        => [[0], [0]] &'aS",
        slots,
    );
}
