//! A threaded bytecode machine: a handler for each opcode, a table of them, and no dispatch loop.

mod code;
mod handlers;
mod machine;
#[cfg(test)]
mod tests;

use code::Value::{Function, Int};
use code::op::*;
use code::{Code, Value};
use machine::{Fault, Machine};

fn code(
    parameters: usize,
    variables: &[&'static str],
    constants: &[Value],
    bytecode: &[&[u8]],
) -> Code {
    Code {
        bytecode: bytecode.concat(),
        constants: constants.into(),
        variables: variables.into(),
        parameters,
    }
}

/// `foo(x, y) = 5 * (x + y)`, and a program that prints `foo(3, 6)`.
fn foo() -> [Code; 2] {
    let call: &[u8] = &[CONST, 0, CONST, 1, CONST, 2, CALL, 2];
    let sum: &[u8] = &[LOAD, 0, LOAD, 1, ADD, STORE, 2];
    [
        code(0, &[], &[Function(1), Int(3), Int(6)], &[call, &[PUT, RET]]),
        code(2, &["x", "y", "sum"], &[Int(5)], &[sum, &[CONST, 0, LOAD, 2, MUL, RET]]),
    ]
}

/// `sum(n, total) = if n == 0 { total } else { sum(n - 1, total + n) }`, called with `count`.
fn sum(count: i64) -> [Code; 2] {
    let test: &[u8] = &[LOAD, 0, JUMP_IF_ZERO, 18];
    let again: &[u8] = &[CONST, 0, LOAD, 0, CONST, 1, SUB, LOAD, 1, LOAD, 0, ADD, TAILCALL, 2];
    [
        code(
            0,
            &[],
            &[Function(1), Int(count), Int(0)],
            &[&[CONST, 0, CONST, 1, CONST, 2, TAILCALL, 2]],
        ),
        code(2, &["n", "total"], &[Function(1), Int(1)], &[test, again, &[LOAD, 1, RET]]),
    ]
}

fn main() -> Result<(), Fault> {
    let program = foo();
    let mut vm = Machine::new(&program);
    handlers::run(&mut vm)?;
    println!("foo(3, 6) printed {:?}", vm.output);

    let total = handlers::run(&mut Machine::new(&sum(10_000_000)))?;
    println!("10,000,000 guest tail calls returned {total:?}");
    Ok(())
}
