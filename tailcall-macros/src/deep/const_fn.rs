//! Refuses the `const` functions that would be left to overflow under a mark.

use super::{errors, has_tail_calls};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Block, Error, ImplItem, Item, ItemFn, ItemImpl, ItemMod, Signature, Type};

/// An error for a marked `const fn`, or for each one in a marked block that calls itself.
pub fn refuse(item: &mut Item) -> syn::Result<()> {
    if let Item::Fn(function) = item {
        return function.sig.constness.map(errors::const_function).map_or(Ok(()), Err);
    }
    let mut search = Search { errors: Vec::new(), in_a_group: false };
    search.visit_item_mut(item);
    let combined = search.errors.into_iter().reduce(|mut all, next| {
        all.combine(next);
        all
    });
    combined.map_or(Ok(()), Err)
}

struct Search {
    errors: Vec<Error>,
    in_a_group: bool,
}

impl Search {
    /// `prefixes` are what may stand before the function's name in a call to it.
    fn check(
        &mut self,
        attributes: &[Attribute],
        sig: &Signature,
        body: &Block,
        prefixes: &[&str],
    ) {
        if sig.constness.is_some() {
            let calls = SelfCalls { name: &sig.ident, prefixes };
            let are_jumps = self.in_a_group || has_tail_calls(attributes);
            let call = calls.first_on_the_stack(body.to_token_stream(), are_jumps);
            self.errors.extend(call.as_ref().map(errors::const_member_recurses));
        }
    }

    fn in_block(&mut self, is_a_group: bool, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.in_a_group, is_a_group);
        visit(self);
        self.in_a_group = outer;
    }
}

impl VisitMut for Search {
    fn visit_item_fn_mut(&mut self, function: &mut ItemFn) {
        self.check(&function.attrs, &function.sig, &function.block, &["", "self::"]);
        visit_mut::visit_item_fn_mut(self, function);
    }

    fn visit_item_mod_mut(&mut self, module: &mut ItemMod) {
        let is_a_group = has_tail_calls(&module.attrs);
        self.in_block(is_a_group, |search| visit_mut::visit_item_mod_mut(search, module));
    }

    fn visit_item_impl_mut(&mut self, block: &mut ItemImpl) {
        let type_name = match &*block.self_ty {
            Type::Path(ty) => ty.path.segments.last().map(|last| format!("{}::", last.ident)),
            _ => None,
        };
        let prefixes = ["Self::", "self.", type_name.as_deref().unwrap_or("Self::")];
        self.in_block(has_tail_calls(&block.attrs), |search| {
            for member in &block.items {
                if let ImplItem::Fn(method) = member {
                    search.check(&method.attrs, &method.sig, &method.block, &prefixes);
                }
            }
            visit_mut::visit_item_impl_mut(search, block);
        });
    }
}

struct SelfCalls<'a> {
    name: &'a Ident,
    prefixes: &'a [&'a str],
}

impl SelfCalls<'_> {
    /// Reads tokens, so as to see into macros. Where calls `are_jumps`, only `non_tail!` ones
    /// count.
    fn first_on_the_stack(&self, tokens: TokenStream, are_jumps: bool) -> Option<Ident> {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        tokens.iter().enumerate().find_map(|(index, token)| {
            let (before, after) = (&tokens[..index], &tokens[index + 1..]);
            match token {
                TokenTree::Group(group) => {
                    let is_non_tail = last_text(before, 2) == "non_tail!";
                    self.first_on_the_stack(group.stream(), are_jumps && !is_non_tail)
                }
                TokenTree::Ident(ident) if ident == self.name && !are_jumps => {
                    let is_call = self.prefixes.contains(&&*prefix(before)) && opens_a_call(after);
                    is_call.then(|| ident.clone())
                }
                _ => None,
            }
        })
    }
}

/// The `a::`, `a.` or `fn` that the tokens end with, if any.
fn prefix(before: &[TokenTree]) -> String {
    match (&*last_text(before, 2), &*last_text(before, 1)) {
        ("::", _) => last_text(before, 3),
        (both, ".") => both.to_owned(),
        (_, "fn") => "fn".to_owned(),
        _ => String::new(),
    }
}

fn opens_a_call(after: &[TokenTree]) -> bool {
    let next: String = after.iter().take(3).map(ToString::to_string).collect();
    next.starts_with('(') || next == "::<"
}

fn last_text(tokens: &[TokenTree], count: usize) -> String {
    let text = |token: &TokenTree| match token {
        TokenTree::Group(_) => "()".to_owned(),
        other => other.to_string(),
    };
    tokens[tokens.len().saturating_sub(count)..].iter().map(text).collect()
}
