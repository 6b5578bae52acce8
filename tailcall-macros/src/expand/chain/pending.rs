//! Turns a call into a value that makes it later, with the callee and arguments evaluated in order.
//!
//! ```text
//! g(x)
//!
//! let (found, step) = const { (g, g::Open_.step(g)) };
//! let call = step.open().with(x);
//! if false { found(call.1.0) } else { /* leave with `call` */ }
//! ```

use super::exit::{self, Exits};
use super::method::{self, Operands};
use crate::calls::{Kind, Site, known};
use crate::expand::caller::{Caller, Departure};
use crate::expand::companion::Lookup;
use crate::expand::names::{self, Runtime, generated, local, local_at, near};
use crate::expand::proofs;
use crate::model::{Call, Callee, Function, syntax, with_callee};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use std::convert::identity;
use syn::{Expr, ExprPath};

pub struct Pending<'a> {
    pub caller: &'a Caller<'a>,
    pub site: &'a Site,
    pub call: Call<'a>,
    pub kind: Kind,
    pub member: Option<&'a Function>,
    /// The callee's path, where a decoy has its name.
    pub bypass: Option<TokenStream>,
}

impl Pending<'_> {
    /// `finish` puts a departure together.
    pub fn exit(
        &self,
        exits: &mut Exits,
        finish: &dyn Fn(Departure) -> TokenStream,
    ) -> TokenStream {
        let (caller, call, span, pending) =
            (self.caller, self.call, near(self.call.span()), local("call"));
        let (rt, variant) = (caller.rt.at(span), exits.add(span));
        let operands = Operands { caller, scope: &self.site.scope, rt, span };
        let (prepare, real) = match (self.kind, call.callee) {
            (Kind::Method, _) | (_, Callee::Method(_)) => {
                let made = method::pending(&operands, call, self.member);
                (quote!(let #pending = #made;), None)
            }
            (Kind::Value, Callee::Path(path)) => {
                (value(&operands, call, &Expr::Path(path.clone())), None)
            }
            (_, Callee::Value(callee)) => (value(&operands, call, callee), None),
            (Kind::Function | Kind::Associated, Callee::Path(path)) => {
                let ([found, step, owner], args) =
                    (["found", "step", "owner"].map(|it| local_at(it, span)), call.args);
                let written = self.bypass.clone().unwrap_or_else(|| path.to_token_stream());
                let (find, proof) = if self.kind == Kind::Function {
                    let both = Lookup::new(&rt, path, &self.site.scope).with_step(&written);
                    (quote_spanned!(span=> let (#found, #step) = #both;), None)
                } else {
                    let pair = associated_step(path);
                    (
                        quote_spanned!(span=> let (#found, (#step, #owner)) = (#written, #pair);),
                        proofs::inherent::no_doubt_on_path(&rt, path, &owner, Some(caller)),
                    )
                };
                let made = local_at("call", span);
                let values = names::fields(&quote_spanned!(span=> #made.1), args.len(), span);
                let prepare =
                    quote_spanned!(span=> #find let #pending = #step.open().with(#args); #proof);
                // rustc's memory grows with the square of a polled body's locals. A free function's
                // step has its proof and its signature, so among very many exits it stands alone.
                let is_one_of_many = variant.is_none() && !self.site.scope.in_macro;
                let keeps_call = !is_one_of_many || self.kind == Kind::Associated;
                (prepare, keeps_call.then(|| quote_spanned!(span=> #found(#(#values),*))))
            }
        };
        let alike = call.operands().count() == caller.function.arity();
        let leave = exit::leave(caller.hygiene, variant.as_ref(), alike, &pending, span);
        let open = finish(Departure { prepare, real, leave });
        let Some((path, ordinary)) = self.as_standard_call(&rt) else { return open };

        // The companion, or its absence, chooses.
        let typing = variant.map(|variant| {
            let leave = exit::leave(caller.hygiene, Some(&variant), alike, &pending, span);
            quote!(if false { let #pending = #rt::unreachable::<#rt::NoCall>(); #leave })
        });
        let choice = quote_spanned! {span=>
            __tailcall_callee::__tailcall_choose!({ #open } { #typing #ordinary })
        };
        Lookup::new(&rt, path, &self.site.scope).import(&choice)
    }

    /// The ordinary call that this is, if it turns out to be to the standard library.
    fn as_standard_call(&self, rt: &Runtime<'_>) -> Option<(&ExprPath, TokenStream)> {
        let is_unknown =
            self.kind == Kind::Function && self.site.marker.is_none() && self.bypass.is_none();
        let path = self.call.path().filter(|_| is_unknown)?;
        if known::is_std_path(&path.path) {
            return Some((path, self.site.expr.to_token_stream()));
        }
        let module: syn::Path = syn::parse_str(known::std_module(&path.path)?).ok()?;
        let (last, span) = (generated(&path.path.segments.last()), near(self.call.span()));
        let checked = proofs::compared(rt, "OpenCallee", path, &quote!(::#module::#last), span);
        Some((path, with_callee(&self.site.expr, checked)))
    }
}

/// The step of `Type::function` and a `PhantomData` of the type, from a hidden function beside it.
pub fn associated_step(path: &ExprPath) -> TokenStream {
    let (mut path, last) = (path.clone(), path.path.segments.len() - 1);
    let name = &mut path.path.segments[last].ident;
    *name = names::pointer(name);
    let span = name.span();
    quote_spanned!(span=> #path())
}

/// A function value's type is already that of a step, so it has no other call to keep.
fn value(operands: &Operands<'_>, call: Call<'_>, value: &Expr) -> TokenStream {
    let (Operands { rt, span, scope, .. }, args): (_, Vec<&Expr>) =
        (operands, call.args.iter().collect());
    let (arity, span, pending) = (operands.arity(args.len()), *span, local("call"));
    let is_pure = syntax::projections(value)
        .all(|part| syntax::is_place(part) && !matches!(part, Expr::Index(_)));
    let taken = match syntax::base_of(value) {
        None if syntax::as_ident(value).is_some() => {
            quote_spanned!(span=> #rt::Variable(#value).copy_or_move())
        }
        None => value.to_token_stream(),
        Some(_) if operands.is_boxed_field(value) => value.to_token_stream(),
        Some(_) if is_pure => {
            let parameters = method::closure_parameters(args.len());
            let in_place = quote_spanned!(span=> |#parameters| (#value)(#parameters));
            let place = quote_spanned!(span=> #rt::unreached(#[inline(always)] || &#value));
            let unless_copied =
                |verdict| quote_spanned!(span=> #place.if_called_in_place(#verdict));
            let parts = syntax::projections(value).filter(|_| !method::only_read(&args));
            let proofs = parts.map(|part| operands.no_own_deref(part, unless_copied));
            quote_spanned! {span=>
                { if false { #(#proofs)* } #place.try_copy().or(#arity::closure(#in_place)) }
            }
        }
        Some(_) => quote_spanned!(span=> #rt::Place(&#value).copy_or_borrow()),
    };
    // A pointer to the value is followed late, as a method's receiver is.
    let taken = if method::only_read(&args) {
        taken
    } else {
        let found = local_at("found", span);
        let proof = operands.no_own_deref(&found, identity);
        quote_spanned!(span=> match #taken { #found => { if false { #proof } #found } })
    };
    let callee = quote_spanned!(span=> #arity::Value(#taken).open().callee());
    // A place is borrowed for no longer than it has to be, so it never needs to wait.
    let made = if syntax::as_ident(value).is_some() && operands.can_wait(value, &args) {
        let later = local("later");
        let made = operands.arguments_first(&callee, value, &args);
        quote_spanned! {span=>
            { let #later = #arity::later(); if false { #later.to(#callee); loop {} } #made }
        }
    } else {
        quote_spanned!(span=> #callee.with(#(#args),*))
    };
    // An `FnMut` needed its `mut` to be called in place, which moving it does not.
    let binding = syntax::as_ident(value).and_then(|name| scope.lookup(name));
    let uses_mut =
        binding.filter(|it| it.is_mutable()).map(|_| quote_spanned!(span=> let _ = &mut #value;));
    quote_spanned! {span=>
        use #rt::{ClosureFallback as _, NotPointer as _, PlaceFallback as _};
        use #rt::{UnreachedFallback as _, VariableFallback as _};
        #uses_mut
        let #pending = #made;
    }
}
