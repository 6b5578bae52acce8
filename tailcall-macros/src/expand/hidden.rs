//! Markers and calls that are inside the user's macros, where the attribute cannot see them.
//!
//! The attribute defines a `macro_rules!` in the body, which knows the loop and the chain. A marker
//! that expands later sends its call there, in this form:
//!
//! ```text
//! tail { form name [generics] [await] [receiver] [arguments] {check} } {is_value, deferred} {refused} {outside}
//! ```

use super::body::Lowering;
use super::exit::{self, Deferring};
use super::names::{self, Runtime, generated, near};
use super::{checks, sites};
use crate::analysis::{Kind, MAX_OPEN_ARITY, Plan};
use crate::diagnostics;
use crate::model::{Call, Callee, Group, Home, Marker, fragments, syntax};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Error, Expr, Path, Token};

/// Splits the runtime's path, which the runtime's own macros put first, from the user's tokens.
pub fn split_runtime(input: TokenStream) -> syn::Result<(Path, TokenStream)> {
    let parser = |input: ParseStream<'_>| {
        let runtime = input.call(Path::parse_mod_style)?;
        input.parse::<Token![;]>()?;
        Ok((runtime, input.parse()?))
    };
    parser.parse2(fragments::parenthesise(input))
}

/// Expands `tail!` or `non_tail!`.
pub fn marker(marker: Marker, input: TokenStream) -> TokenStream {
    let expansion = split_runtime(input).and_then(|(runtime, contents)| {
        let mut tokens = contents.clone().into_iter();
        if matches!(tokens.next(), Some(TokenTree::Punct(rewritten)) if rewritten.as_char() == '@') {
            return Ok(tokens.collect());
        }
        let expr = syn::parse2::<Expr>(contents.clone()).ok();
        let call = expr.as_ref().and_then(Call::of).ok_or_else(|| diagnostics::marker_needs_call(marker, &contents))?;
        let rt = Runtime(&runtime);
        let message = match (marker, bare_name(call)) {
            (Marker::Tail, _) => tail_message(&rt, call, &contents),
            (Marker::NonTail, Some(name)) if !call.awaited => {
                let (turbofish, args) = (call.turbofish(), call.args);
                quote!(non_tail #name #turbofish(#args))
            }
            (Marker::NonTail, _) => return Ok(contents),
        };
        let context = names::context();
        Ok(quote!({ use #rt::outside as __tailcall; { use #context as __tailcall; (__tailcall!(#message)) } }))
    });
    expansion.unwrap_or_else(Error::into_compile_error)
}

fn bare_name(call: Call<'_>) -> Option<&Ident> {
    let is_bare = matches!(call.callee, Callee::Path(function) if function.qself.is_none() && function.path.leading_colon.is_none() && function.path.segments.len() == 1);
    call.name().filter(|_| is_bare)
}

fn tail_message(rt: &Runtime<'_>, call: Call<'_>, written: &TokenStream) -> TokenStream {
    let bare = bare_name(call);
    let form = match call.callee {
        Callee::Method(_) => quote!(method),
        Callee::Path(_) if bare.is_some() => quote!(free),
        Callee::Path(function)
            if function.path.segments.len() == 2 && function.path.segments[0].ident == "self" =>
        {
            quote!(free)
        }
        Callee::Path(function)
            if function.path.segments.len() == 2 && function.path.segments[0].ident == "Self" =>
        {
            quote!(associated)
        }
        _ => quote!(other),
    };
    let generics: TokenStream =
        call.generic_args().join(" ").parse().unwrap_or_else(|_| quote!(other));
    let (name, receiver, args, wait) =
        (call.name(), call.receiver(), call.args, call.awaited.then(|| quote!(await)));
    let receiver = receiver.map(|receiver| {
        syntax::as_ident(receiver)
            .map_or_else(|| receiver.to_token_stream(), ToTokens::to_token_stream)
    });
    let check = bare.map(checks::is_not_a_variable);

    let (builder, kind) = (Deferring::new(rt, call, None), Kind::of(call.callee, |_| Kind::Value));
    let deferred = match (kind, bare) {
        (Kind::Standard, _) => diagnostics::tail_to_std(written).into_compile_error(),
        _ if call.args.len() > MAX_OPEN_ARITY => {
            diagnostics::too_many_arguments(written).into_compile_error()
        }
        (_, Some(name)) => {
            let (function, value) = (builder.build(Kind::Function), builder.build(Kind::Value));
            quote!(__tailcall_pick! { #name { #function } { #value } })
        }
        (_, None) => builder.build(kind),
    };
    let is_value = kind == Kind::Value;
    let refused = diagnostics::hidden_jump_refused(written).into_compile_error();
    let outside = diagnostics::tail_outside_marked_function(written).into_compile_error();
    quote!(tail { #form #name [#generics] [#wait] [#receiver] [#args] { #check } } { #is_value, #deferred } { #refused } { #outside })
}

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
            (tail $call:tt { $is_value:tt, $($deferred:tt)* } $refused:tt $outside:tt) => {{ #otherwise }};
            #((non_tail #decoys $($rest:tt)*) => { #aliases $($rest)* };)*
            (non_tail $($call:tt)*) => { $($call)* };
        }
    }
}

/// The jumps that are direct from this member, whose labels are in scope only here.
pub fn member_context(lowering: &mut Lowering<'_>, member: usize) -> Option<TokenStream> {
    let (group, unit, context) = (lowering.group, lowering.unit, names::context());
    lowering.plan.has_macros[member].then(|| {
        let direct: Vec<usize> = unit.hidden_targets.iter().copied().filter(|&callee| lowering.jumps.is_direct(member, callee)).collect();
        let jumps: TokenStream = direct.into_iter().map(|callee| jump_rules(lowering, Some(member), callee)).collect();
        let callable = unit.exempt.iter().filter(|(caller, _)| *caller == member).map(|&(_, callee)| group.members[callee].ident());
        let (names, aliases): (Vec<_>, Vec<_>) = callable.map(|name| (generated(name), names::alias(name))).unzip();
        quote! {
            #(use #aliases as #names;)*
            macro_rules! #context { #jumps ($($message:tt)*) => { __tailcall_unit! { $($message)* } }; }
        }
    })
}

fn jump_rules(lowering: &mut Lowering<'_>, caller: Option<usize>, callee: usize) -> TokenStream {
    let (group, function) = (lowering.group, &lowering.group.members[callee]);
    let (name, own, wait) =
        (function.ident(), function.generic_idents(), function.is_async().then(|| quote!(await)));
    let generics = (!own.is_empty()).then(|| quote!($(#(#own)*)?));
    let note = lowering.plan.needs_hidden_jump.then(|| checks::note_hidden_jump(&lowering.rt));
    let mut forms = vec![(
        if group.home.has_free_members() { quote!(free) } else { quote!(associated) },
        None,
        None,
    )];
    if let Some(receiver) = function.receiver() {
        forms.push(if lowering.plan.open[callee] {
            // Another receiver may be of another type, which the runtime can reach.
            let this = Ident::new(
                if lowering.renames_self { names::RENAMED_SELF } else { "self" },
                receiver.self_token.span,
            );
            (quote!(method), Some(quote!(#this)), Some(quote!(#this)))
        } else {
            (quote!(method), Some(quote!($($receiver:tt)*)), Some(quote!($($receiver)*)))
        });
    }
    let rule = |(form, pattern, receiver): (
        TokenStream,
        Option<TokenStream>,
        Option<TokenStream>,
    )| {
        let sites::Departure { prepare, transfer } = sites::jump(
            lowering,
            caller,
            callee,
            receiver.as_ref(),
            &quote!($($arg)*),
            Span::call_site(),
        );
        quote!((tail { #form #name [#generics] [#wait] [#pattern] [$($arg:tt)*] $check:tt } $($rest:tt)*) => {{ $check; #note #prepare #transfer }};)
    };
    forms.into_iter().map(rule).collect()
}

/// Gives each function that it would be recursion to call a decoy of the same name, which cannot
/// be called. Every use that the attribute saw has been rewritten, so only a hidden one finds it.
pub fn with_decoys(lowering: &Lowering<'_>, code: TokenStream) -> TokenStream {
    if lowering.unit.decoys.is_empty() {
        return code;
    }
    let rt = &lowering.rt;
    let module = matches!(lowering.group.home, Home::Module).then(|| quote!(self::));
    let (imports, decoys): (TokenStream, TokenStream) = (lowering.unit.decoys.iter())
        .map(|&member| {
            let function = &lowering.group.members[member];
            let (name, alias) = (generated(function.ident()), names::alias(function.ident()));
            let generics = function.sig.generics.params.iter().filter_map(|param| match param {
                syn::GenericParam::Type(param) => Some(generated(&param.ident)),
                syn::GenericParam::Const(param) => Some(generated(param)),
                syn::GenericParam::Lifetime(_) => None,
            });
            let parameters = (0..function.arity()).map(|_| quote!(_: impl #rt::core::marker::Sized));
            let (constness, asyncness) = (generated(&function.sig.constness), generated(&function.sig.asyncness));
            let bound = quote::quote_spanned!(near(function.ident().span())=> for<'any> &'any (): #rt::VisibleCall);
            let decoy = quote!(#constness #asyncness fn #name<#(#generics),*>(#(#parameters),*) -> #rt::Never where #bound { loop {} });
            (quote!(use #module #name as #alias;), decoy)
        })
        .unzip();
    quote!(#imports { #decoys #code })
}
