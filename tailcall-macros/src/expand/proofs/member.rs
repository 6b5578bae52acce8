//! Proves that a call which is taken to mean a member does mean it.

use super::{demand, look_at};
use crate::calls::{Scope, known};
use crate::expand::caller::Caller;
use crate::expand::names::{self, Runtime, generated, near};
use crate::expand::params;
use crate::expand::paths::{allow_deprecated, call_as, own_path};
use crate::model::{Function, Group, syntax, types};
use crate::plan::MAX_OPEN_ARITY;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ExprMethodCall;

/// Binds `name` to the member itself. `values` are arguments of its parameters' types.
pub fn marked_function(
    group: &Group,
    function: &Function,
    name: &Ident,
    values: Option<&[TokenStream]>,
) -> TokenStream {
    let (path, allow) = (own_path(group, function), allow_deprecated(function));
    let pin =
        values.map(|values| pin_generics(&Runtime::new(&group.runtime), function, name, values));
    quote!(#allow let #name = #path; #pin)
}

/// A call that is never made. Only a call can infer an `impl Trait`, or a trait's generic
/// arguments.
pub fn pin_generics(
    rt: &Runtime<'_>,
    function: &Function,
    path: &Ident,
    values: &[impl ToTokens],
) -> TokenStream {
    let call = call_as(function, quote!(#path(#(#values),*)));
    quote!(if false { #rt::forget(#call); loop {} })
}

/// In an `impl`, which a lone function's attribute is not told of, its bare name means another.
pub fn in_free_function(rt: &Runtime<'_>, function: &Function, span: Span) -> TokenStream {
    // As a pattern, the name is the constant if that is in scope, and otherwise a new variable.
    let landmark = names::landmark(function, near(span));
    let demand = demand(&rt.at(span), "InFreeFunction", &landmark, near(span));
    quote_spanned!(near(span)=> match 0 { #landmark => #demand, _ => {} })
}

/// `real`, provided that `name` finds the member's decoy, and so nothing in the body hides the
/// member.
pub fn not_hidden_by_body(
    rt: &Runtime<'_>,
    name: &Ident,
    member: &Function,
    real: &TokenStream,
) -> TokenStream {
    let (rt, span, arity) =
        (rt.at(name.span()), near(name.span()), member.arity().min(MAX_OPEN_ARITY));
    let (module, types) =
        (names::arity(&rt, arity, span), (0..=arity).map(|_| quote!(#rt::Visible)));
    quote_spanned!(span=> #rt::after({ #rt::same(#name, #module::decoy::<#(#types),*>); }, #real))
}

/// Proves that `receiver.name(..)` finds no other method before the member. Returns the statements
/// that come first, and the receiver.
pub fn no_rival(
    caller: &Caller<'_>,
    scope: &Scope,
    call: &ExprMethodCall,
    member: &Function,
) -> (TokenStream, TokenStream) {
    let (name, span, rt) =
        (&call.method, near(call.method.span()), caller.rt.at(call.method.span()));
    let declared = member.receiver_type().unwrap_or_else(|| syn::parse_quote!(Self));
    let taken = params::inferred(&declared, &member.sig.generics);
    let is_variable = syntax::as_ident(&call.receiver).is_some_and(|it| scope.is_variable(it));
    let is_local = is_variable || !syntax::is_place(&call.receiver);
    let (look, receiver) = look_at(caller, scope, &call.receiver, span, |found| {
        let verdict = quote_spanned!(span=> #rt::Local(#found).verdict());
        let owner = demand(&rt, "BorrowedReceiver", &verdict, span);
        let owner = (is_local && types::as_reference(&declared).is_some())
            .then(|| quote_spanned!(span=> use #rt::{NoPointer as _, OwningPointer as _}; #owner;));
        let receiver = quote_spanned!(span=> #rt::leading_to(#found, #rt::PhantomData::<Self>));
        let (taken, forwarded) =
            (quote!(#rt::PhantomData::<#taken>), forwarding_traits(caller, name));
        let name = generated(name);
        let rivals = quote_spanned!(span=> #rt::no_rival!(#receiver, #taken, #name););
        owner.into_iter().chain(forwarded.is_none().then_some(rivals)).collect()
    });
    (quote!(#look), receiver)
}

/// A standard pointer has the methods of these traits too, and they lead to `Self`'s impl.
fn forwarding_traits(caller: &Caller<'_>, name: &Ident) -> Option<&'static str> {
    known::forwarding_traits(&syntax::name(name))
        .filter(|_| caller.may_be_in_trait_impl() || caller.group.home.is_trait_impl())
}

/// A lone method of such a name may be an inherent one, which the pointer's would not lead to. Only
/// the running program can tell, and it then makes the `real` call. `borrowed` refers to the
/// receiver.
pub fn unless_forwarded_elsewhere(
    caller: &Caller<'_>,
    name: &Ident,
    borrowed: &Ident,
    real: &TokenStream,
) -> Option<TokenStream> {
    // No method of those traits returns a future.
    let may_be_inherent = caller.may_be_in_trait_impl() && !caller.function.is_async();
    let traits = forwarding_traits(caller, name).filter(|_| may_be_inherent)?;
    let (rt, own, leave) = (&caller.rt, caller.hygiene.local("own"), caller.give(real));
    let traits = traits.split(' ').map(|it| format_ident!("{it}"));
    Some(quote! {
        use #rt::Lacks as _;
        if (#(#rt::implements::#traits::<Self>::IMPLEMENTS)||*)
            && #rt::is_inherent(#own)
            && #rt::is_indirect::<Self, _>(&*#borrowed)
        {
            #leave
        }
    })
}
