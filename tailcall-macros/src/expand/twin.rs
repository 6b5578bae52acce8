//! Finds the twin module of the function at a path, and calls it `__tailcall_callee`.
//!
//! A function with no twin imports nothing into the type namespace, so the runtime's `unmarked`
//! shows through from the block outside.

use super::names::{generated, near};
use crate::analysis::{Origin, Scope};
use crate::model::{syntax, types};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::Path;

/// For `code` that accepts a function with no twin.
pub fn probe(rt: &TokenStream, path: &Path, scope: &Scope, code: &TokenStream) -> TokenStream {
    let written = generated(&syntax::without_arguments(path));
    import(rt, path, &written, Some(scope), code)
}

/// For `code` that needs the twin. A bare name keeps its span, so that a variable which we cannot
/// see makes the import an error.
pub fn require(
    rt: &TokenStream,
    path: &Path,
    scope: Option<&Scope>,
    code: &TokenStream,
) -> TokenStream {
    let plain = syntax::without_arguments(path);
    let written = plain.get_ident().map_or_else(|| generated(&plain), ToTokens::to_token_stream);
    import(rt, path, &written, scope, code)
}

fn import(
    rt: &TokenStream,
    path: &Path,
    written: &TokenStream,
    scope: Option<&Scope>,
    code: &TokenStream,
) -> TokenStream {
    let name = syntax::last_ident(path);
    let (span, copy) = (near(name.span()), generated(name));
    if is_primitive(path) {
        // An import of `char` would be ambiguous, though a path through it is not.
        return quote_spanned!(span=> { use self::#copy as __tailcall_callee; #code });
    }
    // An item of the body hides an outer function, but would let that function's twin show through.
    let origin = scope.filter(|_| path.segments.len() == 1).and_then(|scope| scope.origin(name));
    let (mention, source) = match origin {
        Some(Origin::UnmarkedFunction) => (Some(copy), quote!(#rt::unmarked)),
        Some(Origin::Import(source)) => (Some(copy), generated(source)),
        None => (None, written.clone()),
    };
    let mention = mention.into_iter();
    quote_spanned!(span=> {
        use #rt::unmarked as __tailcall_callee;
        { #(use #mention as _;)* use #source as __tailcall_callee; { #code } }
    })
}

pub fn is_primitive(path: &Path) -> bool {
    path.segments.len() == 1 && types::is_primitive_name(&syntax::name(syntax::last_ident(path)))
}
