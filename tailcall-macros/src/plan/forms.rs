//! Gathers the members into *units*, the sets that become one function each, and gives each a form.

use super::cycles::Cycles;
use super::decide::Action;
use super::facts::Facts;
use super::graph::Graph;
use super::residents::{self, Stay};
use super::slots::Slots;
use super::{items, macros};
use crate::calls::Site;
use crate::diagnostics;
use crate::model::{Function, Home, syntax, types};
use std::collections::{BTreeMap, BTreeSet};

pub struct Unit {
    /// In the order of their blocks, which makes as many jumps as it can go forward.
    pub members: Vec<usize>,
    pub form: Form,
    /// The bodies cannot have the real `self`.
    pub renames_self: bool,
    /// The members that it would be recursion to call from inside a macro.
    pub decoys: Vec<usize>,
    /// Callers and callees for which that is not so, since the caller only leads into the cycle.
    pub exempt: BTreeSet<(usize, usize)>,
}

pub enum Form {
    /// It makes no guaranteed tail call, and keeps its body.
    Plain,
    /// Its tail calls are all jumps.
    Loop(Loop),
    /// It makes tail calls through the chain, and may have a loop inside.
    Step(Runs, Option<Loop>),
}

pub struct Loop {
    /// The signature that the members share.
    pub slots: Slots,
    /// For each slot, how it gets its next value.
    pub stays: Vec<Stay>,
    /// The members that a `tail!` inside a macro may jump to.
    pub macro_targets: Vec<usize>,
}

/// Each exit of a step is a type parameter of an enum that each one names, so there cannot be many.
/// The rest leave as those in macros do.
pub const TYPED_EXITS: usize = 64;

/// How a step runs its body.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Runs {
    /// Nothing in it returns early, so it can be the step's own body.
    Directly,
    /// As an `async` block, from which `return` and `?` yield the result.
    Polled,
}

impl Form {
    pub fn inner_loop(&self) -> Option<&Loop> {
        match self {
            Self::Plain => None,
            Self::Loop(inner) => Some(inner),
            Self::Step(_, inner) => inner.as_ref(),
        }
    }
}

pub fn units(facts: &Facts<'_>, cycles: &Cycles, actions: &[Vec<Action>]) -> Vec<Unit> {
    let mut by_loop: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    facts
        .members()
        .for_each(|member| by_loop.entry(cycles.loops[member]).or_default().push(member));
    let names = cycles.calls.clone().with(macros::mentions(facts, facts.members()));
    let mut may_call = cycles.calls.clone();
    by_loop
        .values()
        .for_each(|members| may_call.connect_all(&macro_users(facts, members), members));
    let former = Former {
        facts,
        cycles,
        actions,
        may_be_called_by: may_call.reversed(),
        named_by: names.reversed(),
        named_cycles: names.components(),
    };
    by_loop.values().map(|members| former.unit(members)).collect()
}

fn macro_users(facts: &Facts<'_>, members: &[usize]) -> Vec<usize> {
    members.iter().copied().filter(|&member| facts.bodies[member].has_unread_macros()).collect()
}

struct Former<'a> {
    facts: &'a Facts<'a>,
    cycles: &'a Cycles,
    actions: &'a [Vec<Action>],
    /// From callee to caller, if each macro calls every member of its loop.
    may_be_called_by: Graph,
    /// From callee to caller, if each macro calls the members that it is given.
    named_by: Graph,
    named_cycles: Vec<usize>,
}

