//! One open function for each opcode. Each ends by tail-calling the next instruction's handler.

use crate::code::Value;
use crate::machine::{Fault, Machine};
use tailcall_runtime::{tail, tail_fn, trampoline};

type Outcome = Result<Value, Fault>;

#[trampoline]
type Handler = fn(&mut Machine, usize) -> Outcome;

static HANDLERS: [Handler; 14] = [
    tail_fn!(constant),
    tail_fn!(load),
    tail_fn!(store),
    tail_fn!(add),
    tail_fn!(sub),
    tail_fn!(mul),
    tail_fn!(div),
    tail_fn!(put),
    tail_fn!(pop),
    tail_fn!(ret),
    tail_fn!(call),
    tail_fn!(tail_call),
    tail_fn!(jump),
    tail_fn!(jump_if_zero),
];

/// A macro, so that each handler has an indirect jump of its own for the processor to predict.
macro_rules! next {
    ($vm:ident, $pc:expr) => {{
        let pc = $pc;
        let opcode = $vm.frame.byte(pc)?;
        let handler = *HANDLERS.get(usize::from(opcode)).ok_or(Fault::BadOpcode(opcode))?;
        tail!(handler($vm, pc))
    }};
}

#[trampoline]
pub fn run(vm: &mut Machine) -> Outcome {
    next!(vm, 0)
}

#[trampoline]
fn constant(vm: &mut Machine, pc: usize) -> Outcome {
    let value = vm.frame.code.constants.get(vm.frame.operand(pc)?).ok_or(Fault::BadOperand)?;
    vm.frame.stack.push(*value);
    next!(vm, pc + 2)
}

#[trampoline]
fn load(vm: &mut Machine, pc: usize) -> Outcome {
    let index = vm.frame.operand(pc)?;
    let local = vm.frame.locals.get(index).ok_or(Fault::BadOperand)?;
    vm.frame.stack.push(local.ok_or(Fault::Unassigned(vm.frame.code.variables[index]))?);
    next!(vm, pc + 2)
}

#[trampoline]
fn store(vm: &mut Machine, pc: usize) -> Outcome {
    let (index, value) = (vm.frame.operand(pc)?, vm.frame.pop()?);
    *vm.frame.locals.get_mut(index).ok_or(Fault::BadOperand)? = Some(value);
    next!(vm, pc + 2)
}

macro_rules! arithmetic {
    ($name:ident, |$left:ident, $right:ident| $result:expr) => {
        #[trampoline]
        fn $name(vm: &mut Machine, pc: usize) -> Outcome {
            let ($right, $left) = (vm.frame.pop_int()?, vm.frame.pop_int()?);
            vm.frame.stack.push(Value::Int($result.ok_or(Fault::Overflow)?));
            next!(vm, pc + 1)
        }
    };
}

arithmetic!(add, |a, b| a.checked_add(b));
arithmetic!(sub, |a, b| a.checked_sub(b));
arithmetic!(mul, |a, b| a.checked_mul(b));
arithmetic!(div, |a, b| if b == 0 { return Err(Fault::DivisionByZero) } else { a.checked_div(b) });

#[trampoline]
fn put(vm: &mut Machine, pc: usize) -> Outcome {
    let number = vm.frame.pop_int()?;
    vm.frame.stack.push(Value::Int(number));
    vm.output.push(number);
    next!(vm, pc + 1)
}

#[trampoline]
fn pop(vm: &mut Machine, pc: usize) -> Outcome {
    vm.frame.pop()?;
    next!(vm, pc + 1)
}

#[trampoline]
fn ret(vm: &mut Machine, _: usize) -> Outcome {
    let result = vm.frame.pop()?;
    let Some((caller, resume_at)) = vm.callers.pop() else { return Ok(result) };
    vm.frame = caller;
    vm.frame.stack.push(result);
    next!(vm, resume_at)
}

#[trampoline]
fn call(vm: &mut Machine, pc: usize) -> Outcome {
    vm.push_frame(vm.frame.operand(pc)?, pc + 2)?;
    next!(vm, 0)
}

#[trampoline]
fn tail_call(vm: &mut Machine, pc: usize) -> Outcome {
    vm.reuse_frame(vm.frame.operand(pc)?)?;
    next!(vm, 0)
}

#[trampoline]
fn jump(vm: &mut Machine, pc: usize) -> Outcome {
    next!(vm, vm.frame.operand(pc)?)
}

#[trampoline]
fn jump_if_zero(vm: &mut Machine, pc: usize) -> Outcome {
    let is_zero = vm.frame.pop_int()? == 0;
    next!(vm, if is_zero { vm.frame.operand(pc)? } else { pc + 2 })
}
