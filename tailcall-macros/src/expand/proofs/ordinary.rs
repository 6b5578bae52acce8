//! Proves that a call which stays on the stack did not need the guarantee.

use super::{compared, demand, leads_to, look_at};
use crate::calls::{Origin, Position, Scope, Site, Through};
use crate::diagnostics::Work;
use crate::expand::caller::Caller;
use crate::expand::companion::Lookup;
use crate::expand::names::{self, Runtime, generated, near};
use crate::expand::paths::own_path;
use crate::model::{Call, Callee, Function, syntax, with_callee};
use crate::plan::{Check, why_closed};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, ExprPath, Path};

/// The part of a check that needs only the callee's path, and so can leave the call as it is.
pub fn at_block_start(caller: &Caller<'_>, site: &Site, check: Check) -> Option<TokenStream> {
    let Callee::Path(path) = Call::callee_of(&site.expr) else { return None };
    let name = syntax::last_ident(&path.path);
    let (rt, span) = (caller.rt.at(name.span()), near(name.span()));
    let ask_companion = |rule, verdict| {
        Lookup::new(&rt, path, &site.scope)
            .look_inside(verdict, &demand(&rt, rule, &Ident::new(verdict, span), span))
    };
    let code = match check {
        Check::NotOpen => ask_companion("OrdinaryCallee", "__TAILCALL_IS_OPEN"),
        Check::NotMarked => ask_companion("UnmarkedCallee", "__TAILCALL_IS_MARKED"),
        Check::InPrimitiveType => is_in_primitive_type(&rt, &path.path, span),
        Check::NeedsNoMarker => {
            let ty = generated(known_type(caller, path)?);
            let check =
                needs_no_marker(caller, &quote_spanned!(span=> #rt::unreachable::<&#ty>()), name);
            quote_spanned!(span=> let _ = || #check;)
        }
        Check::NotMember(member, Through::Module) => {
            let path = match site.scope.origin(name).filter(|_| syntax::is_bare(path)) {
                Some(Origin::Import(source)) => source,
                Some(Origin::UnmarkedFunction) | None => &path.path,
            };
            is_in_other_module(&rt, &caller.group.members[member], path, span)
        }
        Check::NotMember(_, Through::Type | Through::Receiver) => return None,
    };
    Some(quote!({ #code };))
}

/// The site, with the part of a check that needs the type of an operand or of the callee.
pub fn in_place(caller: &Caller<'_>, site: &Site, check: Check) -> TokenStream {
    let (group, callee) = (caller.group, Call::callee_of(&site.expr));
    match (check, callee) {
        (Check::NeedsNoMarker, Callee::Method(call)) => {
            look_at_receiver(caller, site, |found| needs_no_marker(caller, found, &call.method))
        }
        (Check::NotMember(member, Through::Type), Callee::Path(path))
            if group.members[member].receiver().is_none() || site.call().is_none() =>
        {
            let (span, member) = (syntax::last_ident(&path.path).span(), &group.members[member]);
            if member.has_impl_trait_params() {
                return site.expr.to_token_stream();
            }
            let checked = compared(
                &caller.rt.at(span),
                "OtherFunction",
                path,
                &own_path(group, member),
                near(span),
            );
            with_callee(&site.expr, checked)
        }
        (Check::NotMember(_, Through::Type | Through::Receiver), _) => {
            let rule = match (callee, site.position) {
                (Callee::Path(_), _) => "OtherFunction",
                (_, Position::Before(Work::OtherBody("a closure"))) => "OtherReceiverInClosure",
                _ if group.home.is_lone() || !site.position.is_tail() => "OtherReceiver",
                _ => "OutsideCycle",
            };
            let span = site.call().map_or_else(Span::call_site, |call| call.span());
            let (rt, span) = (caller.rt.at(span), near(span));
            let wanted = quote_spanned!(span=> #rt::PhantomData::<Self>);
            look_at_receiver(caller, site, |found| leads_to(&rt, rule, &wanted, found, span))
        }
        (
            Check::NotMember(_, Through::Module)
            | Check::NeedsNoMarker
            | Check::NotOpen
            | Check::NotMarked
            | Check::InPrimitiveType,
            _,
        ) => site.expr.to_token_stream(),
    }
}

fn look_at_receiver(
    caller: &Caller<'_>,
    site: &Site,
    check: impl FnOnce(&Ident) -> TokenStream,
) -> TokenStream {
    let (mut expr, written) =
        (site.expr.clone(), site.call().map_or_else(Span::call_site, |call| call.span()));
    let receiver = match Call::expr_mut(&mut expr) {
        Expr::MethodCall(call) => &mut *call.receiver,
        Expr::Call(call) if !call.args.is_empty() => &mut call.args[0],
        _ => return expr.into_token_stream(),
    };
    let (look, operand) = look_at(caller, &site.scope, receiver, near(written), check);
    let Some(look) = look else {
        *receiver = Expr::Verbatim(operand);
        return expr.into_token_stream();
    };
    // Only at the end does a block, of the user's edition, leave temporaries as they were. There
    // the call may never return, and `after` would be unreachable code.
    let rt = caller.rt.at(written);
    if site.position.is_tail() {
        quote_spanned!(written=> { #look #expr })
    } else {
        quote_spanned!(near(written)=> #rt::after(#look, #expr))
    }
}

fn needs_no_marker(caller: &Caller<'_>, receiver: &impl ToTokens, name: &Ident) -> TokenStream {
    let (rt, span) = (caller.rt.at(name.span()), near(name.span()));
    let absent = |rule, question: Ident| {
        let found = quote_spanned!(span=> #rt::find_open!(#receiver, #question).has_found());
        demand(&rt, rule, &found, span)
    };
    let checks = match why_closed(caller.function) {
        Some(_) => [names::question, names::closed_question]
            .map(|question| absent("UnmarkedMethod", question(name)))
            .to_vec(),
        None => vec![absent("OrdinaryMethod", names::question(name))],
    };
    quote_spanned!(span=> { use #rt::LastLevel as _; #(#checks;)* })
}

/// The `T` of `T::name`, if it is sure to be a whole type, and not a trait or a generic type's
/// name.
fn known_type<'a>(caller: &Caller<'_>, path: &'a ExprPath) -> Option<&'a Ident> {
    let ty = &syntax::qualifier(path)?.ident;
    (ty == "Self" || caller.type_parameters().contains(ty)).then_some(ty)
}

/// Looks for a module of the type's name, and for a companion in that.
fn is_in_primitive_type(rt: &Runtime<'_>, path: &Path, span: Span) -> TokenStream {
    let (name, module) = (generated(syntax::last_ident(path)), &path.segments[0].ident);
    let demand =
        demand(rt, "InPrimitiveType", &quote_spanned!(span=> #name::__TAILCALL_IS_OPEN), span);
    let inside = Lookup::new(rt, &syn::parse_quote!(#module), &Scope::default())
        .look_inside("__TAILCALL_IS_OPEN", &demand);
    quote_spanned!(span=> use #rt::companion::unmarked as #name; #inside)
}

/// The member's module has its landmark, which a glob import from `path`'s module would bring in.
fn is_in_other_module(rt: &Runtime<'_>, member: &Function, path: &Path, span: Span) -> TokenStream {
    let landmark = names::landmark(member, span);
    let (root, modules) = (path.leading_colon, path.segments.iter().take(path.segments.len() - 1));
    let module = generated(&quote!(#root #(#modules::)*));
    let demand = demand(rt, "OtherFunction", &landmark, span);
    quote_spanned!(span=> const #landmark: #rt::No = 0; { use #module *; #demand; })
}
