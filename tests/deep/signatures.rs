//! Whatever plain Rust accepts is accepted marked, and means the same.

#![forbid(unused_mut, unreachable_code, unused_qualifications, unused_results, unused_braces)]

use std::convert::Infallible;
use std::fmt::{Debug, Display};
use std::panic::{Location, catch_unwind};
use std::pin::Pin;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};
use tailcall_runtime::deep_recursive;
use tailcall_tests::{DEEP, block_on, on_a_small_stack};

#[test]
fn results_borrow_from_mutable_parameters() {
    #[deep_recursive]
    fn last<T>(items: &mut [T]) -> Option<&mut T> {
        let (first, rest) = items.split_first_mut()?;
        last(rest).or(Some(first))
    }

    let mut items = vec![0; DEEP as usize];
    on_a_small_stack(|| *last(&mut items).unwrap() = 7);
    assert_eq!(items.pop(), Some(7));
}

#[test]
fn results_are_coerced() {
    #[deep_recursive]
    fn boxed(n: u8, text: &str) -> Box<dyn Debug + '_> {
        if n == 0 {
            return Box::new(text);
        }
        if n == 1 { Box::new(n) } else { Box::new([boxed(n - 1, text)]) }
    }

    #[deep_recursive]
    async fn slice(short: bool) -> &'static [u8] {
        if short {
            return &[1];
        }
        &[1, 2]
    }

    #[deep_recursive]
    fn pointer() -> fn(&str) -> &str {
        |text| text.trim()
    }

    assert_eq!(format!("{:?}", [boxed(0, "a"), boxed(2, "")]), r#"["a", [1]]"#);
    assert_eq!((block_on(slice(true)).len(), block_on(slice(false)).len()), (1, 2));
    assert_eq!(pointer()(" a "), "a");
}

#[test]
fn impl_trait_in_arguments_and_results() {
    #[deep_recursive]
    fn adders(step: impl Into<u8>) -> Option<impl Iterator<Item = impl Fn(u8) -> u8>> {
        let step = step.into().checked_sub(1)?;
        Some((0..2).map(move |n| move |x| x + n * step))
    }

    #[deep_recursive]
    async fn shown(value: &impl Display) -> Result<impl Display, Infallible> {
        Ok(value)
    }

    assert!(adders(4).unwrap().map(|add| add(1)).eq([1, 4]));
    assert_eq!(block_on(shown(&5)).unwrap().to_string(), "5");
}

#[test]
fn a_returned_closure_takes_its_signature_from_the_result() {
    #[deep_recursive]
    fn skip(n: u64) -> impl Fn(&str) -> Option<&str> + Clone {
        let count = if n == 0 { 0 } else { usize::from(skip(n - 1)("a").is_some()) };
        move |text| text.get(count..)
    }

    #[deep_recursive]
    async fn first<T>(default: T) -> impl FnOnce(Vec<T>) -> T {
        |items| items.into_iter().next().unwrap_or(default)
    }

    assert_eq!(on_a_small_stack(|| skip(DEEP))("ab"), Some("b"));
    assert_eq!(block_on(first(1))(Vec::new()), 1);
}

#[test]
fn functions_that_never_return() {
    #[deep_recursive]
    fn fail(n: u64) -> ! {
        if n == 0 { std::panic::resume_unwind(Box::new(n)) } else { fail(n - 1) }
    }

    #[deep_recursive]
    async fn fail_later() -> ! {
        fail(1)
    }

    #[deep_recursive]
    #[track_caller]
    fn fail_here() -> Infallible {
        fail(1)
    }

    assert!(on_a_small_stack(|| catch_unwind(|| fail(20_000)).is_err()));
    assert!(catch_unwind(|| block_on(fail_later())).is_err());
    assert!(catch_unwind(fail_here).is_err());
}

