//! What to allow for in the user's macros, whose expansions we cannot see.
//!
//! A wrong guess here costs a compile error or a larger loop. It never changes a result, and never
//! lets the stack grow.

use super::Facts;
use super::decide::Action;
use super::graph::Graph;
use super::resolve::Target;
use super::units::Decided;
use crate::model::Home;
use std::collections::BTreeSet;

pub struct Guesses {
    /// The visible jumps, and those that macros seem to hide.
    pub jumping: Graph,
    /// Each caller, and a member whose name it gives to a macro.
    pub mentioned: Vec<(usize, usize)>,
    /// Whether a macro may hide a jump to a member that it is not given.
    pub any: bool,
}

pub fn guess_jumps(facts: &Facts<'_>, visible: &Graph) -> Guesses {
    let can_jump =
        |&member: &usize| !facts.open[member] && !matches!(facts.group.home, Home::Trait(_));
    let closed: Vec<usize> = (0..facts.surveys.len()).filter(can_jump).collect();
    let mentioned: Vec<(usize, usize)> = mentions(facts, closed.iter().copied())
        .filter(|&(caller, callee)| {
            !facts.open[callee] && facts.needs[caller].surely_shares_with(&facts.needs[callee])
        })
        .collect();
    let mut jumping = visible.clone().with(mentioned.iter().copied());
    let any = connect_macro_endings(facts, &mut jumping, &closed);
    connect_orphans(facts, &mut jumping, &closed);
    Guesses { jumping, mentioned, any }
}

fn mentions(
    facts: &Facts<'_>,
    callers: impl Iterator<Item = usize>,
) -> impl Iterator<Item = (usize, usize)> {
    callers.flat_map(|caller| {
        facts.surveys[caller].mentioned.iter().map(move |&callee| (caller, callee))
    })
}

/// A macro that is defined elsewhere may end in a `tail!` to a member that we never see named.
/// So a member that ends in a macro, and is on no cycle yet, may jump to those that lead to such
/// a macro, apart from the ones that only start the work. A jump that this misses is an error.
fn connect_macro_endings(facts: &Facts<'_>, jumping: &mut Graph, closed: &[usize]) -> bool {
    if facts.group.home.is_lone() {
        return false;
    }
    let cyclic = jumping.on_a_cycle();
    let (upstream, downstream) = (
        jumping.reversed().reachable(cyclic.iter().copied()),
        jumping.reachable(cyclic.iter().copied()),
    );
    let may_hide_jump = |&member: &usize| {
        let survey = &facts.surveys[member];
        survey.ends_in_macro || (survey.has_macros && cyclic.is_empty())
    };
    let sources: Vec<usize> = closed
        .iter()
        .copied()
        .filter(may_hide_jump)
        .filter(|member| !cyclic.contains(member))
        .collect();
    let leads_to_macro = jumping.reversed().reachable(sources.iter().copied());
    let is_entry = |member: usize| {
        let lends_local = facts.surveys[member]
            .uses
            .iter()
            .any(|used| used.tail_call().is_some_and(|call| call.borrows_local));
        let calls_ahead = !cyclic.is_empty() && jumping.has_successors(member);
        !downstream[member] && (upstream[member] || lends_local || calls_ahead)
    };
    let targets: Vec<usize> = closed
        .iter()
        .copied()
        .filter(|&member| {
            (leads_to_macro[member] || downstream[member] && upstream[member]) && !is_entry(member)
        })
        .collect();
    let guessed = !sources.is_empty();
    connect_alike(facts, jumping, sources, &targets);
    guessed
}

