//! What stands around a step: the entry for ordinary callers, and what lets call sites find it.

use super::{pointer, step};
use crate::diagnostics::Closed;
use crate::expand::names::{self, Runtime, generated, local, near};
use crate::expand::paths::{call_as, own_path};
use crate::expand::{params, proofs};
use crate::model::{Function, Group, Home, generic_idents, syntax, types};
use crate::plan::why_closed;
use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse_quote;

/// A member whose body has moved to `step`, and which starts a chain for ordinary callers.
pub fn open_function(group: &Group, function: &Function, step: TokenStream) -> TokenStream {
    let (rt, [cx, frame, driver, done]) =
        (Runtime::new(&group.runtime), ["cx", "frame", "driver", "done"].map(local));
    // Inlined, the chain's frame could stand too far up its caller's to serve as a stack limit.
    let mut outer = function.clone();
    outer.attrs.retain(|it| !it.path().is_ident("inline"));
    outer.attrs.push(parse_quote!(#[inline(never)]));
    let mut entry = params::forward(outer, |values| {
        let first =
            step::call(&rt, &step::path(group, function), function.receiver().is_some(), values);
        let first = call_as(function, first);
        quote! {
            let mut #frame = #rt::MaybeUninit::uninit();
            let #driver = #rt::Driver::new(&mut #frame);
            let #cx = #driver.chain();
            let #done = #first;
            #driver.finish(#done)
        }
    });
    entry.extend(around(group, function, step));
    entry
}

/// What makes a member open when no chain goes on from it, so that it can keep its body.
pub fn leaf(group: &Group, function: &Function) -> TokenStream {
    let step = step::define(group, function, &quote!(#[inline]), false, |values| {
        let (path, cx) = (own_path(group, function), local("cx"));
        let call = call_as(function, quote!(#path(#(#values),*)));
        if types::is_never(&function.output()) { call } else { quote!(#cx.finish(#call)) }
    });
    around(group, function, step)
}

/// What tells a call site that a member of an open block cannot be open.
pub fn left_closed(group: &Group, function: &Function) -> TokenStream {
    let rt = Runtime::new(&group.runtime);
    match group.home {
        Home::Module => companion(group, function, &quote!(left_closed), &quote!()),
        Home::Impl(_) | Home::Trait(_) if !group.home.is_trait_impl() => {
            question(function, &names::closed_question(function.ident()), &quote!(#rt::LeftClosed))
        }
        _ => TokenStream::new(),
    }
}

fn around(group: &Group, function: &Function, step: TokenStream) -> TokenStream {
    if group.home.is_trait_impl() {
        return step;
    }
    let (rt, pointer) = (Runtime::new(&group.runtime), pointer::define(group, function));
    if !group.home.has_free_members() {
        let question = {
            let (how, types) = (how_it_receives(group, function), trait_arguments(group, function));
            question(function, &names::question(function.ident()), &quote!((#how, #types)))
        };
        return quote!(#step #pointer #question);
    }
    let (name, span) = (generated(function.ident()), near(function.ident().span()));
    let (companion, here) =
        (companion(group, function, &quote!(open), &quote! { pub struct Open_; }), rt.at(span));
    let is_capitalised = quote!(#rt::companion::is_capitalised(#rt::core::module_path!()));
    let module = quote_spanned!(span=> #here::companion::ThisModule<{ #is_capitalised }>);
    let check = quote_spanned!(span=> <#module as #here::companion::LowerCase>::HOLDS);
    quote! {
        #companion
        impl #name::Open_ { #step #pointer }
        const _: () = #check;
    }
}

fn companion(
    group: &Group,
    function: &Function,
    kind: &TokenStream,
    items: &TokenStream,
) -> TokenStream {
    let (name, vis) = (generated(function.ident()), generated(&function.vis));
    let (import, rt) = Runtime::new(&group.runtime).one_module_down();
    quote!(#[doc(hidden)] #vis mod #name { #import pub use #rt::companion::#kind::*; #items })
}

fn question(function: &Function, name: &Ident, answer: &TokenStream) -> TokenStream {
    let vis = generated(&function.vis);
    quote!(#[doc(hidden)] #[inline] #vis fn #name(&self) -> #answer { loop {} })
}

/// The types, among the arguments and then the result, that tell which impl of a generic trait a
/// call is to. The question has no generics or bounds, so it leaves out those that need them.
fn trait_arguments(group: &Group, function: &Function) -> TokenStream {
    let (rt, generics) = (Runtime::new(&group.runtime), &function.sig.generics);
    let Home::Trait(path) = &group.home else { return quote!(()) };
    let is_parameter = |name: &Ident| {
        let name = name.to_string();
        path.segments.iter().any(|it| syntax::mentions(&it.arguments, &name))
            && !syntax::mentions(&generics.where_clause, &name)
    };
    let is_out_of_reach =
        |name: &Ident| name == "Self" || name == "impl" || generic_idents(generics).contains(&name);
    let types: Vec<_> = function.param_types().skip(1).chain([function.output()]).collect();
    types.iter().rfold(quote!(()), |rest, ty| {
        let tells = syntax::any_ident(quote!(#ty), is_parameter)
            && !syntax::any_ident(quote!(#ty), is_out_of_reach);
        let ty = params::inferred(ty, generics);
        if tells { quote!((#rt::PhantomData<#ty>, #rest)) } else { quote!(((), #rest)) }
    })
}

fn how_it_receives(group: &Group, function: &Function) -> TokenStream {
    let rt = Runtime::new(&group.runtime);
    let Some(receiver) = function.receiver_type() else { return quote!(#rt::NoReceiver) };
    let (how, ty) = match types::as_reference(&receiver) {
        Some(borrow) if borrow.mutability.is_some() => (quote!(#rt::ByMut), &*borrow.elem),
        Some(borrow) => (quote!(#rt::ByRef), &*borrow.elem),
        None => (quote!(#rt::ByValue), &receiver),
    };
    if group.home.is_self(&types::shape(ty)) { how } else { quote!(#rt::Behind<#how>) }
}

/// Methods that keep an impl from overriding a method and not its step. An impl with no mark lacks
/// the first, and one that closes an open method has one that its trait does not.
pub fn trait_markers(group: &Group) -> Option<TokenStream> {
    group.home.trait_path().filter(|_| group.open)?;
    let is_trait = matches!(group.home, Home::Trait(_));
    let proofs = proofs::inherent::in_impl(group);
    let body = if is_trait { quote!(;) } else { quote!({ #proofs }) };
    // Where its signature is what closes a method, rustc has already compared the two.
    let closed = group.members.iter().filter(|member| match why_closed(member) {
        None => false,
        Some(Closed::Attribute(_)) => true,
        Some(_) => is_trait || member.boxed.is_some(),
    });
    let closed = closed.map(|member| names::closed(member.ident()));
    Some(quote! {
        #[doc(hidden)] fn __mark_this_impl_and_its_trait_trampoline_open(&self) #body
        #(#[doc(hidden)] fn #closed(&self) {})*
    })
}
