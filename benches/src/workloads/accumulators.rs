//! Functions that call only themselves.

use super::CHAINS;
use crate::{Form, Run, Workload};
use std::hint::black_box;
use tailcall_tests::block_on;

const PRIME: u64 = 1_000_000_007;

/// Defines the functions with an attribute, and a macro around their tail calls.
macro_rules! accumulators {
    ($module:ident $(#[$mark:meta])? $($call:ident)::*) => {
        pub mod $module {
            $(#[$mark])?
            #[inline(never)]
            pub fn fib(n: u64, a: u64, b: u64) -> u64 {
                if n == 0 { a } else { $($call)::* ! { fib(n - 1, b, a.wrapping_add(b)) } }
            }

            $(#[$mark])?
            #[inline(never)]
            pub fn factorial(n: u64, product: u64) -> u64 {
                if n == 0 {
                    product
                } else {
                    $($call)::* ! { factorial(n - 1, product * n % super::PRIME) }
                }
            }

            $(#[$mark])?
            #[inline(never)]
            #[allow(unused_mut, reason = "`tailcall` copies the signature")]
            pub fn count_down(n: u64, mut bytes: Vec<u8>) -> Vec<u8> {
                if n == 0 {
                    bytes
                } else {
                    bytes.push(n as u8);
                    $($call)::* ! { count_down(n - 1, bytes) }
                }
            }
        }
    };
}

macro_rules! ordinary {
    ($call:expr) => {
        $call
    };
}

#[cfg(with_become)]
macro_rules! keyword {
    ($call:expr) => {
        become $call
    };
}

accumulators!(ours #[tailcall_runtime::tail_recursive] tailcall_runtime::tail);
accumulators!(rival #[tailcall::tailcall] tailcall::call);
accumulators!(plain ordinary);
#[cfg(with_become)]
accumulators!(keyword keyword);

mod by_hand {
    #[inline(never)]
    pub fn fib(mut n: u64, mut a: u64, mut b: u64) -> u64 {
        while n != 0 {
            (n, a, b) = (n - 1, b, a.wrapping_add(b));
        }
        a
    }

    #[inline(never)]
    pub fn factorial(mut n: u64, mut product: u64) -> u64 {
        while n != 0 {
            (n, product) = (n - 1, product * n % super::PRIME);
        }
        product
    }

    #[inline(never)]
    pub fn count_down(mut n: u64, mut bytes: Vec<u8>) -> Vec<u8> {
        while n != 0 {
            bytes.push(n as u8);
            n -= 1;
        }
        bytes
    }
}

macro_rules! each_form {
    ($name:expr, $steps:expr, |$form:ident| $run:expr) => {
        each_form!(
            $name, $steps, $form, $run;
            SelfLoop ours, Plain plain, Tailcall rival, ByHand by_hand,
            #[cfg(with_become)] Become keyword
        )
    };
    ($name:expr, $steps:expr, $form:ident, $run:expr; $($(#[$if:meta])? $kind:ident $mod:ident),*) => {
        Workload {
            name: $name.into(),
            steps: $steps,
            forms: vec![$(
                $(#[$if])? (Form::$kind, { use $mod as $form; Box::new(move || $run) as Run })
            ),*],
        }
    };
}

pub fn workloads(size: usize) -> Vec<Workload> {
    let n = size as u64;
    let items: &[u64] = (0..n).collect::<Vec<_>>().leak();
    let ours: Run = Box::new(move || block_on(checksum(black_box(items), 0)));
    vec![
        each_form!("fib", size, |form| form::fib(black_box(n), black_box(0), black_box(1))),
        each_form!("factorial", size, |form| form::factorial(black_box(n), black_box(1))),
        each_form!("filling a `Vec`", size, |form| {
            super::digest(&form::count_down(black_box(n), Vec::with_capacity(size)))
        }),
        super::workload("async checksum", size, vec![(Form::SelfLoop, ours)], move || {
            block_on(checksum_by_hand(black_box(items), 0))
        }),
    ]
}

pub fn short(calls: u64) -> Workload {
    each_form!(format!("fib, chain of {calls}"), CHAINS, |form| (0..CHAINS as u64)
        .map(|a| form::fib(black_box(calls), a, a))
        .sum())
}

async fn fetch(item: u64) -> u64 {
    black_box(item)
}

#[tailcall_runtime::tail_recursive]
async fn checksum(items: &[u64], sum: u64) -> u64 {
    match items {
        [] => sum,
        [first, rest @ ..] => checksum(rest, sum.rotate_left(1) ^ fetch(*first).await).await,
    }
}

async fn checksum_by_hand(mut items: &[u64], mut sum: u64) -> u64 {
    while let [first, rest @ ..] = items {
        (items, sum) = (rest, sum.rotate_left(1) ^ fetch(*first).await);
    }
    sum
}
