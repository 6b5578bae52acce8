//! The call graph: which calls are recursive, and which members have to share a loop.

use super::Facts;
use super::graph::Graph;
use super::hidden::{self, Guesses};
use super::position::Position;
use super::resolve::{Target, Through};
use super::survey::Use;
use crate::model::{Home, Marker, types};

/// Each field numbers the members, so that equal numbers mean "on one cycle".
pub struct Cycles {
    /// By the calls that are certainly to members.
    pub certain: Vec<usize>,
    /// By those, and by the calls that may be.
    pub possible: Vec<usize>,
    /// By the calls that can be jumps, and by those that macros seem to hide.
    pub jumping: Vec<usize>,
    /// The same with each `tail!` taken both ways, since it needs a loop even off a cycle.
    pub loops: Vec<usize>,
    pub calls: Graph,
    pub jumps: Graph,
    /// Whether there is anything to guarantee.
    pub any: bool,
}

/// Reads a namesake as the member wherever it has to be a jump. The expansion checks that reading.
pub fn settle_namesakes(facts: &mut Facts<'_>) {
    let lone = facts.group.home.is_lone();
    for (survey, &open) in facts.surveys.iter_mut().zip(&facts.open) {
        let calls_itself = survey
            .uses
            .iter()
            .any(|used| matches!(used.target, Target::Member(_)) && used.tail_call().is_some());
        for used in survey.uses.iter_mut().filter(|_| !open) {
            let (Target::Namesake(member, through), Some(call)) = (used.target, used.tail_call())
            else {
                continue;
            };
            let marked = used.marker == Some(Marker::Tail);
            let is_member = match through {
                Through::Receiver => lone || marked,
                Through::Module => marked || (lone && (call.in_own_module || !calls_itself)),
                Through::Type => {
                    lone && !calls_itself && !facts.group.members[member].has_impl_trait_params()
                }
            };
            if is_member
                && (through == Through::Receiver
                    || call.arity == facts.group.members[member].arity())
            {
                used.target = Target::Member(member);
            }
        }
    }
}

impl Facts<'_> {
    /// Each use that is an edge of the call graph, with its caller.
    pub fn uses(&self) -> impl Iterator<Item = (usize, &Use)> {
        let all = self
            .surveys
            .iter()
            .enumerate()
            .flat_map(|(caller, survey)| survey.uses.iter().map(move |used| (caller, used)));
        all.filter(|(_, used)| used.marker != Some(Marker::NonTail))
    }

    pub fn member_uses(&self) -> impl Iterator<Item = (usize, usize, &Use)> {
        self.uses().filter_map(|(caller, used)| match used.target {
            Target::Member(callee) => Some((caller, callee, used)),
            _ => None,
        })
    }

    /// Whether nothing at all runs after this call of a member.
    pub fn is_tail_call(&self, callee: usize, used: &Use) -> bool {
        let callee = &self.group.members[callee];
        let discards_value = used.marker.is_none()
            && matches!(used.position, Position::Tail(tail) if tail.discarded)
            && !types::is_unit(&callee.output());
        used.tail_call().is_some_and(|call| call.awaited == callee.is_async()) && !discards_value
    }

    pub fn can_jump(&self, caller: usize, callee: usize, used: &Use) -> bool {
        let Some(call) =
            used.tail_call().filter(|call| !call.other_generics && self.is_tail_call(callee, used))
        else {
            return false;
        };
        let (from, to) = (&self.needs[caller], &self.needs[callee]);
        if self.open[caller] || self.open[callee] {
            // The runtime can always make the call, so a jump has to be certain to compile.
            let may_be_overridden = matches!(self.group.home, Home::Trait(_));
            self.open[caller] == self.open[callee]
                && !may_be_overridden
                && call.infers_own_generics
                && from.surely_shares_with(to)
        } else if matches!(self.group.home, Home::Trait(_)) {
            caller == callee
        } else {
            caller == callee || from.mismatch(to).is_none()
        }
    }
}

impl Cycles {
    pub fn find(facts: &Facts<'_>) -> Self {
        let members = facts.surveys.len();
        let calls =
            Graph::new(members, facts.member_uses().map(|(caller, callee, _)| (caller, callee)));
        let namesakes = facts.uses().filter_map(|(caller, used)| match used.target {
            Target::Namesake(callee, _) => Some((caller, callee)),
            _ => None,
        });
        let jumpable: Vec<_> = facts
            .member_uses()
            .filter(|&(caller, callee, used)| facts.can_jump(caller, callee, used))
            .collect();
        let jumps =
            Graph::new(members, jumpable.iter().map(|&(caller, callee, _)| (caller, callee)));

        let Guesses { jumping, mentioned, any: guessed } = hidden::guess_jumps(facts, &jumps);

        let marked = jumpable
            .iter()
            .filter(|&&(caller, _, used)| used.marker.is_some() && !facts.open[caller]);
        let returns = marked
            .map(|&(caller, callee, _)| (caller, callee))
            .chain(mentioned)
            .map(|(caller, callee)| (callee, caller));
        Self {
            certain: calls.components(),
            possible: calls.clone().with(namesakes).components(),
            jumping: jumping.components(),
            any: !jumping.on_a_cycle().is_empty() && !facts.group.home.is_lone()
                || !calls.on_a_cycle().is_empty()
                || guessed,
            loops: jumping.with(returns).components(),
            calls,
            jumps,
        }
    }
}
