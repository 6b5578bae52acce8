//! Hands an open function's step to a call site, or a `tail_fn!`, that has only the function's path.

use super::names::{self, Runtime, generated, local};
use super::open::{self, call_step, chain_lifetime, step_path};
use super::paths::{call_as, sibling_path};
use crate::model::{Function, Group, Home, Types, generic_idents, syntax, types};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{GenericParam, Generics, parse_quote};

pub fn define(group: &Group, function: &Function) -> TokenStream {
    let (rt, cx, chain) = (Runtime(&group.runtime), local("cx"), chain_lifetime());
    let Types { mut generics, params, mut output, .. } = function.types().name_impl_traits();
    // `!` coerces to any type, so a function that returns it can end any chain.
    let diverges = types::is_never(&output);
    if diverges {
        generics.params.push(parse_quote!(Result_));
        output = parse_quote!(Result_);
    }
    // This keeps the trait `dyn` compatible.
    if matches!(group.home, Home::Trait(_)) {
        generics.make_where_clause().predicates.push(parse_quote!(Self: #rt::core::marker::Sized));
    }
    let (attributes, bounds) =
        (open::hidden_attributes(group, function), generated(&generics.where_clause));
    let (vis, safety) = (generated(&function.vis), generated(&function.sig.safety));
    let inputs = open::value_parameters(&rt, &types::anonymous(), &params, &output);
    let names: Vec<Ident> = (0..function.arity()).map(names::argument).collect();

    let mut step = step_path(group, function);
    let mut adapter = None;
    // A closure would do here, but it cannot prove that a lifetime of the trait outlives the chain.
    if function.receiver().is_some() || diverges {
        let values = names.iter().map(|name| quote!(#name.1)).collect();
        let call = call_as(function, call_step(&rt, &step, function.receiver().is_some(), values));
        let recast = diverges.then(|| quote!(let #cx = #cx.diverging();));
        let (name, parameters) = (names::adapter(function.ident()), generated(&generics.params));
        let bindings = [&cx].into_iter().chain(&names);
        adapter = Some(quote! {
            #attributes
            #[inline]
            #safety fn #name<#chain, #parameters>(#(#bindings: #inputs),*) #bounds { #recast #call }
        });
        let path = if group.home.has_free_members() {
            quote!(Self::#name)
        } else {
            sibling_path(group, &name)
        };
        let arguments = generic_idents(&generics).into_iter().map(generated);
        step = quote!(#path::<#(#arguments),*>);
    }
    if function.is_unsafe() {
        step = quote!(|#cx #(, #names)*| unsafe { #step(#cx #(, #names)*) });
    }

    let late = generated(&take_late_lifetimes(&mut generics));
    let (name, constness) = match group.home {
        Home::Trait(_) => (names::pointer(function.ident()), None),
        Home::Impl(_) => (names::pointer(function.ident()), Some(quote!(const))),
        _ => (Ident::new("pointer", Span::call_site()), Some(quote!(const))),
    };
    let (early, pointer) = (generated(&generics), quote!(for<#chain, #late> fn(#(#inputs),*)));
    let (count, holder) = (function.arity(), group.home.has_free_members().then(|| quote!(self)));
    let returned = quote!(#rt::Counted<#count, #pointer>);
    quote! {
        #adapter
        #attributes
        #[inline(always)]
        #vis #constness #safety fn #name #early(#holder) -> #returned #bounds { #rt::Counted(#step) }
    }
}

/// As in a plain function pointer, a lifetime that no bound mentions is chosen at each call.
fn take_late_lifetimes(generics: &mut Generics) -> TokenStream {
    let mut bounds = generics.where_clause.to_token_stream();
    bounds.extend(generics.params.iter().map(bounds_of));
    let is_late = |param: &GenericParam| {
        let GenericParam::Lifetime(param) = param else { return false };
        param.bounds.is_empty() && !syntax::mentions(&bounds, &param.lifetime.ident.to_string())
    };
    let (late, early): (Vec<_>, Vec<_>) =
        std::mem::take(&mut generics.params).into_iter().partition(is_late);
    generics.params.extend(early);
    quote!(#(#late),*)
}

fn bounds_of(param: &GenericParam) -> TokenStream {
    match param {
        GenericParam::Lifetime(param) => param.bounds.to_token_stream(),
        GenericParam::Type(param) => param.bounds.to_token_stream(),
        GenericParam::Const(_) => TokenStream::new(),
    }
}
