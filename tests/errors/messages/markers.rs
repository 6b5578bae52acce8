use tailcall_runtime::{non_tail, tail, tail_fn, tail_recursive, trampoline};

fn unmarked(n: u64) -> u64 {
    tail!(unmarked(n))
}

#[tail_recursive]
fn not_a_call(n: u64) -> u64 {
    if n == 0 { tail!(n + 1) } else { non_tail!(not_a_call(n) + 1) }
}

macro_rules! again {
    ($n:expr) => {
        tail!(outer($n))
    };
}

#[trampoline]
mod hidden {
    use super::tail;

    pub fn outer(n: u64) -> u64 {
        1 + inner(n)
    }

    fn inner(n: u64) -> u64 {
        again!(n)
    }
}

fn main() {
    let _ = tail_fn!(1 + 2);
}
