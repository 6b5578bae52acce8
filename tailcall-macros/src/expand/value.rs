//! Function values: the type of a step, and the expressions that make one.

use super::body::Lowering;
use super::names::{self, Runtime, generated, local, near};
use super::{deferred, marker, open};
use crate::analysis::{self, Kind};
use crate::diagnostics;
use crate::model::{Callee, Function, Group, Home, Types, syntax, types};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{
    BoundLifetimes, Error, Expr, ExprClosure, ItemType, Lifetime, Pat, Path, PathArguments,
    ReturnType, Type, TypeParamBound, parse_quote,
};

/// Expands `#[trampoline] type`. Only the item's untouched `tokens` print with the user's spacing.
pub fn alias(
    runtime: &Path,
    mut alias: ItemType,
    tokens: &TokenStream,
) -> syn::Result<TokenStream> {
    let mut steps = Steps { rt: Runtime(runtime), borrowed_for: None, found: false };
    steps.visit_type_mut(&mut alias.ty);
    if !steps.found {
        return Err(diagnostics::bad_alias(&alias.ty));
    }
    // Rustdoc has to be given the real type, since it checks the constants that have it.
    let text = syntax::text(tokens);
    let written = &text[text.rfind(&format!("type {}", alias.ident)).unwrap_or(0)..];
    let note = format!(
        "Written `#[trampoline] {written}`. Make one with `tail_fn!`, and call it with `tail!`."
    );
    alias.attrs.push(parse_quote!(#[cfg_attr(doc, doc = "", doc = #note)]));
    Ok(alias.into_token_stream())
}

/// Replaces each outermost function type with the type of its step.
struct Steps<'a> {
    rt: Runtime<'a>,
    /// The lifetime of the reference around this type, which a `dyn` takes by default.
    borrowed_for: Option<Lifetime>,
    found: bool,
}

impl VisitMut for Steps<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        let borrowed_for = self.borrowed_for.take();
        let step = match ty {
            Type::FnPtr(function) => step_pointer(&self.rt, function),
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

fn step_pointer(rt: &Runtime<'_>, function: &syn::TypeFnPtr) -> Option<TokenStream> {
    let is_plain =
        function.unsafety.is_none() && function.abi.is_none() && function.variadic.is_none();
    let inputs = function.inputs.iter().map(|input| &input.ty);
    let (binder, parameters) = step_signature(
        rt,
        function.lifetimes.as_ref(),
        &types::anonymous(),
        inputs,
        &function.output,
    );
    is_plain.then(|| quote!(#binder fn(#parameters)))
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
        quote!(#binder #path(#parameters))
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
    let Types { generics, mut params, output, .. } = function.types();
    // A closure can prove that its captures outlive the chain only if the chain's lifetime is the
    // one that varies from call to call, so a borrowed parameter is lent for just that long.
    if !types::is_anonymous(captures) {
        params.iter_mut().for_each(lend_to_chain);
    }
    let (chain, lifetimes) = (open::chain_lifetime(), generics.params);
    let parameters = open::value_parameters(rt, captures, &params, &output);
    (quote!(for<#chain, #lifetimes>), quote!(#(#parameters),*))
}

/// Makes the chain's lifetime each elided one, except behind `&mut`, where it could not shrink.
fn lend_to_chain(ty: &mut Type) {
    let lend = |lifetime: &mut Lifetime| {
        if types::is_anonymous(lifetime) {
            *lifetime = open::chain_lifetime();
        }
    };
    match ty {
        Type::Reference(borrow) if borrow.mutability.is_some() => {
            lend(borrow.lifetime.get_or_insert_with(types::anonymous))
        }
        _ => types::for_each_lifetime(ty, |_, lifetime| lend(lifetime)),
    }
}

/// Expands `tail_fn!`.
pub fn function_value(input: TokenStream) -> TokenStream {
    let expansion = marker::split_runtime(input).and_then(|(runtime, contents)| {
        let expr = syn::parse2::<Expr>(contents.clone()).ok();
        match expr.as_ref().map(syntax::peel) {
            Some(Expr::Path(path)) => {
                let rt = Runtime(&runtime).at(near(syntax::last_ident(&path.path).span()));
                let kind = Kind::of(Callee::Path(path), |_| Kind::Function);
                let step = deferred::pointer_to(&rt, kind, path, None);
                Ok(quote!((#step.0)))
            }
            Some(Expr::Closure(closure))
                if closure.asyncness.is_none() && closure.lifetimes.is_none() =>
            {
                Ok(open_closure(runtime, closure))
            }
            _ => Err(diagnostics::bad_function_value(contents)),
        }
    });
    expansion.unwrap_or_else(Error::into_compile_error)
}

/// A closure is a lone open function whose step is a closure, and so takes its signature from
/// where it is used, as any closure does.
fn open_closure(runtime: Path, closure: &ExprClosure) -> TokenStream {
    let ExprClosure { capture, output, .. } = closure;
    let inputs = closure.inputs.iter().map(|input| match input {
        Pat::Type(typed) => typed.to_token_stream(),
        pattern => quote!(#pattern: _),
    });
    let output =
        if matches!(output, ReturnType::Default) { quote!(-> _) } else { output.to_token_stream() };
    let body = match &*closure.body {
        Expr::Block(body) if body.label.is_none() => body.block.clone(),
        body => parse_quote!({ #body }),
    };
    let function = Function::new(
        Vec::new(),
        syn::Visibility::Inherited,
        parse_quote!(fn closure(#(#inputs),*) #output),
        Some(body),
    );
    let group = Group {
        home: Home::Closure,
        open: true,
        members: vec![function],
        runtime,
        macros: Vec::new(),
    };
    let plan = analysis::plan(&group);

    let (function, rt, cx) = (&group.members[0], Runtime(&group.runtime), local("cx"));
    let names: Vec<_> = (0..function.arity()).map(names::argument).collect();
    let code = open::run_body(
        &mut Lowering::new(&group, &plan, &plan.units[0]),
        names.iter().map(|name| quote!(#name.1)).collect(),
    );
    let mut result = function.output();
    // Here an elided lifetime would be a new parameter of the closure, so it is left to inference.
    if types::lifetimes(&result).iter().any(|(_, lifetime)| types::is_anonymous(lifetime)) {
        result = parse_quote!(_);
    }
    let (result, types) =
        (open::result_type(&rt, &result), function.param_types().map(|ty| generated(&ty)));
    let errors = plan.errors.iter().map(Error::to_compile_error);
    let parameters = quote!(#cx: #rt::Chain<'_, _, #result> #(, #names: #rt::Arg<'_, #types>)*);
    quote!(#capture |#parameters| { #(#errors)* #code })
}
