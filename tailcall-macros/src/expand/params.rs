//! Takes parameters in under plain names, and binds the user's patterns to them again.

use super::names::{self, Runtime, generated, local};
use crate::model::{Function, Group, Home, Mark, syntax, types};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Attribute, Block, FnArg, Meta, Pat, ReceiverKind, Stmt, Token, Type, parse_quote};

const LINT_LEVELS: &[&str] = &["allow", "expect", "warn", "deny", "forbid"];

/// `function` with its signature, and the body that `body` writes from its parameters' values.
pub fn redefine(
    function: &Function,
    assigns_self: bool,
    body: impl FnOnce(Vec<TokenStream>) -> TokenStream,
) -> TokenStream {
    let mut plain = function.clone();
    plain.attrs.retain(|it| !Mark::TailRecursive.is(it) && !Mark::Trampoline.is(it));
    let mut values = Vec::new();
    for (index, input) in plain.sig.inputs.iter_mut().enumerate() {
        let mut name = function.param_ident(index).unwrap_or_else(|| names::argument(index));
        match input {
            FnArg::Receiver(receiver) => {
                receiver.mutability = assigns_self.then(|| receiver.mutability.unwrap_or_default());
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
    mut function: Function,
    body: impl FnOnce(Vec<TokenStream>) -> TokenStream,
) -> TokenStream {
    function.attrs.iter_mut().for_each(relax_expectation);
    redefine(&function, false, body)
}

/// The lint levels among an item's attributes, for code that has moved out of it.
pub fn lint_levels(attributes: &[Attribute]) -> TokenStream {
    let is_level = |it: &&Attribute| LINT_LEVELS.iter().any(|level| it.path().is_ident(level));
    let mut levels: Vec<Attribute> = attributes.iter().filter(is_level).cloned().collect();
    levels.iter_mut().for_each(relax_expectation);
    quote!(#(#levels)*)
}

/// Once signature and body are apart, an expected lint fires in only one of them.
fn relax_expectation(attribute: &mut Attribute) {
    if let Meta::List(list) = &mut attribute.meta {
        if list.path.is_ident("expect") {
            list.path = Ident::new("allow", Span::call_site()).into();
        }
    }
}

/// `code` in the function's own braces.
pub fn block_like(function: &Function, code: TokenStream) -> Block {
    let brace_token = function.body.as_ref().map(|body| body.brace_token).unwrap_or_default();
    Block { brace_token, stmts: vec![Stmt::Expr(syn::Expr::Verbatim(code), None)] }
}

/// Binds a parameter as a call would. A receiver is bound only if it has been renamed.
pub fn bind(
    rt: &Runtime<'_>,
    function: &Function,
    index: usize,
    value: &TokenStream,
) -> TokenStream {
    // Clippy calls a plain binding useless if it keeps the name, or if that starts with `_`.
    let disguised = || quote!(#rt::after((), #value));
    match (&function.sig.inputs[index], function.param_ident(index)) {
        (FnArg::Receiver(syn::Receiver { mutability, self_token, .. }), _) => {
            let (name, value) = (Ident::new(names::RENAMED_SELF, self_token.span), disguised());
            quote!(let #mutability #name = #value;)
        }
        (FnArg::Typed(syn::PatType { attrs, pat, .. }), Some(name)) => {
            let seems_useless = name.to_string().starts_with('_') || name == value.to_string();
            let value = if seems_useless { &disguised() } else { value };
            quote!(#(#attrs)* let #pat = #value;)
        }
        // What a pattern leaves behind, as `_` does, has to last until the call ends.
        (FnArg::Typed(syn::PatType { attrs, pat, .. }), None) => {
            let whole = local("whole");
            quote!(let mut #whole = #value; #(#attrs)* let #pat = #whole;)
        }
    }
}

/// [`bind`], and then `code`.
pub fn bind_around(
    group: &Group,
    function: &Function,
    index: usize,
    value: &TokenStream,
    code: &TokenStream,
) -> TokenStream {
    let rt = Runtime::new(&group.runtime);
    // Unlike a `let`, an `if let` draws `unused_assignments`, and Clippy does not count its name
    // among the locals around a closure. But it accepts `None`, takes no attribute, and hides the
    // move from a `const fn`. The tuple keeps an empty type from a warning.
    match (&function.sig.inputs[index], function.param_ident(index)) {
        (FnArg::Typed(syn::PatType { attrs, pat, .. }), Some(name))
            if (is_mutable(pat) || matches!(group.home, Home::Closure))
                && !syntax::is_capitalised(&name)
                && attrs.is_empty()
                && !function.is_const() =>
        {
            quote!(if let (#pat,) = (#value,) { #code } else { #rt::unreachable() })
        }
        _ => TokenStream::from_iter([bind(&rt, function, index, value), code.clone()]),
    }
}

fn is_mutable(pattern: &Pat) -> bool {
    matches!(pattern, Pat::Ident(variable) if variable.mutability.is_some())
}

/// A parameter's type as a local's annotation. Each call may give it other lifetimes, and the
/// call that stands beside each jump checks them.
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
