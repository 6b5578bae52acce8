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
use syn::ExprPath;

/// The type in a twin whose `pointer` method returns the step.
pub fn holder(span: Span) -> Ident {
    Ident::new("Open_", span)
}

/// The constant in a twin that is the verdict on whether its function is open.
pub fn is_open(span: Span) -> Ident {
    Ident::new("__TAILCALL_IS_OPEN", span)
}

/// The search for one function's twin.
pub struct Lookup<'a> {
    rt: &'a TokenStream,
    function: &'a ExprPath,
    /// What an item of the body makes a bare name stand for.
    origin: Option<&'a Origin>,
    name: &'a Ident,
    span: Span,
}

impl<'a> Lookup<'a> {
    pub fn new(rt: &'a TokenStream, function: &'a ExprPath, scope: Option<&'a Scope>) -> Self {
        let name = syntax::last_ident(&function.path);
        let origin =
            scope.filter(|_| syntax::is_bare(function)).and_then(|scope| scope.origin(name));
        Self { rt, function, origin, name, span: near(name.span()) }
    }

    /// The function's step, which is an error unless it is open.
    pub fn step(&self) -> TokenStream {
        let Self { rt, function, name, span, .. } = *self;
        let (holder, turbofish) =
            (holder(span), function.path.segments.last().map(|last| &last.arguments));
        let pointer =
            |holder| quote_spanned!(span=> <#holder as #rt::Holder>::VALUE.pointer #turbofish());
        if !syntax::is_bare(function) {
            // Unlike a glob, this adds no error to that of a private callee.
            return self.import(&pointer(quote_spanned!(span=> __tailcall_callee::#holder)));
        }
        let (is_item, step) =
            (checks::is_one_item(rt, name), self.look_inside(&pointer(quote!(#holder))));
        quote_spanned!(span=> { #is_item #step })
    }

    /// For `code` that names an item of the twin. The item comes through a glob, since an
    /// unrelated module may have the function's name.
    pub fn look_inside(&self, code: &TokenStream) -> TokenStream {
        let (rt, span, name) = (self.rt, self.span, generated(self.name));
        // With any function of this name, the import succeeds for a typo or a variable too.
        let stand_in = syntax::is_bare(self.function)
            .then(|| quote_spanned!(span=> use #rt::breakpoint as #name;));
        let found = self.import(&quote_spanned!(span=> use __tailcall_callee::*; #code));
        quote_spanned!(span=> { use #rt::unmarked::*; #stand_in #found })
    }

    /// For `code` that names the twin, as `__tailcall_callee`.
    pub fn import(&self, code: &TokenStream) -> TokenStream {
        let Self { rt, function, origin, name, span } = *self;
        let (home, source) = match origin {
            // An item of the body hides an outer function, but would let its twin show through.
            Some(Origin::UnmarkedFunction) => (None, quote!(#rt::unmarked)),
            Some(Origin::Import(source)) => (None, generated(source)),
            // An import of `char` would be ambiguous, and one of `self::char` may find nothing.
            // The glob is for these names alone: one at every call would take quadratic time.
            None if syntax::is_bare(function) && known::is_built_in(&syntax::name(name)) => {
                let name = generated(name);
                let items = quote_spanned!(span=> pub use super::*; pub fn #name() {});
                let home = quote_spanned!(span=> mod __tailcall_home { #items });
                (Some(home), quote_spanned!(span=> __tailcall_home::#name))
            }
            None => (None, generated(&syntax::without_arguments(&function.path))),
        };
        quote_spanned!(span=> {
            #home
            use #rt::unmarked as __tailcall_callee;
            { use #source as __tailcall_callee; { #code } }
        })
    }
}
