//! Handlers whose arguments fill every integer register that x86-64 Linux has for them.

use super::handlers::{CODE, Code, Op, fetch, fuel};
use crate::Workload;
use std::hint::black_box;

handlers! { [] fn(code: &'a Code, pc: usize, fuel: u64, a: u64, b: u64, c: u64);
    add { tail!(TABLE[fetch(code, pc) as usize](code, pc + 1, fuel, a.wrapping_add(c), b, c)) }
    mix { tail!(TABLE[fetch(code, pc) as usize](code, pc + 1, fuel, a, b ^ a, c.rotate_left(7))) }
    burn {
        if fuel == 0 {
            a ^ b ^ c
        } else {
            tail!(TABLE[fetch(code, pc) as usize](code, pc + 1, fuel - 1, a, b, c ^ fuel))
        }
    }
}

fn by_hand(code: &Code, mut fuel: u64, mut a: u64, mut b: u64, mut c: u64) -> u64 {
    let (mut op, mut pc) = (Op::Burn, 0);
    loop {
        match op {
            Op::Add => a = a.wrapping_add(c),
            Op::Mix => (b, c) = (b ^ a, c.rotate_left(7)),
            Op::Burn if fuel == 0 => return a ^ b ^ c,
            Op::Burn => (fuel, c) = (fuel - 1, c ^ fuel),
        }
        (op, pc) = (fetch(code, pc), pc + 1);
    }
}

pub fn workload(size: usize) -> Workload {
    let (fuel, steps) = fuel(size);
    let forms = runs!([Table Plain Become Thunks Tramp] |form, finish| {
        finish(form::burn(black_box(&CODE), 0, fuel, 1, 2, 3))
    });
    super::workload("six arguments", steps, forms, move || by_hand(black_box(&CODE), fuel, 1, 2, 3))
}
