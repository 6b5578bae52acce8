//! A parameter that stays in its variable from round to round acts as if it had been passed.

use tailcall_runtime::{tail_recursive, trampoline};
use tailcall_tests::{Loud, take_log};

#[test]
fn a_macro_in_a_later_operand_changes_only_the_callers_copy() {
    #[derive(Clone, Copy)]
    struct Count(u8);
    #[tail_recursive]
    fn run(mut count: Count, n: u8) -> u8 {
        macro_rules! bump {
            () => {{
                count.0 += 1;
                n - count.0
            }};
        }
        if n == 0 { count.0 } else { run(count, bump!()) }
    }
    assert_eq!(run(Count(0), 3), 0);
}

#[test]
fn one_name_from_two_macros_is_two_variables() {
    macro_rules! group {
        ($second:item) => {
            struct Group;
            #[trampoline]
            impl Group {
                fn first(mut list: Vec<u8>, n: u8) -> Vec<u8> {
                    list.push(n);
                    if n == 0 { list } else { Self::second(list, n - 1) }
                }
                $second
            }
        };
    }
    group! {
        fn second(mut list: Vec<u8>, n: u8) -> Vec<u8> {
            list.push(9);
            Self::first(list, n)
        }
    }
    assert_eq!(Group::first(Vec::new(), 1), [1, 9, 0]);
}

#[test]
fn replaced_ones_are_dropped_after_the_locals_and_from_last_to_first() {
    #[tail_recursive]
    fn run(mut first: Loud, mut second: Loud, n: u8) {
        let local = Loud('-');
        (first.0, second.0) = (first.0.to_ascii_uppercase(), second.0.to_ascii_uppercase());
        match (n, local.0) {
            (0, _) => {}
            (1, _) => run(first, second, 0),
            _ => run(Loud('c'), Loud('d'), n - 1),
        }
    }
    run(Loud('a'), Loud('b'), 2);
    assert_eq!(take_log(), "-BA--DC");
}
