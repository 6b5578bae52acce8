//! The one function that holds the bodies of a loop's members, and the members as its entries.

use super::body::Lowering;
use super::item::Items;
use super::jump::slot_local;
use super::names::{generated, local};
use super::paths::sibling_path;
use super::{open, params};
use crate::analysis::Slots;
use crate::model::{Home, ImplHeader, generic_idents, syntax, types};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Lifetime, Type, parse_quote};

pub fn expand(lowering: &mut Lowering<'_>, slots: &Slots, items: &mut Items) {
    let (group, unit) = (lowering.group, lowering.unit);
    let members = || unit.members.iter().map(|&member| &group.members[member]);
    let first = &group.members[unit.members[0]];
    let name = format_ident!("__tailcall_loop_{}", first.ident(), span = Span::call_site());

    let (definition, own_slots) = lowering.jumps.continuations(&lowering.rt, slots.types.len());
    let (next, own_types) =
        (&lowering.jumps.next, own_slots.iter().map(|&slot| &slots.types[slot]));
    let mut inputs: Vec<(Ident, Type)> = lowering
        .jumps
        .common
        .iter()
        .map(|&slot| (slot_local(slot), slots.types[slot].clone()))
        .collect();
    inputs.push((local("entry"), parse_quote!(#next<#(#own_types),*>)));
    let receiver = first.receiver().filter(|_| !unit.renames_self);
    if let Some(receiver) = receiver {
        inputs[0].0 = receiver.self_token.into();
    }

    let safety = lowering.is_unsafe().then(|| quote!(unsafe));
    let vouch = |call| if safety.is_some() { quote!(unsafe { #call }) } else { call };
    let (signature, code) = if unit.leaves {
        let header = open::StepHeader {
            generics: slots.generics.clone(),
            inputs,
            output: slots.output.clone(),
        };
        let code = open::run_body(lowering, header.values());
        (header.signature(&lowering.rt, safety.as_ref(), &name), code)
    } else {
        let (constness, asyncness) =
            (generated(&first.sig.constness), generated(&first.sig.asyncness));
        let (generics, bounds, output) = (
            generated(&slots.generics),
            generated(&slots.generics.where_clause),
            generated(&slots.output),
        );
        let values = inputs.iter().map(|(name, _)| name.to_token_stream()).collect();
        let receiver = receiver.map(|_| inputs.remove(0));
        let (names, types): (Vec<_>, Vec<_>) =
            inputs.iter().map(|(name, ty)| (name, generated(ty))).unzip();
        let signature = params::Signature {
            before: quote!(#constness #asyncness #safety fn #name #generics),
            receiver,
            inputs: quote!(#(#names: #types),*),
            after: quote!(-> #output #bounds),
        };
        (signature, lowering.code(values))
    };
    let inline = members()
        .flat_map(|member| member.attrs_named(&["inline"]))
        .any(|hint| !syntax::mentions(hint, "never"))
        .then(|| quote!(#[inline]));
    let features = first.attrs_named(&["target_feature"]);
    let defined = signature.defined(true);
    let function = quote!(#inline #(#features)* #defined { #code });

    items.support.extend(definition);
    let path = if let (Home::Impl(header), Some(_)) = (&group.home, group.home.trait_path()) {
        let needs_sized = slots.types.iter().chain([&slots.output]).any(types::holds_self);
        let (helper, helper_path) =
            helper_trait(header, &name, needs_sized, &signature.declared(), &function);
        items.support.extend(helper);
        quote!(<Self as #helper_path>::#name)
    } else {
        items.inside.extend(function);
        sibling_path(group, &name)
    };

    for (position, &member) in unit.members.iter().enumerate() {
        let function = &group.members[member];
        let own = function.generic_idents();
        let arguments = generic_idents(&slots.generics)
            .into_iter()
            .map(|name| if own.contains(&name) { generated(name) } else { quote!(_) });
        let path = quote!(#path::<#(#arguments),*>);
        let operands = |values| {
            let (mut operands, continuation) = lowering.jumps.split(&lowering.rt, position, values);
            operands.push(continuation);
            operands
        };
        items.members[member] = if unit.leaves {
            let step = open::step(group, member, Some(quote!(#[inline])), |values| {
                vouch(open::call_step(&lowering.rt, &path, receiver.is_some(), operands(values)))
            });
            open::with_step(group, member, step)
        } else {
            let wait = function.is_async().then(|| quote!(.await));
            params::forward(function, |values| {
                let operands = operands(values);
                vouch(quote!(#path(#(#operands),*) #wait))
            })
        };
    }
}

/// A trait impl cannot gain a method, so the function goes in a subtrait, where `Self::Item`
/// still resolves.
fn helper_trait(
    header: &ImplHeader,
    name: &Ident,
    needs_sized: bool,
    declaration: &TokenStream,
    function: &TokenStream,
) -> (TokenStream, TokenStream) {
    let ImplHeader { attrs, generics, trait_path, self_ty, .. } = header;
    let helper = format_ident!("__Trait{}", name);
    let import = trait_path.as_ref().map(syntax::without_arguments);

    // A supertrait cannot elide its lifetimes, so those become parameters of the subtrait.
    let (mut supertrait, mut named): (Type, _) = (parse_quote!(#trait_path), generics.clone());
    types::for_each_lifetime(&mut supertrait, |_, lifetime| {
        if types::is_anonymous(lifetime) {
            *lifetime = Lifetime::new(&format!("'trait{}_", named.params.len()), Span::call_site());
            named.params.insert(0, parse_quote!(#lifetime));
        }
    });
    let elided = (generics.params.len()..named.params.len()).map(|_| types::anonymous());
    let (lifetimes, others) =
        (generics.lifetimes().map(|param| &param.lifetime), generic_idents(generics));
    let used = quote!(#helper<#(#elided,)* #(#lifetimes,)* #(#others),*>);

    let sized = needs_sized.then(|| quote!(+ ::core::marker::Sized));
    let (parameters, arguments, bounds) = named.split_for_impl();
    let headers = [
        quote!(use #import as _;),
        quote!(trait #helper #parameters: #supertrait #sized #bounds),
        quote!(impl #parameters #helper #arguments for #self_ty #bounds),
    ];
    let [import, trait_header, impl_header] = headers.map(|header| generated(&header));
    let levels = params::lint_levels(attrs);
    (
        quote!(#import #levels #trait_header { #declaration; } #levels #impl_header { #function }),
        generated(&used),
    )
}
