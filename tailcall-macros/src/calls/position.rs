//! Where an expression stands in its function.

use crate::diagnostics::Work;
use crate::model::syntax;
use syn::{Expr, Stmt};

#[derive(Clone, Copy)]
pub enum Position {
    /// Its value is the function's result.
    Result,
    /// Nothing runs after it, but its value is thrown away.
    LastStatement,
    Before(Work),
}

impl Position {
    pub fn is_tail(self) -> bool {
        !matches!(self, Self::Before(_))
    }

    /// The position of each statement of a block that has this one. It works backwards, since a
    /// statement is last when what follows it only leaves the function.
    pub(super) fn of_statements(
        self,
        statements: &[Stmt],
        returns_unit: bool,
        of_break: impl Fn(&syn::ExprBreak) -> Self,
    ) -> Vec<Self> {
        let in_loop = matches!(self, Self::Before(Work::Loop));
        let more = Self::Before(if in_loop { Work::Loop } else { Work::Statements });
        let before_value = |value: Option<&Expr>, position: Self| match value {
            _ if !value.is_none_or(is_nothing) && !position.is_tail() => more,
            Some(value) if wrapped(value).is_some_and(is_nothing) => Self::Before(Work::Wrapping),
            Some(value) if !is_nothing(value) => more,
            _ if position.is_tail() => Self::LastStatement,
            _ if matches!(position, Self::Before(Work::Wrapping)) => position,
            _ => more,
        };
        let mut positions = vec![more; statements.len()];
        let mut next = before_value(None, self);
        for (index, statement) in statements.iter().enumerate().rev() {
            let is_last = index + 1 == statements.len();
            positions[index] = match statement {
                Stmt::Expr(_, None) if is_last => self,
                Stmt::Macro(statement) if is_last && statement.semi_token.is_none() => self,
                Stmt::Expr(..) if next.is_tail() && !returns_unit => more,
                _ => next,
            };
            next = match statement {
                Stmt::Item(_) => next,
                Stmt::Expr(expr, _) => match syntax::peel(expr) {
                    Expr::Return(exit) => before_value(exit.expr.as_deref(), Self::Result),
                    Expr::Break(exit) => before_value(exit.expr.as_deref(), of_break(exit)),
                    other => before_value(Some(other), next),
                },
                Stmt::Local(_) | Stmt::Macro(_) => more,
            };
        }
        positions
    }
}

/// The `x` of `Ok(x)` or `Some(x)`.
pub(super) fn wrapped(expr: &Expr) -> Option<&Expr> {
    let Expr::Call(call) = syntax::peel(expr) else { return None };
    let name = syntax::as_ident(&call.func)?;
    call.args.first().filter(|_| name == "Ok" || name == "Some")
}

/// `()`, or the empty statement.
fn is_nothing(expr: &Expr) -> bool {
    match syntax::peel(expr) {
        Expr::Tuple(tuple) => tuple.elems.is_empty(),
        Expr::Verbatim(tokens) => tokens.is_empty(),
        _ => false,
    }
}
