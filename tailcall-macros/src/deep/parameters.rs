//! Moves a function's patterns from its signature to where its body now is.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::{Attribute, FnArg, Meta, Pat, PatIdent, Signature, parse_quote};

/// A parameter other than `self`.
pub struct Parameter {
    /// What the signature now calls it.
    name: Ident,
    /// Whether `name` is the pattern's own, which then takes the whole value.
    is_named: bool,
    pattern: Pat,
    attributes: Vec<Attribute>,
}

/// Leaves a plain name in the place of each pattern.
pub fn take(signature: &mut Signature) -> Vec<Parameter> {
    let typed = signature.inputs.iter_mut().filter_map(|input| match input {
        FnArg::Typed(typed) => Some(typed),
        FnArg::Receiver(_) => None,
    });
    let parameters = typed.enumerate().map(|(index, typed)| {
        let own_name = variable(&typed.pat).filter(|_| typed.attrs.is_empty()).cloned();
        let is_named = own_name.is_some();
        let name =
            own_name.unwrap_or_else(|| format_ident!("__arg{index}", span = Span::mixed_site()));
        let pattern = std::mem::replace(&mut *typed.pat, parse_quote!(#name));
        let attributes = typed.attrs.clone();
        typed.attrs.retain(is_cfg);
        Parameter { name, is_named, pattern, attributes }
    });
    parameters.collect()
}

/// A statement that makes a `move` closure or block own the whole of `self`, even if it is unused.
/// What it owns is dropped after its own variables, which is the first parameter's turn.
pub fn capture_self(signature: &Signature) -> Option<TokenStream> {
    let receiver = signature.receiver()?;
    let cfgs = receiver.attrs.iter().filter(|attribute| is_cfg(attribute));
    let token = receiver.self_token;
    Some(quote!(#(#cfgs)* let _ = &#token;))
}

impl Parameter {
    /// As the argument of a call.
    pub fn argument(&self) -> TokenStream {
        let (cfgs, name) = (self.cfgs(), &self.name);
        self.or_unit(quote!(#(#cfgs)* #name))
    }

    /// As the parameter of a closure, which is dropped just as a function's is.
    pub fn closure_parameter(&self) -> TokenStream {
        let Self { attributes, pattern, .. } = self;
        self.or_unit(quote!(#(#attributes)* #pattern))
    }

    /// As statements. What the pattern leaves of the value is dropped right after its variables.
    pub fn binding(&self) -> TokenStream {
        let (Self { name, pattern, attributes, .. }, cfgs) = (self, self.cfgs());
        let whole = (!self.is_named).then(|| quote!(#(#cfgs)* let mut #name = #name;));
        quote!(#whole #(#attributes)* let #pattern = #name;)
    }

    /// Puts `()` in the place of a parameter that is configured out, so that their number is known.
    fn or_unit(&self, tokens: TokenStream) -> TokenStream {
        let predicates: Vec<&TokenStream> = self.cfgs().filter_map(arguments).collect();
        if predicates.is_empty() {
            return tokens;
        }
        let predicates = predicates.into_iter().map(|predicate| quote!(all(#predicate)));
        quote!(#tokens, #[cfg(not(all(#(#predicates),*)))] ())
    }

    fn cfgs(&self) -> impl Iterator<Item = &Attribute> {
        self.attributes.iter().filter(|attribute| is_cfg(attribute))
    }
}

/// The `x` of `x` or `mut x`. A name with a capital may be a unit struct's.
fn variable(pattern: &Pat) -> Option<&Ident> {
    let Pat::Ident(PatIdent { ident, by_ref: None, subpat: None, .. }) = pattern else {
        return None;
    };
    (!ident.to_string().contains(char::is_uppercase)).then_some(ident)
}

fn is_cfg(attribute: &Attribute) -> bool {
    attribute.path().is_ident("cfg")
}

fn arguments(attribute: &Attribute) -> Option<&TokenStream> {
    match &attribute.meta {
        Meta::List(list) => Some(&list.tokens),
        Meta::Path(_) | Meta::NameValue(_) => None,
    }
}
