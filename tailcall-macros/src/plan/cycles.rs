//! The call graph: which calls are recursive, and which members have to share a loop.

use super::facts::Facts;
use super::graph::Graph;
use super::{items, macros};
use crate::calls::Target;

/// Each list numbers the members, so that equal numbers mean "on one cycle".
pub struct Cycles {
    /// By the calls that are certainly to members.
    pub certain: Vec<usize>,
    /// By those, and by the calls that may be.
    pub possible: Vec<usize>,
    /// By the calls that can be jumps, and by those that macros may make.
    pub jumping: Vec<usize>,
    /// The same with each `tail!` taken both ways, since it needs a loop even off a cycle.
    pub loops: Vec<usize>,
    pub calls: Graph,
    pub jumps: Graph,
    /// Whether there is anything to guarantee.
    pub any: bool,
}

impl Cycles {
    pub fn find(facts: &Facts<'_>) -> Self {
        let members = facts.bodies.len();
        let calls = Graph::new(members, facts.edges().map(|(caller, callee, _)| (caller, callee)))
            .with(items::reached(facts).into_iter().map(|(caller, _, callee)| (caller, callee)));
        let namesakes = facts.sites().filter_map(|(caller, site)| match site.target {
            Target::Namesake(callee, _) => Some((caller, callee)),
            _ => None,
        });
        let jumpable: Vec<_> = facts
            .edges()
            .filter(|&(caller, callee, site)| facts.can_jump(caller, callee, site))
            .collect();
        let jumps =
            Graph::new(members, jumpable.iter().map(|&(caller, callee, _)| (caller, callee)));

        let named = macros::named_jumps(facts);
        let jumping = macros::with_unnamed_jumps(facts, jumps.clone().with(named.iter().copied()));
        let marked = jumpable
            .iter()
            .filter(|&&(caller, _, site)| site.marker.is_some() && !facts.open[caller]);
        let returns = marked.map(|&(caller, callee, _)| (caller, callee)).chain(named);
        Self {
            certain: calls.components(),
            possible: calls.clone().with(namesakes).components(),
            jumping: jumping.components(),
            any: !calls.on_a_cycle().is_empty()
                || (!facts.group.home.is_lone() && !jumping.on_a_cycle().is_empty()),
            loops: jumping.with(returns.map(|(caller, callee)| (callee, caller))).components(),
            calls,
            jumps,
        }
    }

    /// For a caller and its callee, which may be itself.
    pub fn of_pair(in_one_loop: bool) -> Self {
        let (apart, no_edges) = (vec![0, 1], Graph::new(2, []));
        Self {
            loops: if in_one_loop { vec![0, 0] } else { Vec::new() },
            certain: apart.clone(),
            possible: apart.clone(),
            jumping: apart,
            calls: no_edges.clone(),
            jumps: no_edges,
            any: true,
        }
    }
}

/// Whether two members have a number, and the same one.
pub fn together(numbers: &[usize], one: usize, other: usize) -> bool {
    numbers.get(one).is_some_and(|number| numbers.get(other) == Some(number))
}
