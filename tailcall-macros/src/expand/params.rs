//! Takes parameters in under plain names, and binds the user's patterns to them again.

use super::body::Lowering;
use super::names::{self, generated, local};
use crate::model::{Function, Home, Mark, syntax, types};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::{Attribute, Block, FnArg, Meta, Pat, ReceiverKind, Stmt, Token, Type, parse_quote};

const LINT_LEVELS: &[&str] = &["allow", "expect", "warn", "deny", "forbid"];

/// `function` with its signature, and the body that `body` writes from its parameters' values.
pub fn redefine(
    function: &Function,
    assigns_self: bool,
    body: impl FnOnce(Vec<TokenStream>) -> TokenStream,
) -> TokenStream {
    let mut plain = function.clone();
    let mut values = Vec::new();
    for (index, input) in plain.sig.inputs.iter_mut().enumerate() {
        let mut name = function.param_ident(index).unwrap_or_else(|| names::argument(index));
        match input {
            FnArg::Receiver(receiver) => {
                receiver.mutability = assigns_self.then(<Token![mut]>::default);
                if let (true, ReceiverKind::Reference(..), Some(ty)) =
                    (assigns_self, &receiver.kind, function.receiver_type())
                {
                    receiver.kind = ReceiverKind::Typed(
                        <Token![:]>::default(),
                        Box::new(Type::Verbatim(generated(&ty))),
                    );
                }
            }
            FnArg::Typed(typed) => {
                // Clippy objects to using a name that says it is unused, unless a macro made it.
                if name.to_string().starts_with('_') {
                    name.set_span(names::near(name.span()));
                }
                typed.attrs.iter_mut().for_each(relax_expectation);
                // Clippy takes `mut` as a reason to pass a large value.
                let mutability =
                    is_mutable(&typed.pat).then(|| Token![mut](names::near(name.span())));
                *typed.pat = Pat::Verbatim(quote!(#mutability #name));
            }
        }
        values.push(name.into_token_stream());
    }
    plain.body = Some(block_like(function, body(values)));

    // Rustdoc shows patterns. It evaluates a `const fn`, though, so that needs its real body.
    let shows_pattern = (0..function.arity()).any(|index| function.param_ident(index).is_none());
    if shows_pattern && !function.is_const() {
        let documented = Function { body: Some(parse_quote!({ loop {} })), ..function.clone() };
        quote!(#[cfg(doc)] #documented #[cfg(not(doc))] #plain)
    } else {
        plain.into_token_stream()
    }
}

/// [`redefine`] for a function whose body has moved to another.
pub fn forward(
    function: &Function,
    body: impl FnOnce(Vec<TokenStream>) -> TokenStream,
) -> TokenStream {
    let mut function = function.clone();
    function
        .attrs
        .retain(|attribute| !Mark::TailRecursive.is(attribute) && !Mark::Trampoline.is(attribute));
    function.attrs.iter_mut().for_each(relax_expectation);
    redefine(&function, false, body)
}

/// The lint levels among an item's attributes, for code that has moved out of it.
pub fn lint_levels(attributes: &[Attribute]) -> TokenStream {
    let mut levels: Vec<Attribute> = attributes
        .iter()
        .cloned()
        .filter_map(|attribute| Some(Attribute { meta: lint_level(&attribute.meta)?, ..attribute }))
        .collect();
    levels.iter_mut().for_each(relax_expectation);
    quote!(#(#levels)*)
}

fn lint_level(meta: &Meta) -> Option<Meta> {
    if !meta.path().is_ident("cfg_attr") {
        return LINT_LEVELS.iter().any(|level| meta.path().is_ident(level)).then(|| meta.clone());
    }
    let parts = meta
        .require_list()
        .ok()?
        .parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)
        .ok()?;
    let (predicate, levels): (_, Vec<Meta>) =
        (parts.first()?, parts.iter().skip(1).filter_map(lint_level).collect());
    (!levels.is_empty()).then(|| parse_quote!(cfg_attr(#predicate, #(#levels),*)))
}

/// Once signature and body are apart, an expected lint fires in only one of them.
fn relax_expectation(attribute: &mut Attribute) {
    let allow = || Ident::new("allow", Span::call_site());
    match &mut attribute.meta {
        Meta::List(list) if list.path.is_ident("expect") => list.path = allow().into(),
        Meta::List(list) if list.path.is_ident("cfg_attr") => {
            let relax = |token: TokenTree| {
                if token.to_string() == "expect" { allow().into() } else { token }
            };
            list.tokens = list.tokens.clone().into_iter().map(relax).collect();
        }
        _ => {}
    }
}

/// `code` in the function's own braces.
pub fn block_like(function: &Function, code: TokenStream) -> Block {
    let brace_token = function.body.as_ref().map(|body| body.brace_token).unwrap_or_default();
    Block { brace_token, stmts: vec![Stmt::Expr(syn::Expr::Verbatim(code), None)] }
}

/// Binds each parameter around `code` as a call would, so that they drop in a call's order.
pub fn bind(
    lowering: &Lowering<'_>,
    function: &Function,
    values: &[TokenStream],
    code: TokenStream,
) -> TokenStream {
    let (rt, renames_self) = (&lowering.rt, lowering.unit.renames_self);
    let in_closure = matches!(lowering.group.home, Home::Closure);
    // Clippy would call the plain binding of a name that starts with `_` useless, hence `after`.
    let bind_one = |code, (index, (input, value)): (usize, (&FnArg, &TokenStream))| match input {
        FnArg::Receiver(syn::Receiver { mutability, self_token, .. }) if renames_self => {
            let name = Ident::new(names::RENAMED_SELF, self_token.span);
            quote!(let #mutability #name = #rt::after((), #value); #code)
        }
        FnArg::Receiver(syn::Receiver { self_token, .. }) if syntax::text(value) != "self" => {
            quote!(#self_token = #value; #code)
        }
        FnArg::Receiver(_) => code,
        FnArg::Typed(syn::PatType { attrs, pat, .. }) => {
            let Some(name) = function.param_ident(index) else {
                // What a pattern leaves behind, as `_` does, has to last until the call ends.
                let whole = local("whole");
                return quote!(let mut #whole = #value; #(#attrs)* let #pat = #whole; #code);
            };
            let is_silent = name.to_string().starts_with('_');
            let value = if is_silent { quote!(#rt::after((), #value)) } else { value.clone() };
            // Unlike a `let`, an `if let` draws `unused_assignments`, and Clippy does not count its
            // name among the locals around a closure. But it accepts `None`, takes no attribute,
            // and hides the move from a `const fn`. The tuple keeps an empty type from a warning.
            let is_possible =
                !syntax::is_capitalised(&name) && attrs.is_empty() && !function.is_const();
            if is_possible && (in_closure || is_mutable(pat)) {
                quote!(if let (#pat,) = (#value,) { #code } else { #rt::unreachable() })
            } else {
                quote!(#(#attrs)* let #pat = #value; #code)
            }
        }
    };
    function.sig.inputs.iter().zip(values).enumerate().rev().fold(code, bind_one)
}

fn is_mutable(pattern: &Pat) -> bool {
    matches!(pattern, Pat::Ident(variable) if variable.mutability.is_some())
}

/// A parameter's type as a local's annotation. Each call may give it other lifetimes.
pub fn inferred(ty: &Type, generics: &syn::Generics) -> TokenStream {
    let mut ty = ty.clone();
    types::replace_impl_traits(&mut ty, |_| parse_quote!(_));
    types::for_each_lifetime(&mut ty, |position, lifetime| {
        if !position.higher_ranked && generics.lifetimes().any(|param| param.lifetime == *lifetime)
        {
            *lifetime = types::anonymous();
        }
    });
    generated(&ty)
}

/// A generated signature, whose `self` is `mut` only where it has a body that assigns it.
pub struct Signature {
    /// Up to the parameters.
    pub before: TokenStream,
    pub receiver: Option<(Ident, Type)>,
    pub inputs: TokenStream,
    pub after: TokenStream,
}

impl Signature {
    pub fn declared(&self) -> TokenStream {
        self.defined(false)
    }

    pub fn defined(&self, assigns_self: bool) -> TokenStream {
        let Self { before, receiver, inputs, after } = self;
        let receiver = receiver.iter().map(|(this, ty)| receiver_parameter(this, ty, assigns_self));
        quote!(#before(#(#receiver,)* #inputs) #after)
    }
}

/// In its short form wherever it has one, as Clippy asks.
fn receiver_parameter(this: &Ident, ty: &Type, is_mutable: bool) -> TokenStream {
    let (mutability, written) = (is_mutable.then(<Token![mut]>::default), generated(ty));
    match types::as_reference(ty) {
        Some(syn::TypeReference { lifetime, mutability, elem, .. })
            if !is_mutable && syntax::text(elem) == "Self" =>
        {
            let borrow = generated(&quote!(&#lifetime #mutability));
            quote!(#borrow #this)
        }
        _ if syntax::text(ty) == "Self" => quote!(#mutability #this),
        _ => quote!(#mutability #this: #written),
    }
}
