//! The code of a unit: each member's parameters and rewritten body, in a loop if it has one.

use super::caller::Caller;
use super::chain::{Exits, step};
use super::loops::Layout;
use super::names::{Hygiene, Runtime, label, local};
use super::sites::Rewriter;
use super::{in_macros, params, paths, proofs, rename};
use crate::model::{Function, Group, Home};
use crate::plan::{Action, Form, Plan, Runs, Stay, Unit};
use proc_macro2::{Span, TokenStream};
use quote::quote;

/// One unit on its way to tokens.
pub struct Lowering<'a> {
    pub group: &'a Group,
    pub plan: &'a Plan,
    pub unit: &'a Unit,
    pub rt: Runtime<'a>,
    pub layout: Option<Layout<'a>>,
}

impl<'a> Lowering<'a> {
    pub fn new(group: &'a Group, plan: &'a Plan, unit: &'a Unit) -> Self {
        let layout = unit
            .form
            .inner_loop()
            .map(|inner| Layout::new(group, &unit.members, inner, &plan.actions));
        Self { group, plan, unit, rt: Runtime::new(&group.runtime), layout }
    }

    fn first(&self) -> &'a Function {
        &self.group.members[self.unit.members[0]]
    }

    /// Whether the function that holds the code needs `mut self`.
    pub fn has_mutable_self(&self) -> bool {
        let is_replaced = self.unit.form.inner_loop().is_some_and(|inner| {
            inner.slots.of[0].first().is_some_and(|&slot| inner.stays[slot] == Stay::UnlessReplaced)
        });
        !self.unit.renames_self
            && self.first().receiver().is_some_and(|it| is_replaced || it.mutability.is_some())
    }

    /// The body of a function that neither loops nor leaves, with its checks.
    pub fn plain_code(&self) -> TokenStream {
        let body = self.rewritten(self.unit.members[0], &mut Exits::default());
        let statements = body.into_iter().flat_map(|block| match block {
            proc_macro2::TokenTree::Group(block) => block.stream(),
            other => other.into(),
        });
        let proof = self.plan.needs_macro_jump.then(|| proofs::needs_macro_jump(&self.rt));
        proof.into_iter().flatten().chain(statements).collect()
    }

    pub fn loop_code(&self, inputs: Vec<TokenStream>) -> TokenStream {
        self.code(&inputs, &mut Exits::default())
    }

    pub fn step_code(&self, runs: Runs, inputs: Vec<TokenStream>) -> TokenStream {
        let mut exits = Exits::default();
        if self.plan.has_unread_macros(self.unit) {
            exits.expect_macros();
        }
        let code = self.code(&inputs, &mut exits);
        let code = exits.land(self.group, self.first(), runs, &inputs, &code);
        step::checked_if_deep(self.group, &self.unit.members, code)
    }

    /// Statements that never finish normally. `inputs` are the parameters of a lone member, or
    /// else the common slots and then the continuation to start from.
    fn code(&self, inputs: &[TokenStream], exits: &mut Exits) -> TokenStream {
        let context = in_macros::Context {
            group: self.group,
            plan: self.plan,
            unit: self.unit,
            layout: self.layout.as_ref(),
        };
        let alias = paths::trait_alias(self.group);
        let Some(layout) = &self.layout else {
            let values = inputs.iter().cloned().enumerate().collect();
            let (preamble, round) =
                (context.for_unit(), self.round(self.unit.members[0], values, &context, exits));
            return context.with_decoys(quote!(#alias #preamble #round));
        };
        let rounds = self.unit.members.iter().enumerate().map(|(position, &member)| {
            let own = &layout.plan.slots.of[position];
            let by_index = |(slot, value)| Some((own.iter().position(|&it| it == slot)?, value));
            self.round(
                member,
                layout.arguments(position).into_iter().filter_map(by_index).collect(),
                &context,
                exits,
            )
        });
        let rounds = rounds.collect();
        let code = context.with_decoys(layout.code(inputs, &context.for_unit(), rounds));
        let prologue = self.group.home.is_lone().then(|| self.lone_prologue(inputs));
        quote!(#alias #prologue #code)
    }

    /// Finds out what a lone function's attribute is not told: whether it is in an `impl`, and what
    /// kind.
    fn lone_prologue(&self, inputs: &[TokenStream]) -> TokenStream {
        let (rt, function, own, is_hidden) =
            (&self.rt, self.first(), local("own"), local("is_hidden"));
        let is_associated = matches!(self.group.home, Home::Associated);
        let inputs = (is_associated || function.has_impl_trait_params()).then_some(inputs);
        let mut code = proofs::marked_function(self.group, function, &own, inputs);
        if self.caller(0).may_be_in_trait_impl() {
            code.extend(quote!(let #is_hidden = #rt::is_hidden(#own, || {});));
        }
        if !is_associated && !self.group.open {
            let mut sites = self.plan.bodies[0].sites.iter().zip(&self.plan.actions[0]);
            let jump = sites
                .find(|(_, action)| matches!(action, Action::Jump(..)))
                .and_then(|(site, _)| site.call());
            code.extend(proofs::in_free_function(
                rt,
                function,
                jump.map_or_else(Span::call_site, |call| call.span()),
            ));
        }
        code.extend(self.plan.needs_macro_jump.then(|| proofs::needs_macro_jump(rt)));
        code
    }

    fn caller(&self, member: usize) -> Caller<'a> {
        Caller {
            group: self.group,
            function: &self.group.members[member],
            body: &self.plan.bodies[member],
            rt: Runtime::new(&self.group.runtime),
            hygiene: Hygiene::own(),
            ends_chain: matches!(self.unit.form, Form::Step(Runs::Directly, _)),
        }
    }

    fn rewritten(&self, member: usize, exits: &mut Exits) -> TokenStream {
        let (unit, layout) = (self.unit, self.layout.as_ref());
        let mut rewriter = Rewriter {
            caller: &self.caller(member),
            actions: &self.plan.actions[member],
            position: layout.map_or(0, |layout| layout.position(member)),
            destination: &|callee| Some(layout?.destination(callee)),
            is_decoyed: &|callee| {
                unit.decoys.binary_search(&callee).is_ok()
                    && !unit.exempt.contains(&(member, callee))
            },
            exits,
        };
        rewriter.body()
    }

    /// One call of a member, given each parameter that is not a resident, and its value.
    fn round(
        &self,
        member: usize,
        values: Vec<(usize, TokenStream)>,
        context: &in_macros::Context<'_>,
        exits: &mut Exits,
    ) -> TokenStream {
        let (function, renames_self) = (&self.group.members[member], self.unit.renames_self);
        let mut body = self.rewritten(member, exits);
        if renames_self && function.receiver().is_some() {
            body = rename::self_in(body);
        }
        if let Some((layout, position)) = self.layout.as_ref().map(|it| (it, it.position(member))) {
            body = layout.plan.slots.renames[position].apply(body);
            if layout.needs_vouching(position) {
                body = quote!({ unsafe #body });
            }
        }
        let bound = values
            .iter()
            .filter(|(index, _)| *index > 0 || function.receiver().is_none() || renames_self);
        let context = context.for_member(member);
        // An arm drops the body's temporaries before the parameters, as a function does.
        let call =
            bound.rev().fold(quote!(#context match () { () => #body }), |code, (index, value)| {
                params::bind_around(self.group, function, *index, value, &code)
            });
        let finish = self.caller(member).give(&call);
        let has_moved = self.unit.members.len() > 1 || matches!(self.unit.form, Form::Step(..));
        // The label keeps a stray `break` the error that it was.
        let (levels, block) =
            (has_moved.then(|| params::lint_levels(&function.attrs)), label("round"));
        quote!(#levels #block: { #finish })
    }
}
