//! The action, or the error, at each site.

use super::cycles::{Cycles, together};
use super::facts::Facts;
use super::operands::{self, Unmoved};
use super::sharing::{self, MAX_OPEN_ARITY};
use crate::calls::{Kind, Position, Site, Target, Through, known};
use crate::diagnostics::{self, Mismatch, Work};
use crate::model::{Home, Marker, syntax, types};
use std::collections::HashSet;
use syn::Error;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Keep,
    /// An ordinary use of a member.
    KeepMember(usize),
    /// An ordinary call, provided that the compiler confirms it.
    Check(Check),
    /// A jump to a member of the same loop.
    Jump(usize, Unmoved),
    /// A tail call through the chain, and the member that it goes to if it is known to.
    Exit(Kind, Option<usize>),
    /// A `tail!` that was refused, and leaves the function so that no second error follows.
    Return,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Check {
    /// A function that is called outside tail position is not open.
    NotOpen,
    /// A function that a closed member of an open block ends in is under no `#[trampoline]`.
    NotMarked,
    /// A method that is called in tail position did not need a marker.
    NeedsNoMarker,
    /// `str::parse(..)` is in the type, and is not an open function of a module of that name.
    InPrimitiveType,
    NotMember(usize, Through),
}

pub fn actions(facts: &Facts<'_>, cycles: &Cycles) -> (Vec<Vec<Action>>, Vec<Error>) {
    let leaves = facts
        .sites()
        .filter(|&(caller, site)| facts.callee(caller, site).is_none() && is_exit(site));
    let ends_in_macro = facts
        .members()
        .filter(|&member| facts.bodies[member].macros.iter().any(|it| it.is_last && it.may_jump()));
    let leads_out = cycles.calls.reversed().reachable(
        leaves.map(|(caller, _)| caller).chain(ends_in_macro).filter(|&member| facts.open[member]),
    );
    let mut judge =
        Judge { facts, cycles, leads_out, mismatched: HashSet::new(), errors: Vec::new() };
    let of = |caller: usize| {
        facts.bodies[caller].sites.iter().map(|site| judge.action(caller, site)).collect()
    };
    (facts.members().map(of).collect(), judge.errors)
}

/// Whether an open function makes this call of a non-member through the chain.
fn is_exit(site: &Site) -> bool {
    site.tail_call().is_some() && (site.target.kind() == Kind::Function || site.marker.is_some())
}

struct Judge<'a> {
    facts: &'a Facts<'a>,
    cycles: &'a Cycles,
    /// For each member, whether a chain that enters it can go on outside the group.
    leads_out: Vec<bool>,
    /// The cycles that have been reported as unable to share a loop.
    mismatched: HashSet<usize>,
    errors: Vec<Error>,
}

/// What a site that is refused becomes, so that no second error follows from it.
fn refused(site: &Site) -> Action {
    match (site.marker, site.target) {
        (Some(Marker::Tail), _) => Action::Return,
        (_, Target::Member(callee)) => Action::KeepMember(callee),
        _ => Action::Keep,
    }
}

