//! A callee's result and receiver may have other lifetimes than its caller's.

use tailcall_runtime::{tail, trampoline};
use tailcall_tests::{DEEP, on_a_small_stack};

#[test]
fn a_result_that_lives_longer() {
    struct Closed;
    #[trampoline]
    impl Closed {
        fn given(text: &str, n: u64) -> &str {
            if n == 0 { text } else { Self::fixed(n - 1) }
        }
        fn fixed(n: u64) -> &'static str {
            Self::given("fixed", n)
        }
    }
    #[trampoline]
    fn given(text: &str, n: u64) -> &str {
        if n == 0 { text } else { fixed(n - 1) }
    }
    #[trampoline]
    fn fixed(n: u64) -> &'static str {
        given("fixed", n)
    }
    let text = String::new();
    assert_eq!(on_a_small_stack(|| [Closed::given(&text, DEEP), given(&text, DEEP)]), ["fixed"; 2]);
}

#[test]
fn a_trait_object_that_lives_shorter() {
    trait Widget {
        fn parent(&self) -> Option<&dyn Widget>;
    }
    impl Widget for Option<&dyn Widget> {
        fn parent(&self) -> Option<&dyn Widget> {
            *self
        }
    }
    #[trampoline]
    impl dyn Widget + '_ {
        fn depth(&self, below: u8) -> u8 {
            match self.parent() {
                Some(parent) => tail!(parent.count(below)),
                None => below,
            }
        }
        fn count(&self, below: u8) -> u8 {
            self.depth(below + 1)
        }
    }
    assert_eq!(<dyn Widget>::depth(&Some::<&dyn Widget>(&None), 0), 1);
}
