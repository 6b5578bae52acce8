//! More arguments than there are registers for.

use crate::Workload;
use std::hint::black_box;

free_functions! {
    fn mix(n: u64, a: u64, b: u64, c: u64, d: u64, e: u64, f: u64, g: u64) -> u64 {
        if n == 0 { a ^ b ^ c ^ d ^ e ^ f ^ g }
        else if n % 4 == 0 { tail!(stir(n - 1, b, c, d, e, f, g, a.wrapping_add(n))) }
        else { tail!(mix(n - 1, a ^ g, b, c.wrapping_add(a), d, e, f, g)) }
    }

    fn stir(n: u64, a: u64, b: u64, c: u64, d: u64, e: u64, f: u64, g: u64) -> u64 {
        if n == 0 {
            a
        } else {
            tail!(mix(n - 1, a, b.rotate_left(7), c, d ^ b, e, f.wrapping_add(e), g))
        }
    }
}

fn by_hand(mut n: u64, mut state: [u64; 7]) -> u64 {
    let mut stirring = false;
    loop {
        let [a, b, c, d, e, f, g] = state;
        (stirring, state) = match (stirring, n) {
            (false, 0) => return a ^ b ^ c ^ d ^ e ^ f ^ g,
            (true, 0) => return a,
            (false, _) if n % 4 == 0 => (true, [b, c, d, e, f, g, a.wrapping_add(n)]),
            (false, _) => (false, [a ^ g, b, c.wrapping_add(a), d, e, f, g]),
            (true, _) => (false, [a, b.rotate_left(7), c, d ^ b, e, f.wrapping_add(e), g]),
        };
        n -= 1;
    }
}

/// The arguments are too large for the largest `tailcall` thunk.
pub fn workload(size: usize) -> Workload {
    let n = size as u64;
    let forms = runs!([Group OpenGroup Open Plain Become Tramp] |form, finish| {
        finish(form::mix(black_box(n), 1, 2, 3, 4, 5, 6, 7))
    });
    super::workload("eight arguments", size, forms, move || {
        by_hand(black_box(n), [1, 2, 3, 4, 5, 6, 7])
    })
}
