//! Each tail position becomes a jump.

use tailcall_runtime::{non_tail, tail, tail_recursive};
use tailcall_tests::{DEEP, on_a_small_stack};

#[test]
#[allow(unused_parens, unused_unsafe, clippy::never_loop)]
fn every_position_of_a_value() {
    #[tail_recursive]
    fn visit(n: u64) -> bool {
        match n % 10 {
            _ if n == 0 => true,
            0 => (visit(n - 1)),
            // SAFETY: nothing in it is unsafe.
            1 => unsafe { visit(n - 1) },
            2 => n > 0 && visit(n - 1),
            3 => n == 0 || visit(n - 1),
            4 => loop {
                break visit(n - 1);
            },
            5 => 'block: {
                for _ in 0..1 {
                    break 'block visit(n - 1);
                }
                false
            }
            6 => {
                for _ in 0..1 {
                    return visit(n - 1);
                }
                false
            }
            7 => {
                let None = Some(n) else {
                    return if n > 9 { visit(n - 1) } else { visit(0) };
                };
                false
            }
            8 => !(if n > 0 { tail!(visit(n - 1)) } else { true }),
            _ => visit(n - 1),
        }
    }
    assert!(on_a_small_stack(|| visit(DEEP)));
}

#[test]
#[allow(clippy::never_loop)]
fn a_statement_with_nothing_after_it() {
    #[tail_recursive]
    fn count(n: u64, calls: &mut u64) {
        *calls += 1;
        if n % 3 == 1 {
            count(n - 1, calls);
            return;
        }
        loop {
            if n % 3 != 2 {
                break;
            }
            count(n - 1, calls);
            return;
        }
        if n > 0 {
            count(n - 1, calls);
        }
    }
    let mut calls = 0;
    on_a_small_stack(|| count(DEEP, &mut calls));
    assert_eq!(calls, DEEP + 1);
}

#[test]
fn non_tail_is_a_real_call_that_may_borrow_a_local() {
    #[tail_recursive]
    fn sum(tree: &[u64], scale: &u64, total: u64) -> u64 {
        match tree {
            [] => total,
            [leaf] => total + leaf * scale,
            _ => {
                let (same_scale, (left, right)) = (*scale, tree.split_at(tree.len() / 2));
                assert!(
                    matches!(left, [] if non_tail!(sum(left, scale, 1)) == 1) || !left.is_empty()
                );
                sum(right, scale, non_tail!(sum(left, &same_scale, total)))
            }
        }
    }
    assert_eq!(sum(&[1, 2, 3, 4, 5], &2, 0), 30);
}

#[test]
fn only_the_code_that_cfg_keeps_counts() {
    #[tail_recursive]
    fn count(#[cfg(any())] trace: Missing, n: u64, #[cfg(test)] total: u64) -> u64 {
        #[cfg(any())]
        let _ = 1 + count(trace, n, total);
        #[cfg(test)]
        {
            match n {
                0 => total,
                #[cfg(any())]
                _ => missing(),
                _ => count(
                    #[cfg(any())]
                    trace,
                    n - 1,
                    total + 2,
                ),
            }
        }
        #[cfg(not(test))]
        0
    }
    assert_eq!(on_a_small_stack(|| count(DEEP, 0)), 2 * DEEP);
}

#[test]
fn a_guard_that_is_gone_does_not_stop_a_jump() {
    #[tail_recursive]
    fn count(n: u64) -> u64 {
        let (_number, _text) = (n + 1, "plain");
        let _length = n * 2;
        let _lock = String::new();
        if n % 2 == 0 {
            drop(_lock);
        } else {
            std::mem::forget(_lock);
        }
        if n == 0 { 7 } else { count(n - 1) }
    }
    assert_eq!(on_a_small_stack(|| count(DEEP)), 7);
}
