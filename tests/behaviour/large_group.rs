//! A group and a function that are larger than rustc can nest blocks for.

use tailcall_runtime::trampoline;
use tailcall_tests::{DEEP, on_a_small_stack};

/// Pairs each name with the next, and the last with the first.
macro_rules! ring {
    ($first:ident $($rest:ident)*) => { ring!(@ [$first $($rest)*] [$($rest)* $first] $first); };
    (@ [$($state:ident)*] [$($next:ident)*] $first:ident) => {
        #[trampoline]
        mod closed {
            $(pub fn $state(n: u64, name: &'static str) -> &'static str {
                if n == 0 { name } else if n == 1_000 { $first(n - 1, "") } else { $next(n - 1, stringify!($state)) }
            })*
        }

        #[trampoline]
        fn dispatch(n: u64, name: &'static str) -> &'static str {
            match name {
                _ if n == 0 => name,
                $(stringify!($state) => open::$next(n - 1),)*
                _ => "",
            }
        }

        mod open {
            $(#[tailcall_runtime::trampoline] pub fn $state(n: u64) -> &'static str { super::dispatch(n, stringify!($state)) })*
        }
    };
}

ring! {
    a0 a1 a2 a3 a4 a5 a6 a7 a8 a9 b0 b1 b2 b3 b4 b5 b6 b7 b8 b9
    c0 c1 c2 c3 c4 c5 c6 c7 c8 c9 d0 d1 d2 d3 d4 d5 d6 d7 d8 d9
    e0 e1 e2 e3 e4 e5 e6 e7 e8 e9 f0 f1 f2 f3 f4 f5 f6 f7 f8 f9
    g0 g1 g2 g3 g4 g5 g6 g7 g8 g9 h0 h1 h2 h3 h4 h5 h6 h7 h8 h9
}

#[test]
fn jumps_cross_between_batches_of_members() {
    assert_eq!(on_a_small_stack(|| closed::a0(DEEP, "")), "d8");
    assert_eq!(closed::h9(2, ""), "a0");
}

#[test]
fn a_function_has_any_number_of_exits() {
    assert_eq!(on_a_small_stack(|| dispatch(DEEP + 75, "a0")), "h5");
}
