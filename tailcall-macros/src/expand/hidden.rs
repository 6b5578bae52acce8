//! Receives the calls that are inside the user's macros, where the attribute cannot see them.
//!
//! The attribute defines a `macro_rules!` in the body, which knows the loop and the chain. A marker
//! that expands later sends its call there, in the form that `marker` describes.

use super::body::Lowering;
use super::names::{self, generated, near};
use super::sites::{self, Departure};
use super::{checks, exit};
use crate::analysis::Plan;
use crate::model::{Function, Group, Home};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::GenericParam;

/// Tells the bare name of an open member from that of a function value.
pub fn member_picker(group: &Group, plan: &Plan) -> TokenStream {
    let members = group
        .members
        .iter()
        .zip(&plan.open)
        .filter(|(_, open)| **open && group.home.has_free_members());
    let names = members.map(|(member, _)| member.ident());
    quote! {
        macro_rules! __tailcall_pick {
            #((#names $function:tt $value:tt) => { $function };)*
            ($other:tt $function:tt $value:tt) => { $value };
        }
    }
}

/// What every member of the unit does with a marker. It is written once, since a loop may be large.
pub fn unit_context(lowering: &mut Lowering<'_>) -> TokenStream {
    let (group, plan, unit) = (lowering.group, lowering.plan, lowering.unit);
    if !unit.members.iter().any(|&member| plan.has_macros[member]) {
        return TokenStream::new();
    }
    let far = unit.hidden_targets.iter().filter(|_| unit.members.len() > 1);
    let jumps: TokenStream = far.map(|&callee| jump_rules(lowering, None, callee)).collect();
    let picker =
        (unit.leaves && !matches!(group.home, Home::Module)).then(|| member_picker(group, plan));
    let otherwise = if unit.leaves {
        exit::through_lane(&quote!($is_value), &quote!($($deferred)*))
    } else {
        quote!($refused)
    };
    let decoys = unit.decoys.iter().map(|&member| group.members[member].ident());
    let aliases = decoys.clone().map(names::alias);
    quote! {
        #picker
        macro_rules! __tailcall_unit {
            #jumps
            (tail $call:tt { $is_value:tt, $($deferred:tt)* } $refused:tt $outside:tt) => {{
                #otherwise
            }};
            #((non_tail #decoys $($rest:tt)*) => { #aliases $($rest)* };)*
            (non_tail $($call:tt)*) => { $($call)* };
        }
    }
}

/// The jumps that are direct from this member, whose labels are in scope only here.
pub fn member_context(lowering: &mut Lowering<'_>, member: usize) -> Option<TokenStream> {
    let (group, unit, context) = (lowering.group, lowering.unit, names::context());
    if !lowering.plan.has_macros[member] {
        return None;
    }
    let mut jumps = TokenStream::new();
    for &callee in &unit.hidden_targets {
        if lowering.jumps.is_direct(member, callee) {
            jumps.extend(jump_rules(lowering, Some(member), callee));
        }
    }
    let exempt = unit.exempt.iter().filter(|(caller, _)| *caller == member);
    let callable = exempt.map(|&(_, callee)| group.members[callee].ident());
    let (names, aliases) = (callable.clone().map(generated), callable.map(names::alias));
    Some(quote! {
        #(use #aliases as #names;)*
        macro_rules! #context {
            #jumps
            () => {};
            ($($message:tt)*) => { __tailcall_unit! { $($message)* } };
        }
        // Before Rust 1.95, an unused macro is a warning even where an attribute defined it.
        #context! {}
    })
}

fn jump_rules(lowering: &mut Lowering<'_>, caller: Option<usize>, callee: usize) -> TokenStream {
    let Lowering { group, plan, unit, .. } = *lowering;
    let function = &group.members[callee];
    let (name, own, wait) =
        (function.ident(), function.generic_idents(), function.is_async().then(|| quote!(await)));
    let generics = (!own.is_empty()).then(|| quote!($(#(#own)*)?));
    let note = plan.needs_hidden_jump.then(|| checks::note_hidden_jump(&lowering.rt));
    let mut rule = |form: TokenStream, pattern: Option<&TokenStream>, receiver| {
        let (args, span) = (quote!($($arg)*), Span::call_site());
        let Departure { prepare, transfer } =
            sites::jump(lowering, caller, callee, receiver, &args, span);
        let call = quote!({ #form #name [#generics] [#wait] [#pattern] [$($arg:tt)*] $check:tt });
        quote!((tail #call $($rest:tt)*) => {{ $check; #note #prepare #transfer }};)
    };
    let by_path = if group.home.has_free_members() { quote!(free) } else { quote!(associated) };
    let mut rules = rule(by_path, None, None);
    let Some(receiver) = function.receiver() else { return rules };
    let (pattern, receiver) = if plan.open[callee] {
        // Another receiver may be of another type, which the runtime can reach.
        let name = if unit.renames_self { names::RENAMED_SELF } else { "self" };
        let this = Ident::new(name, receiver.self_token.span);
        (quote!(#this), quote!(#this))
    } else {
        (quote!($($receiver:tt)*), quote!($($receiver)*))
    };
    rules.extend(rule(quote!(method), Some(&pattern), Some(&receiver)));
    rules
}

/// Gives each function that it would be recursion to call a decoy of the same name, which cannot
/// be called. Every use that the attribute saw has been rewritten, so only a hidden one finds it.
pub fn with_decoys(lowering: &Lowering<'_>, code: TokenStream) -> TokenStream {
    if lowering.unit.decoys.is_empty() {
        return code;
    }
    let module = matches!(lowering.group.home, Home::Module).then(|| quote!(self::));
    let functions = || lowering.unit.decoys.iter().map(|&member| &lowering.group.members[member]);
    let real = functions().map(|function| generated(function.ident()));
    let aliases = functions().map(|function| names::alias(function.ident()));
    let decoys = functions().map(|function| decoy(lowering, function));
    quote!(#(use #module #real as #aliases;)* { #(#decoys)* #code })
}

fn decoy(lowering: &Lowering<'_>, function: &Function) -> TokenStream {
    let (rt, Function { sig, .. }) = (&lowering.rt, function);
    let generics = sig.generics.params.iter().filter_map(|param| match param {
        GenericParam::Type(param) => Some(generated(&param.ident)),
        GenericParam::Const(param) => Some(generated(param)),
        GenericParam::Lifetime(_) => None,
    });
    let parameters = (0..function.arity()).map(|_| quote!(_: impl #rt::core::marker::Sized));
    let (constness, asyncness, name) =
        (generated(&sig.constness), generated(&sig.asyncness), generated(&sig.ident));
    let bound = quote_spanned!(near(sig.ident.span())=> for<'any> &'any (): #rt::VisibleCall);
    quote! {
        #constness #asyncness fn #name<#(#generics),*>(#(#parameters),*) -> #rt::Never
        where #bound { loop {} }
    }
}
