//! Tail calls through the runtime.
//!
//! The site evaluates the callee and the arguments into a deferred call, and leaves the body's
//! block, which drops its locals. The step makes the call once the body is over.

use super::body::Lowering;
use super::deferred::Deferring;
use super::names::{generated, label, local, near};
use super::{checks, twin};
use crate::analysis::{Kind, Runs, Site, TYPED_EXITS, known};
use crate::model::{Call, Callee, Home, syntax, types};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ExprPath;

pub fn to_member(
    lowering: &mut Lowering<'_>,
    caller: usize,
    callee: usize,
    call: Call<'_>,
    site: &Site<'_>,
) -> TokenStream {
    let group = lowering.group;
    let builder = Deferring::new(&lowering.rt, call, Some((&group.members[caller], site)));
    let deferred = match call.callee {
        Callee::Path(_) if group.home.has_free_members() => builder.build(Kind::Function),
        // A pointer needs `Self: Sized`, which a default method cannot assume.
        Callee::Path(_)
            if matches!(group.home, Home::Trait(_))
                && group.members[callee].receiver().is_some() =>
        {
            builder.method()
        }
        Callee::Path(_) => builder.build(Kind::Associated),
        _ => builder.method(),
    };
    leave(lowering, &deferred, call.span())
}

pub fn to_outsider(
    lowering: &mut Lowering<'_>,
    caller: usize,
    kind: Kind,
    call: Call<'_>,
    site: &Site<'_>,
) -> TokenStream {
    let builder = Deferring::new(&lowering.rt, call, Some((&lowering.group.members[caller], site)));
    let deferred = builder.build(kind);
    let standard = match call.callee {
        Callee::Path(path) if kind == Kind::Function && site.marker.is_none() => {
            std_namesake(path).map(|standard| (path, standard))
        }
        _ => None,
    };
    let Some((path, standard)) = standard else { return leave(lowering, &deferred, call.span()) };

    // An import hides whether this is the standard function, which is an ordinary call, so the
    // twin module or its absence chooses. It takes a lane, since a variant would need a type.
    let span = near(syntax::last_ident(&path.path).span());
    let (rt, open) = (lowering.rt.at(span), through_lane(&false, &deferred));
    let (found, args) = (local("found"), call.args);
    let same = checks::verdict(
        &rt,
        "OpenCallee",
        &quote_spanned!(span=> #rt::type_of(#standard)),
        &found,
        span,
    );
    let ordinary = quote_spanned!(span=> return #rt::inspect(#path, |#found| #same)(#args));
    twin::Lookup::new(&rt, path, Some(site.scope)).import(
        &quote_spanned!(span=> __tailcall_callee::__tailcall_choose!({ #open } { #ordinary })),
    )
}

fn std_namesake(function: &ExprPath) -> Option<TokenStream> {
    let (root, module) = known::std_function(&function.path)?;
    let (root, module, last) = (
        format_ident!("{root}"),
        format_ident!("{module}"),
        generated(&function.path.segments.last()),
    );
    Some(quote!(::#root::#module::#last))
}

/// A variable holds the call, and not the block's value, which a panic in a destructor would leak.
fn leave(lowering: &mut Lowering<'_>, deferred: &TokenStream, span: Span) -> TokenStream {
    if lowering.exits.len() == TYPED_EXITS {
        return through_lane(&false, deferred);
    }
    let (exit, left, variant) = (local("exit"), label("tail_call"), variant(lowering.exits.len()));
    lowering.exits.push(near(span));
    quote!(*#exit = __TailcallExit::#variant(#deferred); break #left)
}

pub fn through_lane(is_value: &impl ToTokens, deferred: &TokenStream) -> TokenStream {
    let (lanes, left) = (local("lanes"), label("tail_call"));
    // The `break` is refused inside the user's own `async` block, where the `await` would not be.
    quote!(if false { break #left; } match #lanes.hold(#is_value, #deferred).await {})
}

/// Runs `code`, and then makes the call that it left or ends the chain. Nothing comes after a
/// call here, so the optimiser has no reason to keep it a call.
pub fn land(lowering: &Lowering<'_>, code: &TokenStream) -> TokenStream {
    let [cx, exit, taken, lanes, polled, held, other] =
        ["cx", "exit", "taken", "lanes", "polled", "held", "other"].map(local);
    let (rt, left, runs) = (&lowering.rt, label("tail_call"), lowering.unit.runs);
    let mut declarations = TokenStream::new();
    let mut landing =
        if runs == Runs::Directly { quote!({}) } else { quote!(#rt::finish(#cx, #polled)) };
    if !lowering.exits.is_empty() {
        let variants: Vec<Ident> = (0..lowering.exits.len()).map(variant).collect();
        let pending = (runs != Runs::Directly).then(|| quote!(#rt::forget(#polled);));
        let jumps = lowering.exits.iter().map(|&span| {
            let call = Ident::new("__call", span);
            quote_spanned!(span=> (#call) => { #pending #cx.jump(#call) })
        });
        declarations = quote! {
            #[repr(u8)]
            enum __TailcallExit<#(#variants),*> { None, #(#variants(#variants)),* }
            let mut #taken = __TailcallExit::None;
            let #exit = &mut #taken;
        };
        landing = quote!(match #taken {
            #(__TailcallExit::#variants #jumps)*
            __TailcallExit::None => #landing
        });
    }

    let block = quote!(#left: { if false { break #left; } #code });
    let first = &lowering.group.members[lowering.unit.members[0]];
    let result_type = (!types::is_never(&first.output()))
        .then(|| quote!(if false { return #rt::result_of(#cx); }));
    // A closure's captures stay where they are, so that it is still `Fn` if its body allows.
    let capture = (!matches!(lowering.group.home, Home::Closure)).then(|| quote!(move));
    let body = quote!(async #capture { #result_type #block match #rt::left::<()>().await {} });
    let [buffers, room] = ["buffers", "room"].map(local);
    let some = quote!(#rt::core::option::Option::Some);
    match runs {
        Runs::Directly => quote!(#declarations #block #landing),
        Runs::Polled => quote!(#declarations let #polled = #rt::poll_once(#body); #landing),
        Runs::WithLanes => quote! {
            #declarations
            let #buffers = (&mut #rt::MaybeUninit::uninit(), &mut #rt::MaybeUninit::uninit());
            let (ref #lanes, #room) = #rt::Lanes::new(#cx, #buffers);
            let (#polled, #held, #other) = #lanes.poll_once(#room, #body);
            match (#held, #other) {
                (#some(#held), #other) => { #rt::forget((#other, #polled)); return #held.resume() }
                (#other, #some(#held)) => { #rt::forget((#other, #polled)); return #held.resume() }
                #other => #rt::forget(#other),
            }
            #landing;
        },
    }
}

fn variant(exit: usize) -> Ident {
    format_ident!("Call{exit}")
}
