//! `#[deep_recursive]`, which needs no analysis of calls.
//!
//! The attribute runs twice. As the user wrote it, it reports what is wrong and puts itself after
//! the item's other attributes, so that the check goes around whatever they make of a body. From
//! there it rewrites a `function`, or hands itself on to the `members` of a block.

mod const_fn;
mod errors;
mod function;
mod members;
mod parameters;
mod result;

use crate::model::fragments::parenthesise;
use crate::model::{runtime_path, syntax};
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::{Attribute, Item, Meta, Path, parse_quote};

/// Expands the attribute. The item is emitted whatever errors there are.
pub fn attribute(arguments: TokenStream, tokens: TokenStream) -> TokenStream {
    let tokens = parenthesise(tokens);
    let expansion = Options::parse(arguments)
        .and_then(|options| expand(&options, syn::parse2(tokens.clone())?));
    expansion.unwrap_or_else(|error| error.into_compile_error().into_iter().chain(tokens).collect())
}

/// What the attribute is on a target that cannot switch stacks.
pub fn unsupported(tokens: TokenStream) -> TokenStream {
    errors::unsupported_target().into_compile_error().into_iter().chain(tokens).collect()
}

struct Options {
    runtime: Path,
    /// The attribute has put itself after the item's others.
    is_last: bool,
}

impl Options {
    fn parse(arguments: TokenStream) -> syn::Result<Self> {
        let mut options = Self { runtime: parse_quote!(::tailcall_runtime), is_last: false };
        let parser = syn::meta::parser(|option| {
            if option.path.is_ident("crate") {
                options.runtime = runtime_path(&option)?;
            } else if option.path.is_ident("__last") {
                options.is_last = true;
            } else {
                return Err(errors::unknown_option(&option.path));
            }
            Ok(())
        });
        parser.parse2(arguments)?;
        Ok(options)
    }

    /// The attribute for its second run.
    fn last(&self) -> Meta {
        let runtime = &self.runtime;
        parse_quote!(#runtime::deep_recursive(__last, crate = #runtime))
    }
}

fn expand(options: &Options, mut item: Item) -> syn::Result<TokenStream> {
    let (runtime, last) = (&options.runtime, options.last());
    if !options.is_last {
        const_fn::refuse(&mut item)?;
    }
    let attributes = attributes_of(&mut item)?;
    // `#[trampoline]` may have put itself last too, and has to run first.
    if !options.is_last || has_tail_calls(attributes) {
        // Clippy and rustdoc get the item as it was written. Many lints look at how a function uses
        // its parameters, and would misjudge one that passes them all to a closure.
        attributes.push(parse_quote!(#[cfg_attr(not(any(clippy, doc)), #last)]));
        // Clippy still has to see the runtime's path, or an import of it would seem unused.
        attributes.push(parse_quote!(#[cfg_attr(clippy, #runtime::internal::deep::unchanged)]));
    } else if let Item::Fn(marked) = &mut item {
        if members::takes_the_check(&marked.attrs, &marked.sig) {
            function::add_check(&quote!(#runtime::internal::deep), marked);
        }
    } else {
        members::mark(&last, &mut item);
    }
    Ok(item.into_token_stream())
}

/// The attributes of an item that can be marked.
fn attributes_of(item: &mut Item) -> syn::Result<&mut Vec<Attribute>> {
    match item {
        Item::Fn(function) => Ok(&mut function.attrs),
        Item::Impl(block) => Ok(&mut block.attrs),
        Item::Trait(block) => Ok(&mut block.attrs),
        Item::Mod(module) if module.content.is_none() => Err(errors::module_in_a_file(module)),
        Item::Mod(module) => Ok(&mut module.attrs),
        _ => Err(errors::wrong_item()),
    }
}

fn has_tail_calls(attributes: &[Attribute]) -> bool {
    has_attribute(attributes, "tail_recursive") || has_attribute(attributes, "trampoline")
}

/// Whether one of the attributes has this name, by any path.
fn has_attribute(attributes: &[Attribute], name: &str) -> bool {
    attributes.iter().any(|it| syntax::ends_with(it.path(), name))
}

/// Whether one of the words is among the tokens, at any depth, and not as a lifetime.
fn mentions(tokens: &impl ToTokens, words: &[&str]) -> bool {
    let mut is_lifetime = false;
    tokens.to_token_stream().into_iter().any(|token| {
        let is_quote = matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '\'');
        match (token, std::mem::replace(&mut is_lifetime, is_quote)) {
            (TokenTree::Ident(ident), false) => words.iter().any(|word| ident == word),
            (TokenTree::Group(group), _) => mentions(&group.stream(), words),
            _ => false,
        }
    })
}
