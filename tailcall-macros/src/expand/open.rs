//! The hidden functions that make a function open.
//!
//! Its step takes the chain and the arguments, and either ends the chain or makes the next call.
//! Its `pointer` function hands the step to a call site that has only a path. For a free function,
//! both hang off a twin module of the function's name, which `use` carries along with it.

use super::body::Lowering;
use super::names::{self, Runtime, generated, local};
use super::params::{self, Signature};
use super::paths::{allow_deprecated, call_as, own_path, sibling_path, turbofish};
use super::{exit, pointer, twin};
use crate::analysis::{Closed, why_closed};
use crate::model::{Function, Group, Home, Types, types};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::{Generics, Lifetime, Type, parse_quote};

/// The lifetime of the chain, in the signature of a step.
pub fn chain_lifetime() -> Lifetime {
    Lifetime::new("'chain_", Span::call_site())
}

/// The type of the chain's result.
pub fn result_type(rt: &Runtime<'_>, output: &Type) -> TokenStream {
    if types::is_never(output) { quote!(#rt::Never) } else { generated(output) }
}

/// The parameter types of a step that is a function value, whose captures live for `captures`.
pub fn value_parameters<'a>(
    rt: &Runtime<'_>,
    captures: &Lifetime,
    inputs: impl IntoIterator<Item = &'a Type>,
    output: &Type,
) -> Vec<TokenStream> {
    let (chain, result, inputs) =
        (chain_lifetime(), result_type(rt, output), inputs.into_iter().map(generated));
    let arguments = inputs.map(|ty| quote!(#rt::Arg<#chain, #ty>));
    [quote!(#rt::Cx<#chain, #captures, #result>)].into_iter().chain(arguments).collect()
}

pub struct StepHeader {
    pub generics: Generics,
    /// The first may be `self`.
    pub inputs: Vec<(Ident, Type)>,
    pub output: Type,
}

impl StepHeader {
    fn of(function: &Function) -> Self {
        let Types { generics, params, output, .. } = function.types();
        let name = |index| match function.receiver() {
            Some(receiver) if index == 0 => receiver.self_token.into(),
            _ => names::argument(index),
        };
        Self {
            generics,
            inputs: params.into_iter().enumerate().map(|(index, ty)| (name(index), ty)).collect(),
            output,
        }
    }

    pub fn values(&self) -> Vec<TokenStream> {
        self.inputs
            .iter()
            .map(|(name, _)| if name == "self" { quote!(#name) } else { quote!(#name.1) })
            .collect()
    }

    pub fn signature(
        &self,
        rt: &Runtime<'_>,
        safety: Option<&TokenStream>,
        name: &Ident,
    ) -> Signature {
        let (chain, cx, mut generics) = (chain_lifetime(), local("cx"), self.generics.clone());
        let mut inputs = self.inputs.as_slice();
        let mut receiver = None;
        // `self` cannot be wrapped, so a bound says for it what `Arg` says for the others.
        if let Some(((name, ty), rest)) =
            inputs.split_first().filter(|((name, _), _)| name == "self")
        {
            let mut ty = ty.clone();
            types::for_each_lifetime(&mut ty, |_, lifetime| {
                if types::is_anonymous(lifetime) {
                    *lifetime = Lifetime::new(
                        &format!("'receiver{}_", generics.params.len()),
                        Span::call_site(),
                    );
                    generics.params.insert(0, parse_quote!(#lifetime));
                }
            });
            generics.make_where_clause().predicates.push(parse_quote!(#ty: #chain));
            (receiver, inputs) = (Some((name.clone(), ty)), rest);
        }
        generics.params.insert(0, parse_quote!(#chain));
        let (names, types): (Vec<_>, Vec<_>) =
            inputs.iter().map(|(name, ty)| (name, generated(ty))).unzip();
        let (result, parameters) = (result_type(rt, &self.output), generated(&generics));
        let inputs =
            quote!(#cx: #rt::Cx<#chain, '_, #result> #(, #names: #rt::Arg<#chain, #types>)*);
        Signature {
            before: quote!(#safety fn #name #parameters),
            receiver,
            inputs,
            after: generated(&generics.where_clause),
        }
    }
}

/// Calls the step at `path` with `values`, of which the first may be its receiver.
pub fn call_step(
    rt: &Runtime<'_>,
    path: &TokenStream,
    has_receiver: bool,
    mut values: Vec<TokenStream>,
) -> TokenStream {
    let (cx, receiver) = (local("cx"), has_receiver.then(|| values.remove(0)).into_iter());
    quote!(#path(#(#receiver,)* #cx #(, #rt::Arg(#rt::PhantomData, #values))*))
}

/// The code of a step that holds the user's bodies.
pub fn run_body(lowering: &mut Lowering<'_>, values: Vec<TokenStream>) -> TokenStream {
    let code = lowering.code(values);
    exit::land(lowering, &code)
}

/// The step of a unit's only member, which holds its body.
pub fn step_with_body(lowering: &mut Lowering<'_>) -> TokenStream {
    let (group, member) = (lowering.group, lowering.unit.members[0]);
    let hints = group.members[member].attrs_named(&["inline", "cold"]);
    let assigns_self = lowering.assigns_self();
    step_as(group, member, Some(quote!(#(#hints)*)), assigns_self, |values| {
        run_body(lowering, values)
    })
}

/// A member's step, with the code that `code` writes from its arguments' values.
pub fn step(
    group: &Group,
    member: usize,
    hints: Option<TokenStream>,
    code: impl FnOnce(Vec<TokenStream>) -> TokenStream,
) -> TokenStream {
    step_as(group, member, hints, false, code)
}

fn step_as(
    group: &Group,
    member: usize,
    hints: Option<TokenStream>,
    assigns_self: bool,
    code: impl FnOnce(Vec<TokenStream>) -> TokenStream,
) -> TokenStream {
    let (function, rt) = (&group.members[member], Runtime(&group.runtime));
    let header = StepHeader::of(function);
    let signature =
        header.signature(&rt, Some(&generated(&function.sig.safety)), &step_name(group, function));
    let (attributes, vis) = (hidden_attributes(group, function), generated(&function.vis));
    // A default keeps the step out of rustc's list of what an impl lacks, but needs sized values.
    let mut values = function.param_types().chain([function.output()]);
    if function.body.is_none() && values.any(|ty| types::holds_self(&ty)) {
        let signature = signature.declared();
        return quote!(#attributes #signature;);
    }
    let (signature, code) = (signature.defined(assigns_self), code(header.values()));
    quote!(#attributes #hints #vis #signature { #code })
}

/// A member whose body has moved to `step`, and which starts a chain for ordinary callers.
pub fn with_step(group: &Group, member: usize, step: TokenStream) -> TokenStream {
    let (function, rt, cx) = (&group.members[member], Runtime(&group.runtime), local("cx"));
    let mut entry = params::forward(function, |values| {
        let first = call_as(
            function,
            call_step(&rt, &step_path(group, function), function.receiver().is_some(), values),
        );
        let allow = allow_deprecated(function);
        quote!(#allow #rt::run(#[inline(always)] move |#cx| #first))
    });
    entry.extend(companions(group, function, step));
    entry
}

/// What makes a member open when no chain goes on from it, so that it can keep its body.
pub fn leaf(group: &Group, member: usize) -> TokenStream {
    let (function, cx) = (&group.members[member], local("cx"));
    let step = step(group, member, Some(quote!(#[inline])), |values| {
        let path = own_path(group, member);
        let call = call_as(function, quote!(#path(#(#values),*)));
        // `tail_fn!` hides its use as a value, which is what tells Clippy that the signature is fixed.
        let as_value = (!function.has_impl_trait_params()).then(|| quote!(let _ = #path;));
        if types::is_never(&function.output()) {
            quote!(#as_value #call)
        } else {
            quote!(#as_value #cx.finish(#call))
        }
    });
    companions(group, function, step)
}

/// Methods that keep an impl from overriding a method and not its step. An impl with no mark lacks
/// the first, and one that closes an open method has one that its trait does not.
pub fn trait_markers(group: &Group) -> Option<TokenStream> {
    let is_open_trait = group.open && group.home.trait_path().is_some();
    is_open_trait.then(|| {
        let is_trait = matches!(group.home, Home::Trait(_));
        let body = if is_trait { quote!(;) } else { quote!({}) };
        // Where its signature is what closes a method, rustc has already compared the two.
        let closed = group.members.iter().filter(|member| match why_closed(member) {
            None => false,
            Some(Closed::Attribute(_)) => true,
            Some(_) => is_trait || member.boxed_output.is_some(),
        });
        let closed = closed.map(|member| names::closed(member.ident()));
        quote! {
            #[doc(hidden)] fn __mark_this_impl_and_its_trait_trampoline_open(&self) #body
            #(#[doc(hidden)] fn #closed(&self) {})*
        }
    })
}

fn companions(group: &Group, function: &Function, step: TokenStream) -> TokenStream {
    if matches!(&group.home, Home::Impl(header) if header.trait_path.is_some()) {
        return step;
    }
    let pointer = pointer::define(group, function);
    if !group.home.has_free_members() {
        return quote!(#step #pointer);
    }
    let (rt, name, vis) =
        (Runtime(&group.runtime), generated(function.ident()), generated(&function.vis));
    let ((import, rt_below), holder) = (rt.one_module_down(), twin::holder(Span::call_site()));
    quote! {
        #[doc(hidden)]
        #vis mod #name {
            #import
            pub use #rt_below::open::*;
            pub struct #holder;
        }
        impl #rt::Holder for #name::#holder { const VALUE: Self = Self; }
        impl #name::#holder { #step #pointer }
    }
}

pub fn hidden_attributes(group: &Group, function: &Function) -> TokenStream {
    // A call of a free function imports it, and a trait impl's methods take the trait's word.
    let warns = matches!(&group.home, Home::Trait(_))
        || matches!(&group.home, Home::Impl(header) if header.trait_path.is_none());
    let (deprecated, allow) =
        (function.attrs_named(&["deprecated"]).filter(|_| warns), allow_deprecated(function));
    quote!(#[doc(hidden)] #(#deprecated)* #allow)
}

fn step_name(group: &Group, function: &Function) -> Ident {
    // Backtraces and debuggers show this name, so a free function's step has the function's own.
    let mut name = if group.home.has_free_members() && function.name() != "pointer" {
        function.ident().clone()
    } else {
        names::step(function.ident())
    };
    name.set_span(names::near(name.span()));
    name
}

pub fn step_path(group: &Group, function: &Function) -> TokenStream {
    let (name, step, turbofish) =
        (generated(function.ident()), step_name(group, function), turbofish(function));
    let path = if group.home.has_free_members() {
        let holder = twin::holder(Span::call_site());
        quote!(#name::#holder::#step)
    } else {
        sibling_path(group, &step)
    };
    quote!(#path #turbofish)
}
