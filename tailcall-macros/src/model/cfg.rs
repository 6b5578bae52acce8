//! Settles `#[cfg]` before anything else looks at the item.
//!
//! An attribute sees the `cfg`s inside its item unevaluated. So it takes one predicate, and emits
//! the item twice, once for each answer and marked again. The compiler keeps one copy, and in the
//! end the rest of this crate sees only code that exists.

use super::syntax;
use proc_macro2::TokenStream;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Expr, Item, Meta};

/// An item with one predicate taken as true, and as false.
pub struct Split {
    pub predicate: TokenStream,
    pub when_true: Item,
    pub when_false: Item,
}

/// `None` when no member, parameter, statement, arm or argument is conditional.
pub fn split(item: &mut Item) -> Option<Split> {
    let mut settle = Settle { predicate: None, holds: true, dry_run: true };
    settle.visit_item_mut(item);
    let predicate = settle.predicate.clone()?;
    let mut assume = |holds| {
        let mut item = item.clone();
        (settle.holds, settle.dry_run) = (holds, false);
        settle.visit_item_mut(&mut item);
        item
    };
    Some(Split { when_true: assume(true), when_false: assume(false), predicate })
}

/// Applies one answer to every node that depends on `predicate`, which is the first one it meets.
struct Settle {
    predicate: Option<TokenStream>,
    holds: bool,
    dry_run: bool,
}

impl Settle {
    fn is_about(&mut self, attribute: &Attribute) -> bool {
        let Meta::List(list) = &attribute.meta else { return false };
        list.path.is_ident("cfg")
            && syntax::text(self.predicate.get_or_insert_with(|| list.tokens.clone()))
                == syntax::text(&list.tokens)
    }

    /// Whether the node that `visit` visits stays.
    fn keeps(&mut self, visit: impl FnOnce(&mut OwnAttributes<'_>)) -> bool {
        let mut own = OwnAttributes { settle: self, conditional: None };
        visit(&mut own);
        own.conditional != Some(true) || self.holds
    }

    fn filter<T, P: Default>(
        &mut self,
        list: &mut Punctuated<T, P>,
        visit: impl Fn(&mut OwnAttributes<'_>, &mut T),
    ) {
        let pairs = std::mem::take(list).into_pairs();
        *list = pairs
            .filter_map(|mut pair| self.keeps(|own| visit(own, pair.value_mut())).then_some(pair))
            .collect();
    }
}

/// syn has no one accessor for a node's attributes, but it visits them before anything else.
struct OwnAttributes<'a> {
    settle: &'a mut Settle,
    conditional: Option<bool>,
}

impl VisitMut for OwnAttributes<'_> {
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        if self.conditional.is_none() {
            let before = attributes.len();
            attributes.retain(|attribute| !self.settle.is_about(attribute) || self.settle.dry_run);
            self.conditional = Some(attributes.len() < before);
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if self.conditional.is_none() {
            visit_mut::visit_expr_mut(self, expr);
        }
    }

    fn visit_block_mut(&mut self, _: &mut syn::Block) {}
}

impl VisitMut for Settle {
    fn visit_item_mod_mut(&mut self, module: &mut syn::ItemMod) {
        if let Some((_, items)) = &mut module.content {
            items.retain_mut(|item| {
                !matches!(item, Item::Fn(_)) || self.keeps(|own| own.visit_item_mut(item))
            });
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
