//! What the marks have the compiler check leaves a valid program valid.

use tailcall_runtime::{non_tail, tail, tail_fn, tail_recursive, trampoline};
use tailcall_tests::{DEEP, on_a_small_stack};

#[test]
fn a_receiver_keeps_its_static_borrow_and_its_inferred_type() {
    struct Ends;
    #[trampoline(open)]
    impl Ends {
        fn promoted() -> std::slice::Iter<'static, u8> {
            [1, 2].iter()
        }
        const fn promoted_in_a_const_fn() -> &'static [u8] {
            [3_u8].as_slice()
        }
        fn variant(other: Option<u8>) -> Option<u8> {
            None.xor(other)
        }
        fn from_a_macro() -> Box<[u8]> {
            vec![].into_boxed_slice()
        }
        fn mutable_static() -> u8 {
            static mut BASE: u8 = 3;
            // SAFETY: nothing writes to it.
            unsafe { BASE.pow(2) }
        }
    }
    assert_eq!((Ends::promoted().len(), Ends::promoted_in_a_const_fn()), (2, &[3][..]));
    assert_eq!((Ends::variant(Some(1)), Ends::from_a_macro().len()), (Some(1), 0));
    assert_eq!(Ends::mutable_static(), 9);
}

#[test]
#[should_panic = "stopped"]
fn a_callee_that_never_returns_leaves_no_unreachable_code() {
    struct Halt;
    #[trampoline(open)]
    impl Halt {
        fn stop(&self) -> ! {
            panic!("stopped")
        }
        fn run(&self) -> ! {
            self.stop()
        }
    }
    Halt.run();
}

#[test]
fn a_method_may_be_named_next() {
    struct Link(Option<Box<Link>>, u8);
    impl Link {
        #[tail_recursive]
        pub fn next(&self) -> u8 {
            match &self.0 {
                Some(link) => link.next(),
                None => self.1,
            }
        }
    }
    assert_eq!(Link(Some(Box::new(Link(None, 2))), 1).next(), 2);
}

#[test]
fn a_const_loop_of_one_parameter_draws_no_lint() {
    #[tail_recursive]
    const fn halve(n: u8) -> u8 {
        if n < 2 { n } else { halve(n / 2) }
    }
    assert_eq!(halve(9), 1);
}

#[test]
#[forbid(unreachable_code)]
fn an_unused_reference_does_not_stay_borrowed() {
    #[tail_recursive]
    fn drain(list: &mut Vec<u8>) {
        if let Some(_first) = list.first() {
            list.pop();
            drain(list);
        }
    }
    let mut list = vec![1, 2];
    drain(&mut list);
    assert!(list.is_empty());
}

#[test]
fn an_open_trait_shares_names_with_other_traits() {
    #[trampoline(open)]
    trait Eval {
        fn run(&self) -> u8;
        fn to_string(&self) -> u8 {
            3
        }
    }
    #[trampoline(open)]
    trait Check {
        fn run(&self) -> u8;
    }
    #[trampoline(open)]
    impl Eval for &str {
        fn run(&self) -> u8 {
            1
        }
    }
    #[trampoline(open)]
    impl Check for &str {
        fn run(&self) -> u8 {
            2
        }
    }
    #[trampoline]
    fn check(subject: &dyn Check) -> u8 {
        tail!(subject.run())
    }
    assert_eq!((Eval::run(&""), check(&""), Eval::to_string(&"")), (1, 2, 3));
}

#[test]
fn plain_data_may_follow_a_receiver_with_its_own_index() {
    struct Stage;
    #[trampoline(open)]
    impl Stage {
        fn run(&mut self, given: (Option<u8>, bool)) -> bool {
            given.1
        }
    }
    #[trampoline]
    fn first(stages: &mut std::collections::VecDeque<Stage>, n: u8) -> bool {
        tail!(stages[0].run((Some(n), n >= 1)))
    }
    assert!(first(&mut [Stage].into(), 1));
}

#[test]
fn a_borrowed_argument_may_hold_an_ordinary_self_call() {
    #[tail_recursive]
    fn skip(text: &str, n: u8) -> &str {
        assert!(!text.is_empty());
        if n == 0 { text } else { skip(&non_tail!(skip(text, 0)).trim()[1..], n - 1) }
    }
    assert_eq!(skip(" ab", 1), "b");
}

#[trampoline]
type Step = fn(u64) -> u64;

#[test]
fn a_table_in_the_body_names_its_function() {
    #[trampoline]
    fn down(n: u64) -> u64 {
        static AGAIN: Step = tail_fn!(down);
        assert!(n <= DEEP);
        match n % 2 {
            _ if n == 0 => 0,
            0 => down(n - 1),
            _ => tail!(AGAIN(n - 1)),
        }
    }
    assert_eq!(on_a_small_stack(|| down(DEEP)), 0);
}

#[trampoline(open)]
mod handlers {
    use tailcall_runtime::{tail, tail_fn};

    macro_rules! table {
        ($($handler:ident)*) => { [$(tail_fn!($handler)),*] };
    }
    static TABLE: [super::Step; 1] = table!(down);

    pub fn run(n: u64) -> u64 {
        if n == 0 { 0 } else { tail!(TABLE[0](n)) }
    }
    fn down(n: u64) -> u64 {
        run(n - 1)
    }
}

#[trampoline]
mod namesakes {
    struct Limits {
        down: u64,
    }
    const LIMITS: Limits = Limits { down: 0 };
    const LESS: fn(u64) -> u64 = |down| down - 1;

    pub fn down(n: u64) -> u64 {
        if n == LIMITS.down { n } else { down(LESS(n)) }
    }
}

#[test]
fn a_constant_closes_no_cycle_by_a_table_macro_a_field_or_a_variable() {
    assert_eq!(on_a_small_stack(|| (handlers::run(DEEP), namesakes::down(DEEP))), (0, 0));
}
