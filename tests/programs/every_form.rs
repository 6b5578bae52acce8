//! Every form, far deeper than any stack. It needs only `core`, and compiles in every edition.

use tailcall_runtime::{tail, tail_fn, tail_recursive, trampoline};

const DEPTH: u64 = 1_000_000;

#[tail_recursive]
pub fn sum(n: u64, (total, _): (u64, u8)) -> u64 {
    if n == 0 { total } else { sum(n - 1, (total + n, 0)) }
}

#[trampoline]
pub mod parity {
    pub fn even(n: u64) -> bool {
        n == 0 || odd(n - 1, ())
    }

    fn odd(n: u64, (): ()) -> bool {
        n != 0 && even(n - 1)
    }
}

pub struct Counter(u64);

impl Counter {
    #[tail_recursive]
    pub fn count(&mut self, n: u64) -> u64 {
        self.0 += 1;
        if n == 1 { self.0 } else { self.count(n - 1) }
    }
}

#[trampoline(open)]
pub trait Stage {
    fn run(&self, n: u64) -> Option<u64>;
}

#[trampoline(open)]
impl Stage for Counter {
    fn run(&self, n: u64) -> Option<u64> {
        if n == 0 { Some(self.0) } else { dispatch(n.checked_sub(1)?, self) }
    }
}

#[trampoline]
pub type Handler = fn(u64, &dyn Stage) -> Option<u64>;

pub const HANDLERS: [Handler; 2] = [
    tail_fn!(spill),
    tail_fn!(|n: u64, stage: &dyn Stage| -> Option<u64> { tail!(stage.run(n)) }),
];

macro_rules! next {
    ($n:expr, $stage:expr) => {
        tail!(HANDLERS[usize::from($n % 100 > 0)]($n, $stage))
    };
}

#[trampoline]
pub fn dispatch(n: u64, stage: &dyn Stage) -> Option<u64> {
    next!(n, stage)
}

#[repr(align(64))]
struct Page([u64; 64]);

#[trampoline]
fn spill(n: u64, stage: &dyn Stage) -> Option<u64> {
    fill(Page([n; 64]), stage)
}

#[trampoline]
fn fill(page: Page, stage: &dyn Stage) -> Option<u64> {
    assert_eq!(core::hint::black_box(&page) as *const Page as usize % 64, 0);
    tail!(stage.run(page.0[63]))
}

pub fn main() {
    let depth = core::hint::black_box(DEPTH);
    assert_eq!(sum(depth, (0, 0)), DEPTH * (DEPTH + 1) / 2);
    assert!(parity::even(depth));
    assert_eq!(Counter(0).count(depth), DEPTH);
    assert_eq!(dispatch(depth, &Counter(7)), Some(7));
}
