//! One model for a free function, a method, a trait method and a `tail_fn!` closure.

use super::boxed::{self, Boxed};
use super::{syntax, types};
use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::visit_mut::VisitMut;
use syn::{
    AttrStyle, Attribute, Block, FnArg, GenericParam, Generics, Pat, Receiver, ReceiverKind,
    ReturnType, Safety, Signature, Type, Visibility, parse_quote, parse_quote_spanned,
};

#[derive(Clone)]
pub struct Function {
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub sig: Signature,
    /// `None` for a required method of a trait.
    pub body: Option<Block>,
    /// The box that `body` stands in, if it is an `async` block.
    pub boxed: Option<Boxed>,
}

impl Function {
    pub fn new(
        mut attrs: Vec<Attribute>,
        vis: Visibility,
        sig: Signature,
        body: Option<Block>,
    ) -> Self {
        for attribute in &mut attrs {
            attribute.style = AttrStyle::Outer;
        }
        Self { attrs, vis, sig, body, boxed: None }
    }

    /// Takes the body out of `Box::pin(async move { .. })`, if `#[async_trait]` put it there, or
    /// the user did and `by_hand` accepts the block.
    pub fn unbox(&mut self, by_hand: impl FnOnce(&Block) -> bool) {
        self.boxed = boxed::take_off(&mut self.sig, &mut self.body, by_hand);
    }

    pub fn ident(&self) -> &Ident {
        &self.sig.ident
    }

    pub fn name(&self) -> String {
        syntax::name(self.ident())
    }

    pub fn receiver(&self) -> Option<&Receiver> {
        self.sig.receiver()
    }

    pub fn receiver_type(&self) -> Option<Type> {
        self.receiver().map(receiver_type)
    }

    /// The number of parameters, the receiver included.
    pub fn arity(&self) -> usize {
        self.sig.inputs.len()
    }

    pub fn param_types(&self) -> impl Iterator<Item = Type> {
        self.sig.inputs.iter().map(|input| match input {
            FnArg::Receiver(receiver) => receiver_type(receiver),
            FnArg::Typed(typed) => (*typed.ty).clone(),
        })
    }

    /// The name of a parameter that is `self` or a plain identifier.
    pub fn param_ident(&self, index: usize) -> Option<Ident> {
        match &self.sig.inputs[index] {
            FnArg::Receiver(receiver) => Some(receiver.self_token.into()),
            FnArg::Typed(typed) => match &*typed.pat {
                Pat::Ident(pat) if pat.by_ref.is_none() && pat.subpat.is_none() => {
                    Some(pat.ident.clone())
                }
                _ => None,
            },
        }
    }

    /// The type of the parameter that is called `ident`.
    pub fn param_type(&self, ident: &Ident) -> Option<Type> {
        let index =
            (0..self.arity()).find(|&index| self.param_ident(index).as_ref() == Some(ident))?;
        self.param_types().nth(index)
    }

    pub fn output(&self) -> Type {
        match &self.sig.output {
            ReturnType::Default => parse_quote!(()),
            ReturnType::Type(_, ty) => (**ty).clone(),
        }
    }

    /// What the body evaluates to, which for a boxed one is not the output.
    pub fn result(&self) -> Type {
        self.boxed.as_ref().map_or_else(|| self.output(), |boxed| boxed.result.clone())
    }

    /// Where an alias hides the result, a body that ends in a statement shows it to be `()`.
    pub fn may_return_unit(&self) -> bool {
        let result = self.result();
        types::is_unit(&result) || (self.boxed.is_some() && matches!(result, Type::Infer(_)))
    }

    pub fn is_async(&self) -> bool {
        self.sig.asyncness.is_some() || self.boxed.is_some()
    }

    pub fn is_const(&self) -> bool {
        self.sig.constness.is_some()
    }

    pub fn is_unsafe(&self) -> bool {
        matches!(self.sig.safety, Safety::Unsafe(_))
    }

