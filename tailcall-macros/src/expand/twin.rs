//! Finds the twin module of the function at a path.
//!
//! A function with no twin imports nothing into the type namespace, so the runtime's `unmarked`
//! shows through from the block outside.

use super::checks;
use super::names::{generated, near};
use crate::analysis::{Origin, Scope, known};
use crate::model::syntax;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Path;

/// The type in a twin whose `pointer` method returns the step.
pub fn holder(span: Span) -> Ident {
    Ident::new("Open_", span)
}

/// The constant in a twin that is the verdict on whether its function is open.
pub fn is_open(span: Span) -> Ident {
    Ident::new("__TAILCALL_IS_OPEN", span)
}

/// The step of the function at `path`, which is an error unless it is open.
pub fn step(rt: &TokenStream, path: &Path, scope: Option<&Scope>) -> TokenStream {
    let name = syntax::last_ident(path);
    let (span, turbofish) = (near(name.span()), path.segments.last().map(|last| &last.arguments));
    let holder = holder(span);
    let pointer =
        |holder| quote_spanned!(span=> <#holder as #rt::Holder>::VALUE.pointer #turbofish());
    if !is_bare(path) {
        // Unlike a glob, this adds no error to that of a private callee.
        return import(
            rt,
            path,
            scope,
            &pointer(quote_spanned!(span=> __tailcall_callee::#holder)),
        );
    }
    let (is_item, step) =
        (checks::is_one_item(rt, name), look_inside(rt, path, scope, &pointer(quote!(#holder))));
    quote_spanned!(span=> { #is_item #step })
}

/// For `code` that names an item of the twin. The item comes through a glob, since an unrelated
/// module may have the function's name.
pub fn look_inside(
    rt: &TokenStream,
    path: &Path,
    scope: Option<&Scope>,
    code: &TokenStream,
) -> TokenStream {
    let name = syntax::last_ident(path);
    let (span, copy) = (near(name.span()), generated(name));
    // With any function of this name, the import succeeds for a typo or a variable too.
    let stand_in = is_bare(path).then(|| quote_spanned!(span=> use #rt::breakpoint as #copy;));
    let found = import(rt, path, scope, &quote_spanned!(span=> use __tailcall_callee::*; #code));
    quote_spanned!(span=> { use #rt::unmarked::*; #stand_in #found })
}

/// For `code` that names the twin, as `__tailcall_callee`.
pub fn import(
    rt: &TokenStream,
    path: &Path,
    scope: Option<&Scope>,
    code: &TokenStream,
) -> TokenStream {
    let name = syntax::last_ident(path);
    let (span, copy) = (near(name.span()), generated(name));
    // An item of the body hides an outer function, but would let that function's twin show through.
    let mut home = None;
    let source = match scope.filter(|_| is_bare(path)).and_then(|scope| scope.origin(name)) {
        Some(Origin::UnmarkedFunction) => quote!(#rt::unmarked),
        Some(Origin::Import(source)) => generated(source),
        // An import of `char` would be ambiguous, and one of `self::char` may find nothing. The glob
        // is for these names alone, since one at every call would take quadratic time.
        None if is_bare(path) && known::is_built_in(&syntax::name(name)) => {
            home = Some(
                quote_spanned!(span=> mod __tailcall_home { pub use super::*; pub fn #copy() {} }),
            );
            quote_spanned!(span=> __tailcall_home::#copy)
        }
        None => generated(&syntax::without_arguments(path)),
    };
    quote_spanned!(span=> {
        #home
        use #rt::unmarked as __tailcall_callee;
        { use #source as __tailcall_callee; { #code } }
    })
}

fn is_bare(path: &Path) -> bool {
    path.segments.len() == 1 && path.leading_colon.is_none()
}
