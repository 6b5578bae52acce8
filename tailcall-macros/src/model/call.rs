//! The forms that a call takes, and the markers around one.

use super::syntax::{self, peel};
use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{AngleBracketedGenericArguments, Expr, ExprPath, Macro, PathArguments, Token};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Marker {
    Tail,
    NonTail,
}

impl Marker {
    pub fn of(invocation: &Macro) -> Option<Self> {
        [Self::Tail, Self::NonTail]
            .into_iter()
            .find(|marker| syntax::ends_with(&invocation.path, marker.name()))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Tail => "tail",
            Self::NonTail => "non_tail",
        }
    }
}

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub callee: Callee<'a>,
    /// Without a method call's receiver.
    pub args: &'a Punctuated<Expr, Token![,]>,
    pub awaited: bool,
    /// The call itself, inside any `Box::pin(..).await`.
    pub expr: &'a Expr,
}

#[derive(Clone, Copy)]
pub enum Callee<'a> {
    Path(&'a ExprPath),
    Method(&'a syn::ExprMethodCall),
    Value(&'a Expr),
}

impl<'a> Call<'a> {
    pub fn of(expr: &'a Expr) -> Option<Self> {
        let expr = peel(expr);
        let (callee, args) = match expr {
            Expr::Call(call) => match peel(&call.func) {
                Expr::Path(path) => (Callee::Path(path), &call.args),
                value => (Callee::Value(value), &call.args),
            },
            Expr::MethodCall(call) => (Callee::Method(call), &call.args),
            Expr::Await(awaited) => {
                let future = Self::of(&awaited.base).filter(|future| !future.awaited)?;
                let boxed = future.is_box_pin().then(|| Self::of(&future.args[0])).flatten();
                return Some(Self {
                    awaited: true,
                    ..boxed.filter(|call| !call.awaited).unwrap_or(future)
                });
            }
            _ => return None,
        };
        Some(Self { callee, args, awaited: false, expr })
    }

    /// The callee of a call, or else the expression itself.
    pub fn callee_of(expr: &'a Expr) -> Callee<'a> {
        match (Self::of(expr), peel(expr)) {
            (Some(call), _) => call.callee,
            (None, Expr::Path(path)) => Callee::Path(path),
            (None, other) => Callee::Value(other),
        }
    }

    /// The mutable counterpart of [`Self::expr`], for an expression that [`Self::of`] accepts.
    pub fn expr_mut(mut expr: &mut Expr) -> &mut Expr {
        let target: Option<*const Expr> = Call::of(expr).map(|call| &raw const *call.expr);
        while target.is_some_and(|target| !std::ptr::eq(target, expr)) {
            expr = match expr {
                Expr::Group(group) => &mut group.expr,
                Expr::Paren(paren) => &mut paren.expr,
                Expr::Await(awaited) => &mut awaited.base,
                Expr::Call(boxing) => &mut boxing.args[0],
                other => return other,
            };
        }
        expr
    }

    pub fn is_box_pin(&self) -> bool {
        let Callee::Path(function) = self.callee else { return false };
        let mut names = function.path.segments.iter().rev().map(|segment| &segment.ident);
        self.args.len() == 1
            && names.next().is_some_and(|name| name == "pin")
            && names.next().is_some_and(|name| name == "Box")
    }

    pub fn path(&self) -> Option<&'a ExprPath> {
        match self.callee {
            Callee::Path(path) => Some(path),
            _ => None,
        }
    }

    pub fn receiver(&self) -> Option<&'a Expr> {
        match self.callee {
            Callee::Method(call) => Some(&call.receiver),
            _ => None,
        }
    }

    /// What each of the callee's parameters is given, the receiver first.
    pub fn operands(&self) -> impl Iterator<Item = &'a Expr> + use<'a> {
        self.receiver().into_iter().chain(self.args)
    }

    pub fn name(&self) -> Option<&'a Ident> {
        match self.callee {
            Callee::Path(function) => Some(syntax::last_ident(&function.path)),
            Callee::Method(call) => Some(&call.method),
            Callee::Value(_) => None,
        }
    }

    /// Where errors and debuggers should place the call.
    pub fn span(&self) -> Span {
        match self.callee {
            Callee::Value(value) => value.span(),
            _ => self.name().map_or_else(Span::call_site, Ident::span),
        }
    }

    pub fn bare_name(&self) -> Option<&'a Ident> {
        self.name().filter(|_| self.path().is_some_and(syntax::is_bare))
    }

    pub fn turbofish(&self) -> Option<&'a AngleBracketedGenericArguments> {
        match self.callee {
            Callee::Path(function) => match &function.path.segments.last()?.arguments {
                PathArguments::AngleBracketed(arguments) => Some(arguments),
                _ => None,
            },
            Callee::Method(call) => call.turbofish.as_ref(),
            Callee::Value(_) => None,
        }
    }

    /// The type and const arguments as text, with `{ N }` as `N`.
    pub fn generic_args(&self) -> Vec<String> {
        let arguments = self.turbofish().into_iter().flat_map(|turbofish| &turbofish.args);
        arguments
            .filter(|argument| !matches!(argument, syn::GenericArgument::Lifetime(_)))
            .map(|argument| syntax::text(argument).trim_matches(['{', '}', ' ']).to_owned())
            .collect()
    }
}

/// `expr` with `callee` in place of the function that it calls, or that it is.
pub fn with_callee(expr: &Expr, callee: TokenStream) -> TokenStream {
    let mut expr = expr.clone();
    match Call::expr_mut(&mut expr) {
        Expr::Call(call) => *call.func = Expr::Verbatim(callee),
        value => *value = Expr::Verbatim(callee),
    }
    expr.into_token_stream()
}
