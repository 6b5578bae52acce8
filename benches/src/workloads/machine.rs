//! A stack machine whose handlers return `Result` and keep their hot state in parameters.

use crate::Workload;
use std::hint::black_box;

#[derive(Debug)]
pub enum Fault {
    Jump,
    Stack,
    Division,
}

#[derive(Clone, Copy)]
pub struct Instruction(Opcode, u16);

pub struct Machine {
    code: &'static [Instruction],
    stack: [i64; 16],
    locals: [i64; 4],
    returns: Vec<usize>,
    output: Vec<i64>,
}

impl Machine {
    fn fetch(&self, pc: usize) -> Result<&Instruction, Fault> {
        self.code.get(pc).ok_or(Fault::Jump)
    }

    fn operand(&self, pc: usize) -> Result<usize, Fault> {
        Ok(self.fetch(pc)?.1.into())
    }

    fn slot(&mut self, sp: usize) -> Result<&mut i64, Fault> {
        self.stack.get_mut(sp).ok_or(Fault::Stack)
    }

    fn below(&mut self, sp: usize) -> Result<i64, Fault> {
        self.slot(sp.wrapping_sub(1)).copied()
    }
}

/// Gives `$define` each opcode's code, which yields the next `(pc, sp, top)`. `top` is the top of
/// the stack, and `sp` the number of values under it.
macro_rules! opcodes {
    ($define:ident) => {
        $define! { (vm, pc, sp, top)
            push { *attempt!(vm.slot(sp)) = top; (pc + 1, sp + 1, attempt!(vm.operand(pc)) as i64) }
            load {
                *attempt!(vm.slot(sp)) = top;
                (pc + 1, sp + 1, vm.locals[attempt!(vm.operand(pc)) % 4])
            }
            store {
                vm.locals[attempt!(vm.operand(pc)) % 4] = top;
                (pc + 1, sp.wrapping_sub(1), attempt!(vm.below(sp)))
            }
            add { (pc + 1, sp.wrapping_sub(1), attempt!(vm.below(sp)).wrapping_add(top)) }
            mul { (pc + 1, sp.wrapping_sub(1), attempt!(vm.below(sp)).wrapping_mul(top)) }
            sub { (pc + 1, sp.wrapping_sub(1), attempt!(vm.below(sp)).wrapping_sub(top)) }
            div {
                let quotient = attempt!(vm.below(sp)).checked_div(top);
                (pc + 1, sp.wrapping_sub(1), attempt!(quotient.ok_or(Fault::Division)))
            }
            pop { (pc + 1, sp.wrapping_sub(1), attempt!(vm.below(sp))) }
            put { vm.output.push(top); (pc + 1, sp, top) }
            call { vm.returns.push(pc + 1); (attempt!(vm.operand(pc)), sp, top) }
            ret { (attempt!(vm.returns.pop().ok_or(Fault::Jump)), sp, top) }
            decrement { (pc + 1, sp, top - 1) }
            halve { (pc + 1, sp, top >> 1) }
            low_bit { (pc + 1, sp, top & 1) }
            jump { (attempt!(vm.operand(pc)), sp, top) }
            jump_if {
                let next = if top != 0 { attempt!(vm.operand(pc)) } else { pc + 1 };
                (next, sp.wrapping_sub(1), attempt!(vm.below(sp)))
            }
        }
    };
}

macro_rules! define_opcode {
    ($state:tt $($name:ident $code:block)*) => {
        #[derive(Clone, Copy)]
        #[allow(non_camel_case_types, dead_code)]
        enum Opcode { $($name,)* halt }
    };
}

opcodes!(define_opcode);

