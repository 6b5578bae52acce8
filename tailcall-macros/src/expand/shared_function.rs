//! The one function that holds the bodies of a loop's members, and the members as its entries.

use super::body::Lowering;
use super::chain::{self, step};
use super::loops::{self, Layout};
use super::names::{generated, local};
use super::params;
use super::paths::sibling_path;
use crate::model::{Function, Home, ImplHeader, generic_idents, syntax, types};
use crate::plan::Form;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Lifetime, Type, parse_quote};

pub struct Expansion {
    /// What stands in each member's place, in the order of the unit.
    pub entries: Vec<TokenStream>,
    /// A function to stand among the members.
    pub inside: TokenStream,
    /// Types and traits that the functions need.
    pub support: TokenStream,
}

pub fn expand(lowering: &Lowering<'_>, layout: &Layout<'_>) -> Expansion {
    let (group, unit, rt, slots) =
        (lowering.group, lowering.unit, &lowering.rt, &layout.plan.slots);
    let members = || unit.members.iter().map(|&member| &group.members[member]);
    let first = &group.members[unit.members[0]];
    let name = format_ident!("__tailcall_loop_{}", first.ident(), span = Span::call_site());

    let (mut support, entry_type) = layout.continuations();
    let mut inputs: Vec<(Ident, Type)> = layout
        .common
        .iter()
        .map(|&slot| (loops::slot_local(slot), slots.types[slot].clone()))
        .collect();
    inputs.push((local("entry"), entry_type));
    let receiver = first.receiver().filter(|_| !unit.renames_self);
    if let Some(receiver) = receiver {
        inputs[0].0 = receiver.self_token.into();
    }

    let safety = members().all(Function::is_unsafe).then(|| quote!(unsafe));
    let vouch = |call| if safety.is_some() { quote!(unsafe { #call }) } else { call };
    let is_async_fn = members().any(|member| member.sig.asyncness.is_some());
    let (signature, code) = if let Form::Step(runs, _) = unit.form {
        let header =
            step::Header { generics: slots.generics.clone(), inputs, output: slots.output.clone() };
        (header.signature(rt, &quote!(#safety), &name), lowering.step_code(runs, header.values()))
    } else {
        let (constness, asyncness) =
            (generated(&first.sig.constness), is_async_fn.then(|| quote!(async)));
        let (generics, bounds, output) = (
            generated(&slots.generics),
            generated(&slots.generics.where_clause),
            generated(&slots.output),
        );
        let mut code =
            lowering.loop_code(inputs.iter().map(|(name, _)| name.to_token_stream()).collect());
        if let Some(boxed) = first.boxed.as_ref().filter(|_| !is_async_fn) {
            let boxed = boxed.around(&params::block_like(first, code)).stmts;
            code = slots.renames[0].apply(quote!(#(#boxed)*));
        }
        let receiver = receiver.map(|_| inputs.remove(0));
        let (names, types): (Vec<_>, Vec<_>) =
            inputs.iter().map(|(name, ty)| (name, generated(ty))).unzip();
        let signature = params::Signature {
            before: quote!(#constness #asyncness #safety fn #name #generics),
            receiver,
            inputs: quote!(#(#names: #types),*),
            after: quote!(-> #output #bounds),
        };
        (signature, code)
    };
    let inline = members()
        .flat_map(|member| member.attrs_named(&["inline"]))
        .any(|hint| !syntax::mentions(hint, "never"))
        .then(|| quote!(#[inline]));
    // A member that only jumps reach is never entered, so its own check of the stack would not run.
    let deep =
        members().find_map(Function::deep_mark).filter(|_| matches!(unit.form, Form::Loop(_)));
    // A block's mark skips hidden functions, but this one may hold the only `async` block to check.
    let hidden = (first.boxed.is_none() || is_async_fn).then(|| quote!(#[doc(hidden)]));
    let deep = deep.map(ToTokens::to_token_stream).or(hidden);
    let (features, defined) =
        (first.attrs_named(&["target_feature"]), signature.defined(lowering.has_mutable_self()));
    let mut inside = quote!(#inline #deep #(#features)* #defined { #code });

    let path = if let (Home::Impl(header), true) = (&group.home, group.home.is_trait_impl()) {
        let needs_sized = slots.types.iter().chain([&slots.output]).any(types::holds_self);
        let function = std::mem::take(&mut inside);
        let (helper, helper_path) =
            helper_trait(header, &name, needs_sized, &signature.declared(), &function);
        support.extend(helper);
        quote!(<Self as #helper_path>::#name)
    } else {
        sibling_path(group, &name)
    };

    let entry = |(position, function): (usize, &Function)| {
        let own = function.generic_idents();
        let arguments = generic_idents(&slots.generics)
            .into_iter()
            .map(|name| if own.contains(&name) { generated(name) } else { quote!(_) });
        let path = quote!(#path::<#(#arguments),*>);
        let operands = |values| layout.entry_operands(position, values);
        if let Form::Step(..) = unit.form {
            let step = step::define(group, function, &quote!(#[inline]), false, |values| {
                vouch(step::call(rt, &path, receiver.is_some(), operands(values)))
            });
            return chain::open_function(group, function, step);
        }
        let boxed = function.boxed.clone().filter(|_| is_async_fn);
        params::forward(Function { boxed, ..function.clone() }, |values| {
            let (operands, wait) = (operands(values), is_async_fn.then(|| quote!(.await)));
            vouch(quote!(#path(#(#operands),*) #wait))
        })
    };
    Expansion { entries: members().enumerate().map(entry).collect(), inside, support }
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
    let deep = attrs.iter().find(|it| syntax::ends_with(it.path(), "deep_recursive"));
    (
        quote! {
            #import #levels #trait_header { #declaration; }
            #levels #deep #impl_header { #function }
        },
        generated(&used),
    )
}
