//! Gathers the members into units: the sets that become one function each.

use super::Facts;
use super::cycles::Cycles;
use super::decide::Action;
use super::graph::Graph;
use super::hidden::HiddenCalls;
use super::slots::Slots;
use super::survey::Use;
use crate::model::{Function, Home, types};
use std::collections::{BTreeMap, BTreeSet};

/// How a step runs its body, from the cheapest way to the most general.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Runs {
    /// Nothing in it returns early, so it can be the step's own body.
    Directly,
    /// As an `async` block, from which `return` and `?` yield the result.
    Polled,
    /// The same, with lanes for the exits whose types the step does not name.
    WithLanes,
}

/// Each of these exits is a type parameter of an enum that each one names, so there cannot be many.
pub const TYPED_EXITS: usize = 64;

pub struct Unit {
    /// In the order of their blocks, which makes as many jumps as it can go forward.
    pub members: Vec<usize>,
    /// A member may jump.
    pub loops: bool,
    /// A member may make a tail call through the runtime.
    pub leaves: bool,
    pub runs: Runs,
    /// The signature that the members share, if there are several.
    pub slots: Option<Slots>,
    /// The bodies cannot have the real `self`.
    pub renames_self: bool,
    /// The members that a `tail!` inside a macro may jump to.
    pub hidden_targets: Vec<usize>,
    /// The members that it would be recursion to call from inside a macro.
    pub decoys: Vec<usize>,
    /// Callers and callees for which that is not so, since the caller only leads into the cycle.
    pub exempt: BTreeSet<(usize, usize)>,
}

pub fn units(facts: &Facts<'_>, cycles: &Cycles, actions: &[Vec<Action>]) -> Vec<Unit> {
    let mut by_loop: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for member in 0..actions.len() {
        by_loop.entry(cycles.loops[member]).or_default().push(member);
    }
    let decided = Decided { facts, cycles, actions };
    let hidden = HiddenCalls::new(decided, by_loop.values());
    by_loop.values().map(|members| decided.unit(members, &hidden)).collect()
}

#[derive(Clone, Copy)]
pub(super) struct Decided<'a> {
    pub facts: &'a Facts<'a>,
    pub cycles: &'a Cycles,
    actions: &'a [Vec<Action>],
}

impl<'a> Decided<'a> {
    pub fn sites(self, member: usize) -> impl Iterator<Item = (&'a Use, Action)> {
        self.facts.surveys[member].uses.iter().zip(self.actions[member].iter().copied())
    }

    /// The members that invoke a macro which may expand to a call.
    pub fn hiding(self, members: &[usize]) -> Vec<usize> {
        members.iter().copied().filter(|&member| self.facts.surveys[member].has_macros).collect()
    }

    fn uses(self, members: &[usize], wanted: fn(Action) -> bool) -> Vec<&'a Use> {
        let sites = members.iter().flat_map(|&member| self.sites(member));
        sites.filter(|&(_, action)| wanted(action)).map(|(used, _)| used).collect()
    }

    fn unit(self, members: &[usize], hidden: &HiddenCalls<'_>) -> Unit {
        let (group, open) = (self.facts.group, self.facts.open[members[0]]);
        let jumps = self.uses(members, |action| matches!(action, Action::Jump(_)));
        let exits =
            self.uses(members, |action| matches!(action, Action::Exit(_) | Action::ExitTo(_)));
        let has_macros = !self.hiding(members).is_empty();
        let loops = !jumps.is_empty() || members.len() > 1 || (has_macros && !open);
        let leaves =
            open && (has_macros || !exits.is_empty() || matches!(group.home, Home::Closure));
        let may_be_overridden = open && matches!(group.home, Home::Trait(_));

        let ordered = block_order(members, self.cycles);
        let functions: Vec<&Function> =
            ordered.iter().map(|&member| &group.members[member]).collect();
        let slots = (members.len() > 1).then(|| Slots::assign(&functions));
        let changes_receiver =
            jumps.iter().any(|used| used.call.is_some_and(|call| !call.keeps_receiver));
        // An unknown macro's `{self}` may not be in a format string, so it cannot be renamed.
        let quotes_self = members.iter().any(|&member| self.facts.surveys[member].quotes_self);
        let decoys = hidden.decoys(members);
        Unit {
            members: ordered,
            loops,
            leaves,
            runs: self.runs(members, has_macros, &exits),
            renames_self: renames_self(
                &functions,
                slots.as_ref(),
                changes_receiver && !quotes_self,
                leaves,
            ),
            slots,
            hidden_targets: if loops && has_macros && !may_be_overridden {
                hidden.targets(members)
            } else {
                Vec::new()
            },
            exempt: hidden.exempt(members, &decoys),
            decoys,
        }
    }

    fn runs(self, members: &[usize], has_macros: bool, exits: &[&Use]) -> Runs {
        if has_macros || exits.len() > TYPED_EXITS || exits.iter().any(|used| used.may_be_standard)
        {
            Runs::WithLanes
        } else if members.iter().any(|&member| self.facts.surveys[member].returns_early)
            || !self.uses(members, |action| action == Action::Return).is_empty()
        {
            Runs::Polled
        } else {
            Runs::Directly
        }
    }
}

/// The real `self` is assigned on each round wherever that works, so that every macro sees it.
fn renames_self(
    members: &[&Function],
    slots: Option<&Slots>,
    changes_receiver: bool,
    leaves: bool,
) -> bool {
    let Some(receiver) = members.iter().find_map(|member| member.receiver_type()) else {
        return false;
    };
    let is_one_slot = members.iter().all(|member| member.receiver().is_some())
        && slots.is_none_or(|slots| slots.of.iter().all(|own| own[0] == slots.of[0][0]));
    // The lifetime of `self` is fixed, and one that borrows from another parameter may be shorter.
    let mut others = members.iter().flat_map(|member| member.param_types().skip(1));
    let may_shorten = changes_receiver
        && !types::lifetimes(&receiver).is_empty()
        && others.any(|ty| !types::is_scalar(&ty));
    // An owned `self` has to be dropped before an exit, as a local is.
    let outlives_exit = leaves && types::as_reference(&receiver).is_none();
    !is_one_slot || may_shorten || outlives_exit
}

/// Starts from the member that the most others jump to, since every cycle needs a jump backwards,
/// and those to a single target cost no more than a `continue`.
fn block_order(members: &[usize], cycles: &Cycles) -> Vec<usize> {
    if members.len() == 1 {
        return members.to_vec();
    }
    let index = |member| members.binary_search(&member).ok();
    let edges = cycles.jumps.edges().filter_map(|(from, to)| Some((index(from)?, index(to)?)));
    let graph = Graph::new(members.len(), edges.filter(|(from, to)| from != to));
    let mut incoming = vec![0_usize; members.len()];
    graph.edges().for_each(|(_, to)| incoming[to] += 1);
    let mut roots: Vec<usize> = (0..members.len()).collect();
    roots.sort_by_key(|&root| std::cmp::Reverse(incoming[root]));
    graph.reverse_postorder(roots).into_iter().map(|position| members[position]).collect()
}
