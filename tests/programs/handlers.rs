//! Handlers that return `Result` and keep their hot state in parameters, to be read as assembly.

use std::hint::black_box;
use tailcall_runtime::{tail, tail_fn, trampoline};

struct Vm<'code> {
    code: &'code [u8],
    locals: [i64; 256],
    output: Vec<i64>,
}

#[derive(Debug)]
struct Fault;

#[trampoline]
type Op = fn(&mut Vm, usize, i64) -> Result<i64, Fault>;

static OPS: [Op; 4] =
    [tail_fn!(op_add), tail_fn!(op_store), tail_fn!(op_branch), tail_fn!(op_halt_if_zero)];

macro_rules! next {
    ($vm:ident, $pc:expr, $top:expr) => {{
        let pc = $pc;
        match OPS.get(usize::from(*$vm.code.get(pc).ok_or(Fault)?)) {
            Some(op) => tail!(op($vm, pc, $top)),
            None => tail!(self::trap()),
        }
    }};
}

#[trampoline]
fn trap() -> Result<i64, Fault> {
    Err(Fault)
}

#[trampoline]
fn op_add(vm: &mut Vm, pc: usize, top: i64) -> Result<i64, Fault> {
    next!(vm, pc + 1, top.checked_add(vm.locals[0]).ok_or(Fault)?)
}

#[trampoline]
fn op_store(vm: &mut Vm, pc: usize, top: i64) -> Result<i64, Fault> {
    vm.locals[usize::from(*vm.code.get(pc + 1).ok_or(Fault)?)] = top;
    vm.output.push(top);
    next!(vm, pc + 2, top)
}

#[trampoline]
fn op_branch(vm: &mut Vm, pc: usize, top: i64) -> Result<i64, Fault> {
    if top < 0 {
        next!(vm, 0, top);
    }
    next!(vm, pc + 1, top)
}

#[trampoline]
fn op_halt_if_zero(vm: &mut Vm, pc: usize, top: i64) -> Result<i64, Fault> {
    if top == 0 { Ok(top) } else { tail!(OPS[pc % 4](vm, pc + 1, top)) }
}

#[trampoline]
fn start(vm: &mut Vm) -> Result<i64, Fault> {
    next!(vm, 0, 0)
}

fn main() {
    let mut vm = Vm { code: black_box(&[0, 3]), locals: [0; 256], output: Vec::new() };
    black_box(start(&mut vm)).unwrap();
}
