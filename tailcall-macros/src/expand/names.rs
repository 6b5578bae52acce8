//! The names and spans of generated code.
//!
//! Locals and labels are hygienic. Items cannot be, so their names are ones that nobody would pick.

use crate::model::{Function, syntax};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt, format_ident, quote, quote_spanned};
use std::fmt::Display;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use syn::{Lifetime, Path, Token};

/// The path of the runtime's hidden module.
#[derive(Clone, Copy)]
pub struct Runtime<'a> {
    root: &'a Path,
    span: Span,
}

impl<'a> Runtime<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self { root, span: near(syntax::last_ident(root).span()) }
    }

    /// The same path, for an error that is to point at `span`.
    pub fn at(self, span: Span) -> Self {
        Self { span: near(span), ..self }
    }

    /// An import for a child module, and the path that means the same there.
    pub fn one_module_down(&self) -> (TokenStream, TokenStream) {
        let root = self.root.segments[0].ident.to_string();
        match root.as_str() {
            "crate" | "$crate" => (quote!(), quote!(#self)),
            _ if self.root.leading_colon.is_some() => (quote!(), quote!(#self)),
            "super" => (quote!(), quote!(super::#self)),
            "self" => {
                let rest = self.to_token_stream().into_iter().skip(1);
                (quote!(), quote!(super #(#rest)*))
            }
            _ => (quote! { use super::*; }, quote!(#self)),
        }
    }
}

/// Much of an expansion is this path, so it is written with no stream of its own.
impl ToTokens for Runtime<'_> {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let separator = Token![::](self.span);
        self.root.leading_colon.map(|_| separator).to_tokens(tokens);
        for segment in &self.root.segments {
            tokens.append(with_span(segment.ident.clone(), self.span));
            separator.to_tokens(tokens);
        }
        tokens.append(Ident::new("internal", self.span));
    }
}

/// The runtime's module for calls with this many arguments.
pub fn arity(rt: &Runtime<'_>, arguments: usize, span: Span) -> TokenStream {
    let module = format_ident!("arity{arguments}", span = span);
    quote_spanned!(span=> #rt::#module)
}

/// Whose locals and labels a name means. A `tail!` from inside a macro borrows the attribute's.
#[derive(Clone, Copy)]
pub struct Hygiene(pub Span);

impl Hygiene {
    pub fn own() -> Self {
        Self(Span::mixed_site())
    }

    /// Hygiene does not stop a constant or a function from taking a local's name, so the prefix
    /// does.
    pub fn local(self, name: impl Display) -> Ident {
        Ident::new(&format!("__{name}"), self.0)
    }

    pub fn label(self, name: impl Display) -> Lifetime {
        Lifetime::new(&format!("'{name}"), self.0)
    }
}

pub fn local(name: impl Display) -> Ident {
    Hygiene::own().local(name)
}

/// The same local, for an error that is to point at `span`.
pub fn local_at(name: impl Display, span: Span) -> Ident {
    Hygiene(near(span)).local(name)
}

pub fn label(name: impl Display) -> Lifetime {
    Hygiene::own().label(name)
}

/// A generated function's parameter.
pub fn argument(index: usize) -> Ident {
    local(format_args!("arg{index}"))
}

/// The fields of a tuple, for an error that is to point at `span`.
pub fn fields(tuple: &impl ToTokens, count: usize, span: Span) -> Vec<TokenStream> {
    let field = |index| syn::Index { span, ..syn::Index::from(index) };
    (0..count).map(field).map(|field| quote_spanned!(span=> #tuple.#field)).collect()
}

/// A span that errors show at `span`, and that lints know to be a macro's.
pub fn near(span: Span) -> Span {
    Span::mixed_site().located_at(span)
}

/// A copy of the user's type or path that lints skip, having already seen the original.
pub fn generated(tokens: &impl ToTokens) -> TokenStream {
    respan(tokens.to_token_stream(), &near)
}

/// Generated tokens, for an error that is to point at `span`.
pub fn respan_at(tokens: TokenStream, span: Span) -> TokenStream {
    respan(tokens, &|own| own.located_at(span))
}

fn respan(tokens: TokenStream, change: &dyn Fn(Span) -> Span) -> TokenStream {
    let respan_one = |token: TokenTree| {
        let span = change(token.span());
        let mut token = match token {
            TokenTree::Ident(ident) => return with_span(ident, span).into(),
            TokenTree::Group(group) => syntax::regroup(&group, respan(group.stream(), change)),
            other => other,
        };
        token.set_span(span);
        token
    };
    // Unlike `collect`, this does not send the tokens to the compiler yet.
    let mut respanned = TokenStream::new();
    respanned.extend(tokens.into_iter().map(respan_one));
    respanned
}

fn with_span(mut ident: Ident, span: Span) -> Ident {
    // Its span is all that says which crate it means.
    if ident != "$crate" {
        ident.set_span(span);
    }
    ident
}

/// The hidden method that takes a tail call to `name`. A call to a method that is not open fails
/// with "no method named", so the name has to say what is missing. Without the underscores, rustc
/// would list it beside an unused `name`, and then drop that warning as a macro's.
pub fn step(name: &Ident) -> Ident {
    format_ident!("__{}_marked_trampoline_open", name, span = near(name.span()))
}

/// The hidden function that returns [`step`] as a pointer.
pub fn pointer(name: &Ident) -> Ident {
    format_ident!("__{}_marked_trampoline_open_fn", name, span = near(name.span()))
}

/// The hidden method that says how an open method takes its receiver.
pub fn question(name: &Ident) -> Ident {
    format_ident!("__{}_is_open", name, span = near(name.span()))
}

/// The hidden method that says that an open block has left a method closed.
pub fn closed_question(name: &Ident) -> Ident {
    format_ident!("__{}_is_closed", name, span = near(name.span()))
}

/// The hidden method that stands for a trait method which cannot be open.
pub fn closed(name: &Ident) -> Ident {
    format_ident!("__{}_with_this_attribute", name, span = near(name.span()))
}

/// The hidden function that takes a method's receiver as an argument, as a pointer needs.
pub fn adapter(name: &Ident) -> Ident {
    format_ident!("__tailcall_adapt_{}", name, span = near(name.span()))
}

/// A name that only this function gives, even among functions with the same tokens.
pub fn unique(prefix: &str, function: &Function, span: Span) -> Ident {
    let place = format!("{:?}", function.ident().span());
    format_ident!("{prefix}{:016X}", hash_of((syntax::text(function), place)), span = span)
}

/// A name as a number, which can be a generic argument.
pub fn hash(name: &Ident) -> TokenStream {
    hash_of(syntax::name(name)).into_token_stream()
}

fn hash_of(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// A constant beside a free function, by which a path is known to lead to its module.
pub fn landmark(function: &Function, span: Span) -> Ident {
    unique("__TAILCALL_", function, span)
}

/// The macro through which a marker reaches the function around it. `use` falls back to an outer
/// name only if the inner import finds something, so this is a name that is always in scope.
pub fn context() -> Ident {
    Ident::new("i128", Span::call_site())
}

/// What `self` is called in a body that cannot have the real one.
pub const RENAMED_SELF: &str = "__self";
