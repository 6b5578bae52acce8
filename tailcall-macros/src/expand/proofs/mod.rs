//! Has the compiler confirm what the plan assumed about a name or a type.
//!
//! Most proofs ask the runtime for a verdict, and put it to a rule that accepts only one.

pub mod inherent;
mod locals;
mod member;
mod ordinary;

pub use locals::{no_borrowed_local, no_guard};
pub use member::{
    in_free_function, marked_function, no_rival, not_hidden_by_body, pin_generics,
    unless_forwarded_elsewhere,
};
pub use ordinary::{at_block_start, in_place};

use super::caller::Caller;
use super::names::{Runtime, local, local_at, near};
use crate::calls::{Scope, known};
use crate::model::syntax;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Expr;

pub fn demand(rt: &Runtime<'_>, rule: &str, verdict: &impl ToTokens, span: Span) -> TokenStream {
    let rule = Ident::new(rule, span);
    quote_spanned!(span=> #rt::demand(#verdict, #rt::#rule::HOLDS))
}

/// `code` where the borrow checker sees that it cannot be reached, and lints do not.
pub fn for_types_only(code: &TokenStream, span: Span) -> TokenStream {
    quote_spanned!(span=> if false && loop {} { #code })
}

/// Puts to `rule` the verdict on whether what `found` refers to leads to the `PhantomData`'s type.
fn leads_to(
    rt: &Runtime<'_>,
    rule: &str,
    wanted: &TokenStream,
    found: &impl ToTokens,
    span: Span,
) -> TokenStream {
    let demand =
        demand(rt, rule, &quote_spanned!(span=> #rt::probe(#wanted, #found).verdict()), span);
    quote_spanned!(span=> { use #rt::ProbeFallback as _; #demand })
}

/// The function at `path`, with the verdict on whether it is `other` put to `rule`.
pub fn compared(
    rt: &Runtime<'_>,
    rule: &str,
    path: &impl ToTokens,
    other: &TokenStream,
    span: Span,
) -> TokenStream {
    let found = local("found");
    let verdict = leads_to(rt, rule, &quote_spanned!(span=> #rt::type_of(#other)), &found, span);
    quote_spanned!(span=> #rt::inspect(#path, |#found| #verdict))
}

/// Shows `check` a reference to an operand. Returns what must come before the call, and the
/// operand.
fn look_at(
    caller: &Caller<'_>,
    scope: &Scope,
    operand: &Expr,
    span: Span,
    check: impl FnOnce(&Ident) -> TokenStream,
) -> (Option<TokenStream>, TokenStream) {
    let (rt, found, value) = (caller.rt.at(span), local_at("found", span), syntax::peel(operand));
    let check = check(&found);
    if !may_be_place(value) {
        let parts = quote_spanned!(span=> (#value, |#found| if false { #check; }));
        // A `const fn` cannot move a value out of a struct, which it has no need to do with these.
        let is_borrowed = matches!(value, Expr::Array(_) | Expr::Repeat(_) | Expr::Reference(_));
        let value = if caller.function.is_const() && !is_borrowed {
            quote_spanned!(span=> #rt::inspect #parts)
        } else {
            quote_spanned!(span=> #rt::Inspected #parts.0)
        };
        return (None, value);
    }
    // Wrapping a place would move it, so a branch that never runs looks at a copy. Only a variable
    // is sure to have an address, and it may be an error to borrow anything else.
    let root = syntax::projections(operand).last().and_then(syntax::as_ident);
    let is_variable = root.is_some_and(|root| root == "self" || scope.is_variable(root));
    let (raw, copy) = (is_variable.then(|| quote!(raw const)), caller.body.copy(value));
    let allow = (!is_variable).then(|| quote_spanned!(span=> #[allow(static_mut_refs)]));
    let look = quote_spanned! {span=>
        if false { #allow #rt::inspect_place(&#raw #copy, |#found| { #check }); loop {} }
    };
    (Some(look), operand.to_token_stream())
}

/// Anything else is better looked at where it stands, since a copy of `None` would have no type.
fn may_be_place(operand: &Expr) -> bool {
    match operand {
        Expr::Macro(made) => {
            !known::EXPRESSION_MACROS.iter().any(|name| syntax::ends_with(&made.mac.path, name))
        }
        Expr::Path(named) => {
            let name = syntax::last_ident(&named.path);
            let is_constructor =
                syntax::is_capitalised(name) && syntax::name(name).contains(char::is_lowercase);
            !is_constructor
        }
        _ => syntax::is_place(operand),
    }
}

/// Has the code after it prove, by [`macro_jumped`], that some macro in it expanded to a jump.
pub fn needs_macro_jump(rt: &Runtime<'_>) -> TokenStream {
    let (jumped, rt) = (local("jumped"), rt.at(Span::call_site()));
    let demand = demand(&rt, "SelfCall", &jumped, near(Span::call_site()));
    quote!(let #jumped = 0; #demand;)
}

pub fn macro_jumped(rt: &Runtime<'_>) -> TokenStream {
    let jumped = local("jumped");
    quote!(let _: #rt::Yes = #jumped;)
}
