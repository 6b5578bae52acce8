//! Open functions, by every path and with every kind of argument.

use std::error::Error;
use tailcall_runtime::{non_tail, tail, trampoline};
use tailcall_tests::{DEEP, on_a_small_stack};

mod north {
    use super::c_south::turn as onward;

    #[tailcall_runtime::trampoline]
    pub fn turn(n: u64, total: u64) -> u64 {
        if n == 0 { total } else { onward::<u8>(1, total, n) }
    }
}

mod c_south {
    use super::*;

    #[trampoline]
    pub fn turn<Step: Into<u64>>(step: Step, total: u64, n: u64) -> u64 {
        char(n, total + step.into())
    }

    #[trampoline]
    fn char(n: u64, total: u64) -> u64 {
        max(n, total)
    }
}

/// Hides the standard function of this name, and is hidden in turn by no glob.
#[trampoline]
fn max(n: u64, total: u64) -> u64 {
    crate::open::north::turn(n - 1, total + 1)
}

#[test]
fn a_callee_is_found_by_any_path_rename_or_glob() {
    assert_eq!(on_a_small_stack(|| north::turn(DEEP, 0)), 2 * DEEP);
}

#[test]
fn other_callees_are_ordinary_and_may_borrow_locals() {
    use std::mem::{self, take};

    fn shout(text: &str) -> String {
        text.to_uppercase()
    }

    #[trampoline]
    fn finish(way: u8) -> String {
        let (mut text, closure) = (String::from("a"), |text: &str| text.repeat(2));
        match way {
            0 => non_tail!(shout(&text)),
            1 => closure(&text),
            2 => String::from(&text),
            3 => std::mem::take(&mut text),
            4 => mem::take(&mut text),
            _ => take(&mut text),
        }
    }

    assert_eq!([0, 1, 2, 3, 4, 5].map(finish), ["A", "aa", "a", "a", "a", "a"]);
}

#[repr(align(128))]
struct Aligned(u64);

macro_rules! hidden {
    ($($call:tt)*) => {
        tail!(self::$($call)*)
    };
}

#[trampoline]
fn small(n: u64, total: u64) -> u64 {
    match n % 100 {
        _ if n == 0 => total,
        0 => large([1; 1024], n, total),
        _ => aligned(Aligned(total), n),
    }
}

#[trampoline]
fn aligned(total: Aligned, n: u64) -> u64 {
    assert_eq!(std::hint::black_box(&raw const total).addr() % 128, 0);
    small(n - 1, total.0 + 1)
}

#[trampoline]
fn large(page: [u8; 1024], n: u64, total: u64) -> u64 {
    match n % 200 {
        0 => hidden!(large(page, n - 1, total + 1)),
        _ => small(n - 1, total + u64::from(page[1023])),
    }
}

#[test]
fn arguments_of_any_size_and_alignment() {
    assert_eq!(on_a_small_stack(|| small(DEEP, 0)), DEEP);
}

#[test]
fn results_borrow_from_arguments_and_may_outlive_them() {
    #[trampoline]
    fn skip<'t>(text: &'t str, mark: &str) -> Result<&'t str, Box<dyn Error>> {
        if text.is_empty() {
            return fallback();
        }
        if text.starts_with(mark) {
            step(text.get(1..).ok_or("split a character")?, |rest| rest.len() > 1)
        } else {
            Ok(text)
        }
    }

    #[trampoline]
    fn step<Test: Fn(&str) -> bool>(text: &str, test: Test) -> Result<&str, Box<dyn Error>> {
        skip(text, if test(text) { "." } else { "!" })
    }

    #[trampoline]
    fn fallback() -> Result<&'static str, Box<dyn Error>> {
        Ok("nothing")
    }

    let text = ".".repeat(DEEP as usize);
    assert_eq!(on_a_small_stack(|| skip(&text, ".").unwrap()), ".");
    assert_eq!(skip("", ".").unwrap(), "nothing");
}

#[test]
#[should_panic = "gave up"]
fn a_callee_that_never_returns_ends_any_chain() {
    #[trampoline]
    fn attempt(n: u64) -> u64 {
        if n == 0 { give_up() } else { attempt(n - 1) }
    }

    #[trampoline]
    fn give_up() -> ! {
        panic!("gave up")
    }

    attempt(3);
}

#[test]
fn an_unsafe_function_and_another_instance_of_a_generic_one() {
    #[trampoline]
    unsafe fn read(byte: *const u8) -> String {
        // SAFETY: the caller passes a valid pointer.
        show(unsafe { *byte }, true)
    }

    #[trampoline]
    fn show<T: ToString>(value: T, again: bool) -> String {
        if again { show(format!("<{}>", value.to_string()), false) } else { value.to_string() }
    }

    #[trampoline]
    fn start(byte: &u8) -> String {
        // SAFETY: the pointer comes from a reference.
        unsafe { read(byte) }
    }

    assert_eq!(start(&7), "<7>");
}

#[test]
fn chains_nest_and_run_on_many_threads() {
    #[trampoline]
    fn outer(n: u64, total: u64) -> u64 {
        if n == 0 { total } else { again(n, total + non_tail!(north::turn(100, 0))) }
    }

    #[trampoline]
    fn again(n: u64, total: u64) -> u64 {
        outer(n - 1, total)
    }

    let threads = [1, 2, 3, 4].map(|size| std::thread::spawn(move || outer(size * 100, 0)));
    assert_eq!(threads.map(|thread| thread.join().unwrap()), [20_000, 40_000, 60_000, 80_000]);
}

#[test]
fn a_cycle_crosses_two_crates() {
    use tailcall_tests::library::{Visitor, visit};

    struct Counter(u64);

    #[trampoline(open)]
    impl Visitor for Counter {
        fn item(&mut self, left: u64) -> u64 {
            self.0 += 1;
            if left == 0 { self.0 } else { visit(self, left) }
        }
    }

    assert_eq!(on_a_small_stack(|| visit(&mut Counter(0), DEEP)), DEEP);
}

#[test]
fn a_plain_function_pointer_is_called_where_it_cannot_be_borrowed() {
    #[repr(C, packed)]
    struct Entry(u8, fn(u8) -> u8);

    static mut ENTRY: Entry = Entry(1, |n| n + 1);

    #[trampoline]
    fn call(entry: Option<&Entry>) -> u8 {
        match entry {
            Some(entry) => (entry.1)(entry.0),
            // SAFETY: nothing writes to it.
            None => unsafe { (ENTRY.1)(ENTRY.0) },
        }
    }

    assert_eq!((call(Some(&Entry(2, |n| n * 3))), call(None)), (6, 2));
}

#[test]
fn an_imported_standard_function_is_an_ordinary_call() {
    use std::path::{PathBuf, absolute};

    #[trampoline]
    fn resolve(path: &str) -> std::io::Result<PathBuf> {
        absolute(path)
    }

    assert!(resolve("file").unwrap().is_absolute());
}
