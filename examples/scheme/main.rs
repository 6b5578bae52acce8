//! A small Scheme. Its tail calls are jumps, and its data and other calls nest as deep as they like.
//!
//! With no argument it runs three programs that go 1,000,000 deep. Or give it one:
//! `cargo run --release --example scheme -- "(cons 1 '(2 3))"`.

mod eval;
mod parse;
#[cfg(test)]
mod tests;
mod value;

use value::{Result, Scope, Value};

const DEPTH: usize = 1_000_000;

/// An unoptimised `eval` has large frames, and a million of them pass the default of 1 GiB.
const STACK_LIMIT: usize = 3 << 30;

const TAIL_CALLS: &str = "
    (define even? (lambda (n) (if (= n 0) #t (odd? (- n 1)))))
    (define odd? (lambda (n) (if (= n 0) #f (even? (- n 1)))))";

const OTHER_CALLS: &str = "
    (define range (lambda (n) (if (= n 0) '() (cons n (range (- n 1))))))
    (define sum (lambda (list) (if (null? list) 0 (+ (car list) (sum (cdr list))))))";

/// The value of the last expression.
fn run(source: &str) -> Result<Value> {
    let mut interpreter = eval::Interpreter::default();
    let expressions = parse::program(source)?;
    expressions.into_iter().try_fold(Value::Nil, |_, next| interpreter.eval(next, Scope::default()))
}

fn main() -> Result<()> {
    tailcall_runtime::set_deep_stack_limit(STACK_LIMIT);
    if let Some(source) = std::env::args().nth(1) {
        println!("{}", run(&source)?);
        return Ok(());
    }
    println!("tail calls:  {}", run(&format!("{TAIL_CALLS} (even? {DEPTH})"))?);
    println!("other calls: {}", run(&format!("{OTHER_CALLS} (sum (range {DEPTH}))"))?);
    let nested = run(&format!("'{}{}", "(".repeat(DEPTH), ")".repeat(DEPTH)))?;
    println!("nested data: {} characters", nested.to_string().len());
    Ok(())
}