impl Judge<'_> {
    fn action(&mut self, caller: usize, site: &Site) -> Action {
        let decision = match (site.marker, site.position, self.facts.callee(caller, site)) {
            (Some(Marker::NonTail), _, callee) => {
                Ok(callee.map_or(Action::Keep, Action::KeepMember))
            }
            (Some(Marker::Tail), Position::Before(Work::OtherBody(body)), _) => {
                Err(diagnostics::tail_in_other_body(&site.expr, body))
            }
            (Some(Marker::Tail), ..) if site.is_operand => {
                Err(diagnostics::tail_as_operand(&site.expr))
            }
            // rustc reports that.
            (.., Some(callee)) if self.facts.has_wrong_arity(callee, site) => Ok(refused(site)),
            (.., Some(callee)) => self.member(caller, callee, site),
            (.., None) => self.non_member(caller, site),
        };
        let action =
            decision.map_err(|error| self.errors.push(error)).unwrap_or_else(|()| refused(site));
        if site.marker.is_none() && matches!(action, Action::Jump(..) | Action::Exit(..)) {
            let guard = site.scope.live_guards().find(|guard| guard.is_certain);
            self.errors
                .extend(guard.map(|guard| diagnostics::under_guard(&site.expr, &guard.name)));
        }
        action
    }

    fn member(&mut self, caller: usize, callee: usize, site: &Site) -> Result<Action, Error> {
        let Self { facts, cycles, .. } = *self;
        let (from, to) = (&facts.group.members[caller], &facts.group.members[callee]);
        let (marked, recursive) =
            (site.marker.is_some(), together(&cycles.certain, caller, callee));
        let both_open = facts.open[caller] && facts.open[callee];
        let may_come_back = recursive || (both_open && self.leads_out[callee]);

        let Some(call) = site.call().filter(|_| facts.is_tail_call(callee, site)) else {
            // Naming an open function does not call it: `tail_fn!` and tables do so all the time.
            let is_harmless = !marked && !recursive && (!may_come_back || site.call().is_none());
            let before =
                |work| diagnostics::not_in_tail_position(&site.expr, to.ident(), work, recursive);
            return Err(match (site.call(), site.position) {
                _ if is_harmless => return Ok(Action::KeepMember(callee)),
                (None, _) => diagnostics::used_as_value(&site.expr, to.ident()),
                (_, Position::Before(work)) if !marked => before(work),
                (Some(call), _) if to.is_async() && !call.awaited => {
                    diagnostics::not_awaited(&site.expr, to.ident())
                }
                (Some(call), _) => {
                    before(if call.awaited { Work::Await } else { Work::Statements })
                }
            });
        };
        let loops = if marked { &cycles.loops } else { &cycles.jumping };
        if facts.can_jump(caller, callee, site) && together(loops, caller, callee) {
            return Ok(Action::Jump(
                callee,
                Unmoved::of(call, from, to, &facts.bodies[caller], &site.scope),
            ));
        }
        let same_output = facts.needs[caller].has_same_output(&facts.needs[callee]);
        let in_trait = matches!(facts.group.home, Home::Trait(_));
        let is_overridable = in_trait && !types::is_never(&to.output());
        if both_open && (marked || may_come_back || same_output || is_overridable) {
            let kind = match call.path() {
                Some(_) if facts.group.home.has_free_members() => Kind::Function,
                // A pointer needs `Self: Sized`, which a default method cannot assume.
                Some(_) if !in_trait || to.receiver().is_none() => Kind::Associated,
                _ => Kind::Method,
            };
            return Ok(Action::Exit(kind, Some(callee)));
        }
        if !marked && !recursive {
            return Ok(Action::KeepMember(callee));
        }
        self.explain_no_jump(caller, callee, site)
    }

    /// The error for a tail call that has to be guaranteed and cannot be, once for each cycle.
    fn explain_no_jump(
        &mut self,
        caller: usize,
        callee: usize,
        site: &Site,
    ) -> Result<Action, Error> {
        let Self { facts, cycles, .. } = *self;
        let pair = [caller, callee].map(|member| &facts.group.members[member]);
        let [from, to] = pair.map(|member| member.ident());
        let recursive = together(&cycles.certain, caller, callee);
        let mismatch =
            facts.needs[caller].mismatch(&facts.needs[callee]).filter(|_| caller != callee);
        if mismatch.is_some() && recursive && !self.mismatched.insert(cycles.certain[caller]) {
            return Ok(refused(site));
        }
        let closed = pair
            .into_iter()
            .find_map(|member| Some((member.ident(), sharing::why_closed(member)?)));
        Err(match (mismatch, closed) {
            (Some(Mismatch::TrackCaller), _) => diagnostics::tracks_caller(
                pair.into_iter().find_map(|member| member.attrs_named(&["track_caller"]).next()),
            ),
            (Some(mismatch), _) => diagnostics::cannot_share(&site.expr, from, to, mismatch),
            _ if site.call().is_some_and(|call| operands::names_other_generics(call, pair[1])) => {
                diagnostics::other_generics(&site.expr, to)
            }
            (None, Some((member, reason))) if facts.group.open => {
                diagnostics::cannot_be_open(member, reason)
            }
            (None, _) if site.scope.in_macro => diagnostics::macro_jump_refused(&site.expr),
            // Another call of the cycle is at fault, and has its own error.
            (None, _) => return Ok(refused(site)),
        })
    }

    fn non_member(&self, caller: usize, site: &Site) -> Result<Action, Error> {
        let (group, kind, is_open) =
            (self.facts.group, site.target.kind(), self.facts.open[caller]);
        match site.tail_call().filter(|_| is_open && is_exit(site)) {
            Some(call) if call.args.len() > MAX_OPEN_ARITY => {
                return Err(diagnostics::too_many_arguments(&site.expr, MAX_OPEN_ARITY));
            }
            Some(call)
                if site.marker.is_some()
                    && call.path().is_some_and(|it| known::is_std_path(&it.path)) =>
            {
                return Err(diagnostics::tail_to_std(&site.expr));
            }
            Some(_) => return Ok(Action::Exit(kind, None)),
            None if site.scope.in_macro => {
                return Err(diagnostics::macro_jump_refused(&site.expr));
            }
            None if site.marker.is_some() => {
                return Err(diagnostics::leaves_closed_group(&site.expr, group.home.is_lone()));
            }
            None => {}
        }
        let last_call = site.tail_call().filter(|_| group.open);
        let qualifier = last_call.and_then(|call| syntax::qualifier(call.path()?));
        let check = match site.target {
            _ if is_open && kind == Kind::Function => {
                (site.call().is_some() && !site.scope.in_nested_item).then_some(Check::NotOpen)
            }
            Target::Namesake(callee, through)
                if together(&self.cycles.possible, caller, callee) =>
            {
                let function = &group.members[callee];
                let is_unnameable = through == Through::Type
                    && function.has_impl_trait_params()
                    && function.receiver().is_none();
                if is_unnameable && (group.home.is_lone() || caller != callee) {
                    return Err(diagnostics::unknown_type(&site.expr));
                }
                (!is_unnameable).then_some(Check::NotMember(callee, through))
            }
            _ if qualifier.is_some_and(|ty| types::is_primitive_name(&syntax::name(&ty.ident))) => {
                Some(Check::InPrimitiveType)
            }
            _ => last_call.and(match kind {
                Kind::Function => Some(Check::NotMarked),
                Kind::Method | Kind::Associated => Some(Check::NeedsNoMarker),
                Kind::Value => None,
            }),
        };
        Ok(check.map_or(Action::Keep, Action::Check))
    }
}
