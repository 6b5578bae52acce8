//! Sees through a body that is `Box::pin(async move { .. })`, where no call would be in tail
//! position.
//!
//! Users write that by hand, and `#[async_trait]` turns `async fn f(&self) -> T { body }` into it:
//!
//! ```text
//! fn f<'async_trait>(&self) -> Pin<Box<dyn Future<Output = T> + 'async_trait>> {
//!     Box::pin(async move { let __self = self; let __ret: T = { body }; __ret })
//! }
//! ```

use super::call::Call;
use super::{syntax, types};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, FnArg, Pat, Signature, Stmt, Type, parse_quote};

#[derive(Clone)]
pub struct Boxed {
    /// The path of `Box::pin`.
    pin: TokenStream,
    /// `_` if an alias or an `impl Trait` hides it.
    pub result: Type,
}

impl Boxed {
    pub fn around(&self, body: &Block) -> Block {
        let (Self { pin, result }, statements) = (self, &body.stmts);
        // An `async` block has no place for its type but the first `return`.
        let typed = quote! {
            if let ::core::option::Option::Some(__never) = ::core::option::Option::None::<#result> {
                return __never;
            }
        };
        let typed = (!matches!(result, Type::Infer(_))).then_some(typed);
        let boxed = Expr::Verbatim(quote!(#pin(async move { #typed #(#statements)* })));
        Block { brace_token: body.brace_token, stmts: vec![Stmt::Expr(boxed, None)] }
    }
}

/// Leaves in `body` what the `async` block holds.
pub fn take_off(
    sig: &mut Signature,
    body: &mut Option<Block>,
    by_hand: impl FnOnce(&Block) -> bool,
) -> Option<Boxed> {
    let is_generated = sig.generics.lifetimes().any(|param| param.lifetime.ident == "async_trait");
    let mut result = || {
        let mut output = FutureOutput(None);
        output.visit_return_type_mut(&mut sig.output);
        output.0.filter(|ty| !types::has_impl_trait(ty)).unwrap_or_else(|| parse_quote!(_))
    };
    let Some(body) = body else {
        return is_generated.then(|| Boxed { pin: TokenStream::new(), result: result() });
    };
    let [Stmt::Expr(last, None)] = &body.stmts[..] else { return None };
    let pin = Call::of(last).filter(|call| call.is_box_pin() && sig.asyncness.is_none())?;
    let Expr::Async(future @ syn::ExprAsync { capture: Some(_), .. }) = syntax::peel(&pin.args[0])
    else {
        return None;
    };
    let boxed = Boxed { pin: pin.path().to_token_stream(), result: result() };
    if !is_generated {
        by_hand(&future.block).then_some(())?;
        body.stmts = future.block.stmts.clone();
        return Some(boxed);
    }
    let (written, mutable_self) = written_body(&future.block)?;
    if let (Some(FnArg::Receiver(receiver)), true) = (sig.inputs.first_mut(), mutable_self) {
        receiver.mutability =
            (!matches!(receiver.kind, syn::ReceiverKind::Reference(..))).then(Default::default);
    }
    *body = written;
    Some(boxed)
}

struct FutureOutput(Option<Type>);

impl VisitMut for FutureOutput {
    fn visit_assoc_type_mut(&mut self, binding: &mut syn::AssocType) {
        if binding.ident == "Output" {
            self.0 = Some(binding.ty.clone());
        } else {
            visit_mut::visit_assoc_type_mut(self, binding);
        }
    }
}

/// The user's block after the bindings of any patterns, and whether `self` was bound mutably.
fn written_body(future: &Block) -> Option<(Block, bool)> {
    let locals = future.stmts.iter().filter_map(|statement| match statement {
        Stmt::Local(local) => Some(local),
        _ => None,
    });
    let mut locals: Vec<&syn::Local> = locals.collect();
    let Expr::Block(written) = syntax::peel(&locals.pop()?.init.as_ref()?.expr) else {
        return None;
    };
    locals
        .retain(|local| !matches!(&local.pat, Pat::Ident(rebound) if rebound.mutability.is_none()));
    let count = locals.len();
    locals.retain(|local| !syntax::mentions(&local.pat, "__self"));

    let mut body: Block = syn::parse2(restore_self(written.block.to_token_stream())).ok()?;
    body.stmts.splice(0..0, locals.iter().map(|&local| Stmt::Local(local.clone())));
    Some((body, locals.len() < count))
}

fn restore_self(tokens: TokenStream) -> TokenStream {
    let restore = |token| match token {
        TokenTree::Ident(ident) if ident == "__self" => Ident::new("self", ident.span()).into(),
        TokenTree::Group(group) => syntax::regroup(&group, restore_self(group.stream())),
        other => other,
    };
    tokens.into_iter().map(restore).collect()
}
