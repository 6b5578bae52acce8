//! The code of a unit: each member's parameters and rewritten body, in a loop if it has one.

use super::jump::Loop;
use super::names::{self, Runtime, label, local};
use super::paths::{allow_deprecated, call_as, own_path, turbofish};
use super::{checks, hidden, params, rename, sites};
use crate::analysis::{Plan, Runs, Unit};
use crate::model::{Group, Home, types};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use std::collections::BTreeSet;
use syn::Block;

/// One unit on its way to tokens.
pub struct Lowering<'a> {
    pub group: &'a Group,
    pub plan: &'a Plan,
    pub unit: &'a Unit,
    pub rt: Runtime<'a>,
    pub jumps: Loop,
    /// The site of each exit that has a variant of its own.
    pub exits: Vec<Span>,
    pub landmarks: BTreeSet<usize>,
}

impl<'a> Lowering<'a> {
    pub fn new(group: &'a Group, plan: &'a Plan, unit: &'a Unit) -> Self {
        Self {
            group,
            plan,
            unit,
            rt: Runtime(&group.runtime),
            jumps: Loop::new(group, unit),
            exits: Vec::new(),
            landmarks: BTreeSet::new(),
        }
    }

    /// Whether the function that holds the code needs `mut self`.
    pub fn assigns_self(&self) -> bool {
        self.unit.loops && !self.unit.renames_self
    }

    /// Whether the function that holds the code is itself `unsafe`.
    pub fn is_unsafe(&self) -> bool {
        self.unit.members.iter().all(|&member| self.group.members[member].is_unsafe())
    }

    /// Statements that never finish normally. `inputs` are the parameters of a lone member, or
    /// else the common slots and then the continuation to start from.
    pub fn code(&mut self, mut inputs: Vec<TokenStream>) -> TokenStream {
        let first = self.unit.members[0];
        let code = if self.unit.loops {
            let rounds = (self.unit.members.iter())
                .map(|&member| {
                    let values = self.jumps.arguments(&self.rt, member);
                    self.round(member, &values)
                })
                .collect();
            let unit_context = hidden::unit_context(self);
            let entry = self.unit.slots.is_some().then(|| inputs.pop()).flatten();
            let (rt, run) =
                (&self.rt, self.jumps.run(&self.rt, &inputs, entry, &unit_context, rounds));
            // With its recursive calls gone, Clippy would advise that the function be `const`.
            let stays_plain =
                (!self.jumps.is_const()).then(|| quote!(if false { #rt::not_const(); }));
            quote!(#stays_plain #run)
        } else {
            let round = self.round(first, &inputs);
            hidden::unit_context(self).into_iter().chain(round).collect()
        };
        let code = if self.plan.needs_hidden_jump {
            checks::demand_hidden_jump(&self.rt, &code)
        } else {
            code
        };
        hidden::with_decoys(self, code)
    }

    /// The body of a function that neither loops nor leaves, with its checks.
    pub fn unlooped_body(&mut self, member: usize) -> Block {
        let body = sites::rewrite(self, member);
        if self.unit.decoys.is_empty() {
            return body;
        }
        params::block_like(
            &self.group.members[member],
            hidden::with_decoys(self, body.stmts.iter().map(ToTokens::to_token_stream).collect()),
        )
    }

    /// One call of a member. The block's label keeps a stray `break` the error that it was.
    fn round(&mut self, member: usize, values: &[TokenStream]) -> TokenStream {
        let function = &self.group.members[member];
        let has_moved = self.unit.slots.is_some() || self.unit.leaves;
        let mut body = sites::rewrite(self, member).into_token_stream();
        if self.unit.renames_self && function.receiver().is_some() {
            body = rename::self_in(body);
        }
        if let Some(slots) = &self.unit.slots {
            body = slots.renames[self.jumps.position(member)].apply(body);
        }
        if function.is_unsafe() && self.unit.slots.is_some() && !self.is_unsafe() {
            body = quote!({ unsafe #body });
        }

        let context = hidden::member_context(self, member);
        let (rt, block, cx) = (&self.rt, label("round"), local("cx"));
        // An arm drops the body's temporaries before the parameters, as a function does.
        let code = quote!(#context match () { () => #body });
        let call = params::bind(self, function, values, code);
        // A body that always jumps would make a plain `return` unreachable code.
        let result = quote!(if true { #call } else { #rt::unreachable() });
        let finish = if types::is_never(&function.output()) {
            quote!(let _: #rt::Never = { #call };)
        } else if self.unit.leaves && self.unit.runs == Runs::Directly {
            quote!(return #cx.finish(#result);)
        } else {
            quote!(return #result;)
        };
        let levels = has_moved.then(|| params::lint_levels(&function.attrs));
        let mention = (has_moved && !matches!(self.group.home, Home::Closure))
            .then(|| self.mention(member, values));
        quote!(#mention #levels #block: { #finish })
    }

    /// Counts as a use of a member that only jumps reach, for as long as its body is used.
    fn mention(&self, member: usize, values: &[TokenStream]) -> TokenStream {
        let (function, rt) = (&self.group.members[member], &self.rt);
        let path = if self.unit.decoys.contains(&member) {
            let (alias, turbofish) = (names::alias(function.ident()), turbofish(function));
            quote!(#alias #turbofish)
        } else {
            own_path(self.group, member)
        };
        let allow = allow_deprecated(function);
        if !function.has_impl_trait_params() {
            return quote!(#allow let _ = #path;);
        }
        // Only a call can infer an `impl Trait`.
        let call = checks::never_run(rt, function, &call_as(function, quote!(#path(#(#values),*))));
        quote!(#allow #call)
    }
}