impl Former<'_> {
    fn sites(&self, member: usize) -> impl Iterator<Item = (&Site, Action)> {
        self.facts.bodies[member].sites.iter().zip(self.actions[member].iter().copied())
    }

    fn unit(&self, members: &[usize]) -> Unit {
        let (facts, group, is_open) = (self.facts, self.facts.group, self.facts.open[members[0]]);
        let actions = || members.iter().flat_map(|&member| &self.actions[member]);
        let users = macro_users(facts, members);
        let loops = members.len() > 1
            || actions().any(|action| matches!(action, Action::Jump(..)))
            || (!users.is_empty() && !is_open);
        let exits = actions().filter(|action| matches!(action, Action::Exit(..))).count();
        let leaves =
            is_open && (!users.is_empty() || exits > 0 || matches!(group.home, Home::Closure));
        let is_polled = !users.is_empty()
            || exits > TYPED_EXITS
            || actions().any(|&action| action == Action::Return)
            || members.iter().any(|&it| {
                facts.bodies[it].returns_early || group.members[it].deep_mark().is_some()
            });

        let ordered = block_order(members, &self.cycles.jumps);
        let inner = loops.then(|| self.inner_loop(&ordered, &users, leaves));
        let has_real_self = |position: usize, receiver: syn::Type| match &inner {
            Some(inner) => inner.stays[inner.slots.of[position][0]] != Stay::Never,
            // An owned `self` has to be dropped before an exit, as a local is.
            None => !leaves || types::as_reference(&receiver).is_some(),
        };
        let renames_self = ordered.iter().enumerate().any(|(position, &member)| {
            group.members[member].receiver_type().is_some_and(|ty| !has_real_self(position, ty))
        });
        let decoys = self.decoys(members, &users, loops);
        let only_leads_in = |&(caller, callee): &(usize, usize)| {
            self.named_cycles[caller] != self.named_cycles[callee]
                && decoys.binary_search(&callee).is_ok()
        };
        let exempt =
            macros::mentions(facts, users.into_iter()).into_iter().filter(only_leads_in).collect();
        let form = match (leaves, inner) {
            (true, inner) => {
                Form::Step(if is_polled { Runs::Polled } else { Runs::Directly }, inner)
            }
            (false, Some(inner)) => Form::Loop(inner),
            (false, None) => Form::Plain,
        };
        Unit { members: ordered, form, renames_self, decoys, exempt }
    }

    fn inner_loop(&self, members: &[usize], macro_users: &[usize], leaves: bool) -> Loop {
        let functions: Vec<&Function> =
            members.iter().map(|&it| &self.facts.group.members[it]).collect();
        let slots = Slots::assign(&functions);
        let positions: BTreeMap<usize, usize> = members.iter().copied().zip(0..).collect();
        let jumps = members.iter().flat_map(|&member| &self.actions[member]).filter_map(|action| {
            match action {
                Action::Jump(callee, unmoved) => Some((positions[callee], *unmoved)),
                _ => None,
            }
        });
        let stays =
            residents::choose(self.facts, members, &slots, &jumps.collect::<Vec<_>>(), leaves);
        Loop { slots, stays, macro_targets: self.macro_targets(members, macro_users) }
    }

    /// Leaves out a member that gets back here by an ordinary call, which would grow the stack.
    fn macro_targets(&self, members: &[usize], macro_users: &[usize]) -> Vec<usize> {
        if macro_users.is_empty() {
            return Vec::new();
        }
        let leads_here = self.may_be_called_by.reachable(macro_users.iter().copied());
        let recursing = self.facts.members().filter(|&caller| {
            self.sites(caller).any(|(site, action)| {
                site.marker.is_none()
                    && matches!(action, Action::KeepMember(callee) if leads_here[callee])
            })
        });
        let refused = self.cycles.calls.reversed().reachable(recursing);
        members.iter().copied().filter(|&member| !refused[member]).collect()
    }

    fn decoys(&self, members: &[usize], macro_users: &[usize], loops: bool) -> Vec<usize> {
        let bodies = || members.iter().map(|&member| &self.facts.bodies[member]);
        let mut decoys = if !self.facts.group.home.has_free_members() {
            Vec::new()
        } else if !macro_users.is_empty() {
            let leads_here = self.named_by.reachable(macro_users.iter().copied());
            self.facts.members().filter(|&member| leads_here[member]).collect()
        } else if loops
            && bodies().any(|it| !it.macros.is_empty())
            && !bodies().any(|it| it.has_globs)
        {
            // A macro with a standard name may be the user's own.
            members.to_vec()
        } else {
            Vec::new()
        };
        // An item of the body would hide a parameter.
        let function = |member: usize| &self.facts.group.members[member];
        decoys.retain(|&it| {
            members.len() > 1 || function(members[0]).param_type(function(it).ident()).is_none()
        });
        decoys
    }
}

/// Starts from the member that the most others jump to, since every cycle needs a jump backwards,
/// and those to a single target cost no more than a `continue`.
fn block_order(members: &[usize], jumps: &Graph) -> Vec<usize> {
    if members.len() == 1 {
        return members.to_vec();
    }
    let index = |member| members.binary_search(&member).ok();
    let edges = jumps.edges().filter_map(|(from, to)| Some((index(from)?, index(to)?)));
    let graph = Graph::new(members.len(), edges.filter(|(from, to)| from != to));
    let mut incoming = vec![0_usize; members.len()];
    graph.edges().for_each(|(_, to)| incoming[to] += 1);
    let mut roots: Vec<usize> = (0..members.len()).collect();
    roots.sort_by_key(|&root| std::cmp::Reverse(incoming[root]));
    graph.reverse_postorder(roots).into_iter().map(|position| members[position]).collect()
}

/// What would change its meaning in the function that the unit's bodies move to.
pub fn refusals(facts: &Facts<'_>, unit: &Unit) -> Vec<syn::Error> {
    let mut errors = Vec::new();
    if unit.members.len() > 1 {
        errors.extend(items::macros_among(facts, &unit.members));
        let asks_location = |&&member: &&usize| {
            let body = &facts.group.members[member].body;
            syntax::mentions(body, "Location") && syntax::mentions(body, "caller")
        };
        let asking =
            unit.members.iter().filter(|_| facts.group.home.is_trait_impl()).find(asks_location);
        errors.extend(
            asking.map(|&it| diagnostics::location_in_shared_loop(facts.group.members[it].ident())),
        );
    }
    if matches!(unit.form, Form::Step(..)) {
        // A step runs its body as an `async` block, where the compiler would accept these.
        let awaits = unit.members.iter().flat_map(|&member| &facts.bodies[member].awaits);
        errors.extend(awaits.map(|&keyword| diagnostics::await_in_open_function(keyword)));
    }
    errors
}
