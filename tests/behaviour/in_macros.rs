//! Marked functions that macros write, and markers that macros hide.

use tailcall_runtime::{non_tail, tail, tail_recursive, trampoline};
use tailcall_tests::{DEEP, on_a_small_stack};

#[test]
fn fragments_keep_their_hygiene_and_precedence() {
    struct Meter(u64);

    macro_rules! method {
        ($this:ident, $n:ident, $step:expr, $shown:ty, $body:expr) => {
            impl Meter {
                #[tail_recursive]
                fn fill(&mut $this, $n: u64, _: &$shown) -> u64 {
                    $this.0 += 2 * $step + $step.pow(2);
                    $body
                }
            }
        };
    }
    method!(
        self,
        n,
        1_u64 + 2,
        dyn Send + Sync,
        if n == 1 { self.0 } else { self.fill(n - 1, &()) }
    );
    assert_eq!(on_a_small_stack(|| Meter(0).fill(DEEP, &())), 15 * DEEP);
}

macro_rules! again {
    ($n:expr, $total:expr) => {
        tail!(count($n - 1, 2 * $total))
    };
}

macro_rules! aside {
    ($n:expr) => {
        non_tail!(count($n, 1))
    };
}

#[tail_recursive]
fn count(n: u64, total: u64) -> u64 {
    let done: u64 = if n == 0 { total } else { again!(n, total % 3 + aside!(0) - 1) };
    done
}

#[test]
fn markers_work_from_inside_a_macro() {
    assert_eq!(on_a_small_stack(|| count(DEEP, 1)), 4);
    assert_eq!(aside!(1), 2);
}

macro_rules! goto {
    ($state:ident, $n:expr) => {
        tail!($state($n))
    };
}

macro_rules! recover {
    ($n:expr) => {
        tail!(recovering($n))
    };
}

macro_rules! check {
    ($condition:expr) => {
        assert!($condition)
    };
}

#[trampoline]
mod named {
    use super::tail;

    pub fn even(n: u64) -> bool {
        if n % 1_000 == 2 {
            recover!(n - 2);
        }
        if n == 0 { true } else { goto!(odd, n - 1) }
    }

    fn odd(n: u64) -> bool {
        if n == 0 { false } else { goto!(even, n - 1) }
    }

    fn recovering(n: u64) -> bool {
        even(n)
    }

    pub fn checked(n: u64) -> bool {
        check!(even(n));
        true
    }
}

#[test]
fn a_cycle_whose_every_edge_is_in_a_macro() {
    assert!(on_a_small_stack(|| named::checked(DEEP) && !named::even(DEEP + 1)));
}

struct Machine(u64);

macro_rules! next {
    ($machine:ident) => {
        tail!($machine.dispatch($machine.0))
    };
}

#[trampoline]
impl Machine {
    fn run(start: u64) -> u64 {
        let mut machine = Self(start);
        Self::dispatch(&mut machine, start)
    }

    fn dispatch(&mut self, left: u64) -> u64 {
        if left < 2 { left } else { self.subtract(2) }
    }

    fn subtract(&mut self, amount: u64) -> u64 {
        self.0 -= amount;
        next!(self)
    }
}

#[test]
fn a_macro_returns_to_a_dispatcher_that_it_names_itself() {
    assert_eq!(on_a_small_stack(|| Machine::run(DEEP + 1)), 1);
}

#[trampoline(open)]
mod open {
    use super::tail;

    pub fn even(n: u64) -> bool {
        if n == 0 { true } else { goto!(odd, n - 1) }
    }

    fn odd(n: u64) -> bool {
        if n == 0 { false } else { goto!(even, n - 1) }
    }
}

#[test]
fn a_bare_name_in_a_macro_is_a_member_of_an_open_module() {
    assert!(on_a_small_stack(|| open::even(DEEP)));
}

#[test]
fn a_marker_in_the_arguments_of_a_standard_macro() {
    #[tail_recursive]
    fn in_vec(n: u64) -> usize {
        vec![if n > 0 { tail!(in_vec(n - 1)) } else { 7 }].capacity()
    }

    #[tail_recursive]
    fn in_matches(n: u64) -> bool {
        matches!(n.checked_sub(1), Some(next) if next > 0 && tail!(in_matches(next)))
    }

    assert_eq!(on_a_small_stack(|| (in_vec(DEEP), in_matches(DEEP))), (1, false));
}

#[test]
fn a_macro_passes_on_a_large_parameter_whose_type_has_no_name() {
    macro_rules! finish {
        ($bytes:ident) => {
            tail!(self::last_byte($bytes))
        };
    }
    #[trampoline]
    fn anonymous(bytes: impl AsRef<[u8]>) -> u8 {
        finish!(bytes)
    }
    #[trampoline]
    type Reader = fn([u8; 400]) -> u8;
    #[trampoline]
    fn read(reader: Reader) -> u8 {
        tail!(reader([4; 400]))
    }

    let inferred: Reader = tailcall_runtime::tail_fn!(|bytes| finish!(bytes));
    assert_eq!((anonymous([3; 400]), read(inferred)), (3, 4));
}

#[trampoline]
fn last_byte(bytes: impl AsRef<[u8]>) -> u8 {
    bytes.as_ref()[399]
}
