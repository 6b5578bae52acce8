//! The signature of a step, and calls of one.

use crate::expand::names::{self, Runtime, generated, local};
use crate::expand::params::Signature;
use crate::expand::paths::{allow_deprecated, sibling_path, turbofish};
use crate::expand::proofs;
use crate::model::{Function, Group, Types, types};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::{Generics, Lifetime, Type, parse_quote};

/// The lifetime of the chain, in the signature of a step. rustc says that an argument has to be
/// "borrowed for" it.
pub fn chain_lifetime() -> Lifetime {
    Lifetime::new("'the_whole_tail_call_", Span::call_site())
}

/// The type of the chain's result.
pub fn result_type(rt: &Runtime<'_>, output: &Type) -> TokenStream {
    if types::is_never(output) { quote!(#rt::Never) } else { generated(output) }
}

/// Whether the runtime can call a pointer of this ABI.
pub fn is_supported(abi: &syn::Abi, arity: usize) -> bool {
    let name = abi.name.as_ref().map_or_else(|| "C".to_owned(), syn::LitStr::value);
    name == "Rust"
        || (arity <= 16 && ["C", "C-unwind", "system", "sysv64", "win64"].contains(&&*name))
}

/// The `unsafe` and `extern` that a step takes from its function.
pub fn qualifiers(function: &Function) -> TokenStream {
    let (safety, abi) = (&function.sig.safety, function.sig.abi.as_ref());
    let abi = abi.filter(|abi| is_supported(abi, function.arity()));
    generated(&quote!(#safety #abi))
}

/// The parameter types of a step that is a function value, whose captures live for `captures`.
/// The chain comes last: it never changes, so it is the one to go on the stack if any must.
pub fn value_parameters<'a>(
    rt: &Runtime<'_>,
    captures: &Lifetime,
    inputs: impl IntoIterator<Item = &'a Type>,
    output: &Type,
) -> Vec<TokenStream> {
    let (chain, result) = (chain_lifetime(), result_type(rt, output));
    let arguments = inputs.into_iter().map(generated).map(|ty| quote!(#rt::Arg<#chain, #ty>));
    arguments.chain([quote!(#rt::Cx<#chain, #captures, #result>)]).collect()
}

pub struct Header {
    pub generics: Generics,
    /// The first may be `self`.
    pub inputs: Vec<(Ident, Type)>,
    pub output: Type,
}

impl Header {
    fn of(function: &Function) -> Self {
        let Types { generics, params, output, .. } = Types::of(function);
        let name = |index| match function.receiver() {
            Some(receiver) if index == 0 => receiver.self_token.into(),
            _ => names::argument(index),
        };
        let inputs = params.into_iter().enumerate().map(|(index, ty)| (name(index), ty)).collect();
        Self { generics, inputs, output }
    }

    pub fn values(&self) -> Vec<TokenStream> {
        let value =
            |(name, _): &(Ident, _)| if name == "self" { quote!(#name) } else { quote!(#name.1) };
        self.inputs.iter().map(value).collect()
    }

    pub fn signature(&self, rt: &Runtime<'_>, qualifiers: &TokenStream, name: &Ident) -> Signature {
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
        let names = inputs.iter().map(|(name, _)| name).chain([&cx]);
        let types = value_parameters(
            rt,
            &types::anonymous(),
            inputs.iter().map(|(_, ty)| ty),
            &self.output,
        );
        let (parameters, bounds) = (generated(&generics), generated(&generics.where_clause));
        Signature {
            before: quote!(#qualifiers fn #name #parameters),
            receiver,
            inputs: quote!(#(#names: #types),*),
            after: quote!(-> #rt::Done #bounds),
        }
    }
}

/// Calls the step at `path` with `values`, of which the first may be its receiver.
pub fn call(
    rt: &Runtime<'_>,
    path: &TokenStream,
    has_receiver: bool,
    mut values: Vec<TokenStream>,
) -> TokenStream {
    let (cx, receiver) = (local("cx"), has_receiver.then(|| values.remove(0)).into_iter());
    quote!(#path(#(#receiver,)* #(#rt::Arg(#rt::PhantomData, #values),)* #cx))
}

/// A member's step, with the code that `code` writes from its arguments' values.
pub fn define(
    group: &Group,
    function: &Function,
    hints: &TokenStream,
    has_mutable_self: bool,
    code: impl FnOnce(Vec<TokenStream>) -> TokenStream,
) -> TokenStream {
    let (rt, header) = (Runtime::new(&group.runtime), Header::of(function));
    let signature = header.signature(&rt, &qualifiers(function), &name(group, function));
    let (allow, vis) = (allow_deprecated(function), generated(&function.vis));
    // A default keeps the step out of rustc's list of what an impl lacks, but needs sized values.
    let mut values = function.param_types().chain([function.output()]);
    if function.body.is_none() && values.any(|ty| types::holds_self(&ty)) {
        let signature = signature.declared();
        return quote!(#[doc(hidden)] #signature;);
    }
    let proof = proofs::inherent::in_step(group, function, &header.values());
    let (signature, code) = (signature.defined(has_mutable_self), code(header.values()));
    quote!(#[doc(hidden)] #allow #hints #vis #signature { #proof #code })
}

/// A step's `code`, behind `#[deep_recursive]`'s check if one of its `members` has that mark. A tail
/// call comes in past the function's own check of the stack.
pub fn checked_if_deep(group: &Group, members: &[usize], code: TokenStream) -> TokenStream {
    let (rt, cx) = (Runtime::new(&group.runtime), local("cx"));
    if members.iter().any(|&member| group.members[member].deep_mark().is_some()) {
        quote!(#rt::deep::checked_step(#cx, #[inline(always)] move |#cx| { #code }))
    } else {
        code
    }
}

fn name(group: &Group, function: &Function) -> Ident {
    let name = function.ident();
    if group.home.has_free_members() {
        format_ident!("__{}_step", name, span = names::near(name.span()))
    } else {
        names::step(name)
    }
}

pub fn path(group: &Group, function: &Function) -> TokenStream {
    let (companion, step, turbofish) =
        (generated(function.ident()), name(group, function), turbofish(function));
    let path = if group.home.has_free_members() {
        quote!(#companion::Open_::#step)
    } else {
        sibling_path(group, &step)
    };
    quote!(#path #turbofish)
}
