//! Expands a `tail!` or `non_tail!` that the attribute did not see, such as one in a user's macro.
//!
//! The marker knows the call and not the function around it, so it offers every reading of the call
//! to the macro that `hidden` defines there, which picks one:
//!
//! ```text
//! tail { form name [generics] [await] [receiver] [arguments] { check } }
//!      { is_value, deferred call } { error in a closed function } { error in an unmarked one }
//! ```

use super::checks;
use super::deferred::Deferring;
use super::names::{self, Runtime};
use crate::analysis::{Kind, MAX_OPEN_ARITY};
use crate::diagnostics;
use crate::model::{Call, Callee, Marker, fragments, syntax};
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Error, Expr, Path, Token};

/// Splits the runtime's path, which the runtime's own macros put first, from the user's tokens.
pub fn split_runtime(input: TokenStream) -> syn::Result<(Path, TokenStream)> {
    let parser = |input: ParseStream<'_>| {
        let runtime = input.call(Path::parse_mod_style)?;
        input.parse::<Token![;]>()?;
        Ok((runtime, input.parse()?))
    };
    parser.parse2(fragments::parenthesise(input))
}

pub fn marker(marker: Marker, input: TokenStream) -> TokenStream {
    split_runtime(input)
        .and_then(|(runtime, contents)| expand(marker, &Runtime(&runtime), contents))
        .unwrap_or_else(Error::into_compile_error)
}

fn expand(marker: Marker, rt: &Runtime<'_>, contents: TokenStream) -> syn::Result<TokenStream> {
    // The attribute puts `@` before a call that it has dealt with.
    let mut tokens = contents.clone().into_iter();
    if matches!(tokens.next(), Some(TokenTree::Punct(first)) if first.as_char() == '@') {
        return Ok(tokens.collect());
    }
    let expr = syn::parse2::<Expr>(contents.clone()).ok();
    let call = expr.as_ref().and_then(Call::of);
    let call = call.ok_or_else(|| diagnostics::marker_needs_call(marker, &contents))?;
    let message = match (marker, call.bare_name()) {
        (Marker::Tail, _) => tail_message(rt, call, &contents),
        (Marker::NonTail, Some(name)) if !call.awaited => {
            let (turbofish, args) = (call.turbofish(), call.args);
            quote!(non_tail #name #turbofish(#args))
        }
        (Marker::NonTail, _) => return Ok(contents),
    };
    let context = names::context();
    Ok(quote!({
        use #rt::outside as __tailcall;
        { use #context as __tailcall; (__tailcall!(#message)) }
    }))
}

fn tail_message(rt: &Runtime<'_>, call: Call<'_>, written: &TokenStream) -> TokenStream {
    let (jump, exit) = (as_jump(rt, call), as_exit(rt, call, written));
    let refused = diagnostics::hidden_jump_refused(written).into_compile_error();
    let outside = diagnostics::tail_outside_marked_function(written).into_compile_error();
    quote!(tail { #jump } { #exit } { #refused } { #outside })
}

fn as_jump(rt: &Runtime<'_>, call: Call<'_>) -> TokenStream {
    let form = match call.callee {
        Callee::Method(_) => quote!(method),
        Callee::Path(path) if syntax::is_bare(path) => quote!(free),
        Callee::Path(path) if syntax::is_qualified_by(path, "self") => quote!(free),
        Callee::Path(path) if syntax::is_qualified_by(path, "Self") => quote!(associated),
        _ => quote!(other),
    };
    let generics: TokenStream =
        call.generic_args().join(" ").parse().unwrap_or_else(|_| quote!(other));
    let (name, args, wait) = (call.name(), call.args, call.awaited.then(|| quote!(await)));
    let receiver = call.receiver().map(|receiver| {
        syntax::as_ident(receiver)
            .map_or_else(|| receiver.to_token_stream(), ToTokens::to_token_stream)
    });
    let check = call.bare_name().map(|name| checks::is_one_item(rt, name));
    quote!(#form #name [#generics] [#wait] [#receiver] [#args] { #check })
}

fn as_exit(rt: &Runtime<'_>, call: Call<'_>, written: &TokenStream) -> TokenStream {
    let (builder, kind) = (Deferring::new(rt, call, None), Kind::of(call.callee, |_| Kind::Value));
    let deferred = match (kind, call.bare_name()) {
        (Kind::Standard, _) => diagnostics::tail_to_std(written).into_compile_error(),
        _ if call.args.len() > MAX_OPEN_ARITY => {
            diagnostics::too_many_arguments(written).into_compile_error()
        }
        (_, Some(name)) => {
            let (function, value) = (builder.build(Kind::Function), builder.build(Kind::Value));
            quote!(__tailcall_pick! { #name { #function } { #value } })
        }
        (_, None) => builder.build(kind),
    };
    let is_value = kind == Kind::Value;
    quote!(#is_value, #deferred)
}
