//! Has the compiler confirm what the analysis assumed about a name or a type.
//!
//! Each check asks the runtime for a verdict and puts it to a rule that accepts only one.

mod jumps;
mod ordinary;

pub use jumps::{confirm_member, demand_hidden_jump, note_hidden_jump, stand_in};
pub use ordinary::confirm_ordinary;

use crate::expand::body::Lowering;
use crate::expand::names::{self, Runtime, generated, near};
use crate::model::{Function, syntax, types};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, Path, Stmt};

/// Imports `name`, which fails if a macro has bound it as a variable, or if a glob in the body
/// gives it a second meaning. The name keeps its span, since hygiene would hide a variable from a
/// copy, and so the import has to be used. A module of that name sees to it that there is one.
pub fn is_one_item(rt: &impl ToTokens, name: &Ident) -> TokenStream {
    let copy = generated(name);
    quote_spanned! {near(name.span())=>
        { use #rt::unmarked as #copy; use #name as __tailcall_item; { use __tailcall_item::*; } };
    }
}

/// A call that is compiled and never made, and whose result even a `const fn` need not drop.
pub fn never_run(rt: &Runtime<'_>, callee: &Function, call: &TokenStream) -> TokenStream {
    if types::is_never(&callee.output()) {
        quote!(if false { #call })
    } else {
        quote!(if false { #rt::forget(#call); loop {} })
    }
}

/// Puts to `rule` the verdict on whether two function items are one.
pub fn same_function(
    rt: &TokenStream,
    rule: &str,
    one: &impl ToTokens,
    other: &impl ToTokens,
    span: Span,
) -> TokenStream {
    let verdict = verdict(
        rt,
        rule,
        &quote_spanned!(span=> #rt::type_of(#one)),
        &quote_spanned!(span=> &#other),
        span,
    );
    quote_spanned!(span=> let _ = || #verdict;)
}

pub fn verdict(
    rt: &TokenStream,
    rule: &str,
    wanted: &TokenStream,
    found: &impl ToTokens,
    span: Span,
) -> TokenStream {
    let demand =
        demand(rt, rule, &quote_spanned!(span=> #rt::probe(#wanted, #found).verdict()), span);
    quote_spanned!(span=> { use #rt::ProbeFallback as _; #demand })
}

fn demand(rt: &TokenStream, rule: &str, verdict: &impl ToTokens, span: Span) -> TokenStream {
    let rule = Ident::new(rule, span);
    quote_spanned!(span=> #rt::demand(#verdict, #rt::#rule::HOLDS))
}

/// The member's module has its landmark, which a glob import from `path`'s module would bring in.
fn leads_to_module(
    lowering: &mut Lowering<'_>,
    member: usize,
    path: &Path,
    rule: &str,
) -> TokenStream {
    lowering.landmarks.insert(member);
    let span = near(syntax::last_ident(path).span());
    let rt = lowering.rt.at(span);
    let landmark = generated_at(names::landmark(&lowering.group.members[member]), span);
    let (root, modules) = (path.leading_colon, path.segments.iter().take(path.segments.len() - 1));
    let module = generated(&quote!(#root #(#modules::)*));
    let demand = demand(&rt, rule, &landmark, span);
    quote_spanned!(span=> const #landmark: #rt::No = 0; { use #module *; #demand; })
}

fn generated_at(mut ident: Ident, span: Span) -> Ident {
    ident.set_span(span);
    ident
}

fn statement(check: &TokenStream) -> Stmt {
    Stmt::Expr(Expr::Verbatim(quote!({ #check })), Some(<syn::Token![;]>::default()))
}
