//! What the spelling of a call's operands tells.

use crate::calls::{Body, Scope};
use crate::model::{Call, Function, syntax, types};
use syn::Expr;

/// The callee's parameters that a jump gives the caller's parameter of the same name and type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Unmoved(u64);

impl Unmoved {
    pub fn of(
        call: Call<'_>,
        caller: &Function,
        callee: &Function,
        body: &Body,
        scope: &Scope,
    ) -> Self {
        let operands: Vec<&Expr> = call.operands().collect();
        let is_unmoved = |(index, ty): &(usize, syn::Type)| {
            let Some(name) = operands.get(*index).and_then(|operand| syntax::as_ident(operand))
            else {
                return false;
            };
            let is_same = scope.is_surely_parameter(name)
                && callee.param_ident(*index).as_ref() == Some(name)
                && caller
                    .param_type(name)
                    .is_some_and(|own| types::shape(&own) == types::shape(ty));
            // A later operand could tell that the value has not been moved, by using it or by
            // leaving. A macro may do either.
            let could_tell = |later: &&Expr| {
                let (later, words) =
                    (body.as_written(later), ["return", "break", "continue", "await"]);
                let text = syntax::text(&later).replace(' ', "");
                syntax::mentions(&later, &name.to_string())
                    || words.iter().any(|word| syntax::mentions(&later, word))
                    || ["?", "!(", "![", "!{"].iter().any(|mark| text.contains(mark))
            };
            let is_fixed_borrow = name == "self"
                && types::as_reference(ty).is_some()
                && caller.receiver().is_some_and(|receiver| receiver.mutability.is_none());
            is_same && (is_fixed_borrow || !operands[index + 1..].iter().any(could_tell))
        };
        let unmoved = callee.param_types().enumerate().take(64).filter(is_unmoved);
        Self(unmoved.map(|(index, _)| 1 << index).sum())
    }

    pub fn contains(self, parameter: usize) -> bool {
        parameter < 64 && self.0 >> parameter & 1 == 1
    }
}

/// Whether a turbofish picks other generic arguments than the callee's own.
pub fn names_other_generics(call: Call<'_>, callee: &Function) -> bool {
    let (own, given) = (callee.generic_idents(), call.generic_args());
    given.len() > own.len()
        || given.iter().zip(own).any(|(given, own)| given != "_" && own != given)
}

/// Whether inference is sure to pick the caller's generic arguments.
pub fn infers_own_generics(
    call: Call<'_>,
    caller: &Function,
    callee: &Function,
    scope: &Scope,
) -> bool {
    let (own, given) = (callee.generic_idents(), call.generic_args());
    let is_generic = |ty: &syn::Type| {
        types::has_impl_trait(ty) || own.iter().any(|name| syntax::mentions(ty, &name.to_string()))
    };
    let is_spelled_out = given.len() == own.len()
        && !given.iter().any(|given| given == "_")
        && !callee.has_impl_trait_params();
    is_spelled_out
        || call.operands().zip(callee.param_types()).all(|(operand, ty)| {
            let passed =
                syntax::as_ident(operand).and_then(|name| scope.parameter_type(caller, name));
            !is_generic(&ty)
                || passed.is_some_and(|passed| types::shape(&passed) == types::shape(&ty))
        })
}

/// Whether an operand plainly borrows from the caller's frame.
pub fn lends_local(call: Call<'_>, caller: &Function, scope: &Scope) -> bool {
    call.operands().any(|operand| {
        let lender = match syntax::peel(operand) {
            Expr::Reference(borrow) => &*borrow.expr,
            Expr::MethodCall(view) if view.method.to_string().starts_with("as_") => &*view.receiver,
            _ => return false,
        };
        syntax::as_ident(lender).is_some_and(|name| {
            scope.is_variable(name)
                && scope
                    .parameter_type(caller, name)
                    .is_none_or(|ty| types::as_reference(&ty).is_none())
        })
    })
}
