//! Proves that a tail call loses nothing when its caller's locals are dropped first.

use super::{demand, for_types_only};
use crate::calls::Scope;
use crate::expand::caller::Caller;
use crate::expand::names::{Runtime, near};
use crate::model::syntax;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::Expr;

/// Refuses an unmarked tail call under a `_name` whose type may have a destructor.
pub fn no_guard(rt: &Runtime<'_>, scope: &Scope, span: Span) -> TokenStream {
    let (rt, span) = (rt.at(span), near(span));
    let check = |name| {
        let demand =
            demand(&rt, "NoGuard", &quote_spanned!(span=> #rt::Guard(&#name).verdict()), span);
        let check = quote_spanned! {span=>
            let _ = || { use #rt::{BorrowIsNoGuard as _, MayBeGuard as _}; #demand };
        };
        // Naming a reference would prolong its borrow.
        let check = for_types_only(&check, span);
        quote_spanned!(span=> #[allow(clippy::used_underscore_binding)] #check)
    };
    scope.live_guards().filter(|guard| !guard.is_certain).map(|guard| check(&guard.name)).collect()
}

/// Refuses an argument that plainly borrows from the caller's frame. The borrow checker would too,
/// but could not say why that frame has gone.
pub fn no_borrowed_local(caller: &Caller<'_>, scope: &Scope, argument: &Expr) -> TokenStream {
    let each = |parts: &mut dyn Iterator<Item = &Expr>| {
        parts.map(|part| no_borrowed_local(caller, scope, part)).collect()
    };
    let is_constructor = |call: &syn::ExprCall| match &*call.func {
        Expr::Path(it) => syntax::is_capitalised(syntax::last_ident(&it.path)),
        _ => false,
    };
    let borrow = match syntax::peel(argument) {
        Expr::Reference(borrow) => borrow,
        Expr::Call(call) if is_constructor(call) => return each(&mut call.args.iter()),
        Expr::Struct(value) => return each(&mut value.fields.iter().map(|field| &field.expr)),
        _ => return TokenStream::new(),
    };
    let lender = match syntax::peel(&borrow.expr) {
        Expr::Index(slice) if matches!(*slice.index, Expr::Range(_)) => syntax::peel(&slice.expr),
        lender => lender,
    };
    let is_variable = |name: &Ident| scope.is_variable(name) && !syntax::is_capitalised(name);
    let has_variable = |part: &Expr| syntax::any_ident(part.to_token_stream(), is_variable);
    let is_in_frame = match lender {
        Expr::Macro(made) => syntax::ends_with(&made.mac.path, "format"),
        Expr::MethodCall(_) => true,
        // Made only of constants, it would be a constant too.
        Expr::Call(made) => made.args.iter().any(has_variable),
        Expr::Struct(made) => made.fields.iter().any(|field| has_variable(&field.expr)),
        _ => syntax::as_ident(lender).is_some_and(is_variable),
    };
    if !is_in_frame {
        return TokenStream::new();
    }
    let (span, lender) = (near(borrow.and_token.span), caller.body.copy(lender));
    let rt = caller.rt.at(span);
    let demand =
        demand(&rt, "BorrowedLocal", &quote_spanned!(span=> #rt::Local(&#lender).verdict()), span);
    quote_spanned!(span=> if false { use #rt::OwnsItsValue as _; #demand; loop {} })
}
