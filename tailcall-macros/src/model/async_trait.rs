//! Sees through `#[async_trait]`, which is on the `impl` and so runs before a method's attribute.
//!
//! It turns `async fn f(&self) -> T { body }` into this, where no call is in tail position:
//!
//! ```text
//! fn f<'async_trait>(&self) -> Pin<Box<dyn Future<Output = T> + 'async_trait>> {
//!     Box::pin(async move { let __self = self; let __ret: T = { body }; __ret })
//! }
//! ```

use super::{Function, syntax};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, FnArg, Pat, ReturnType, Stmt, Type, parse_quote};

/// Makes `function` the `async fn` that it was, and returns its boxed return type.
pub fn unbox(function: &mut Function) -> Option<ReturnType> {
    function.sig.generics.lifetimes().find(|param| param.lifetime.ident == "async_trait")?;
    let mut output = FutureOutput(None);
    output.visit_return_type_mut(&mut function.sig.output);
    let output = output.0?;
    if let Some(body) = &function.body {
        let (body, mutable_self) = written_body(body)?;
        function.body = Some(body);
        if let (Some(FnArg::Receiver(receiver)), true) =
            (function.sig.inputs.first_mut(), mutable_self)
        {
            receiver.mutability =
                (!matches!(receiver.kind, syn::ReceiverKind::Reference(..))).then(Default::default);
        }
    }
    function.sig.asyncness = Some(Default::default());
    Some(std::mem::replace(&mut function.sig.output, parse_quote!(-> #output)))
}

/// The inverse of [`unbox`].
pub fn rebox(mut function: Function) -> Function {
    let result = function.output();
    function.sig.asyncness = None;
    function.sig.output = function.boxed_output.take().unwrap_or(ReturnType::Default);
    if let Some(body) = &mut function.body {
        let statements = &body.stmts;
        let boxed = quote!(Box::pin(async move {
            if let ::core::option::Option::Some(never) = ::core::option::Option::None::<#result> {
                return never;
            }
            #(#statements)*
        }));
        body.stmts = vec![Stmt::Expr(Expr::Verbatim(boxed), None)];
    }
    function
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
fn written_body(boxed: &Block) -> Option<(Block, bool)> {
    let [Stmt::Expr(Expr::Call(pin), None)] = &boxed.stmts[..] else { return None };
    let Expr::Async(future) = pin.args.first()? else { return None };
    let locals = future.block.stmts.iter().filter_map(|statement| match statement {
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
