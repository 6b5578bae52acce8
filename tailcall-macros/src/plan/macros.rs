//! Where a `tail!` inside a user's macro may jump to. A loop has to be laid out before it expands.
//!
//! A macro can reach the members whose names it is given, and the private ones that nothing else
//! calls. A member that ends in a macro, and is on no cycle, can also go back to those that lead to
//! it. Any other `tail!` is a compile error, so this never changes a result.

use super::facts::Facts;
use super::graph::Graph;
use super::operands;
use crate::model::{Home, syntax};
use syn::Item;

/// Each caller, and a member that it names to a macro, or that such a macro of the module names.
pub fn mentions(facts: &Facts<'_>, callers: impl Iterator<Item = usize>) -> Vec<(usize, usize)> {
    let mut found = Vec::new();
    for caller in callers {
        for invocation in &facts.bodies[caller].macros {
            let Some(given) = invocation.unread.as_ref().filter(|_| invocation.may_jump()) else {
                continue;
            };
            let definitions = facts.group.items.iter().filter_map(|(_, item)| match item {
                Item::Macro(rules) if rules.ident.as_ref()? == &invocation.name => {
                    Some(&rules.mac.tokens)
                }
                _ => None,
            });
            for tokens in definitions.chain([given]) {
                syntax::for_each_ident(tokens.clone(), &mut |ident| {
                    let callee = facts
                        .resolver
                        .member(ident)
                        .filter(|_| invocation.scope.lookup(ident).is_none());
                    found.extend(callee.map(|callee| (caller, callee)));
                });
            }
        }
    }
    found
}

/// The members whose macros need a loop. An open member has the chain, and a trait's may be
/// overridden.
fn closed_members(facts: &Facts<'_>) -> Vec<usize> {
    let in_trait = matches!(facts.group.home, Home::Trait(_));
    facts.members().filter(|&member| !facts.open[member] && !in_trait).collect()
}

pub fn named_jumps(facts: &Facts<'_>) -> Vec<(usize, usize)> {
    let mut named = mentions(facts, closed_members(facts).into_iter());
    named.retain(|&(caller, callee)| {
        !facts.open[callee] && facts.needs[caller].surely_shares_with(&facts.needs[callee])
    });
    named
}

/// Adds the jumps to members that a macro is not given.
pub fn with_unnamed_jumps(facts: &Facts<'_>, mut jumping: Graph) -> Graph {
    let (closed, cyclic) = (closed_members(facts), jumping.on_a_cycle());
    let those = |wanted: &dyn Fn(usize) -> bool| -> Vec<usize> {
        closed.iter().copied().filter(|&member| wanted(member)).collect()
    };
    let users = those(&|member| facts.bodies[member].has_unread_macros());
    if users.is_empty() || facts.group.home.is_lone() {
        return jumping;
    }

    let dead_ends = those(&|member| {
        let mut unread = facts.bodies[member].macros.iter().filter(|it| it.unread.is_some());
        !cyclic.contains(&member)
            && unread.any(|it| cyclic.is_empty() || (it.is_last && it.may_jump()))
    });
    // A member that lends a local, or that no cycle leads to, only starts the work.
    let lends_local = |member: usize| {
        facts.bodies[member].sites.iter().any(|site| {
            let caller = &facts.group.members[member];
            site.tail_call().is_some_and(|call| operands::lends_local(call, caller, &site.scope))
        })
    };
    let leads_there = jumping.reversed().reachable(dead_ends.iter().copied());
    let is_under_way = jumping.reachable(cyclic.iter().chain(&dead_ends).copied());
    let is_target =
        |it: usize| leads_there[it] && (cyclic.is_empty() || is_under_way[it]) && !lends_local(it);
    let targets = those(&is_target);
    connect_alike(facts, &mut jumping, dead_ends, &targets);

    let mut is_named = vec![false; facts.bodies.len()];
    for caller in facts.members() {
        let sites = facts.bodies[caller].sites.iter();
        sites
            .filter_map(|site| facts.callee(caller, site))
            .for_each(|callee| is_named[callee] = true);
    }
    mentions(facts, facts.members()).into_iter().for_each(|(_, callee)| is_named[callee] = true);
    let is_private = |member: usize| {
        matches!(
            (&facts.group.home, &facts.group.members[member].vis),
            (Home::Module, syn::Visibility::Inherited)
        )
    };
    connect_alike(facts, &mut jumping, users, &those(&|it| is_private(it) && !is_named[it]));
    jumping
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
