//! A recursive-descent parser, as a textbook has it.

use crate::value::{Result, Value};
use tailcall_runtime::deep_recursive;

pub fn program(source: &str) -> Result<Vec<Value>> {
    let mut parser = Parser { rest: source };
    let mut expressions = Vec::new();
    while !parser.rest.trim_start().is_empty() {
        expressions.push(parser.expression()?);
    }
    Ok(expressions)
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    #[deep_recursive] // One mark on the cycle is enough, so `list` needs none.
    fn expression(&mut self) -> Result<Value> {
        if self.eat('(') {
            self.list()
        } else if self.eat('\'') {
            Ok(Value::list(vec![Value::Symbol("quote".into()), self.expression()?]))
        } else {
            self.atom()
        }
    }

    fn list(&mut self) -> Result<Value> {
        let mut items = Vec::new();
        while !self.eat(')') {
            items.push(self.expression()?);
        }
        Ok(Value::list(items))
    }

    fn atom(&mut self) -> Result<Value> {
        let end = self.rest.find(|c: char| c.is_whitespace() || "()'".contains(c));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        match word {
            "" if rest.is_empty() => Err("the program ends too early".into()),
            "" => Err("unexpected `)`".into()),
            "#t" | "#f" => Ok(Value::Bool(word == "#t")),
            _ => Ok(word.parse().map_or_else(|_| Value::Symbol(word.into()), Value::Int)),
        }
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(wanted).map(|rest| self.rest = rest).is_some()
    }
}