/// Only a macro can be calling a private function of a module that no member names.
fn connect_orphans(facts: &Facts<'_>, jumping: &mut Graph, closed: &[usize]) {
    let mut named = vec![false; facts.surveys.len()];
    for survey in &facts.surveys {
        let used = survey.uses.iter().filter_map(|used| match used.target {
            Target::Member(callee) => Some(callee),
            _ => None,
        });
        used.chain(survey.mentioned.iter().copied()).for_each(|callee| named[callee] = true);
    }
    let is_private = |member: usize| {
        matches!(
            (&facts.group.home, &facts.group.members[member].vis),
            (Home::Module, syn::Visibility::Inherited)
        )
    };
    let orphans: Vec<usize> =
        closed.iter().copied().filter(|&member| is_private(member) && !named[member]).collect();
    let sources =
        closed.iter().copied().filter(|&member| facts.surveys[member].has_macros).collect();
    connect_alike(facts, jumping, sources, &orphans);
}

/// Lets each source jump to each target that it can share a loop with.
fn connect_alike(
    facts: &Facts<'_>,
    jumping: &mut Graph,
    mut sources: Vec<usize>,
    targets: &[usize],
) {
    while let Some(&first) = sources.first() {
        let alike = |&member: &usize| {
            member == first || facts.needs[first].surely_shares_with(&facts.needs[member])
        };
        let class: Vec<usize>;
        (class, sources) = sources.into_iter().partition(alike);
        jumping.connect_all(&class, &targets.iter().copied().filter(alike).collect::<Vec<_>>());
    }
}

/// Says which members a unit's macros may jump to, and which they must not call.
pub struct HiddenCalls<'a> {
    decided: Decided<'a>,
    called_by: Graph,
    /// From callee to caller, if each macro calls every member of its loop.
    may_be_called_by: Graph,
    /// From callee to caller, if each macro calls the members that it is given.
    named_by: Graph,
    named_cycles: Vec<usize>,
    /// Each unmarked call of a member that stays a call.
    on_the_stack: Vec<(usize, usize)>,
}

impl<'a> HiddenCalls<'a> {
    pub fn new<'m>(decided: Decided<'a>, loops: impl Iterator<Item = &'m Vec<usize>>) -> Self {
        let (calls, everyone) = (&decided.cycles.calls, 0..decided.facts.surveys.len());
        let mut may_call = calls.clone();
        loops.for_each(|members| may_call.connect_all(&decided.hiding(members), members));
        let names = calls.clone().with(mentions(decided.facts, everyone.clone()));
        let kept = |caller| {
            decided.sites(caller).filter_map(move |(used, action)| match action {
                Action::KeepMember(callee) if used.marker.is_none() => Some((caller, callee)),
                _ => None,
            })
        };
        Self {
            decided,
            called_by: calls.reversed(),
            may_be_called_by: may_call.reversed(),
            named_by: names.reversed(),
            named_cycles: names.components(),
            on_the_stack: everyone.flat_map(kept).collect(),
        }
    }

    /// Leaves out a member that gets back here by an ordinary call, which would grow the stack.
    pub fn targets(&self, members: &[usize]) -> Vec<usize> {
        let leads_here = self.may_be_called_by.reachable(self.decided.hiding(members));
        let recursing = self.on_the_stack.iter().filter(|&&(_, callee)| leads_here[callee]);
        let refused = self.called_by.reachable(recursing.map(|&(caller, _)| caller));
        members.iter().copied().filter(|&member| !refused[member]).collect()
    }

    pub fn decoys(&self, members: &[usize]) -> Vec<usize> {
        let Facts { group, surveys, .. } = self.decided.facts;
        let is_suspect =
            |&member: &usize| surveys[member].has_macros || surveys[member].shadows_member;
        let suspects: Vec<usize> = members.iter().copied().filter(is_suspect).collect();
        if suspects.is_empty() || !group.home.has_free_members() {
            return Vec::new();
        }
        let leads_here = self.named_by.reachable(suspects);
        (0..surveys.len()).filter(|&member| leads_here[member]).collect()
    }

    pub fn exempt(&self, members: &[usize], decoys: &[usize]) -> BTreeSet<(usize, usize)> {
        let only_leads_in = |&(caller, callee): &(usize, usize)| {
            self.named_cycles[caller] != self.named_cycles[callee]
                && decoys.binary_search(&callee).is_ok()
        };
        mentions(self.decided.facts, members.iter().copied()).filter(only_leads_in).collect()
    }
}
