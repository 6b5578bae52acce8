//! What stands around a step: the entry for ordinary callers, and what lets call sites find it.

use super::{pointer, step};
use crate::diagnostics::Closed;
use crate::expand::names::{self, Runtime, generated, local, near};
use crate::expand::paths::{call_as, own_path};
use crate::expand::{params, proofs};
use crate::model::{Function, Group, Home, syntax, types};
use crate::plan::why_closed;
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Visibility;
use syn::spanned::Spanned;

/// A member whose body has moved to `step`, and which starts a chain for ordinary callers.
pub fn open_function(group: &Group, function: &Function, step: TokenStream) -> TokenStream {
    let (rt, [cx, frame, driver, done]) =
        (Runtime(&group.runtime), ["cx", "frame", "driver", "done"].map(local));
    let mut entry = params::forward(function, |values| {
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
    let rt = Runtime(&group.runtime);
    match group.home {
        Home::Module => companion(group, function, &quote!(left_closed), &quote!()),
        Home::Impl(_) | Home::Trait(_) if !group.home.is_trait_impl() => {
            question(function, &quote!(#rt::LeftClosed))
        }
        _ => TokenStream::new(),
    }
}

fn around(group: &Group, function: &Function, step: TokenStream) -> TokenStream {
    if group.home.is_trait_impl() {
        return step;
    }
    let (rt, pointer) = (Runtime(&group.runtime), pointer::define(group, function));
    if !group.home.has_free_members() {
        let question = question(function, &answer(group, function));
        return quote!(#step #pointer #question);
    }
    let (name, span) = (generated(function.ident()), near(function.ident().span()));
    let (companion, here) = (
        companion(
            group,
            function,
            &quote!(open),
            &quote!(
                pub struct Open_;
            ),
        ),
        rt.at(span),
    );
    let is_capitalised = quote!(#rt::companion::is_capitalised(#rt::core::module_path!()));
    let module = quote_spanned!(span=> #here::companion::ThisModule<{ #is_capitalised }>);
    let check = quote_spanned!(span=> <#module as #here::companion::LowerCase>::HOLDS);
    quote! {
        #companion
        impl #rt::companion::Holder for #name::Open_ { const VALUE: Self = Self; }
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
    let (import, rt) = Runtime(&group.runtime).one_module_down();
    quote!(#[doc(hidden)] #vis mod #name { #import pub use #rt::companion::#kind::*; #items })
}

fn question(function: &Function, answer: &TokenStream) -> TokenStream {
    let (name, vis) = (names::question(function.ident()), generated(&function.vis));
    quote!(#[doc(hidden)] #[inline] #vis fn #name(&self) -> #answer { loop {} })
}

/// How the method takes its receiver.
fn answer(group: &Group, function: &Function) -> TokenStream {
    let rt = Runtime(&group.runtime);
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
    let trait_path = group.home.trait_path().filter(|_| group.open)?;
    let is_trait = matches!(group.home, Home::Trait(_));
    let body = match proofs::concrete_self(group) {
        _ if is_trait => quote!(;),
        Some(_) => quote!({}),
        None => {
            let path = generated(trait_path);
            let marked = quote!(<Self as #path>::$name);
            let proof =
                proofs::no_inherent_rival(group, &marked, &quote!($name), trait_path.span());
            for_each_default(group, trait_path, &proof, &quote!())
        }
    };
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

/// A macro with the trait's name, which tells each impl the defaults that it inherits. Those with
/// generics or bounds are followed by `_`, since a generic impl could not name them.
pub fn trait_defaults(group: &Group, vis: &Visibility) -> Option<TokenStream> {
    let Home::Trait(path) = &group.home else { return None };
    let is_listed = |member: &&Function| member.body.is_some() && why_closed(member).is_none();
    let unique = names::unique(
        "__tailcall_defaults_",
        group.members.iter().find(is_listed)?,
        Span::call_site(),
    );
    let defaults = group.members.iter().filter(is_listed).map(|member| {
        let is_unnameable = member.is_generic()
            || member.has_attribute("deprecated")
            || member.sig.generics.where_clause.is_some();
        let (name, mark) = (generated(member.ident()), is_unnameable.then(|| quote!(_)));
        quote!(#name #mark)
    });
    let export = matches!(vis, Visibility::Public(_))
        .then(|| quote!(#[macro_export] #[allow(non_local_definitions)]));
    let (name, vis) = (generated(syntax::last_ident(path)), generated(vis));
    Some(quote! {
        #[doc(hidden)] #export macro_rules! #unique { ($each:ident) => { #($each! { #defaults })* }; }
        #[doc(hidden)] #vis use #unique as #name;
    })
}

/// [`proofs::no_inherent_rival`] for a whole impl whose type can be named outside it, where the
/// proof need not mind other traits that have these names.
pub fn beside_impl(group: &Group) -> Option<TokenStream> {
    let (trait_path, ty) =
        (group.home.trait_path().filter(|_| group.open)?, proofs::concrete_self(group)?);
    let prove = |name: TokenStream, span| {
        let rt = Runtime(&group.runtime).at(span);
        quote_spanned!(near(span)=> #rt::no_inherent_rival!(in #ty, #name);)
    };
    let own = group.members.iter().filter(|it| why_closed(it).is_none()).map(Function::ident);
    let own = own.map(|name| prove(generated(name), name.span()));
    let proof = prove(quote!($name), trait_path.span());
    let defaults = for_each_default(group, trait_path, &proof, &proof);
    Some(quote!(const _: () = { #(#own)* #defaults };))
}

/// A block that repeats `proof` for each default that the impl inherits, as `$name`.
fn for_each_default(
    group: &Group,
    trait_path: &syn::Path,
    proof: &TokenStream,
    if_unnameable: &TokenStream,
) -> TokenStream {
    let (rt, import) = (Runtime(&group.runtime), generated(&syntax::without_arguments(trait_path)));
    let overridden = group.members.iter().map(Function::ident);
    quote!({
        macro_rules! __tailcall_check {
            #((#overridden $(_)?) => {};)*
            () => {};
            ($name:ident) => { #proof };
            ($name:ident _) => { #if_unnameable };
        }
        __tailcall_check! {}
        use #rt::no_defaults as __tailcall_defaults;
        { use #import as __tailcall_defaults; { __tailcall_defaults! { __tailcall_check } } }
    })
}
