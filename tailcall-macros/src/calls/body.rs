//! What the walk makes of a body: its tokens with holes in them, and the table that they refer to.
//!
//! ```text
//! { if n == 0 { 0 } else { f(n - 1) } }
//! { if n == 0 { 0 } else { __tailcall_block_0 __tailcall_site_0 } }     sites: [f(n - 1)]
//! ```

use super::known;
use super::position::Position;
use super::resolve::Target;
use super::scope::Scope;
use crate::diagnostics::Work;
use crate::model::{Call, Marker, syntax};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt, format_ident, quote};
use std::collections::BTreeSet;
use syn::Expr;

#[derive(Default)]
pub struct Body {
    /// The body's block, with holes.
    pub template: TokenStream,
    /// Operands come before the call that they belong to, which has holes for them.
    pub sites: Vec<Site>,
    /// Each macro that it invokes, apart from the markers.
    pub macros: Vec<Invocation>,
    /// For each `tail_fn!`, the members that it names.
    pub function_values: Vec<BTreeSet<usize>>,
    /// Each name that it takes from outside, and whether that is the callee of a tail call.
    pub outer_names: Vec<(Ident, bool)>,
    /// Each `.await` that acts on this function.
    pub awaits: Vec<Span>,
    /// It has a `return`, a `?` or an `.await`.
    pub returns_early: bool,
    /// It assigns the variable `self`, or borrows that mutably.
    pub changes_self: bool,
    pub has_globs: bool,
}

pub struct Site {
    pub expr: Expr,
    pub target: Target,
    pub position: Position,
    pub marker: Option<Marker>,
    /// It is the whole of an operand, and no mere branch of one.
    pub is_operand: bool,
    /// Its own operands have holes.
    pub has_holes: bool,
    pub scope: Scope,
    /// The number of the innermost block around it.
    pub block: usize,
}

pub struct Invocation {
    pub name: String,
    /// `None` for a standard macro, whose arguments have been walked.
    pub unread: Option<TokenStream>,
    pub is_last: bool,
    pub scope: Scope,
}

impl Invocation {
    /// Whether to allow for a `tail!` in it when the loops are laid out.
    pub fn may_jump(&self) -> bool {
        self.unread.is_some() && !known::REPORTING_MACROS.contains(&self.name.as_str())
    }
}

#[derive(Clone, Copy)]
pub enum Hole {
    Site(usize),
    /// The start of a block, where a check can stand without changing any expression.
    Block(usize),
    /// The start of a `tail_fn!`, which takes imports there.
    FunctionValue(usize),
}

impl Hole {
    pub(super) fn at(self, span: Span) -> Expr {
        let name = match self {
            Self::Site(number) => format_ident!("__tailcall_site_{number}", span = span),
            Self::Block(number) => format_ident!("__tailcall_block_{number}", span = span),
            Self::FunctionValue(number) => format_ident!("__tailcall_value_{number}", span = span),
        };
        Expr::Verbatim(name.into_token_stream())
    }

    fn named(ident: &Ident) -> Option<Self> {
        match ident.to_string().strip_prefix("__tailcall_")?.split_once('_')? {
            ("site", number) => number.parse().ok().map(Self::Site),
            ("block", number) => number.parse().ok().map(Self::Block),
            ("value", number) => number.parse().ok().map(Self::FunctionValue),
            _ => None,
        }
    }
}

impl Site {
    pub fn call(&self) -> Option<Call<'_>> {
        Call::of(&self.expr)
    }

    /// The call, if it has to leave the function or stands where it could.
    pub fn tail_call(&self) -> Option<Call<'_>> {
        let leaves = match (self.marker, self.position) {
            (_, Position::Before(Work::OtherBody(_))) | (Some(Marker::NonTail), _) => false,
            (Some(Marker::Tail), _) => true,
            (None, position) => position.is_tail(),
        };
        self.call().filter(|_| leaves)
    }
}

impl Body {
    /// Whether it invokes a macro that may expand to a marker.
    pub fn has_unread_macros(&self) -> bool {
        self.macros.iter().any(|invocation| invocation.unread.is_some())
    }

    /// Replaces each hole in `tokens` that `with` has something for, and each in what replaces it.
    pub fn fill(
        &self,
        tokens: TokenStream,
        with: &mut dyn FnMut(Hole) -> Option<TokenStream>,
    ) -> TokenStream {
        let mut filled = TokenStream::new();
        for token in tokens {
            match &token {
                TokenTree::Group(group) => {
                    filled.append(syntax::regroup(group, self.fill(group.stream(), with)));
                }
                TokenTree::Ident(ident) => {
                    match Hole::named(ident).and_then(|hole| Some((hole, with(hole)?))) {
                        Some((Hole::Site(number), contents)) if self.sites[number].has_holes => {
                            filled.extend([self.fill(contents, with)]);
                        }
                        Some((_, contents)) => filled.extend([contents]),
                        None => filled.append(token),
                    }
                }
                _ => filled.append(token),
            }
        }
        filled
    }

    /// Part of the body with no checks and no jumps in it.
    pub fn as_written(&self, part: &impl ToTokens) -> TokenStream {
        self.without_holes(part, |_| false)
    }

    /// The same for code that never runs, where a member's bare name still has to get past its
    /// decoy.
    pub fn copy(&self, part: &impl ToTokens) -> TokenStream {
        self.without_holes(part, |site| {
            matches!((site.target, site.marker), (Target::Member(_), Some(Marker::NonTail)))
                && site.call().is_some_and(|call| call.bare_name().is_some())
        })
    }

    fn without_holes(&self, part: &impl ToTokens, keeps: fn(&Site) -> bool) -> TokenStream {
        self.fill(part.to_token_stream(), &mut |hole| match hole {
            Hole::Site(number) => match &self.sites[number] {
                site if keeps(site) => None,
                site if site.marker == Some(Marker::Tail) => Some(quote!(loop {})),
                site => Some(site.expr.to_token_stream()),
            },
            Hole::Block(_) | Hole::FunctionValue(_) => Some(TokenStream::new()),
        })
    }
}
