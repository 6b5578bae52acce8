//! How generated code names and calls the user's functions.

use super::names::{generated, local, near};
use crate::model::{Function, Group, Home, syntax};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

/// A path that names exactly this member, with its own generic arguments.
pub fn own_path(group: &Group, function: &Function) -> TokenStream {
    let path = sibling_path(group, &generated(function.ident()));
    let turbofish = turbofish(function);
    quote!(#path #turbofish)
}

/// The path of a function that stands among the members.
pub fn sibling_path(group: &Group, name: &impl ToTokens) -> TokenStream {
    match (&group.home, group.home.trait_path().map(generated)) {
        (_, Some(trait_path)) => quote!(<Self as #trait_path>::#name),
        (Home::Module, _) => quote!(self::#name),
        (Home::Free | Home::Closure, _) => quote!(#name),
        _ => quote!(Self::#name),
    }
}

/// Wraps a call that `function` makes on its own behalf, whose contract its caller has accepted.
pub fn call_as(function: &Function, call: TokenStream) -> TokenStream {
    if function.is_unsafe() { quote!(unsafe { #call }) } else { call }
}

pub fn allow_deprecated(function: &Function) -> Option<TokenStream> {
    function.has_attribute("deprecated").then(|| quote!(#[allow(deprecated)]))
}

/// `::<T, N>`, which passes a function's own generic arguments on.
pub fn turbofish(function: &Function) -> TokenStream {
    let own = function.generic_idents();
    if own.is_empty() { TokenStream::new() } else { generated(&quote!(::<#(#own),*>)) }
}

/// The path that still reaches a function whose name a decoy has taken.
pub fn past_decoy(group: &Group, name: &Ident) -> TokenStream {
    match group.home {
        Home::Module => generated(&quote!(self::#name)),
        _ => format_ident!("__tailcall_{}", name, span = near(name.span())).into_token_stream(),
    }
}

/// An import that gives a member its name back from the decoy.
pub fn uncover(group: &Group, member: usize) -> TokenStream {
    let name = group.members[member].ident();
    let (real, name) = (past_decoy(group, name), generated(name));
    quote!(use #real as #name;)
}

/// [`sibling_path`] for code inside a body, which may have imported another trait of the same name.
pub fn past_body(group: &Group, name: &TokenStream) -> TokenStream {
    let Some(last) = group.home.trait_path().and_then(|path| path.segments.last()) else {
        return sibling_path(group, name);
    };
    let arguments = generated(&last.arguments);
    quote!(<Self as __TailcallTrait #arguments>::#name)
}

/// The import that [`past_body`] needs, to stand before the body.
pub fn trait_alias(group: &Group) -> Option<TokenStream> {
    let path = generated(&syntax::without_arguments(group.home.trait_path()?));
    Some(quote!(use #path as __TailcallTrait;))
}

/// `path`, which names `function` where plain Rust would not have, or would not have warned.
pub fn without_deprecation(function: &Function, path: TokenStream) -> TokenStream {
    let named = local("function");
    match allow_deprecated(function) {
        Some(allow) => quote!({ #allow let #named = #path; #named }),
        None => path,
    }
}
