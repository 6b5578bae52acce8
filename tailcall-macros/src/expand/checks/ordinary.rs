//! Confirms that a call which stays on the stack did not need the guarantee.

use super::{demand, leads_to_module, statement, verdict};
use crate::analysis::{Check, MAX_OPEN_ARITY, Scope, Site, Through};
use crate::expand::body::Lowering;
use crate::expand::names::{self, Runtime, generated, local, near};
use crate::expand::paths::own_path;
use crate::expand::twin;
use crate::model::{Call, Callee, syntax};
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Expr, ExprPath, Path};

/// Checks that a call which stays ordinary is not recursion. Returns whether the site changed.
pub fn confirm_ordinary(lowering: &mut Lowering<'_>, check: Check, site: Site<'_>) -> bool {
    let path = callee_path(site.expr).cloned();
    match (check, path) {
        (Check::OrdinaryValue, _) => is_not_open_value(&lowering.rt, site),
        (Check::OrdinaryCallee, Some(path)) => {
            site.hoisted.push(statement(&is_not_open(&lowering.rt, &path, site.scope)));
            false
        }
        (Check::InPrimitiveType, Some(path)) => {
            site.hoisted.push(statement(&is_in_primitive_type(&lowering.rt, &path.path)));
            false
        }
        (Check::NotMember(member, Through::Module), Some(path)) => {
            site.hoisted.push(statement(&leads_to_module(
                lowering,
                member,
                &path.path,
                "OtherFunction",
            )));
            false
        }
        (Check::NotMember(member, _), Some(path))
            if lowering.group.members[member].receiver().is_none()
                || Call::of(site.expr).is_none() =>
        {
            is_other_function(lowering, member, &path, site.expr)
        }
        (_, path) => {
            let rule = match (path, lowering.group.home.is_lone()) {
                (Some(_), _) => "OtherFunction",
                (None, true) => "OtherReceiver",
                (None, false) => "OutsideCycle",
            };
            has_other_receiver(&lowering.rt, rule, site)
        }
    }
}

fn is_not_open(rt: &Runtime<'_>, function: &ExprPath, scope: &Scope) -> TokenStream {
    let span = near(syntax::last_ident(&function.path).span());
    let rt = rt.at(span);
    let demand = demand(&rt, "OrdinaryCallee", &twin::is_open(span), span);
    twin::Lookup::new(&rt, function, Some(scope)).look_inside(&demand)
}

