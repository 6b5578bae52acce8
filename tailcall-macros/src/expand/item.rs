//! Lays out what each unit becomes, and puts it back in the marked item.

use super::body::Lowering;
use super::names::{self, Runtime};
use super::{hidden, open, params, shared};
use crate::analysis::Plan;
use crate::model::{Container, Function, Group, Home, Mark};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use std::collections::BTreeSet;

/// The expansion so far.
#[derive(Default)]
pub struct Items {
    /// What stands in each member's place.
    pub members: Vec<TokenStream>,
    /// More functions for the same `mod` or inherent `impl`.
    pub inside: TokenStream,
    /// Types and traits that the functions need.
    pub support: TokenStream,
    /// The members whose modules a check has to recognise.
    pub landmarks: BTreeSet<usize>,
}

pub fn expand(group: &Group, plan: &Plan, container: Container) -> TokenStream {
    let mut items =
        Items { members: vec![TokenStream::new(); group.members.len()], ..Items::default() };
    for unit in &plan.units {
        let mut lowering = Lowering::new(group, plan, unit);
        let first = unit.members[0];
        if let Some(slots) = &unit.slots {
            shared::expand(&mut lowering, slots, &mut items);
        } else if unit.leaves {
            let step = open::step_with_body(&mut lowering);
            items.members[first] = open::with_step(group, first, step);
        } else {
            items.members[first] = in_place(&mut lowering);
        }
        for &member in unit.members.iter().filter(|&&member| plan.open[member] && !unit.leaves) {
            items.members[member].extend(open::leaf(group, member));
        }
        items.landmarks.append(&mut lowering.landmarks);
    }

    let rt = Runtime(&group.runtime);
    let Items { members, mut inside, support, landmarks } = items;
    let landmarks = landmarks.into_iter().map(|member| names::landmark(&group.members[member]));
    inside.extend(quote!(#(const #landmarks: #rt::Yes = 0;)*));
    inside.extend(open::trait_markers(group));
    match &group.home {
        Home::Impl(_) if !support.is_empty() => {
            let block = container.fill(TokenStream::new(), members, inside);
            quote!(const _: () = { #support #block };)
        }
        Home::Module if group.open => {
            container.fill(hidden::member_picker(group, plan), members, quote!(#inside #support))
        }
        _ => container.fill(TokenStream::new(), members, quote!(#inside #support)),
    }
}

/// A function that keeps its own body.
fn in_place(lowering: &mut Lowering<'_>) -> TokenStream {
    let member = lowering.unit.members[0];
    let function = &lowering.group.members[member];
    if function.body.is_none() {
        return function.to_token_stream();
    }
    if !lowering.unit.loops {
        let body = lowering.unlooped_body(member);
        return Function { body: Some(body), ..function.clone() }.into_token_stream();
    }
    let mut function = function.clone();
    function.attrs.retain(|attribute| !Mark::TailRecursive.is(attribute));
    params::redefine(&function, lowering.assigns_self(), |values| lowering.code(values))
}
