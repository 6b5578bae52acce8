//! Handlers that are `unsafe extern "C-unwind"`, and decode their operands through a raw pointer.

use super::handlers::{CODE, Op, fuel};
use crate::Workload;
use std::hint::black_box;

#[derive(Clone, Copy)]
pub struct Instruction {
    op: Op,
    operand: [u8; 2],
}

/// # Safety
///
/// `at` must point to an instruction.
#[inline(always)]
unsafe fn operand(at: *const Instruction) -> u64 {
    // SAFETY: the caller vouches for the pointer.
    unsafe { (&raw const (*at).operand).cast::<u16>().read_unaligned().into() }
}

// SAFETY: a program ends in `Burn`, which goes back to its `start`.
handlers! { [unsafe extern "C-unwind"]
    fn(start: &'a [Instruction; 8], at: *const Instruction, fuel: u64, top: u64);
    add {
        let (top, at) = unsafe { (top.wrapping_add(operand(at)), at.add(1)) };
        unsafe { tail!(TABLE[(*at).op as usize](start, at, fuel, top)) }
    }
    mix {
        let (top, at) = unsafe { (top.rotate_left(7) ^ operand(at), at.add(1)) };
        unsafe { tail!(TABLE[(*at).op as usize](start, at, fuel, top)) }
    }
    burn {
        let top = top ^ unsafe { operand(at) };
        if fuel == 0 {
            top
        } else {
            unsafe { tail!(TABLE[start[0].op as usize](start, start.as_ptr(), fuel - 1, top)) }
        }
    }
}

/// # Safety
///
/// The program must end in `Burn`.
unsafe fn by_hand(start: &[Instruction; 8], mut fuel: u64, mut top: u64) -> u64 {
    let mut at = start.as_ptr().wrapping_add(7);
    loop {
        // SAFETY: `at` goes back to the start from the last instruction.
        unsafe {
            (top, at) = match (*at).op {
                Op::Add => (top.wrapping_add(operand(at)), at.add(1)),
                Op::Mix => (top.rotate_left(7) ^ operand(at), at.add(1)),
                Op::Burn if fuel == 0 => return top ^ operand(at),
                Op::Burn => {
                    fuel -= 1;
                    (top ^ operand(at), start.as_ptr())
                }
            };
        }
    }
}

pub fn workload(size: usize) -> Workload {
    let (fuel, steps) = fuel(size);
    let code = CODE.map(|op| Instruction { op, operand: [3, 1] });
    let forms = runs!([Table Plain Become Thunks Tramp] |form, finish| {
        // SAFETY: the last instruction of `CODE` is `Burn`.
        finish(unsafe { form::burn(black_box(&code), &code[7], fuel, 1) })
    });
    // SAFETY: as above.
    let by_hand = move || unsafe { by_hand(black_box(&code), fuel, 1) };
    super::workload("`unsafe extern` alias", steps, forms, by_hand)
}
