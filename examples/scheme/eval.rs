//! The evaluator. A guest's tail call is a tail call of `eval`, and any other is a `non_tail!` one.

use crate::value::{Lambda, Result, Scope, Value};
use std::collections::HashMap;
use std::rc::Rc;
use tailcall_runtime::{Deep, deep_recursive, non_tail, tail_recursive};

#[derive(Default)]
pub struct Interpreter {
    globals: HashMap<Rc<str>, Value>,
}

/// An expression, with its special form recognised.
enum Syntax<'a> {
    Constant(&'a Value),
    Variable(&'a Rc<str>),
    If(&'a Value, &'a Value, &'a Value),
    Define(&'a Rc<str>, &'a Value),
    Lambda(&'a Value, &'a Value),
    Call(&'a Value),
}

impl Interpreter {
    #[deep_recursive]
    #[tail_recursive]
    pub fn eval(&mut self, expression: Value, scope: Scope) -> Result<Value> {
        match syntax(&expression)? {
            Syntax::Constant(value) => Ok(value.clone()),
            Syntax::Variable(name) => self.variable(name, &scope),
            Syntax::Lambda(parameters, body) => lambda(parameters, body, scope),
            Syntax::Define(name, value) => self.define(name, value, scope),
            Syntax::If(test, then, otherwise) => {
                let is_false =
                    non_tail!(self.eval(test.clone(), scope.clone()))? == Value::Bool(false);
                self.eval(if is_false { otherwise } else { then }.clone(), scope)
            }
            Syntax::Call(call) => match self.eval_each(call, &scope)?.as_slice() {
                [Value::Lambda(callee), arguments @ ..] => {
                    self.eval(callee.body.clone(), bind(callee, arguments)?)
                }
                call => primitive(call),
            },
        }
    }

    fn eval_each(&mut self, list: &Value, scope: &Scope) -> Result<Vec<Value>> {
        let mut values = Vec::new();
        for item in list.items() {
            values.push(self.eval(item.clone(), scope.clone())?);
        }
        Ok(values)
    }

    fn define(&mut self, name: &Rc<str>, value: &Value, scope: Scope) -> Result<Value> {
        let value = self.eval(value.clone(), scope)?;
        self.globals.insert(Rc::clone(name), value);
        Ok(Value::Nil)
    }

    fn variable(&self, name: &Rc<str>, scope: &Scope) -> Result<Value> {
        match scope.get(name).or_else(|| self.globals.get(name)) {
            Some(value) => Ok(value.clone()),
            None if PRIMITIVES.contains(&&**name) => Ok(Value::Symbol(Rc::clone(name))),
            None => Err(format!("`{name}` is not defined")),
        }
    }
}

fn syntax(expression: &Value) -> Result<Syntax<'_>> {
    let (keyword, operands) = match (expression, expression.as_pair()) {
        (Value::Symbol(name), _) => return Ok(Syntax::Variable(name)),
        (_, None) => return Ok(Syntax::Constant(expression)),
        (_, Some((Value::Symbol(keyword), operands))) => (&**keyword, operands),
        (_, Some(_)) => return Ok(Syntax::Call(expression)),
    };
    let mut operands = operands.items();
    match (keyword, std::array::from_fn(|_| operands.next())) {
        ("quote", [Some(value), None, _, _]) => Ok(Syntax::Constant(value)),
        ("if", [Some(test), Some(then), Some(otherwise), None]) => {
            Ok(Syntax::If(test, then, otherwise))
        }
        ("define", [Some(Value::Symbol(name)), Some(value), None, _]) => {
            Ok(Syntax::Define(name, value))
        }
        ("lambda", [Some(parameters), Some(body), None, _]) => Ok(Syntax::Lambda(parameters, body)),
        ("quote" | "if" | "define" | "lambda", _) => Err(format!("malformed `{keyword}`")),
        _ => Ok(Syntax::Call(expression)),
    }
}

fn lambda(parameters: &Value, body: &Value, scope: Scope) -> Result<Value> {
    let name = |parameter: &Value| match parameter {
        Value::Symbol(name) => Ok(Rc::clone(name)),
        other => Err(format!("{other} cannot be a parameter")),
    };
    let parameters = parameters.items().map(name).collect::<Result<_>>()?;
    Ok(Value::Lambda(Rc::new(Deep::new(Lambda { parameters, body: body.clone(), scope }))))
}

fn bind(callee: &Lambda, arguments: &[Value]) -> Result<Scope> {
    if callee.parameters.len() != arguments.len() {
        return Err(format!("expected {} arguments", callee.parameters.len()));
    }
    let bindings = callee.parameters.iter().cloned().zip(arguments.iter().cloned());
    Ok(bindings.fold(callee.scope.clone(), |scope, (name, value)| scope.with(name, value)))
}

/// Each evaluates to its own name.
const PRIMITIVES: [&str; 9] = ["+", "-", "*", "<", "=", "cons", "car", "cdr", "null?"];

fn primitive(call: &[Value]) -> Result<Value> {
    use Value::{Bool, Int, Nil, Pair, Symbol};
    let result = match call {
        [Symbol(name), arguments @ ..] => match (&**name, arguments) {
            ("+", [Int(a), Int(b)]) => a.checked_add(*b).map(Int),
            ("-", [Int(a), Int(b)]) => a.checked_sub(*b).map(Int),
            ("*", [Int(a), Int(b)]) => a.checked_mul(*b).map(Int),
            ("<", [Int(a), Int(b)]) => Some(Bool(a < b)),
            ("=", [a, b]) => Some(Bool(a == b)),
            ("cons", [first, rest]) => Some(Value::cons(first.clone(), rest.clone())),
            ("car", [Pair(pair)]) => Some(pair.0.clone()),
            ("cdr", [Pair(pair)]) => Some(pair.1.clone()),
            ("null?", [value]) => Some(Bool(*value == Nil)),
            _ => None,
        },
        _ => None,
    };
    result.ok_or_else(|| format!("cannot compute {}", Value::list(call.to_vec())))
}
