//! Hands a block's mark on to what is in it.

use super::{attributes_of, has_attribute, mentions};
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, ImplItemFn, Item, Meta, Signature, TraitItemFn, parse_quote};

/// Puts `mark` last on each function and block in `block`. Those blocks then do the same.
pub fn mark(mark: &Meta, block: &mut Item) {
    visit_mut::visit_item_mut(&mut Marker(mark), block);
}

/// Whether the function is one that a check can be added to, and is not a back end's helper.
pub fn takes_the_check(attributes: &[Attribute], signature: &Signature) -> bool {
    let has = |name: &str, word: &str| {
        attributes.iter().any(|it| it.path().is_ident(name) && mentions(&it.meta, &[word]))
    };
    let is_generated = signature.ident.to_string().starts_with("__") && has("doc", "hidden");
    signature.constness.is_none() && !is_generated && !has("unsafe", "naked")
}

struct Marker<'a>(&'a Meta);

impl Marker<'_> {
    fn mark(&self, attributes: &mut Vec<Attribute>) {
        let mark = self.0;
        if !has_attribute(attributes, "deep_recursive") {
            attributes.push(parse_quote!(#[#mark]));
        }
    }

    fn mark_function(&self, attributes: &mut Vec<Attribute>, signature: &Signature) {
        if takes_the_check(attributes, signature) {
            self.mark(attributes);
        }
    }
}

impl VisitMut for Marker<'_> {
    fn visit_item_mut(&mut self, item: &mut Item) {
        match item {
            Item::Fn(function) => {
                self.mark_function(&mut function.attrs, &function.sig);
                self.visit_block_mut(&mut function.block);
            }
            other => match attributes_of(other) {
                Ok(attributes) => self.mark(attributes),
                Err(_) => visit_mut::visit_item_mut(self, other),
            },
        }
    }

    fn visit_impl_item_fn_mut(&mut self, method: &mut ImplItemFn) {
        self.mark_function(&mut method.attrs, &method.sig);
        self.visit_block_mut(&mut method.block);
    }

    fn visit_trait_item_fn_mut(&mut self, method: &mut TraitItemFn) {
        if let Some(body) = &mut method.default {
            self.mark_function(&mut method.attrs, &method.sig);
            self.visit_block_mut(body);
        }
    }
}
