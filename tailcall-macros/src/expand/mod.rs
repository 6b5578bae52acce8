//! Writes the tokens that a plan calls for.
//!
//! `item` lays out the functions of each unit, `body` fills in the one that holds the user's code,
//! and `sites` rewrites the calls in it: a `jump` within a loop, or an `exit` through the runtime.

mod body;
mod checks;
mod deferred;
mod exit;
mod hidden;
mod item;
mod jump;
mod marker;
mod names;
mod open;
mod params;
mod paths;
mod pointer;
mod receiver;
mod rename;
mod shared;
mod sites;
mod twin;
mod value;

pub use marker::marker;
pub use value::function_value;

use crate::analysis;
use crate::model::{Group, Mark, Options, cfg, fragments};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{Error, Item, parse_quote};

/// Expands either attribute. The item is emitted whatever errors there are.
pub fn attribute(mark: Mark, arguments: TokenStream, tokens: TokenStream) -> TokenStream {
    let (options, bad_option) = Options::parse(mark, arguments.clone());
    let item = syn::parse2(fragments::parenthesise(tokens.clone()));
    let expansion = item.and_then(|mut item| match bad_option {
        // After a bad option, other errors may only follow from it.
        Some(_) => expand(mark, options, item, &tokens, false),
        None => postpone(mark, &options, &arguments, &mut item)
            .map_or_else(|| expand(mark, options, item, &tokens, true), Ok),
    });
    let expansion = expansion
        .unwrap_or_else(|error| error.into_compile_error().into_iter().chain(tokens).collect());
    bad_option.map(Error::into_compile_error).into_iter().chain([expansion]).collect()
}

/// The item with the attribute on it again, if the compiler has to finish it first.
fn postpone(
    mark: Mark,
    options: &Options,
    arguments: &TokenStream,
    item: &mut Item,
) -> Option<TokenStream> {
    let (runtime, name) = (&options.runtime, format_ident!("{}", mark.name()));
    if let (Item::Impl(block), Some(_), false) = (&mut *item, options.open, options.is_last) {
        // Another attribute may add a method, and in an open trait's impl each needs its step.
        if block.trait_.is_some() && !block.attrs.is_empty() {
            block.attrs.push(parse_quote!(#[#runtime::#name(__last, #arguments)]));
            return Some(block.to_token_stream());
        }
    }
    let cfg::Split { predicate, when_true, when_false } = cfg::split(item)?;
    let again = quote!(#[#runtime::#name(#arguments)]);
    Some(quote!(#[cfg(#predicate)] #again #when_true #[cfg(not(#predicate))] #again #when_false))
}

fn expand(
    mark: Mark,
    options: Options,
    item: Item,
    tokens: &TokenStream,
    reports: bool,
) -> syn::Result<TokenStream> {
    if let (Mark::Trampoline, Item::Type(alias)) = (mark, &item) {
        return value::alias(&options.runtime, alias.clone(), tokens);
    }
    let (group, container) = Group::read(mark, options, item)?;
    let plan = analysis::plan(&group);
    let errors = plan.errors.iter().filter(|_| reports).map(Error::to_compile_error);
    Ok(errors.chain([item::expand(&group, &plan, container)]).collect())
}
