//! What is known about a group before any decision is made.

use super::operands;
use super::sharing::{Needs, why_closed};
use crate::calls::{self, Body, Position, Resolver, Scope, Site, Target, Through};
use crate::model::{Group, Home, Marker, syntax};

pub struct Facts<'a> {
    pub group: &'a Group,
    pub resolver: Resolver<'a>,
    pub bodies: Vec<Body>,
    pub needs: Vec<Needs>,
    pub open: Vec<bool>,
    /// A lone function has a tail call that is plainly to itself.
    calls_itself: bool,
}

impl<'a> Facts<'a> {
    pub fn gather(group: &'a Group, scope: &Scope) -> Self {
        let (members, resolver) = (group.members.iter(), Resolver::new(group));
        let walk = |member| calls::walk(group, &resolver, member, scope.clone());
        let bodies: Vec<Body> = members.clone().map(walk).collect();
        let is_self_call =
            |site: &Site| matches!(site.target, Target::Member(_)) && site.tail_call().is_some();
        let can_be_open = group.open && !matches!(group.home, Home::Associated);
        Self {
            group,
            resolver,
            calls_itself: bodies.iter().flat_map(|body| &body.sites).any(is_self_call),
            bodies,
            needs: members.clone().map(Needs::of).collect(),
            open: members.map(|member| can_be_open && why_closed(member).is_none()).collect(),
        }
    }

    pub fn members(&self) -> std::ops::Range<usize> {
        0..self.bodies.len()
    }

    /// The member that a site is taken to mean. A namesake counts wherever it has to be a jump,
    /// and the jump's proof confirms that reading.
    pub fn callee(&self, caller: usize, site: &Site) -> Option<usize> {
        let (member, through) = match site.target {
            Target::Member(member) => return Some(member),
            Target::Namesake(member, through) if !self.open[caller] => (member, through),
            Target::Namesake(..) | Target::Outside(_) => return None,
        };
        let (call, lone) = (site.tail_call()?, self.group.home.is_lone());
        let is_member = site.marker.is_some()
            || lone
                && (through == Through::Receiver
                    || !self.calls_itself
                    || call.path().is_some_and(|path| syntax::is_qualified_by(path, "self")));
        Some(member).filter(|&member| is_member && !self.has_wrong_arity(member, site))
    }

    /// Each site that may be an edge of the call graph, with its caller.
    pub fn sites(&self) -> impl Iterator<Item = (usize, &Site)> {
        let of = |caller: usize| self.bodies[caller].sites.iter().map(move |site| (caller, site));
        self.members().flat_map(of).filter(|(_, site)| site.marker != Some(Marker::NonTail))
    }

    /// Each caller, callee and site of an edge of the call graph.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize, &Site)> {
        self.sites().filter_map(|(caller, site)| Some((caller, self.callee(caller, site)?, site)))
    }

    pub fn has_wrong_arity(&self, callee: usize, site: &Site) -> bool {
        site.call()
            .is_some_and(|call| call.operands().count() != self.group.members[callee].arity())
    }

    /// Whether a marker will report a mistake, which an error of ours would only repeat.
    pub fn is_malformed(&self) -> bool {
        let mut macros = self.bodies.iter().flat_map(|body| &body.macros);
        macros.any(|invocation| matches!(&*invocation.name, "tail" | "non_tail"))
    }

    /// Whether nothing at all runs after this call of a member.
    pub fn is_tail_call(&self, callee: usize, site: &Site) -> bool {
        let callee = &self.group.members[callee];
        let discards_value = site.marker.is_none()
            && matches!(site.position, Position::LastStatement)
            && !callee.may_return_unit();
        site.tail_call().is_some_and(|call| call.awaited == callee.is_async()) && !discards_value
    }

    pub fn can_jump(&self, caller: usize, callee: usize, site: &Site) -> bool {
        let (members, in_trait) = (&self.group.members, matches!(self.group.home, Home::Trait(_)));
        let Some(call) = site.call().filter(|_| self.is_tail_call(callee, site)) else {
            return false;
        };
        let (from, to) = (&self.needs[caller], &self.needs[callee]);
        if operands::names_other_generics(call, &members[callee]) {
            false
        } else if self.open[caller] || self.open[callee] {
            // The chain can always make the call, so a jump has to be certain to compile.
            self.open[caller] == self.open[callee]
                && !in_trait
                && operands::infers_own_generics(
                    call,
                    &members[caller],
                    &members[callee],
                    &site.scope,
                )
                && from.surely_shares_with(to)
        } else {
            caller == callee || (!in_trait && from.mismatch(to).is_none())
        }
    }
}
