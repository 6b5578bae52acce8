//! Writes the tokens that a plan calls for.
//!
//! `item` lays out the functions of each unit, `body` fills in the one that holds the user's code,
//! and `sites` rewrites the calls in it. There are two back ends, which do not know each other:
//! `loops` for jumps, and `chain` for calls through the runtime. Both take their `proofs` from
//! here.

mod body;
mod caller;
mod chain;
mod companion;
mod in_macros;
mod item;
mod loops;
mod marker;
mod names;
mod params;
mod paths;
mod proofs;
mod rename;
mod shared_function;
mod sites;

pub use in_macros::site as site_in_macro;
pub use marker::{function_value, marker};

use crate::model::{Group, Mark, Options, cfg, fragments, syntax};
use crate::{diagnostics, plan};
use proc_macro2::{Delimiter, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Error, Item, parse_quote};

/// Parsing recurses on brackets, and the compiler's stack is not ours to enlarge.
const MAX_DEPTH: usize = 256;

/// Expands either attribute. The item is emitted whatever errors there are.
pub fn attribute(mark: Mark, arguments: TokenStream, tokens: TokenStream) -> TokenStream {
    let (options, bad_option) = Options::parse(mark, arguments.clone());
    let expansion = parse(&tokens).and_then(|mut item| {
        if options.is_settled {
            cfg::settle(&mut item);
        }
        match bad_option {
            // After a bad option, other errors may only follow from it.
            Some(_) => expand(mark, options, item, &tokens, false),
            None => postpone(mark, &options, &arguments, &mut item, &tokens)
                .map_or_else(|| expand(mark, options, item, &tokens, true), Ok),
        }
    });
    let expansion = expansion
        .unwrap_or_else(|error| error.into_compile_error().into_iter().chain(tokens).collect());
    bad_option.map(Error::into_compile_error).into_iter().chain([expansion]).collect()
}

fn parse(tokens: &TokenStream) -> syn::Result<Item> {
    let brackets = syntax::brackets(tokens.clone());
    if brackets.iter().any(|&(_, depth)| depth > MAX_DEPTH) {
        return Err(diagnostics::too_deep(MAX_DEPTH));
    }
    let has_fragments = brackets.iter().any(|&(delimiter, _)| delimiter == Delimiter::None);
    syn::parse2(if has_fragments {
        fragments::parenthesise(tokens.clone())
    } else {
        tokens.clone()
    })
}

/// The item with the attribute on it again, if the compiler has to finish it first.
fn postpone(
    mark: Mark,
    options: &Options,
    arguments: &TokenStream,
    item: &mut Item,
    tokens: &TokenStream,
) -> Option<TokenStream> {
    let (runtime, name) = (&options.runtime, format_ident!("{}", mark.name()));
    let is_block = matches!(
        item,
        Item::Mod(syn::ItemMod { content: Some(_), .. }) | Item::Impl(_) | Item::Trait(_)
    );
    let can_be_marked = matches!(item, Item::Fn(_))
        || (mark == Mark::Trampoline
            && is_block
            && (options.open || !matches!(item, Item::Trait(_))));
    match item {
        _ if options.is_settled || !can_be_marked => None,
        // Another attribute may add a method, and in an open trait's impl each needs its step.
        Item::Impl(block)
            if options.open
                && !options.is_last
                && block.trait_.is_some()
                && !block.attrs.is_empty() =>
        {
            block.attrs.push(parse_quote!(#[#runtime::#name(__last, #arguments)]));
            Some(block.to_token_stream())
        }
        _ if !tokens.to_string().contains("cfg") => None,
        _ => {
            let questions = Some(cfg::questions(item)).filter(|it| !it.is_empty())?;
            Some(quote!(#[#runtime::#name(__settled, #arguments)] #questions #item))
        }
    }
}

fn expand(
    mark: Mark,
    options: Options,
    item: Item,
    tokens: &TokenStream,
    reports: bool,
) -> syn::Result<TokenStream> {
    if let (Mark::Trampoline, Item::Type(alias)) = (mark, &item) {
        return Ok(chain::alias::expand(&options.runtime, alias.clone(), tokens));
    }
    let (group, container) = Group::read(mark, options, item)?;
    let plan = plan::plan(&group);
    let errors = plan.errors.iter().filter(|_| reports).map(Error::to_compile_error);
    Ok(errors.chain([item::expand(&group, &plan, container)]).collect())
}
