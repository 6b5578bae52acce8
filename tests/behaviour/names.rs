//! A name that only looks like the function's own is never a jump, and its own always is.

use tailcall_runtime::{tail_recursive, trampoline};
use tailcall_tests::{DEEP, on_a_small_stack};

mod other {
    pub fn walk(n: u64) -> u64 {
        n + 100
    }
}

#[tail_recursive]
fn walk(n: u64, way: u8) -> u64 {
    match way {
        _ if n > 0 => walk(n - 1, way),
        0 => {
            let walk = |n, _| n + 1;
            walk(n, way)
        }
        1 => match Some(|n, _| n + 2) {
            Some(walk) => walk(n, way),
            None => self::walk(n, way),
        },
        2 => {
            return walk(n, way);
            fn walk(n: u64, _: u8) -> u64 {
                n + 3
            }
        }
        3 => {
            use other::walk;
            walk(n)
        }
        _ => other::walk(n + 1),
    }
}

#[test]
fn locals_items_and_imports_shadow_it() {
    assert_eq!(
        on_a_small_stack(|| [0, 1, 2, 3, 4].map(|way| walk(DEEP, way))),
        [1, 2, 3, 100, 101]
    );
}

#[tail_recursive]
fn by_path(n: u64) -> u64 {
    if n == 0 { 5 } else { crate::names::by_path(n - 1) }
}

fn settle(n: u64) -> u64 {
    n + 7
}

struct Bag(Vec<u64>);

impl Bag {
    #[tail_recursive]
    fn settle(n: u64) -> u64 {
        if n == 0 { settle(n) } else { Self::settle(n - 1) }
    }

    #[tail_recursive]
    fn by_type(n: u64) -> u64 {
        if n == 0 { 6 } else { Bag::by_type(n - 1) }
    }

    #[tail_recursive]
    fn get(&self, index: usize) -> Option<u64> {
        let next = *self.0.get(index)? as usize;
        assert!(self.0.get(next).is_some());
        if next == index { Some(next as u64) } else { self.get(next) }
    }
}

#[test]
fn longer_paths_to_it_are_jumps() {
    assert_eq!(on_a_small_stack(|| (by_path(DEEP), Bag::by_type(DEEP))), (5, 6));
}

#[test]
fn in_an_impl_the_bare_name_and_other_types_methods_are_ordinary() {
    assert_eq!(on_a_small_stack(|| Bag::settle(DEEP)), 7);
    assert_eq!(Bag(vec![1, 2, 2]).get(0), Some(2));
}

#[test]
#[should_panic = "assertion failed: self.0.get(next).is_some()"]
fn a_checked_call_does_not_show_in_an_assertion() {
    Bag(vec![9]).get(0);
}

#[trampoline]
mod hostile {
    #![no_implicit_prelude]
    #![allow(dead_code, non_upper_case_globals)]

    mod core {}
    mod tailcall_runtime {}
    struct Some;
    const next: u8 = 0;
    static entry: u8 = 0;

    pub fn r#loop(n: u64) -> u64 {
        if n == 0 { 8 } else { r#else(n, 1) }
    }

    fn r#else(n: u64, step: u64) -> u64 {
        r#loop(n - step)
    }
}

#[test]
fn the_expansion_needs_no_name_from_its_surroundings() {
    assert_eq!(on_a_small_stack(|| hostile::r#loop(DEEP)), 8);
}

#[trampoline]
fn f16(n: u64) -> u64 {
    if n == 0 { 0 } else { f128(n - 1) }
}

#[trampoline]
fn f128(n: u64) -> u64 {
    f16(cfg(diagnostic(n)))
}

fn cfg(n: u64) -> u64 {
    n
}

fn diagnostic(n: u64) -> u64 {
    n
}

#[test]
fn a_function_may_have_a_name_that_the_compiler_uses() {
    assert_eq!(on_a_small_stack(|| f16(DEEP)), 0);
}

#[test]
fn an_inherent_method_hides_one_that_returns_impl_trait() {
    trait Describe {
        fn describe(&self, n: u64) -> impl ToString;
    }
    struct Point;
    impl Point {
        fn describe(&self, n: u64) -> u64 {
            n + 100
        }
    }
    impl Describe for Point {
        #[tail_recursive]
        fn describe(&self, n: u64) -> impl ToString {
            if n == 0 { 0 } else { self.describe(n - 1) }
        }
    }
    assert_eq!(Describe::describe(&Point, 3).to_string(), "102");
}

#[test]
fn a_box_forwards_to_the_trait_and_not_to_the_inherent_method() {
    struct Node(Option<Box<Node>>);
    impl Node {
        #[tail_recursive]
        fn next(&mut self) -> Option<&'static str> {
            match &mut self.0 {
                Some(rest) => rest.next(),
                None => Some("inherent"),
            }
        }
    }
    impl Iterator for Node {
        type Item = &'static str;

        fn next(&mut self) -> Option<&'static str> {
            Some("the trait's")
        }
    }
    assert_eq!(Node(Some(Box::new(Node(None)))).next(), Some("the trait's"));
}
