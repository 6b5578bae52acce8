//! The action, or the error, at each site.

use super::Facts;
use super::cycles::Cycles;
use super::position::{Position, Work};
use super::resolve::{Kind, Target, Through};
use super::sharing::{self, MAX_OPEN_ARITY, Mismatch};
use super::survey::Use;
use crate::diagnostics;
use crate::model::{Home, Marker, types};
use std::collections::HashSet;
use syn::Error;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Keep,
    /// An ordinary use of a member, which must still reach it where a decoy has its name.
    KeepMember(usize),
    /// An ordinary call, provided that the compiler confirms it.
    Check(Check),
    /// A jump to a member of the same loop.
    Jump(usize),
    /// A tail call through the runtime, to a member.
    ExitTo(usize),
    /// A tail call through the runtime, to anything else.
    Exit(Kind),
    /// A `tail!` that was refused, and leaves the function so that no second error follows.
    Return,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Check {
    OrdinaryCallee,
    OrdinaryValue,
    /// `str::parse(..)` is in the type, and is not an open function of a module of that name.
    InPrimitiveType,
    NotMember(usize, Through),
}

pub fn actions(facts: &Facts<'_>, cycles: &Cycles) -> (Vec<Vec<Action>>, Vec<Error>) {
    let leaves = facts.uses().filter(|(_, used)| {
        matches!(used.target, Target::Outside(_) | Target::Namesake(..)) && is_exit(used)
    });
    let in_macro = (0..facts.surveys.len()).filter(|&member| facts.surveys[member].ends_in_macro);
    let leads_out = cycles.calls.reversed().reachable(
        leaves.map(|(caller, _)| caller).chain(in_macro).filter(|&member| facts.open[member]),
    );
    let mut judge =
        Judge { facts, cycles, leads_out, mismatched: HashSet::new(), errors: Vec::new() };
    let surveys = facts.surveys.iter().enumerate();
    let actions = surveys
        .map(|(caller, survey)| survey.uses.iter().map(|used| judge.action(caller, used)).collect())
        .collect();
    (actions, judge.errors)
}