#[test]
fn every_kind_of_receiver() {
    struct Counter(u64);

    #[deep_recursive]
    impl Counter {
        fn by_value(mut self, n: u64) -> Self {
            self.0 += 1;
            if n == 0 { self } else { self.by_value(n - 1) }
        }
        fn by_reference(&mut self, n: u64) -> &mut u64 {
            if n == 0 { &mut self.0 } else { self.by_reference(n - 1) }
        }
        fn shared(self: Rc<Self>, n: u64) -> u64 {
            if n == 0 { self.0 } else { Rc::clone(&self).shared(n - 1) }
        }
        fn pinned(mut self: Pin<&mut Self>, n: u64) -> u64 {
            if n == 0 { self.0 } else { self.as_mut().pinned(n - 1) }
        }
        fn none(n: u64) -> Self {
            if n == 0 { Self(0) } else { Self(Self::none(n - 1).0 + 1) }
        }
    }

    on_a_small_stack(|| {
        let mut counter = Counter::none(DEEP).by_value(DEEP);
        *counter.by_reference(DEEP) -= 1;
        assert_eq!(Pin::new(&mut counter).pinned(DEEP), 2 * DEEP);
        assert_eq!(Rc::new(counter).shared(DEEP), 2 * DEEP);
    });
}

#[test]
fn unsafe_extern_and_generic_functions() {
    #[deep_recursive]
    unsafe extern "C" fn length(text: *const u8) -> usize {
        // SAFETY: the caller passes a string that ends in a zero.
        unsafe { if *text == 0 { 0 } else { length(text.add(1)) + 1 } }
    }

    // Its parameters have the names that the expansion gives its own.
    #[deep_recursive]
    fn size<Output, Value0: ?Sized + Debug, const N: usize>(__body: &Value0) -> usize {
        #![allow(clippy::used_underscore_binding)]
        size_of::<[Output; N]>() + size_of_val(__body)
    }

    let text = [vec![1; DEEP as usize], vec![0]].concat();
    // SAFETY: it ends in a zero.
    assert_eq!(on_a_small_stack(|| unsafe { length(text.as_ptr()) }), DEEP as usize);
    assert_eq!(size::<u16, _, 3>("ab"), 8);
}

#[test]
fn parameters_with_attributes_and_unusual_patterns() {
    struct Unit;

    #[deep_recursive]
    fn pick(
        #[cfg(any())] n: Missing,
        #[cfg(not(any()))] n: u8,
        #[expect(unused_variables)] unused: u8,
        Unit: Unit,
        whole @ [first, ..]: [u8; 2],
        (Ok(r#in) | Err(r#in)): Result<u8, u8>,
    ) -> u8 {
        n + whole[1] + first + r#in
    }

    #[deep_recursive]
    async fn later(#[cfg(any())] (a, b): Missing, #[cfg(not(any()))] &a: &u8) -> u8 {
        a
    }

    assert_eq!((pick(1, 0, Unit, [2, 4], Err(8)), block_on(later(&3))), (15, 3));
}

#[test]
fn functions_that_a_macro_writes() {
    macro_rules! define {
        ($name:ident($other:ident) -> $result:ty, $step:expr) => {
            #[deep_recursive]
            fn $name(n: u64, $other: u64) -> $result {
                if n == 0 { $other } else { $name(n - 1, $other) + 2 * $step }
            }
        };
        ($name:ident($pattern:pat) $body:block) => {
            #[deep_recursive]
            fn $name($pattern: (u8, u8)) -> u8 $body
        };
        ($item:item) => {
            #[deep_recursive]
            mod holder { $item }
        };
    }
    define!(sixes(n) -> u64, 1 + 2);
    define!(first((a, _)) { a });
    define! { pub fn count(n: u64) -> u64 { if n == 0 { 0 } else { count(n - 1) + 1 } } }

    let results = on_a_small_stack(|| (sixes(DEEP, 1), first((1, 2)), holder::count(DEEP)));
    assert_eq!(results, (6 * DEEP + 1, 1, DEEP));
}

#[test]
fn track_caller_sees_the_caller() {
    #[deep_recursive]
    #[track_caller]
    fn line(n: u64) -> (u32, u64) {
        let Some(rest) = n.checked_sub(1) else { return (Location::caller().line(), 0) };
        let (line, count) = line(rest);
        (line, count + 1)
    }

    on_a_small_stack(|| {
        assert_eq!(line(3), (line!(), 3));
        assert_eq!(line(DEEP).1, DEEP);
    });
}

#[test]
fn a_static_in_the_body_exists_once() {
    #[deep_recursive]
    #[track_caller]
    fn calls(n: u64) -> u64 {
        static CALLS: AtomicU64 = AtomicU64::new(0);
        let before = CALLS.fetch_add(1, Ordering::Relaxed);
        if n == 0 { before } else { calls(n - 1) }
    }

    assert_eq!(on_a_small_stack(|| calls(DEEP)), DEEP);
}
