//! A mark on a `mod`, an `impl` or a trait.

#![forbid(unsafe_code)]

use tailcall_runtime::deep_recursive;
use tailcall_tests::{DEEP, on_a_small_stack};

#[deep_recursive(crate = crate::blocks::renamed)]
mod everything {
    #![allow(clippy::needless_return)]

    pub fn free(n: u64) -> u64 {
        return if n == 0 { 0 } else { free(n - 1) + 1 };
    }

    pub fn with_a_helper(n: u64) -> u64 {
        fn helper(n: u64) -> u64 {
            if n == 0 { 0 } else { helper(n - 1) + 1 }
        }
        helper(n)
    }

    #[cfg(any())]
    pub fn free(n: Missing) {}

    pub mod inner {
        #[tailcall_runtime::deep_recursive]
        pub fn marked_twice(n: u64) -> u64 {
            if n == 0 { 0 } else { marked_twice(n - 1) + 1 }
        }
    }

    pub struct Items(pub Vec<u8>);

    impl Items {
        // Neither of these calls itself.
        pub const fn new() -> Self {
            Self(Vec::new())
        }
        pub const fn first(items: &[u8]) -> Option<&u8> {
            items.first()
        }

        pub fn method(&self, n: u64) -> u64 {
            if n == 0 { self.0.len() as u64 } else { self.method(n - 1) + 1 }
        }
    }
}

use tailcall_runtime as renamed;

#[test]
fn each_function_in_a_module_is_marked() {
    use everything::{Items, free, inner, with_a_helper};
    const EMPTY: (Items, Option<&u8>) = (Items::new(), Items::first(&[]));
    let depths = on_a_small_stack(|| {
        [free(DEEP), with_a_helper(DEEP), inner::marked_twice(DEEP), EMPTY.0.method(DEEP)]
    });
    assert_eq!((depths, EMPTY.1), ([DEEP; 4], None));
}

#[test]
fn default_methods_and_trait_impls() {
    #[deep_recursive]
    trait Depth {
        fn required(&self, n: u64) -> u64;
        fn provided(&self, n: u64) -> u64 {
            if n == 0 { 0 } else { self.provided(n - 1) + 1 }
        }
    }

    #[deep_recursive]
    impl<T> Depth for Option<T> {
        fn required(&self, n: u64) -> u64 {
            if n == 0 { 0 } else { (self as &dyn Depth).required(n - 1) + 1 }
        }
    }

    assert_eq!(on_a_small_stack(|| [Some(1).required(DEEP), Some(1).provided(DEEP)]), [DEEP; 2]);
}

#[test]
fn an_attribute_that_wraps_the_body_works_in_either_order() {
    #[deep_recursive]
    #[tracing::instrument(skip(n))]
    fn ping((n, step): (u64, u64)) -> u64 {
        if n == 0 { 0 } else { pong(n - step) + 1 }
    }

    #[tracing::instrument]
    #[deep_recursive]
    fn pong(n: u64) -> u64 {
        if n == 0 { 0 } else { ping((n - 1, 1)) + 1 }
    }

    assert_eq!(on_a_small_stack(|| pong(20_000)), 20_000);
}
