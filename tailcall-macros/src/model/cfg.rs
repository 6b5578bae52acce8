//! Settles `#[cfg]` before anything else looks at the item.
//!
//! An attribute sees the `cfg`s inside its item unevaluated, but those on the item evaluated. So it
//! copies each predicate onto the item, and runs again:
//!
//! ```text
//! #[mark] mod m { #[cfg(a)] fn f() {} }
//! #[mark(__settled)] #[cfg_attr(a, __tailcall_holds(0))] mod m { #[cfg(a)] fn f() {} }
//! ```

use super::syntax;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use std::collections::{BTreeMap, HashSet};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Expr, Item, Meta, Token};

/// An attribute for each predicate in the item, which leaves a note if that holds.
pub fn questions(item: &Item) -> TokenStream {
    let ask = |(index, predicate)| quote!(#[cfg_attr(#predicate, __tailcall_holds(#index))]);
    predicates(item).into_values().enumerate().map(ask).collect()
}

/// Takes the notes off the item, and leaves in it only the code that exists.
pub fn settle(item: &mut Item) {
    let mut notes = Notes(None);
    notes.visit_item_mut(item);
    let notes = notes.0.unwrap_or_default();
    let numbered = predicates(item).into_keys().enumerate();
    let holding: HashSet<String> =
        numbered.filter(|(index, _)| notes.contains(index)).map(|(_, text)| text).collect();
    Settle(&mut |predicate| holding.contains(&syntax::text(predicate))).visit_item_mut(item);
}

fn predicates(item: &Item) -> BTreeMap<String, TokenStream> {
    let mut found = BTreeMap::new();
    let mut record = |predicate: &TokenStream| {
        found.insert(syntax::text(predicate), predicate.clone());
        true
    };
    Settle(&mut record).visit_item_mut(&mut item.clone());
    found
}

/// Empties the first list of attributes, which is the item's own, of its notes.
struct Notes(Option<Vec<usize>>);

impl VisitMut for Notes {
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        self.0.get_or_insert_with(|| {
            let is_note = |note: &Attribute| note.path().is_ident("__tailcall_holds");
            let notes: Vec<_>;
            (notes, *attributes) = std::mem::take(attributes).into_iter().partition(is_note);
            let number = |note: &Attribute| note.parse_args::<syn::LitInt>()?.base10_parse();
            notes.iter().flat_map(number).collect()
        });
    }
}

/// Applies the answers that a function gives for predicates.
struct Settle<'a>(&'a mut dyn FnMut(&TokenStream) -> bool);

impl Settle<'_> {
    /// The attributes that `attribute` stands for.
    fn expanded(&mut self, attribute: Attribute) -> Vec<Attribute> {
        let parts = |input: ParseStream<'_>| {
            let predicate = input.parse::<Meta>()?.into_token_stream();
            input.parse::<Token![,]>()?;
            Ok((predicate, Punctuated::<Meta, Token![,]>::parse_terminated(input)?))
        };
        let is_conditional = attribute.path().is_ident("cfg_attr");
        match is_conditional.then(|| attribute.parse_args_with(parts)) {
            Some(Ok((predicate, metas))) if (self.0)(&predicate) => (metas.into_iter())
                .flat_map(|meta| self.expanded(Attribute { meta, ..attribute.clone() }))
                .collect(),
            Some(Ok(_)) => Vec::new(),
            _ => vec![attribute],
        }
    }

    /// Whether the node that `visit` visits stays.
    fn keeps(&mut self, visit: impl FnOnce(&mut OwnAttributes<'_, '_>)) -> bool {
        let mut own = OwnAttributes { settle: self, exists: None };
        visit(&mut own);
        own.exists != Some(false)
    }

    fn filter<T, P: Default>(
        &mut self,
        list: &mut Punctuated<T, P>,
        visit: impl Fn(&mut OwnAttributes<'_, '_>, &mut T),
    ) {
        let pairs = std::mem::take(list).into_pairs();
        *list = pairs
            .filter_map(|mut pair| self.keeps(|own| visit(own, pair.value_mut())).then_some(pair))
            .collect();
    }
}

/// syn has no one accessor for a node's attributes, but it visits them before anything else.
struct OwnAttributes<'a, 'b> {
    settle: &'a mut Settle<'b>,
    exists: Option<bool>,
}

impl VisitMut for OwnAttributes<'_, '_> {
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        self.exists.get_or_insert_with(|| {
            let mut exists = true;
            for attribute in std::mem::take(attributes) {
                for attribute in self.settle.expanded(attribute) {
                    match &attribute.meta {
                        Meta::List(list) if list.path.is_ident("cfg") => {
                            exists &= (self.settle.0)(&list.tokens);
                        }
                        _ => attributes.push(attribute),
                    }
                }
            }
            exists
        });
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if self.exists.is_none() {
            visit_mut::visit_expr_mut(self, expr);
        }
    }

    fn visit_block_mut(&mut self, _: &mut syn::Block) {}
}

impl VisitMut for Settle<'_> {
    fn visit_item_mod_mut(&mut self, module: &mut syn::ItemMod) {
        if let Some((_, items)) = &mut module.content {
            items.retain_mut(|item| self.keeps(|own| own.visit_item_mut(item)));
        }
        visit_mut::visit_item_mod_mut(self, module);
    }

    fn visit_item_impl_mut(&mut self, block: &mut syn::ItemImpl) {
        block.items.retain_mut(|item| self.keeps(|own| own.visit_impl_item_mut(item)));
        visit_mut::visit_item_impl_mut(self, block);
    }

    fn visit_item_trait_mut(&mut self, definition: &mut syn::ItemTrait) {
        definition.items.retain_mut(|item| self.keeps(|own| own.visit_trait_item_mut(item)));
        visit_mut::visit_item_trait_mut(self, definition);
    }

    fn visit_signature_mut(&mut self, signature: &mut syn::Signature) {
        self.filter(&mut signature.inputs, |own, input| own.visit_fn_arg_mut(input));
        self.filter(&mut signature.generics.params, |own, param| {
            own.visit_generic_param_mut(param)
        });
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        block.stmts.retain_mut(|statement| self.keeps(|own| own.visit_stmt_mut(statement)));
        visit_mut::visit_block_mut(self, block);
    }

    fn visit_expr_match_mut(&mut self, choice: &mut syn::ExprMatch) {
        choice.arms.retain_mut(|arm| self.keeps(|own| own.visit_arm_mut(arm)));
        visit_mut::visit_expr_match_mut(self, choice);
    }

    fn visit_expr_call_mut(&mut self, call: &mut syn::ExprCall) {
        self.filter(&mut call.args, |own, arg| own.visit_expr_mut(arg));
        visit_mut::visit_expr_call_mut(self, call);
    }

    fn visit_expr_method_call_mut(&mut self, call: &mut syn::ExprMethodCall) {
        self.filter(&mut call.args, |own, arg| own.visit_expr_mut(arg));
        visit_mut::visit_expr_method_call_mut(self, call);
    }
}
