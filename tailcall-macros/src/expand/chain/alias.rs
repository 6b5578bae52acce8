//! `#[trampoline] type`, which names the type of a step in place of that of a function.
//!
//! ```text
//! type Op = fn(&mut Vm) -> u64;
//! type Op = for<'chain> fn(Arg<'chain, &mut Vm>, Cx<'chain, '_, u64>) -> Done;
//! ```

use super::step;
use crate::diagnostics;
use crate::expand::names::{Runtime, generated};
use crate::model::{Function, Types, syntax, types};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{
    BoundLifetimes, Error, ItemType, Lifetime, Path, PathArguments, ReturnType, Type,
    TypeParamBound, parse_quote,
};

/// Only the item's untouched `tokens` print with the user's spacing.
pub fn expand(runtime: &Path, mut alias: ItemType, tokens: &TokenStream) -> TokenStream {
    let mut steps =
        Steps { rt: Runtime::new(runtime), borrowed_for: None, found: false, error: None };
    steps.visit_type_mut(&mut alias.ty);
    if !steps.found {
        // A type with an error inside it silences those that each use of the alias would add.
        let error = diagnostics::bad_alias(&alias.ty).into_compile_error();
        *alias.ty = Type::Verbatim(quote!([(); #error]));
    }
    // Rustdoc has to be given the real type, since it checks the constants that have it.
    let text = syntax::text(tokens);
    let written = &text[text.rfind(&format!("type {}", alias.ident)).unwrap_or(0)..];
    let note = format!(
        "Written `#[trampoline] {written}`. Make one with `tail_fn!`, and call it with `tail!`."
    );
    alias.attrs.push(parse_quote!(#[cfg_attr(doc, doc = "", doc = #note)]));
    let error = steps.error.map(Error::into_compile_error);
    quote!(#error #alias)
}

/// Replaces each outermost function type with the type of its step.
struct Steps<'a> {
    rt: Runtime<'a>,
    /// The lifetime of the reference around this type, which a `dyn` takes by default.
    borrowed_for: Option<Lifetime>,
    found: bool,
    error: Option<Error>,
}

impl VisitMut for Steps<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        let borrowed_for = self.borrowed_for.take();
        let step = match ty {
            Type::FnPtr(function) => {
                let has_step = |abi| step::is_supported(abi, function.inputs.len());
                if function.variadic.is_some() || !function.abi.as_ref().is_none_or(has_step) {
                    // The steps of such functions have no ABI either, so no second error follows.
                    self.error = Some(diagnostics::unsupported_abi(&function));
                    function.abi = None;
                }
                Some(step_pointer(&self.rt, function))
            }
            Type::TraitObject(object) => step_object(&self.rt, object, borrowed_for),
            _ => {
                self.borrowed_for = match ty {
                    Type::Reference(reference) => reference.lifetime.clone(),
                    Type::Group(_) | Type::Paren(_) => borrowed_for,
                    _ => None,
                };
                return visit_mut::visit_type_mut(self, ty);
            }
        };
        if let Some(step) = step {
            (*ty, self.found) = (Type::Verbatim(step), true);
        }
    }
}

fn step_pointer(rt: &Runtime<'_>, function: &syn::TypeFnPtr) -> TokenStream {
    let syn::TypeFnPtr { unsafety, abi, .. } = function;
    let qualifiers = generated(&quote!(#unsafety #abi));
    let inputs = function.inputs.iter().map(|input| &input.ty);
    let (binder, parameters) = step_signature(
        rt,
        function.lifetimes.as_ref(),
        &types::anonymous(),
        inputs,
        &function.output,
    );
    quote!(#binder #qualifiers fn(#parameters) -> #rt::Done)
}

fn step_object(
    rt: &Runtime<'_>,
    object: &syn::TypeTraitObject,
    default_lifetime: Option<Lifetime>,
) -> Option<TokenStream> {
    let lifetime = object.bounds.iter().find_map(|bound| match bound {
        TypeParamBound::Lifetime(lifetime) => Some(lifetime.clone()),
        _ => None,
    });
    let captures = lifetime.or(default_lifetime).unwrap_or_else(|| parse_quote!('static));
    let mut found = false;
    let bounds = object.bounds.iter().map(|bound| {
        let TypeParamBound::Trait(function) = bound else { return bound.to_token_stream() };
        let Some(PathArguments::Parenthesized(signature)) =
            function.path.segments.last().map(|last| &last.arguments)
        else {
            return bound.to_token_stream();
        };
        found = true;
        let inputs = signature.inputs.iter().map(|input| &input.ty);
        let (binder, parameters) =
            step_signature(rt, function.lifetimes.as_ref(), &captures, inputs, &signature.output);
        let path = syntax::without_arguments(&function.path);
        quote!(#binder #path(#parameters) -> #rt::Done)
    });
    let bounds: Vec<TokenStream> = bounds.collect();
    found.then(|| quote!(dyn #(#bounds)+*))
}

/// The `for<..>` and the parameters of the step for a function type.
fn step_signature<'a>(
    rt: &Runtime<'_>,
    binder: Option<&BoundLifetimes>,
    captures: &Lifetime,
    inputs: impl Iterator<Item = &'a Type>,
    output: &ReturnType,
) -> (TokenStream, TokenStream) {
    let (lifetimes, inputs) =
        (binder.map(|binder| &binder.lifetimes), inputs.map(|ty| quote!(_: #ty)));
    let function = Function::new(
        Vec::new(),
        syn::Visibility::Inherited,
        parse_quote!(fn value<#lifetimes>(#(#inputs),*) #output),
        None,
    );
    let Types { generics, mut params, output, .. } = Types::of(&function);
    // A closure can prove that its captures outlive the chain only if the chain's lifetime is the
    // one that varies from call to call, so a borrowed parameter is lent for just that long.
    if !types::is_anonymous(captures) {
        params.iter_mut().for_each(lend_to_chain);
    }
    let (chain, lifetimes) = (step::chain_lifetime(), generics.params);
    let parameters = step::value_parameters(rt, captures, &params, &output);
    (quote!(for<#chain, #lifetimes>), quote!(#(#parameters),*))
}

/// Makes the chain's lifetime each elided one, except behind `&mut`, where it could not shrink.
fn lend_to_chain(ty: &mut Type) {
    let lend = |lifetime: &mut Lifetime| {
        if types::is_anonymous(lifetime) {
            *lifetime = step::chain_lifetime();
        }
    };
    match ty {
        Type::Reference(borrow) if borrow.mutability.is_some() => {
            lend(borrow.lifetime.get_or_insert_with(types::anonymous))
        }
        _ => types::for_each_lifetime(ty, |_, lifetime| lend(lifetime)),
    }
}
