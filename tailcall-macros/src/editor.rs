//! Shows rust-analyzer the code as it was written, so that a tail call acts as the call that it is.
//!
//! The errors still reach the editor, from the `cargo check` that it runs.

use proc_macro::{TokenStream, TokenTree};

/// Whether this process is rust-analyzer's macro server.
///
/// `cfg(rust_analyzer)` is not set in a dependency from git or a registry. The server also has an
/// environment variable, but a compiler could inherit that, and would then lose the guarantee.
pub fn is_running() -> bool {
    let program = std::env::current_exe().unwrap_or_default();
    program.file_name().is_some_and(|name| name.to_string_lossy().starts_with("rust-analyzer"))
}

/// What the user wrote inside a marker, without the `$crate;` that the runtime puts first.
pub fn contents(input: TokenStream) -> TokenStream {
    let is_end = |token: &TokenTree| matches!(token, TokenTree::Punct(mark) if *mark == ';');
    input.into_iter().skip_while(|token| !is_end(token)).skip(1).collect()
}

/// `tail!(call)` as `return call`.
pub fn returned(input: TokenStream) -> TokenStream {
    [quote::quote!(return).into(), contents(input)].into_iter().collect()
}
