//! Proves that no inherent function hides one of an open trait. A call site would find the
//! inherent function, and yet go to the trait's step.
//!
//! The impl proves it where it can name the type and the function. Otherwise it records a doubt,
//! and each site that does not name the trait has to rule that out.

use super::demand;
use crate::calls::known;
use crate::expand::caller::Caller;
use crate::expand::names::{self, Runtime, generated, near};
use crate::expand::paths::turbofish;
use crate::model::{Function, Group, Home, ImplHeader, generic_idents, syntax, types};
use crate::plan::why_closed;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use std::mem::take;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{ExprPath, GenericParam, Path, Type, Visibility};

/// How much the impl of an open trait can say of its type.
enum Subject {
    /// All of it, even outside the impl.
    Concrete(TokenStream),
    /// Its name. With the arguments left out, that also finds what only some instances have.
    Generic(TokenStream),
    /// Nothing, in a blanket impl.
    Parameter,
}

fn subject(group: &Group) -> Option<(&ImplHeader, &Path, Subject)> {
    let Home::Impl(header) = &group.home else { return None };
    let trait_path = header.trait_path.as_ref().filter(|_| group.open)?;
    let (mut ty, generics) = (header.self_ty.clone(), &header.generics);
    types::for_each_lifetime(&mut ty, |_, lifetime| {
        if types::is_anonymous(lifetime) || generics.lifetimes().any(|it| it.lifetime == *lifetime)
        {
            *lifetime = syn::parse_quote!('static);
        }
    });
    let parameters = generic_idents(generics);
    let subject = match types::peel(&ty) {
        _ if !parameters.iter().any(|it| syntax::mentions(&ty, &it.to_string())) => {
            Subject::Concrete(generated(&ty))
        }
        Type::Path(named)
            if named.qself.is_some() || parameters.contains(&&named.path.segments[0].ident) =>
        {
            Subject::Parameter
        }
        // Some instance of a box has each of `Iterator`'s methods, which would be ambiguous.
        Type::Path(named) if !seems_standard_box(&ty) => {
            Subject::Generic(generated(&syntax::without_arguments(&named.path)))
        }
        Type::Slice(_) | Type::Array(_) | Type::Ptr(_) | Type::TraitObject(_) => {
            let mut ty = header.self_ty.clone();
            types::infer_parameters(&mut ty, generics);
            Subject::Generic(generated(&quote!(<#ty>)))
        }
        _ => Subject::Generic(quote_spanned!(near(ty.span())=> Self)),
    };
    Some((header, trait_path, subject))
}

/// [`in_impl`] has the compiler confirm this.
fn seems_standard_box(ty: &Type) -> bool {
    let Type::Path(syn::TypePath { path, .. }) = types::peel(ty) else { return false };
    types::is_box(ty) && (path.segments.len() == 1 || known::is_std_path(path))
}

fn is_same(group: &Group, marked: &TokenStream, found: &TokenStream, span: Span) -> TokenStream {
    let rt = Runtime::new(&group.runtime).at(span);
    quote_spanned!(near(span)=> #rt::no_inherent_rival!(#marked, #found);)
}

/// The proof for a member of a generic impl, which stands in its step. That has `values`.
pub fn in_step(group: &Group, function: &Function, values: &[TokenStream]) -> Option<TokenStream> {
    let (.., Subject::Generic(ty)) = subject(group)? else { return None };
    let (own, name, turbofish) = (names::local("own"), function.ident(), turbofish(function));
    let values = function.has_impl_trait_params().then_some(values);
    let marked = super::marked_function(group, function, &own, values);
    let found = generated(&quote!(#ty::#name #turbofish));
    let proof = is_same(group, &quote!(#own), &found, name.span());
    Some(quote!({ #marked #proof }))
}

/// The proofs for the defaults that a generic impl inherits, to stand in one of its methods.
pub fn in_impl(group: &Group) -> Option<TokenStream> {
    let (header, trait_path, Subject::Generic(ty)) = subject(group)? else { return None };
    let (path, span) = (generated(trait_path), trait_path.span());
    let proof = is_same(group, &quote!(<Self as #path>::$name), &quote!(#ty::$name), span);
    let defaults = for_each_default(group, trait_path, &proof, &quote!());
    let is_standard = seems_standard_box(&header.self_ty).then(|| {
        let span = near(header.self_ty.span());
        let rt = Runtime::new(&group.runtime).at(span);
        let verdict = quote_spanned!(span=> #rt::Local(#rt::unreachable::<&Self>()).verdict());
        let demand = demand(&rt, "StandardBox", &verdict, span);
        quote_spanned!(span=> let _ = || { use #rt::{NoPointer as _, OwningPointer as _}; #demand };)
    });
    Some(quote!(#is_standard #defaults))
}

/// A concrete impl's proofs, which here need not mind other traits with these names. Or else the
/// doubts.
pub fn beside_impl(group: &Group) -> Option<TokenStream> {
    let (header, trait_path, subject) = subject(group)?;
    let rt = Runtime::new(&group.runtime);
    let own = group.members.iter().filter(|it| why_closed(it).is_none()).map(Function::ident);
    let (items, each, unnameable) = if let Subject::Concrete(ty) = &subject {
        let prove = |name: TokenStream, span| {
            let rt = rt.at(span);
            quote_spanned!(near(span)=> #rt::no_inherent_rival!(in #ty, #name);)
        };
        let each = prove(quote!($name), trait_path.span());
        (own.map(|name| prove(generated(name), name.span())).collect(), each.clone(), each)
    } else {
        let (mut items, doubt) = doubts(&rt, header);
        let is_blanket = matches!(subject, Subject::Parameter);
        items.extend(own.filter(|_| is_blanket).map(|name| doubt(&names::hash(name))));
        let each = doubt(&quote!($hash));
        (items, if is_blanket { each.clone() } else { quote!() }, each)
    };
    let defaults = for_each_default(group, trait_path, &each, &unnameable);
    Some(quote!(#[allow(non_local_definitions)] const _: () = { #items #defaults };))
}

/// A type that stands for the impl, and how to record a doubt about the method with a given hash.
fn doubts(
    rt: &Runtime<'_>,
    header: &ImplHeader,
) -> (TokenStream, impl Fn(&TokenStream) -> TokenStream + use<>) {
    let (mut generics, ty) = (header.generics.clone(), &header.self_ty);
    // `Self` would mean another type here, and with fewer bounds the doubt is only wider.
    fn without_self<T: ToTokens, P: Default>(list: &mut Punctuated<T, P>) {
        *list = take(list).into_iter().filter(|it| !syntax::mentions(it, "Self")).collect();
    }
    generics.type_params_mut().for_each(|parameter| without_self(&mut parameter.bounds));
    without_self(&mut generics.make_where_clause().predicates);
    let (parameters, fields): (Vec<_>, Vec<_>) = generics
        .params
        .iter()
        .map(|parameter| match parameter {
            GenericParam::Lifetime(syn::LifetimeParam { lifetime, .. }) => {
                (quote!(#lifetime), quote!(&#lifetime ()))
            }
            GenericParam::Type(syn::TypeParam { ident, .. }) => {
                (quote!(#ident: ?#rt::core::marker::Sized), quote!(*const #ident))
            }
            GenericParam::Const(_) => (quote!(#parameter), quote!(())),
        })
        .unzip();
    let tag = quote!(struct __TailcallImpl<#(#parameters),*>(#rt::PhantomData<(#(#fields,)*)>););
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let before = quote!(impl #parameters #rt::Unchecked<__TailcallImpl #arguments, #ty> for);
    let (before, after) = (generated(&before), generated(&bounds));
    let method = quote!(#rt::Method);
    (generated(&tag), move |hash: &TokenStream| quote!(#before #method<#hash> #after {}))
}

/// A macro with the trait's name, which tells each impl the defaults that it inherits. Those with
/// generics or bounds are followed by `_`, since a generic impl could not name them.
pub fn beside_trait(group: &Group, vis: &Visibility) -> Option<TokenStream> {
    let Home::Trait(path) = &group.home else { return None };
    let is_listed = |member: &&Function| member.body.is_some() && why_closed(member).is_none();
    let first = group.members.iter().find(is_listed)?;
    let unique = names::unique("__tailcall_defaults_", first, Span::call_site());
    let defaults = group.members.iter().filter(is_listed).map(|member| {
        let is_unnameable = member.is_generic()
            || member.has_attribute("deprecated")
            || member.sig.generics.where_clause.is_some();
        let (name, mark) = (generated(member.ident()), is_unnameable.then(|| quote!(_)));
        let hash = names::hash(member.ident());
        quote!(#name #hash #mark)
    });
    let export = matches!(vis, Visibility::Public(_))
        .then(|| quote!(#[macro_export] #[allow(non_local_definitions)]));
    let (name, vis) = (generated(syntax::last_ident(path)), generated(vis));
    Some(quote! {
        #[doc(hidden)] #export macro_rules! #unique { ($each:ident) => { #($each! { #defaults })* }; }
        #[doc(hidden)] #vis use #unique as #name;
    })
}

/// A block that repeats `each` for the defaults that the impl inherits, with `$name` and `$hash`.
fn for_each_default(
    group: &Group,
    trait_path: &Path,
    each: &TokenStream,
    if_unnameable: &TokenStream,
) -> TokenStream {
    let (rt, import) =
        (Runtime::new(&group.runtime), generated(&syntax::without_arguments(trait_path)));
    let overridden = group.members.iter().map(Function::ident);
    quote!({
        macro_rules! __tailcall_check {
            #((#overridden $hash:tt $(_)?) => {};)*
            () => {};
            ($name:ident $hash:tt) => { #each };
            ($name:ident $hash:tt _) => { #if_unnameable };
        }
        __tailcall_check! {}
        use #rt::no_defaults as __tailcall_defaults;
        { use #import as __tailcall_defaults; { __tailcall_defaults! { __tailcall_check } } }
    })
}

/// Rules out a doubt about `name` for the type in the `PhantomData` `owner`. One of the type
/// `parameters` has no inherent functions.
pub fn no_doubt(
    rt: &Runtime<'_>,
    name: &Ident,
    owner: &TokenStream,
    parameters: &[Ident],
) -> TokenStream {
    let (span, hash) = (near(name.span()), names::hash(name));
    let list = parameters
        .iter()
        .map(generated)
        .fold(quote!(()), |rest, parameter| quote!((#rt::PhantomData::<#parameter>, #rest)));
    let verdict = quote_spanned!(span=> #rt::doubt(#rt::Method::<#hash>, #owner, #list).verdict());
    let demand = demand(rt, "NoHiddenMethod", &verdict, span);
    quote_spanned!(span=> { use #rt::{Undoubted as _, Doubted as _}; #demand })
}

/// [`no_doubt`] for `Type::function`, unless the path names its trait or starts at a parameter.
pub fn no_doubt_on_path(
    rt: &Runtime<'_>,
    path: &ExprPath,
    owner: &Ident,
    caller: Option<&Caller<'_>>,
) -> Option<TokenStream> {
    let parameters = caller.map(Caller::type_parameters).unwrap_or_default();
    let is_blanket = |it: &Caller<'_>| matches!(subject(it.group), Some((.., Subject::Parameter)));
    let is_exact = path.qself.as_ref().is_some_and(|qself| qself.position > 0)
        || syntax::qualifier(path).is_some_and(|ty| {
            parameters.contains(&ty.ident) || (ty.ident == "Self" && caller.is_some_and(is_blanket))
        });
    let proof = no_doubt(rt, syntax::last_ident(&path.path), &quote!(#owner), &[]);
    (!is_exact).then(|| quote!(let _ = || #proof;))
}
