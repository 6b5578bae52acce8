//! What the code for a site needs to know about the function around it.

use super::names::{Hygiene, Runtime};
use crate::calls::Body;
use crate::model::{Function, Group, Home, types};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::Generics;

pub struct Caller<'a> {
    pub group: &'a Group,
    pub function: &'a Function,
    pub body: &'a Body,
    pub rt: Runtime<'a>,
    pub hygiene: Hygiene,
    /// The body is a step's own, so a result goes to the chain.
    pub ends_chain: bool,
}

impl Caller<'_> {
    /// A statement that leaves the body with `result`.
    pub fn give(&self, result: &TokenStream) -> TokenStream {
        let (cx, rt) = (self.hygiene.local("cx"), &self.rt);
        // A result that never comes would make a plain `return` unreachable code.
        if types::is_never(&self.function.output()) {
            return quote!(let _: #rt::Never = match () { () => { #result } };);
        }
        let result = quote!(if true { #result } else { #rt::unreachable() });
        if self.ends_chain { quote!(return #cx.finish(#result);) } else { quote!(return #result;) }
    }

    /// The type parameters that the body can name.
    pub fn type_parameters(&self) -> Vec<Ident> {
        let names = |it: &Generics| it.type_params().map(|it| it.ident.clone()).collect::<Vec<_>>();
        let outer = match &self.group.home {
            Home::Impl(header) => names(&header.generics),
            Home::Trait(_) => vec![Ident::new("Self", Span::call_site())],
            _ => Vec::new(),
        };
        [outer, names(&self.function.sig.generics)].concat()
    }

    /// Whether this may be a trait's method, for all that its attribute is told.
    pub fn may_be_in_trait_impl(&self) -> bool {
        matches!(
            (&self.group.home, &self.function.vis),
            (Home::Associated, syn::Visibility::Inherited)
        ) && !self.function.is_const()
    }
}

/// A tail call, as either back end makes it:
///
/// ```text
/// { prepare; if false { real } else { leave } }
/// ```
pub struct Departure {
    /// Statements that evaluate the operands, once and where the user wrote them.
    pub prepare: TokenStream,
    /// The user's call on those values, for the compiler to check.
    pub real: Option<TokenStream>,
    pub leave: TokenStream,
}
