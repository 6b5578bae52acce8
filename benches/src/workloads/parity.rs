//! Even and odd. `black_box` keeps the optimiser from replacing the chain with a remainder.

use super::CHAINS;
use crate::{Form, Workload};
use std::hint::black_box;

free_functions! {
    fn even(n: u64) -> bool { if n == 0 { true } else { tail!(odd(opaque(n) - 1)) } }
    fn odd(n: u64) -> bool { if n == 0 { false } else { tail!(even(opaque(n) - 1)) } }
}

/// A barrier that, unlike `black_box(n)`, takes no local's address.
#[inline(always)]
fn opaque(n: u64) -> u64 {
    black_box(());
    n
}

fn by_hand(mut n: u64) -> bool {
    let mut even = true;
    while n != 0 {
        (n, even) = (opaque(n) - 1, !even);
    }
    even
}

pub fn workload(size: usize) -> Workload {
    let n = size as u64;
    let forms = runs!(|form, finish| finish(form::even(black_box(n))).into());
    super::workload("even and odd", size, forms, move || by_hand(black_box(n)).into())
}

pub fn short(calls: u64) -> Workload {
    let repeat =
        move |even: fn(u64) -> bool| (0..CHAINS).map(|_| u64::from(black_box(even)(calls))).sum();
    let mut forms =
        runs!([Group Open Plain Become Tailcall] |form, finish| finish(repeat(form::even)));
    let by_thunks = move || repeat(|n| forms::thunks::even(n).call());
    forms.push((Form::Thunks, Box::new(by_thunks)));
    super::workload(&format!("even and odd, chain of {calls}"), CHAINS, forms, move || {
        repeat(by_hand)
    })
}
