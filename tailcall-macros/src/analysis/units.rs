//! Gathers the members into units: the sets that become one function each.

use super::Facts;
use super::cycles::Cycles;
use super::decide::Action;
use super::graph::Graph;
use crate::model::Home;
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
    /// Some jump has another receiver than `self`.
    pub changes_receiver: bool,
    /// An unknown macro is given `{self}` in a string, which may or may not be a format string.
    pub quotes_self: bool,
    /// The members that a `tail!` inside a macro may jump to.
    pub hidden_targets: Vec<usize>,
    /// The members that it would be recursion to call from inside a macro.
    pub decoys: Vec<usize>,
    /// Callers and callees for which that is not so, since the caller only leads into the cycle.
    pub exempt: BTreeSet<(usize, usize)>,
}

pub fn units(facts: &Facts<'_>, cycles: &Cycles, actions: &[Vec<Action>]) -> Vec<Unit> {
    let mut by_loop: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    (0..actions.len())
        .for_each(|member| by_loop.entry(cycles.loops[member]).or_default().push(member));
    let with_macros = |members: &[usize]| -> Vec<usize> {
        members.iter().copied().filter(|&member| facts.surveys[member].has_macros).collect()
    };

    let mut may_call = cycles.calls.clone();
    by_loop.values().for_each(|members| may_call.connect_all(&with_macros(members), members));
    let may_be_called_by = may_call.reversed();
    let on_the_stack: Vec<(usize, usize)> = (facts.surveys.iter().zip(actions).enumerate())
        .flat_map(|(caller, (survey, actions))| {
            survey.uses.iter().zip(actions).map(move |site| (caller, site))
        })
        .filter_map(|(caller, (used, action))| match action {
            Action::KeepMember(callee) if used.marker.is_none() => Some((caller, *callee)),
            _ => None,
        })
        .collect();

    let mentions =
        |member: usize| facts.surveys[member].mentioned.iter().map(move |&callee| (member, callee));
    let names = cycles.calls.clone().with((0..actions.len()).flat_map(mentions));
    let (named_by, named_cycles) = (names.reversed(), names.components());

    let unit = |members: Vec<usize>| {
        let sites = || {
            members
                .iter()
                .flat_map(|&member| facts.surveys[member].uses.iter().zip(&actions[member]))
        };
        let jumps = || sites().filter(|(_, action)| matches!(action, Action::Jump(_)));
        let hiding = with_macros(&members);
        let open = facts.open[members[0]];
        let has_jumps = jumps().next().is_some() || members.len() > 1;
        let loops = has_jumps || (!hiding.is_empty() && !open);
        let shadowing =
            members.iter().copied().filter(|&member| facts.surveys[member].shadows_member);

        let (mut hidden_targets, mut decoys) = (Vec::new(), Vec::new());
        let suspects: Vec<usize> = hiding.iter().copied().chain(shadowing).collect();
        if !suspects.is_empty() && facts.group.home.has_free_members() {
            let leads_here = named_by.reachable(suspects);
            decoys.extend((0..actions.len()).filter(|&member| leads_here[member]));
        }
        if loops && !hiding.is_empty() && !(open && matches!(facts.group.home, Home::Trait(_))) {
            // A jump to a member that gets back here by an ordinary call would grow the stack.
            let leads_here = may_be_called_by.reachable(hiding.iter().copied());
            let recursing = on_the_stack
                .iter()
                .filter(|&&(_, callee)| leads_here[callee])
                .map(|&(caller, _)| caller);
            let refused = cycles.calls.reversed().reachable(recursing);
            hidden_targets.extend(members.iter().filter(|&&member| !refused[member]));
        }
        let exits =
            || sites().filter(|(_, action)| matches!(action, Action::Exit(_) | Action::ExitTo(_)));
        let runs = if !hiding.is_empty()
            || exits().count() > TYPED_EXITS
            || exits().any(|(used, _)| used.may_be_standard)
        {
            Runs::WithLanes
        } else if members.iter().any(|&member| facts.surveys[member].returns_early)
            || sites().any(|(_, action)| *action == Action::Return)
        {
            Runs::Polled
        } else {
            Runs::Directly
        };
        Unit {
            loops,
            leaves: open
                && (!hiding.is_empty()
                    || exits().next().is_some()
                    || matches!(facts.group.home, Home::Closure)),
            runs,
            changes_receiver: jumps()
                .any(|(used, _)| used.call.is_some_and(|call| !call.keeps_receiver)),
            quotes_self: hiding.iter().any(|&member| facts.surveys[member].quotes_self),
            exempt: (hiding.iter().flat_map(|&member| mentions(member)))
                .filter(|&(caller, callee)| {
                    named_cycles[caller] != named_cycles[callee]
                        && decoys.binary_search(&callee).is_ok()
                })
                .collect(),
            hidden_targets,
            decoys,
            members: block_order(&members, cycles),
        }
    };
    by_loop.into_values().map(unit).collect()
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