    pub fn has_impl_trait_params(&self) -> bool {
        let is_impl =
            |input: &FnArg| matches!(input, FnArg::Typed(it) if types::has_impl_trait(&it.ty));
        self.sig.inputs.iter().any(is_impl)
    }

    pub fn is_generic(&self) -> bool {
        !self.generic_idents().is_empty() || self.has_impl_trait_params()
    }

    pub fn has_attribute(&self, name: &str) -> bool {
        self.attrs.iter().any(|attribute| attribute.path().is_ident(name))
    }

    /// `#[deep_recursive]`, which runs after our attribute.
    pub fn deep_mark(&self) -> Option<&Attribute> {
        self.attrs.iter().find(|attribute| syntax::ends_with(attribute.path(), "deep_recursive"))
    }

    pub fn attrs_named<'a>(&'a self, names: &'a [&str]) -> impl Iterator<Item = &'a Attribute> {
        self.attrs
            .iter()
            .filter(|attribute| names.iter().any(|name| attribute.path().is_ident(name)))
    }

    /// The type and const parameters that a turbofish gives.
    pub fn generic_idents(&self) -> Vec<&Ident> {
        generic_idents(&self.sig.generics)
    }

    /// Whether the function shows that it is in an `impl` or a trait. An attribute is not told.
    pub fn seems_associated(&mut self, must_call_itself: bool) -> bool {
        let mut signs = Signs { name: self.name(), ..Signs::default() };
        signs.visit_signature_mut(&mut self.sig);
        self.body.iter_mut().for_each(|body| signs.visit_block_mut(body));
        self.receiver().is_some()
            || signs.uses_self
            || (must_call_itself && signs.called_through_type && !signs.called_bare)
    }
}

impl ToTokens for Function {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.attrs.iter().for_each(|attribute| attribute.to_tokens(tokens));
        self.vis.to_tokens(tokens);
        self.sig.to_tokens(tokens);
        match (&self.body, &self.boxed) {
            (Some(body), Some(boxed)) => boxed.around(body).to_tokens(tokens),
            (Some(body), None) => body.to_tokens(tokens),
            // With a macro's span, rustc would not report the method as unused.
            (None, _) => syn::Token![;](self.ident().span()).to_tokens(tokens),
        }
    }
}

pub fn generic_idents(generics: &Generics) -> Vec<&Ident> {
    let idents = generics.params.iter().filter_map(|param| match param {
        GenericParam::Type(param) => Some(&param.ident),
        GenericParam::Const(param) => Some(&param.ident),
        GenericParam::Lifetime(_) => None,
    });
    idents.collect()
}

fn receiver_type(receiver: &Receiver) -> Type {
    let span = receiver.self_token.span;
    match &receiver.kind {
        ReceiverKind::Reference(_, lifetime, mutability) => {
            parse_quote_spanned!(span=> &#lifetime #mutability Self)
        }
        ReceiverKind::Typed(_, ty) => (**ty).clone(),
        _ => parse_quote_spanned!(span=> Self),
    }
}

/// What a function's own tokens say about where it stands.
#[derive(Default)]
struct Signs {
    name: String,
    uses_self: bool,
    called_bare: bool,
    called_through_type: bool,
}

impl VisitMut for Signs {
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}

    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        let names = syntax::segment_names(path);
        self.uses_self |= names[0] == "Self";
        self.called_bare |= names == [self.name.as_str()];
        if let [.., ty, name] = &names[..] {
            self.called_through_type |= *name == self.name && ty.starts_with(char::is_uppercase);
        }
        syn::visit_mut::visit_path_mut(self, path);
    }

    fn visit_macro_mut(&mut self, invocation: &mut syn::Macro) {
        self.uses_self |= syntax::mentions(&invocation.tokens, "Self");
        self.called_bare |= syntax::mentions(&invocation.tokens, &self.name);
    }
}
