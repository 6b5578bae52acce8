//! Finds the *companion* of the function at a path: the hidden module of the same name that an open
//! function has. `use` brings in both, so the companion is found wherever the function is.
//!
//! ```text
//! use rt::companion::unmarked as callee;      // shows through if there is no companion
//! { use path::to::f as callee; { callee::Open_ } }
//! ```

use super::names::{Runtime, generated, local_at, near};
use crate::calls::{Origin, Scope, known};
use crate::model::syntax;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ExprPath;

/// The search for one function's companion.
pub struct Lookup<'a> {
    rt: &'a Runtime<'a>,
    function: &'a ExprPath,
    /// What an item of the body makes a bare name stand for.
    origin: Option<&'a Origin>,
    name: &'a Ident,
    span: Span,
}

impl<'a> Lookup<'a> {
    pub fn new(rt: &'a Runtime<'a>, function: &'a ExprPath, scope: &'a Scope) -> Self {
        let name = syntax::last_ident(&function.path);
        let origin = scope.origin(name).filter(|_| syntax::is_bare(function));
        Self { rt, function, origin, name, span: near(name.span()) }
    }

    /// The function that `written` names, and its step. It is an error unless that function is
    /// open.
    pub fn with_step(&self, written: &TokenStream) -> TokenStream {
        let Self { rt, function, span, .. } = *self;
        let turbofish = function.path.segments.last().map(|last| &last.arguments);
        let found = local_at("found", span);
        let step_in = |holder| {
            let holder = quote_spanned!(span=> #rt::companion::holder::<#holder>(#holder));
            quote_spanned!(span=> #rt::companion::is_the_open_one(#holder.step #turbofish(#found)))
        };
        let step = if syntax::is_bare(function) {
            self.look_inside("Open_", &step_in(quote_spanned!(span=> Open_)))
        } else {
            // Unlike a glob, this adds no error to that of a private callee.
            self.import(&step_in(quote_spanned!(span=> __tailcall_callee::Open_)))
        };
        // As a constant, it adds no function to those that rustc recurses through on a long chain.
        quote_spanned!(span=> const { let #found = #written; (#found, #step) })
    }

    /// For `code` that names `item` of the companion. That comes through a glob, since an
    /// unrelated module may have the function's name.
    pub fn look_inside(&self, item: &str, code: &TokenStream) -> TokenStream {
        let (rt, span, name) = (self.rt, self.span, generated(self.name));
        let item = Ident::new(item, span);
        let mut fallbacks = quote_spanned!(span=> use #rt::companion::unmarked::#item;);
        // With any function of this name, the import succeeds for a typo or a variable too.
        if syntax::is_bare(self.function) {
            fallbacks.extend(quote_spanned!(span=> use #rt::unlikely as #name;));
        }
        self.import_over(&fallbacks, &quote_spanned!(span=> use __tailcall_callee::*; #code))
    }

    /// For `code` that names the companion, as `__tailcall_callee`.
    pub fn import(&self, code: &TokenStream) -> TokenStream {
        self.import_over(&TokenStream::new(), code)
    }

    fn import_over(&self, fallbacks: &TokenStream, code: &TokenStream) -> TokenStream {
        let Self { rt, function, origin, name, span } = *self;
        let (home, source) = match origin {
            // An item of the body hides an outer function, but would let its companion show
            // through.
            Some(Origin::UnmarkedFunction) => (None, quote!(#rt::companion::unmarked)),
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
            #home #fallbacks
            use #rt::companion::unmarked as __tailcall_callee;
            { use #source as __tailcall_callee; { #code } }
        })
    }
}