/// Looks for a module of the type's name, and for a twin in that.
fn is_in_primitive_type(rt: &Runtime<'_>, path: &Path) -> TokenStream {
    let (name, module) = (syntax::last_ident(path), &path.segments[0].ident);
    let (span, name) = (near(name.span()), generated(name));
    let (rt, is_open) = (rt.at(span), twin::is_open(span));
    let demand = demand(&rt, "InPrimitiveType", &quote_spanned!(span=> #name::#is_open), span);
    let inside = twin::Lookup::new(&rt, &syn::parse_quote!(#module), None).look_inside(&demand);
    quote_spanned!(span=> use #rt::unmarked as #name; #inside)
}

fn is_other_function(
    lowering: &Lowering<'_>,
    member: usize,
    path: &ExprPath,
    expr: &mut Expr,
) -> bool {
    if lowering.group.members[member].has_impl_trait_params() {
        return false;
    }
    let span = near(syntax::last_ident(&path.path).span());
    let (rt, own, found) = (lowering.rt.at(span), own_path(lowering.group, member), local("found"));
    let verdict = verdict(&rt, "OtherFunction", &quote!(#rt::type_of(#own)), &found, span);
    let callee = match Call::expr_mut(expr) {
        Expr::Call(call) => &mut *call.func,
        value => value,
    };
    *callee = Expr::Verbatim(quote_spanned!(span=> #rt::inspect(#path, |#found| #verdict)));
    true
}

fn has_other_receiver(rt: &Runtime<'_>, rule: &str, site: Site<'_>) -> bool {
    let Some(name) = Call::of(site.expr).and_then(|call| call.name()) else { return false };
    let (rt, span) = (rt.at(name.span()), near(name.span()));
    probe_operand(&rt, rule, &quote_spanned!(span=> Self), span, site, |call| match call {
        Expr::MethodCall(call) => Some(&mut call.receiver),
        Expr::Call(call) => call.args.first_mut(),
        _ => None,
    })
}

/// rustc refuses a plain call of an open function value too, but cannot say what is missing.
fn is_not_open_value(rt: &Runtime<'_>, site: Site<'_>) -> bool {
    let Some(call) = Call::of(site.expr) else { return false };
    let may_be_open = match call.callee {
        Callee::Value(value) if is_in_variable(value, site.scope) => true,
        // It may be an error to borrow a field, if it is packed or in a `static mut`.
        Callee::Value(value) => !syntax::projections(value)
            .any(|part| matches!(part, Expr::Closure(_) | Expr::Field(_))),
        _ => call.bare_name().is_some_and(|name| site.scope.is_variable(name)),
    };
    if !may_be_open || call.args.len() > MAX_OPEN_ARITY {
        return false;
    }
    let (rt, span) = (rt.at(call.span()), near(call.span()));
    let arity = names::arity(&rt, call.args.len(), span);
    let wanted = quote_spanned!(span=> #arity::AnyValue);
    probe_operand(&rt, "OrdinaryValue", &wanted, span, site, |call| match call {
        Expr::Call(call) => Some(&mut call.func),
        _ => None,
    })
}

/// Puts to `rule` the verdict on whether an operand of the call leads to the type `wanted`.
fn probe_operand(
    rt: &TokenStream,
    rule: &str,
    wanted: &TokenStream,
    span: Span,
    site: Site<'_>,
    operand: fn(&mut Expr) -> Option<&mut Expr>,
) -> bool {
    let (wanted, found) = (quote_spanned!(span=> #rt::PhantomData::<#wanted>), local("found"));
    let verdict = verdict(rt, rule, &wanted, &found, span);
    let (expr, is_last) = (site.expr, site.position.is_tail());
    let written = Call::of(expr).map_or(span, |call| call.span());
    let Some(operand) = operand(Call::expr_mut(expr)) else { return false };
    let value = syntax::peel(operand);
    if matches!(value, Expr::Lit(_)) {
        return false;
    }
    if syntax::is_place(operand) || matches!(value, Expr::Macro(_)) {
        // Wrapping a place would move it, so a branch that never runs borrows a copy of it.
        let borrow = if is_in_variable(operand, site.scope) {
            quote_spanned!(span=> #rt::referent(&raw const #operand))
        } else {
            quote_spanned!(span=> &#operand)
        };
        let inspect = quote_spanned!(span=> #rt::inspect(#borrow, |&#found| #verdict));
        let check = quote_spanned!(span=> if false { #inspect; loop {} });
        // Only at the end does a block, of the user's edition, leave temporaries as they were. There
        // the call may never return, and `after` would be unreachable code.
        *expr = Expr::Verbatim(if is_last {
            quote_spanned!(written=> { #check #expr })
        } else {
            quote_spanned!(span=> #rt::after(#check, #expr))
        });
    } else {
        *operand = Expr::Verbatim(quote_spanned!(span=> #rt::inspect(#value, |#found| #verdict)));
    }
    true
}

/// Whether `place` is sure to have an address, which a constant does not.
fn is_in_variable(place: &Expr, scope: &Scope) -> bool {
    let root = syntax::projections(place).last().and_then(syntax::as_ident);
    root.is_some_and(|root| root == "self" || scope.is_variable(root))
}

fn callee_path(expr: &Expr) -> Option<&ExprPath> {
    match (Call::of(expr).map(|call| call.callee), syntax::peel(expr)) {
        (Some(Callee::Path(path)), _) | (None, Expr::Path(path)) => Some(path),
        _ => None,
    }
}
