//! Lays out what each unit becomes, and puts it back in the marked item.

use super::body::Lowering;
use super::chain::{self, step};
use super::names::{self, Runtime};
use super::proofs::inherent;
use super::{in_macros, params, shared_function};
use crate::calls::Through;
use crate::model::{Container, Function, Group, Home};
use crate::plan::{Action, Check, Form, Plan};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use std::collections::BTreeSet;

pub fn expand(group: &Group, plan: &Plan, container: Container) -> TokenStream {
    let mut members = vec![TokenStream::new(); group.members.len()];
    let mut support = TokenStream::new();
    for unit in &plan.units {
        let (lowering, first) = (Lowering::new(group, plan, unit), unit.members[0]);
        if let Some(layout) = lowering.layout.as_ref().filter(|_| unit.members.len() > 1) {
            let shared = shared_function::expand(&lowering, layout);
            unit.members
                .iter()
                .zip(shared.entries)
                .for_each(|(&member, entry)| members[member] = entry);
            // There it sees the macros that each member did.
            members[unit.members.iter().copied().max().unwrap_or(first)].extend(shared.inside);
            support.extend(shared.support);
        } else {
            members[first] = alone(&lowering, &group.members[first]);
        }
        for &member in
            unit.members.iter().filter(|_| group.open && !matches!(unit.form, Form::Step(..)))
        {
            let companions = if plan.open[member] { chain::leaf } else { chain::left_closed };
            members[member].extend(companions(group, &group.members[member]));
        }
    }

    let (landmarks, markers) = (landmarks(group, plan), chain::trait_markers(group));
    match &container {
        Container::Impl(_) => {
            let block = container.fill(TokenStream::new(), members, quote!(#markers));
            let block =
                if support.is_empty() { block } else { quote!(const _: () = { #support #block };) };
            block.into_iter().chain(inherent::beside_impl(group).unwrap_or_default()).collect()
        }
        Container::Trait(definition) => {
            let defaults = inherent::beside_trait(group, &definition.vis);
            let definition = container.fill(TokenStream::new(), members, quote!(#markers));
            quote!(#definition #defaults)
        }
        _ => container.fill(
            in_macros::for_module(group, plan),
            members,
            quote!(#markers #landmarks #support),
        ),
    }
}

/// A function that shares its unit with no other.
fn alone(lowering: &Lowering<'_>, function: &Function) -> TokenStream {
    let Lowering { group, unit, .. } = lowering;
    match unit.form {
        Form::Plain if function.body.is_none() => function.to_token_stream(),
        Form::Plain => {
            let body = Some(params::block_like(function, lowering.plain_code()));
            Function { body, ..function.clone() }.into_token_stream()
        }
        Form::Loop(_) => params::redefine(function, lowering.has_mutable_self(), |values| {
            lowering.loop_code(values)
        }),
        Form::Step(runs, _) => {
            let hints = function.attrs_named(&["inline", "cold"]);
            let step = step::define(
                group,
                function,
                &quote!(#(#hints)*),
                lowering.has_mutable_self(),
                |values| lowering.step_code(runs, values),
            );
            chain::open_function(group, function, step)
        }
    }
}

/// The constants by which the proofs recognise the members' module.
fn landmarks(group: &Group, plan: &Plan) -> TokenStream {
    let sought = plan.actions.iter().flatten().filter_map(|action| match action {
        Action::Check(Check::NotMember(member, Through::Module)) => Some(*member),
        _ => None,
    });
    let is_lone_loop = matches!(
        (&group.home, plan.units.first().map(|it| &it.form)),
        (Home::Free, Some(Form::Loop(_)))
    );
    let members: BTreeSet<usize> =
        sought.chain((is_lone_loop && !group.open).then_some(0)).collect();
    let names = members
        .into_iter()
        .map(|member| names::landmark(&group.members[member], Span::call_site()));
    let rt = Runtime::new(&group.runtime);
    quote!(#(const #names: #rt::Yes = 0;)*)
}