/// A handler for each opcode, and their table. `$value` makes a table entry of a handler, and
/// `$d` is a dollar sign for the inner macro.
macro_rules! threaded {
    ($(#[$mark:meta])? -> $output:ty, $finish:path, $value:ident, $d:tt) => {
        use super::super::{Fault, Machine};

        macro_rules! define_handlers {
            (
                ($d vm:ident, $d pc:ident, $d sp:ident, $d top:ident)
                $d($d name:ident $d code:block)*
            ) => {
                static TABLE: [Handler; 17] = [$d($value!($d name),)* $value!(halt)];
                $d(
                    $(#[$mark])?
                    fn $d name<'a>(
                        $d vm: &'a mut Machine, $d pc: usize, $d sp: usize, $d top: i64,
                    ) -> $output {
                        let (pc, sp, top) = $d code;
                        next!($d vm, pc, sp, top)
                    }
                )*
            };
        }

        $(#[$mark])?
        type Handler = for<'a> fn(&'a mut Machine, usize, usize, i64) -> $output;

        opcodes!(define_handlers);

        $(#[$mark])?
        fn halt<'a>(_: &'a mut Machine, _: usize, _: usize, top: i64) -> $output {
            $finish(Ok(top))
        }

        $(#[$mark])?
        pub fn start<'a>(vm: &'a mut Machine, pc: usize, sp: usize, top: i64) -> $output {
            next!(vm, pc, sp, top)
        }
    };
}

macro_rules! next {
    ($vm:ident, $pc:ident, $sp:ident, $top:ident) => {{
        let handler = TABLE[attempt!($vm.fetch($pc)).0 as usize];
        tail!(handler($vm, $pc, $sp, $top))
    }};
}

#[allow(clippy::all, unused_macros, unused_variables)]
mod forms {
    pub mod table {
        markers!(ours);
        threaded!(#[trampoline] -> Result<i64, Fault>, Result::from, tail_fn, $);
    }
    pub mod plain {
        markers!(plain);
        threaded!(-> Result<i64, Fault>, Result::from, itself, $);
    }
    #[cfg(with_become)]
    pub mod keyword {
        markers!(keyword);
        threaded!(-> Result<i64, Fault>, Result::from, itself, $);
    }
    pub mod thunks {
        markers!(thunks);
        // The handler is looked up inside the thunk, so that there is less to capture.
        macro_rules! next {
            ($vm:ident, $pc:ident, $sp:ident, $top:ident) => {
                tail!(TABLE[attempt!($vm.fetch($pc)).0 as usize]($vm, $pc, $sp, $top))
            };
        }
        threaded!(-> Step<'a, Result<i64, Fault>>, Step::value, itself, $);
    }
    pub mod boxes {
        markers!(boxes);
        threaded!(-> Step<'a, Result<i64, Fault>>, Step::Ret, itself, $);
    }
}

markers!(@question_mark);

macro_rules! define_loop {
    (($vm:ident, $pc:ident, $sp:ident, $top:ident) $($name:ident $code:block)*) => {
        /// `count` is told of each instruction.
        fn by_hand($vm: &mut Machine, mut count: impl FnMut()) -> Result<i64, Fault> {
            let (mut $pc, mut $sp, mut $top) = (0, 0, 0);
            loop {
                count();
                ($pc, $sp, $top) = match $vm.fetch($pc)?.0 {
                    $(Opcode::$name => $code,)*
                    Opcode::halt => return Ok($top),
                };
            }
        }
    };
}

opcodes!(define_loop);

macro_rules! program {
    ($($opcode:ident $($operand:literal)?),*) => {
        &[$(Instruction(Opcode::$opcode, 0 $(| $operand)?)),*]
    };
}

/// Adds up the numbers from local 0 down to 1.
const SUM: &[Instruction] = program![
    load 1, load 0, add, store 1,
    load 0, decrement, store 0, load 0, jump_if 0, load 1, halt
];

/// Counts the Collatz steps of each number from local 0 down to 1.
const COLLATZ: &[Instruction] = program![
    load 0, store 2,
    load 2, decrement, jump_if 12,
    load 0, decrement, store 0, load 0, jump_if 0, load 1, halt,
    load 1, push 1, add, store 1, load 2, low_bit, jump_if 23,
    load 2, halve, store 2, jump 2,
    load 2, push 3, mul, push 1, add, store 2, jump 2
];

/// Calls a subroutine that adds a third of the square of local 0, for each value of it down to 1.
const CALLS: &[Instruction] = program![
    load 0, call 13, load 1, add, store 1,
    load 0, push 1, sub, store 0, load 0, jump_if 0, load 1, halt,
    load 0, mul, push 3, div, ret
];

pub fn workloads(size: usize) -> Vec<Workload> {
    let programs = [
        ("machine, sum", SUM, size / 9),
        ("machine, Collatz", COLLATZ, size / 1_000 + 3),
        ("machine, calls", CALLS, size / 16),
    ];
    let workload = |(name, code, input): (&str, &'static [Instruction], usize)| {
        let machine = move || {
            black_box(Machine {
                code,
                stack: [0; 16],
                locals: [input as i64, 0, 0, 0],
                returns: Vec::new(),
                output: Vec::new(),
            })
        };
        let mut steps = 0;
        by_hand(&mut machine(), || steps += 1).unwrap();
        let forms = runs!([Table Plain Become Thunks Tramp] |form, finish| {
            finish(form::start(&mut machine(), 0, 0, 0)).unwrap() as u64
        });
        super::workload(name, steps, forms, move || by_hand(&mut machine(), || ()).unwrap() as u64)
    };
    programs.map(workload).into()
}
