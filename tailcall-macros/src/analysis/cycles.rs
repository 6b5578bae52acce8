//! The call graph: which calls are recursive, and which members have to share a loop.

use super::Facts;
use super::graph::Graph;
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

        let closed = || {
            (0..members).filter(|&member| {
                !facts.open[member] && !matches!(facts.group.home, Home::Trait(_))
            })
        };
        let mentioned: Vec<(usize, usize)> = closed()
            .flat_map(|caller| {
                facts.surveys[caller].mentioned.iter().map(move |&callee| (caller, callee))
            })
            .filter(|&(caller, callee)| {
                !facts.open[callee] && facts.needs[caller].surely_shares_with(&facts.needs[callee])
            })
            .collect();
        let mut jumping = jumps.clone().with(mentioned.iter().copied());
        let closed: Vec<usize> = closed().collect();
        let guessed = guess_hidden_jumps(facts, &mut jumping, &closed);
        connect_orphans(facts, &mut jumping, &closed);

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

/// A macro that is defined elsewhere may end in a `tail!` to a member that we never see named.
/// So a member that ends in a macro, and is on no cycle yet, may jump to those that lead to such
/// a macro, apart from the ones that only start the work. A jump that this misses is an error.
fn guess_hidden_jumps(facts: &Facts<'_>, jumping: &mut Graph, closed: &[usize]) -> bool {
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
