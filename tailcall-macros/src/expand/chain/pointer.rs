//! Hands an open function's step to a call site, or a `tail_fn!`, that has only the function's
//! path.

use super::step::{self, chain_lifetime};
use crate::expand::names::{self, Runtime, generated, local};
use crate::expand::paths::{allow_deprecated, call_as, own_path, sibling_path};
use crate::expand::{params, proofs};
use crate::model::{Function, Group, Home, Types, generic_idents, syntax, types};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{GenericParam, Generics, parse_quote};

pub fn define(group: &Group, function: &Function) -> TokenStream {
    let (rt, cx, chain) = (Runtime::new(&group.runtime), local("cx"), chain_lifetime());
    let Types { mut generics, params, mut output, .. } = Types::of(function).name_impl_traits();
    // `!` coerces to any type, so a function that returns it can end any chain.
    let diverges = types::is_never(&output);
    if diverges {
        generics.params.push(parse_quote!(Result_));
        output = parse_quote!(Result_);
    }
    // This keeps the trait `dyn` compatible.
    let in_trait = matches!(group.home, Home::Trait(_));
    if in_trait {
        generics.make_where_clause().predicates.push(parse_quote!(Self: #rt::core::marker::Sized));
    }
    let (allow, bounds) = (allow_deprecated(function), generated(&generics.where_clause));
    let (vis, qualifiers) = (generated(&function.vis), step::qualifiers(function));
    let inputs = step::value_parameters(&rt, &types::anonymous(), &params, &output);
    let names: Vec<Ident> = (0..function.arity()).map(names::argument).collect();

    let mut step = step::path(group, function);
    let mut adapter = None;
    // A closure would do here, but it cannot prove that a lifetime of the trait outlives the chain.
    if function.receiver().is_some() || diverges {
        let values = names.iter().map(|name| quote!(#name.1)).collect();
        let call = call_as(function, step::call(&rt, &step, function.receiver().is_some(), values));
        let recast = diverges.then(|| quote!(let #cx = #cx.diverging();));
        let (name, parameters) = (names::adapter(function.ident()), generated(&generics.params));
        let bindings = names.iter().chain([&cx]);
        adapter = Some(quote! {
            #[doc(hidden)] #[inline] #allow
            #qualifiers fn #name<#chain, #parameters>(#(#bindings: #inputs),*) -> #rt::Done #bounds {
                #recast #call
            }
        });
        let path = if group.home.has_free_members() {
            quote!(Self::#name)
        } else {
            sibling_path(group, &name)
        };
        let arguments = generic_idents(&generics).into_iter().map(generated);
        step = quote!(#path::<#(#arguments),*>);
    }

    let declared = generics.clone();
    let late = generated(&take_late_lifetimes(&mut generics));
    let (early, pointer) = (
        generated(&generics),
        quote!(for<#chain, #late> #qualifiers fn(#(#inputs),*) -> #rt::Done),
    );
    let value = names::arity(&rt, function.arity(), Span::call_site());
    let (pointer, step) = (quote!(#value::Value<#pointer>), quote!(#value::Value(#step)));
    let getter = if group.home.has_free_members() {
        // It also returns the evidence on whether the call site found this very function.
        let (own, found, path) = (local("own"), local("found"), own_path(group, function));
        let pin = function.has_impl_trait_params().then(|| {
            let call = proofs::pin_generics(&rt, function, &own, &names);
            let types = params.iter().map(|ty| params::inferred(ty, &declared));
            quote!(let _ = |#(#names: #types),*| { #call };)
        });
        let copy = quote!(impl #rt::core::marker::Copy);
        quote! {
            const fn step #early(self, #found: #copy) -> (#pointer, #copy) #bounds {
                let #own = #path;
                #pin
                (#step, #rt::companion::both(#own, #found))
            }
        }
    } else {
        let (name, constness) =
            (names::pointer(function.ident()), (!in_trait).then(|| quote!(const)));
        quote! {
            #constness fn #name #early() -> (#pointer, #rt::PhantomData<Self>) #bounds {
                (#step, #rt::PhantomData)
            }
        }
    };
    quote!(#adapter #[doc(hidden)] #[inline(always)] #allow #vis #getter)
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
