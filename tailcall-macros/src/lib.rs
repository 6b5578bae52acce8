//! The procedural macros behind `tailcall-runtime`, which documents and re-exports them.
//!
//! Data moves one way. `model` reads the input, `calls` makes a table of each body's calls, `plan`
//! decides what becomes of them, and `expand` writes the tokens. `deep` needs only the model.

mod calls;
mod deep;
mod diagnostics;
mod editor;
mod expand;
mod model;
mod plan;
#[cfg(test)]
mod tests;

use model::Mark;
use proc_macro::TokenStream;

#[proc_macro_attribute]
#[allow(missing_docs, reason = "documented where it is re-exported")]
pub fn tail_recursive(options: TokenStream, item: TokenStream) -> TokenStream {
    if editor::is_running() {
        return item;
    }
    expand::attribute(Mark::TailRecursive, options.into(), item.into()).into()
}

#[proc_macro_attribute]
#[allow(missing_docs, reason = "documented where it is re-exported")]
pub fn trampoline(options: TokenStream, item: TokenStream) -> TokenStream {
    if editor::is_running() {
        return item;
    }
    expand::attribute(Mark::Trampoline, options.into(), item.into()).into()
}

#[proc_macro_attribute]
#[allow(missing_docs, reason = "documented where it is re-exported")]
pub fn deep_recursive(options: TokenStream, item: TokenStream) -> TokenStream {
    if editor::is_running() {
        return item;
    }
    deep::attribute(options.into(), item.into()).into()
}

#[doc(hidden)]
#[proc_macro_attribute]
pub fn deep_recursive_unsupported(_options: TokenStream, item: TokenStream) -> TokenStream {
    deep::unsupported(item.into()).into()
}

#[doc(hidden)]
#[proc_macro_attribute]
pub fn unchanged(_options: TokenStream, item: TokenStream) -> TokenStream {
    item
}

#[doc(hidden)]
#[proc_macro]
pub fn expand_tail(input: TokenStream) -> TokenStream {
    if editor::is_running() {
        return editor::returned(input);
    }
    expand::marker(model::Marker::Tail, input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn expand_non_tail(input: TokenStream) -> TokenStream {
    if editor::is_running() {
        return editor::contents(input);
    }
    expand::marker(model::Marker::NonTail, input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn expand_tail_fn(input: TokenStream) -> TokenStream {
    if editor::is_running() {
        return editor::contents(input);
    }
    expand::function_value(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn expand_tail_site(input: TokenStream) -> TokenStream {
    expand::site_in_macro(input.into()).into()
}
