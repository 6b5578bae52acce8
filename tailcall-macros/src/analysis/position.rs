//! Where an expression stands in its function.

use syn::{BinOp, Expr};

#[derive(Clone, Copy)]
pub enum Position {
    Tail(Tail),
    Before(Work),
}

#[derive(Clone, Copy)]
pub struct Tail {
    /// Under a `return`, `break` or `;`, which the compiler would call unreachable after a jump.
    pub wrapped: bool,
    /// The value is thrown away, so only a call that returns `()` is a tail call here.
    pub discarded: bool,
}

/// What still runs after an expression.
#[derive(Clone, Copy)]
pub enum Work {
    Operator(BinOp),
    Try,
    Method,
    Argument,
    Binding,
    Branch,
    Statements,
    Macro,
    Await,
    Expression,
    /// The expression belongs to a closure, an `async` block or a nested item.
    OtherBody(&'static str),
}

impl Position {
    pub const LAST: Self = Self::Tail(Tail { wrapped: false, discarded: false });
    pub const RETURNED: Self = Self::Tail(Tail { wrapped: true, discarded: false });
    pub const LAST_STATEMENT: Self = Self::Tail(Tail { wrapped: true, discarded: true });

    pub fn is_tail(self) -> bool {
        matches!(self, Self::Tail(_))
    }

    pub fn wrapped(self) -> Self {
        match self {
            Self::Tail(tail) => Self::Tail(Tail { wrapped: true, ..tail }),
            before => before,
        }
    }
}

impl Work {
    /// What `parent` does with the values of its operands.
    pub fn of(parent: &Expr) -> Self {
        match parent {
            Expr::Try(_) => Self::Try,
            Expr::Await(_) => Self::Await,
            _ => Self::Expression,
        }
    }
}
