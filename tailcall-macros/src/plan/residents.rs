//! Which parameters are *residents*: they stay in their own variables from round to round.
//!
//! Moving a `Vec` into a jump's arguments and out again costs several times what the rest of a
//! small loop does. And only a `self` that stays is the real one, which macros can tell.

use super::facts::Facts;
use super::operands::Unmoved;
use super::slots::Slots;
use crate::model::{Function, syntax, types};
use proc_macro2::Span;
use syn::{FnArg, Pat};

/// How a slot gets its value for the next round.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stay {
    /// From the jump's arguments.
    Never,
    /// It keeps its value.
    Always,
    /// It keeps its value, or is assigned once the round is over.
    UnlessReplaced,
}

/// A jump, by the position of its callee in the loop.
pub type Jump = (usize, Unmoved);

/// The [`Stay`] of each slot. `leaves` says that the loop may go on to a call through the chain.
pub fn choose(
    facts: &Facts<'_>,
    members: &[usize],
    slots: &Slots,
    jumps: &[Jump],
    leaves: bool,
) -> Vec<Stay> {
    let functions: Vec<&Function> = members.iter().map(|&it| &facts.group.members[it]).collect();
    let bodies = || members.iter().map(|&member| &facts.bodies[member]);
    let index = |position: usize, slot| slots.of[position].iter().position(|&own| own == slot);
    let stay = |slot: usize| {
        let inputs =
            functions.iter().enumerate().map(|(at, it)| Some(&it.sig.inputs[index(at, slot)?]));
        let inputs: Vec<&FnArg> = inputs.collect::<Option<_>>()?;
        let pattern = |input: &FnArg| match input {
            FnArg::Receiver(it) => {
                Some(syntax::text(&it.mutability) + " self" + &hygiene(it.self_token.span))
            }
            FnArg::Typed(typed) => match &*typed.pat {
                Pat::Ident(it) if typed.attrs.is_empty() => {
                    Some(syntax::text(it) + &hygiene(it.ident.span()))
                }
                _ => None,
            },
        };
        let shared = pattern(inputs[0])
            .filter(|it| inputs.iter().all(|input| pattern(input).as_ref() == Some(it)))?;
        let (ty, is_self) = (&slots.types[slot], matches!(inputs[0], FnArg::Receiver(_)));
        // The step's own `self` would outlast an exit, and a `const fn` cannot drop an old value.
        let can_stay = match types::as_reference(ty) {
            Some(_) => is_self,
            None if is_self => !leaves && !functions[0].is_const(),
            None => !functions[0].is_const() && !types::has_no_destructor(ty),
        };
        let kept = jumps
            .iter()
            .filter(|(to, unmoved)| index(*to, slot).is_some_and(|it| unmoved.contains(it)));
        let (kept, is_mutable) = (kept.count(), shared.starts_with("mut "));
        if !can_stay || (!is_self && kept == 0) {
            None
        } else if kept == jumps.len() && !bodies().any(|body| body.has_unread_macros()) {
            Some(Stay::Always)
        } else if is_self {
            let given = bodies().flat_map(|body| &body.macros).filter_map(|it| it.unread.as_ref());
            let given: String = given.map(ToString::to_string).collect();
            // The lifetime of `self` is fixed, and one that borrows from another parameter may be
            // shorter.
            let may_shorten = kept < jumps.len()
                && !types::lifetimes(ty).is_empty()
                && functions
                    .iter()
                    .flat_map(|it| it.param_types().skip(1))
                    .any(|ty| !types::is_scalar(&ty));
            let is_wanted = given.contains("{self")
                || (!may_shorten && (kept > 0 && is_mutable || given.contains("self")));
            // It gains a `mut`, which must not let a mistake compile.
            (is_wanted && (is_mutable || !bodies().any(|body| body.changes_self)))
                .then_some(Stay::UnlessReplaced)
        } else {
            is_mutable.then_some(Stay::UnlessReplaced)
        }
    };
    let mut stays: Vec<Stay> =
        (0..slots.types.len()).map(|slot| stay(slot).unwrap_or(Stay::Never)).collect();

    // Residents are dropped last, so those whose drop can be seen have to be the first such
    // parameters.
    let is_seen = |slot: &usize| {
        !types::has_no_destructor(&slots.types[*slot])
            && !types::only_frees_memory(&slots.types[*slot])
    };
    let seen: Vec<Vec<usize>> =
        slots.of.iter().map(|own| own.iter().copied().filter(is_seen).collect()).collect();
    let leading = seen[0].iter().enumerate().take_while(|&(rank, slot)| {
        stays[*slot] != Stay::Never && seen.iter().all(|own| own.get(rank) == Some(slot))
    });
    for &slot in &seen[0][leading.count()..] {
        stays[slot] = Stay::Never;
    }
    stays
}

/// Names from different macros are different variables. Only a span's `Debug` shows that, as in
/// `#3 bytes(10..11)`, and if its format changes, groups merely lose their residents.
fn hygiene(span: Span) -> String {
    format!("{span:?}").split("bytes").take(1).collect()
}
