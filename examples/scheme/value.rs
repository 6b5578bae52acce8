//! Values, which are also the syntax. `Deep` is on each field through which one can hold another.

use std::fmt;
use std::rc::Rc;
use tailcall_runtime::{Deep, deep_recursive};

pub type Result<T> = std::result::Result<T, String>;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Nil,
    Bool(bool),
    Int(i64),
    Symbol(Rc<str>),
    Pair(Rc<Deep<(Value, Value)>>),
    Lambda(Rc<Deep<Lambda>>),
}

#[derive(Debug, PartialEq)]
pub struct Lambda {
    pub parameters: Vec<Rc<str>>,
    pub body: Value,
    pub scope: Scope,
}

/// The local variables, innermost first: each one's name and value, and then the rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scope(Option<Rc<Deep<Binding>>>);

type Binding = (Rc<str>, Value, Scope);

impl Value {
    pub fn cons(first: Self, rest: Self) -> Self {
        Self::Pair(Rc::new(Deep::new((first, rest))))
    }

    pub fn list(items: Vec<Self>) -> Self {
        items.into_iter().rfold(Self::Nil, |rest, item| Self::cons(item, rest))
    }

    pub fn as_pair(&self) -> Option<&(Self, Self)> {
        if let Self::Pair(pair) = self { Some(pair) } else { None }
    }

    pub fn items(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(self.as_pair(), |(_, rest)| rest.as_pair()).map(|(item, _)| item)
    }
}

impl fmt::Display for Value {
    #[deep_recursive] // It gets back here through `write!`.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nil => write!(formatter, "()"),
            Self::Bool(truth) => write!(formatter, "#{}", if *truth { 't' } else { 'f' }),
            Self::Int(number) => write!(formatter, "{number}"),
            Self::Symbol(name) => write!(formatter, "{name}"),
            Self::Lambda(_) => write!(formatter, "#<lambda>"),
            Self::Pair(_) => {
                let (mut list, mut before) = (self, '(');
                while let Some((item, rest)) = list.as_pair() {
                    write!(formatter, "{before}{item}")?;
                    (list, before) = (rest, ' ');
                }
                if *list == Self::Nil {
                    write!(formatter, ")")
                } else {
                    write!(formatter, " . {list})")
                }
            }
        }
    }
}

impl Scope {
    pub fn with(self, name: Rc<str>, value: Value) -> Self {
        Self(Some(Rc::new(Deep::new((name, value, self)))))
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        let mut bindings = std::iter::successors(self.0.as_ref(), |binding| binding.2.0.as_ref());
        bindings.find(|binding| *binding.0 == *name).map(|binding| &binding.1)
    }
}