/// Whether an open function makes this call of a non-member through the runtime.
fn is_exit(used: &Use) -> bool {
    let is_function = matches!(
        used.target,
        Target::Outside(Kind::Function) | Target::Namesake(_, Through::Module)
    );
    used.tail_call().is_some() && (is_function || used.marker.is_some())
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

/// What a use that is refused becomes, so that no second error follows from it.
fn refused(used: &Use) -> Action {
    match (used.marker, used.target) {
        (Some(Marker::Tail), _) => Action::Return,
        (_, Target::Member(callee)) => Action::KeepMember(callee),
        _ => Action::Keep,
    }
}

impl Judge<'_> {
    fn action(&mut self, caller: usize, used: &Use) -> Action {
        let decision = match (used.marker, used.position, used.target) {
            (Some(Marker::NonTail), _, Target::Member(callee)) => Ok(Action::KeepMember(callee)),
            (Some(Marker::NonTail), ..) => Ok(Action::Keep),
            (Some(Marker::Tail), Position::Before(Work::OtherBody(body)), _) => {
                Err(diagnostics::tail_in_other_body(&used.tokens, body))
            }
            (_, _, Target::Member(callee)) => self.member(caller, callee, used),
            _ => self.non_member(caller, used),
        };
        let action =
            decision.map_err(|error| self.errors.push(error)).unwrap_or_else(|()| refused(used));
        if used.marker.is_none()
            && matches!(action, Action::Jump(_) | Action::ExitTo(_) | Action::Exit(_))
        {
            self.errors.extend(
                used.guard.iter().map(|guard| diagnostics::under_guard(&used.tokens, guard)),
            );
        }
        action
    }

    fn member(&mut self, caller: usize, callee: usize, used: &Use) -> Result<Action, Error> {
        let Self { facts, cycles, .. } = *self;
        let to = &facts.group.members[callee];
        let together = |numbers: &[usize]| numbers[caller] == numbers[callee];
        let (marked, recursive) = (used.marker.is_some(), together(&cycles.certain));
        let both_open = facts.open[caller] && facts.open[callee];
        let may_come_back = recursive || (both_open && self.leads_out[callee]);

        if !facts.is_tail_call(callee, used) {
            // Naming an open function does not call it: `tail_fn!` and tables do so all the time.
            let is_harmless =
                !marked && (!may_come_back || (both_open && used.call.is_none() && !recursive));
            return match used.call {
                _ if is_harmless => Ok(Action::KeepMember(callee)),
                None => Err(diagnostics::used_as_value(&used.tokens, to)),
                Some(_) => Err(diagnostics::not_in_tail_position(
                    &used.tokens,
                    to,
                    used.position,
                    recursive,
                )),
            };
        }
        if facts.can_jump(caller, callee, used)
            && together(if marked { &cycles.loops } else { &cycles.jumping })
        {
            return Ok(Action::Jump(callee));
        }
        let same_output = facts.needs[caller].has_same_output(&facts.needs[callee]);
        let is_overridable =
            matches!(facts.group.home, Home::Trait(_)) && !types::is_never(&to.output());
        if both_open && (marked || may_come_back || same_output || is_overridable) {
            return Ok(Action::ExitTo(callee));
        }
        if !marked && !recursive {
            return Ok(Action::KeepMember(callee));
        }
        self.explain_no_jump(caller, callee, used)
    }

    /// The error for a tail call that has to be guaranteed and cannot be, once for each cycle.
    fn explain_no_jump(
        &mut self,
        caller: usize,
        callee: usize,
        used: &Use,
    ) -> Result<Action, Error> {
        let Self { facts, cycles, .. } = *self;
        let (from, to) = (&facts.group.members[caller], &facts.group.members[callee]);
        let recursive = cycles.certain[caller] == cycles.certain[callee];
        let mismatch =
            facts.needs[caller].mismatch(&facts.needs[callee]).filter(|_| caller != callee);
        if mismatch.is_some() && recursive && !self.mismatched.insert(cycles.certain[caller]) {
            return Ok(refused(used));
        }
        if mismatch.is_none() && used.call.is_some_and(|call| call.other_generics) {
            return Err(diagnostics::other_generics(&used.tokens, to));
        }
        let closed =
            [from, to].into_iter().find_map(|member| Some((member, sharing::why_closed(member)?)));
        match (mismatch, closed) {
            (Some(Mismatch::TrackCaller), _) => Err(diagnostics::tracks_caller(from, to)),
            (Some(mismatch), _) => Err(diagnostics::cannot_share(&used.tokens, from, to, mismatch)),
            (None, Some((member, reason))) if facts.group.open => {
                Err(diagnostics::cannot_be_open(member, reason))
            }
            // Another call of the cycle is at fault, and has its own error.
            (None, _) => Ok(refused(used)),
        }
    }

    fn non_member(&self, caller: usize, used: &Use) -> Result<Action, Error> {
        let kind = match used.target {
            Target::Outside(kind) => kind,
            Target::Namesake(_, Through::Receiver) => Kind::Method,
            Target::Namesake(_, Through::Type) => Kind::Associated,
            Target::Namesake(_, Through::Module) | Target::Member(_) => Kind::Function,
        };
        let is_open = self.facts.open[caller];
        if let Some(call) = used.tail_call().filter(|_| is_open && is_exit(used)) {
            return match kind {
                Kind::Standard => Err(diagnostics::tail_to_std(&used.tokens)),
                _ if call.arity > MAX_OPEN_ARITY => {
                    Err(diagnostics::too_many_arguments(&used.tokens))
                }
                _ => Ok(Action::Exit(kind)),
            };
        }
        if used.marker.is_some() {
            return Err(diagnostics::leaves_closed_group(
                &used.tokens,
                self.facts.group.home.is_lone(),
            ));
        }
        if let Target::Namesake(callee, Through::Type) = used.target {
            let function = &self.facts.group.members[callee];
            let is_suspect = self.facts.group.home.is_lone()
                || (caller != callee
                    && self.cycles.possible[caller] == self.cycles.possible[callee]);
            if is_suspect && function.has_impl_trait_params() && function.receiver().is_none() {
                return Err(diagnostics::unknown_type(&used.tokens));
            }
        }
        Ok(match used.target {
            _ if is_open && kind == Kind::Function => {
                let is_own_call = used.call.is_some() && !used.in_nested_item;
                if is_own_call { Action::Check(Check::OrdinaryCallee) } else { Action::Keep }
            }
            _ if is_open && kind == Kind::Value && used.tail_call().is_some() => {
                Action::Check(Check::OrdinaryValue)
            }
            Target::Namesake(callee, through)
                if self.cycles.possible[caller] == self.cycles.possible[callee] =>
            {
                Action::Check(Check::NotMember(callee, through))
            }
            _ if is_open && used.tail_call().is_some() && used.in_primitive_type => {
                Action::Check(Check::InPrimitiveType)
            }
            _ => Action::Keep,
        })
    }
}
