//! Confirms that a call which became a tail call to a member meant that member.

use super::{
    demand, generated_at, is_one_item, leads_to_module, never_run, same_function, statement,
};
use crate::analysis::Site;
use crate::expand::body::Lowering;
use crate::expand::names::{self, Runtime, generated, local, near};
use crate::expand::paths::{own_path, turbofish};
use crate::model::{Call, Home, syntax};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{ExprPath, Path};

/// Checks that a call which became a jump was really to that member.
pub fn confirm_member(lowering: &mut Lowering<'_>, callee: usize, site: &mut Site<'_>) {
    let Some((call, name)) = Call::of(site.expr).and_then(|call| Some((call, call.name()?))) else {
        return;
    };
    let (group, function) = (lowering.group, &lowering.group.members[callee]);
    let (rt, span) = (lowering.rt.at(name.span()), near(name.span()));
    let (own, turbofish) = (own_path(group, callee), turbofish(function));
    let checks = match call.path() {
        Some(path) if group.home.has_free_members() => {
            if syntax::is_bare(path) {
                bare_name_is_member(lowering, callee, name, site)
            } else if matches!(group.home, Home::Module) && path.path.segments[0].ident == "self" {
                return;
            } else {
                vec![leads_to_module(lowering, callee, &path.path, "SameFunction")]
            }
        }
        _ if function.has_impl_trait_params() => return,
        Some(path) if group.home.is_lone() && path.path.segments[0].ident != "Self" => {
            let (mut written, last) = (path.clone(), path.path.segments.len() - 1);
            written.path.segments[last].arguments = syn::PathArguments::None;
            let written = generated(&written);
            vec![same_function(&rt, "SameFunction", &own, &quote!(#written #turbofish), span)]
        }
        Some(path) if names_trait(path, group.home.trait_path()) => return,
        _ if matches!(&group.home, Home::Impl(header) if header.trait_path.is_some()) => {
            let name = generated(name);
            vec![same_function(&rt, "Unshadowed", &own, &quote!(Self::#name #turbofish), span)]
        }
        _ => return,
    };
    site.hoisted.extend(checks.iter().map(statement));
}

/// An `impl` around the function, or a glob, may give the name another meaning.
fn bare_name_is_member(
    lowering: &mut Lowering<'_>,
    callee: usize,
    name: &Ident,
    site: &Site<'_>,
) -> Vec<TokenStream> {
    let (group, rt, span) = (lowering.group, lowering.rt.at(name.span()), near(name.span()));
    let mut checks = Vec::new();
    if matches!(group.home, Home::Free) && !group.open && lowering.landmarks.insert(callee) {
        // As a pattern, the name is the constant if that is in scope, and otherwise a new variable.
        let landmark = generated_at(names::landmark(&group.members[callee]), span);
        let demand = demand(&rt, "InFreeFunction", &landmark, span);
        checks.push(quote_spanned!(span=> match 0 { #landmark => #demand, _ => {} }));
    }

    let last_name = |module: &Path| syntax::name(syntax::last_ident(module));
    // These usually hold the function itself. An import of it is ambiguous only if they do not.
    let may_be_home = |module: &&Path| {
        last_name(module) == "self" || (last_name(module) == "crate" && group.home.is_lone())
    };
    let modules = site
        .scope
        .globs()
        .iter()
        .filter(|module| last_name(module).starts_with(char::is_lowercase));
    let (homes, foreign): (Vec<_>, Vec<_>) = modules.partition(may_be_home);
    if !homes.is_empty() && lowering.unit.decoys.is_empty() {
        checks.push(is_one_item(&rt, name));
    }
    let (name, own) = (generated(name), local("own"));
    checks.extend(foreign.into_iter().map(generated).map(|module| {
        let same = same_function(&rt, "Unshadowed", &own, &name, span);
        quote_spanned!(span=> fn #name() {} let #own = #name; { use #module::*; #same })
    }));
    checks
}

/// Whether the path goes through the trait, so that no inherent method can take precedence.
fn names_trait(function: &ExprPath, trait_path: Option<&Path>) -> bool {
    trait_path.is_some_and(|own| {
        function.path.segments.iter().any(|segment| segment.ident == *syntax::last_ident(own))
    })
}

/// A call that asks of its surroundings what the call that became a jump did.
pub fn stand_in(
    lowering: &Lowering<'_>,
    caller: Option<usize>,
    callee: usize,
    span: Span,
) -> Option<TokenStream> {
    let (function, rt) = (&lowering.group.members[callee], &lowering.rt);
    let is_deprecated =
        caller != Some(callee) && function.attrs_named(&["deprecated"]).next().is_some();
    if !function.is_unsafe() && !is_deprecated {
        return None;
    }
    if lowering.unit.slots.is_none() {
        // The real call would need a name for the type of an `impl Trait` parameter.
        let (defined, called) =
            (generated(function.ident()), generated_at(function.ident().clone(), span));
        let call = quote_spanned!(span=> #called());
        return Some(quote!({ const unsafe fn #defined() {} #call; }));
    }
    let (path, types) = (
        names::respan(own_path(lowering.group, callee), &|_| span),
        lowering.jumps.parameter_types(callee),
    );
    let arguments = quote!(#(#rt::unreachable::<#types>()),*);
    Some(never_run(rt, function, &quote_spanned!(span=> #path(#arguments))))
}

/// Has `code` prove, by giving a variable its type, that some macro in it expanded to a jump.
pub fn demand_hidden_jump(rt: &Runtime<'_>, code: &TokenStream) -> TokenStream {
    let (jumped, rt) = (local("jumped"), rt.at(Span::call_site()));
    let demand = demand(&rt, "SelfCall", &jumped, near(Span::call_site()));
    quote!(let #jumped = 0; #demand; #code)
}

pub fn note_hidden_jump(rt: &Runtime<'_>) -> TokenStream {
    let jumped = local("jumped");
    quote!(let _: #rt::Yes = #jumped;)
}
