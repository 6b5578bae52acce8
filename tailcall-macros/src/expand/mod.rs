//! Writes the tokens that a plan calls for.
//!
//! `item` lays out the functions of each unit, `body` fills in the one that holds the user's code,
//! and `sites` rewrites the calls in it: a `jump` within a loop, or an `exit` through the runtime.

mod body;
mod checks;
mod exit;
mod hidden;
mod item;
mod jump;
mod names;
mod open;
mod params;
mod receiver;
mod shared;
mod sites;
mod value;

pub use hidden::marker;
pub use value::function_value;

use crate::analysis;
use crate::model::{Group, Mark, Options, cfg, fragments};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Error, Item};

/// Expands either attribute. The item is emitted whatever errors there are.
pub fn attribute(mark: Mark, arguments: TokenStream, tokens: TokenStream) -> TokenStream {
    let (options, bad_option) = Options::parse(mark, arguments.clone());
    let expansion = syn::parse2(fragments::parenthesise(tokens.clone())).and_then(|mut item: Item| {
        if let Some(cfg::Split { predicate, when_true, when_false }) = cfg::split(&mut item).filter(|_| bad_option.is_none()) {
            let (runtime, name) = (&options.runtime, format_ident!("{}", mark.name()));
            let again = quote!(#[#runtime::#name(#arguments)]);
            return Ok(quote!(#[cfg(#predicate)] #again #when_true #[cfg(not(#predicate))] #again #when_false));
        }
        if let (Mark::Trampoline, Item::Type(alias)) = (mark, &item) {
            return value::alias(&options.runtime, alias.clone());
        }
        let (group, container) = Group::read(mark, options, item)?;
        let plan = analysis::plan(&group);
        let errors = plan.errors.iter().filter(|_| bad_option.is_none()).map(Error::to_compile_error);
        Ok(errors.chain([item::expand(&group, &plan, container)]).collect())
    });
    let expansion = expansion
        .unwrap_or_else(|error| error.into_compile_error().into_iter().chain(tokens).collect());
    bad_option.map(Error::into_compile_error).into_iter().chain([expansion]).collect()
}
