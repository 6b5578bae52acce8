//! `#[tail_recursive]` on every kind of function.

use std::fmt::Display;
use tailcall_runtime::tail_recursive;
use tailcall_tests::{DEEP, block_on, on_a_small_stack, yield_now};

#[test]
fn arguments_coerce_and_reborrow() {
    #[tail_recursive]
    fn go(
        n: u64,
        shown: Box<dyn Display>,
        apply: fn(u64) -> u64,
        log: &mut Vec<u8>,
        length: usize,
    ) -> String {
        log.clear();
        if n == 0 {
            format!("{shown} {} {length}", apply(1))
        } else {
            go(n - 1, Box::new(n), |x| x + 1, log, log.len())
        }
    }
    assert_eq!(on_a_small_stack(|| go(DEEP, Box::new('x'), |x| x, &mut vec![1], 9)), "1 2 0");
}

#[test]
fn arguments_are_computed_from_the_old_parameters() {
    #[tail_recursive]
    fn swap(a: &str, b: &str, (n, _): (u64, u8)) -> String {
        if n == 0 { format!("{a}{b}") } else { swap(b, a, (n - 1, 0)) }
    }
    assert_eq!(on_a_small_stack(|| swap("a", "b", (DEEP + 1, 0))), "ba");
}

#[test]
fn a_closure_keeps_the_parameters_of_its_own_call() {
    #[tail_recursive]
    fn gather(n: u64, mut made: Vec<Box<dyn Fn() -> u64>>) -> Vec<u64> {
        made.push(Box::new(move || n));
        if n == 0 { made.iter().map(|closure| closure()).collect() } else { gather(n - 1, made) }
    }
    assert_eq!(gather(2, Vec::new()), [2, 1, 0]);
}

#[test]
fn generics_and_impl_trait() {
    #[tail_recursive]
    fn sum<Out: From<u64>, const STEP: usize>(
        mut items: impl Iterator<Item = u64>,
        total: u64,
    ) -> impl Fn() -> Out {
        match items.nth(STEP - 1) {
            Some(item) => sum::<Out, { STEP }>(items, total + item),
            None => move || total.into(),
        }
    }
    assert_eq!(
        on_a_small_stack(|| sum::<u128, 2>((0..DEEP).map(|_| 3), 0)()),
        u128::from(DEEP / 2 * 3)
    );
}

#[test]
fn const_with_a_parameter_that_has_a_destructor() {
    #[tail_recursive]
    const fn pass<T>(value: T, n: u64) -> T {
        if n == 0 { value } else { pass(value, n - 1) }
    }
    const EMPTY: Vec<u8> = pass(Vec::new(), 20);
    assert_eq!(on_a_small_stack(|| pass(EMPTY, DEEP)).len(), 0);
}

#[test]
fn async_with_and_without_a_box() {
    #[tail_recursive]
    async fn sum(items: &[u64], total: u64) -> u64 {
        yield_now().await;
        match items {
            [] => total,
            [1, rest @ ..] => sum(rest, total + 1).await,
            [first, rest @ ..] => Box::pin(sum(rest, total + first)).await,
        }
    }
    let items: Vec<u64> = (0..DEEP).map(|n| n % 2 + 1).collect();
    assert_eq!(on_a_small_stack(|| block_on(sum(&items, 0))), DEEP / 2 * 3);
}

#[test]
fn unsafe_and_extern() {
    #[tail_recursive]
    unsafe extern "C" fn length(text: *const u8, seen: u64) -> u64 {
        // SAFETY: the text ends with a zero.
        unsafe { if *text == 0 { seen } else { length(text.add(1), seen + 1) } }
    }
    let text = [vec![1; DEEP as usize], vec![0]].concat();
    // SAFETY: the text ends with a zero.
    assert_eq!(on_a_small_stack(|| unsafe { length(text.as_ptr(), 0) }), DEEP);
}

#[test]
fn track_caller_reports_the_outermost_call() {
    #[tail_recursive]
    #[track_caller]
    fn line(n: u64) -> u32 {
        if n == 0 { std::panic::Location::caller().line() } else { line(n - 1) }
    }
    assert_eq!(line(3), line!());
}

#[test]
#[should_panic = "at the bottom"]
fn a_function_that_never_returns() {
    #[tail_recursive]
    fn serve(n: u64) -> ! {
        assert!(n > 0, "at the bottom");
        serve(n - 1)
    }
    on_a_small_stack::<()>(|| serve(DEEP));
}
