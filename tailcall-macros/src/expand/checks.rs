//! Has the compiler confirm what the analysis assumed about a name or a type.
//!
//! Each check asks the runtime for a verdict and puts it to a rule that accepts only one.

use super::body::Lowering;
use super::names::{self, Runtime, generated, local, near};
use super::paths::{own_path, turbofish};
use super::twin;
use crate::analysis::{Check, MAX_OPEN_ARITY, Scope, Site, Through};
use crate::model::{Call, Callee, Function, Home, syntax, types};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, ExprPath, Path, Stmt};

/// Checks that a call which became a jump was really to that member.
pub fn confirm_member(lowering: &mut Lowering<'_>, callee: usize, site: &mut Site<'_>) {
    let Some((call, name)) = Call::of(site.expr).and_then(|call| Some((call, call.name()?))) else {
        return;
    };
    let (group, function) = (lowering.group, &lowering.group.members[callee]);
    let (rt, span) = (lowering.rt.at(name.span()), near(name.span()));
    let (own, turbofish) = (own_path(group, callee), turbofish(function));
    let checks = match call.path() {
        Some(path) if group.home.has_free_members() => {
            if syntax::is_bare(path) {
                bare_name_is_member(lowering, callee, name, site)
            } else if matches!(group.home, Home::Module) && path.path.segments[0].ident == "self" {
                return;
            } else {
                vec![leads_to_module(lowering, callee, &path.path, "SameFunction")]
            }
        }
        _ if function.has_impl_trait_params() => return,
        Some(path) if group.home.is_lone() && path.path.segments[0].ident != "Self" => {
            let (mut written, last) = (path.clone(), path.path.segments.len() - 1);
            written.path.segments[last].arguments = syn::PathArguments::None;
            let written = generated(&written);
            vec![same_function(&rt, "SameFunction", &own, &quote!(#written #turbofish), span)]
        }
        Some(path) if names_trait(path, group.home.trait_path()) => return,
        _ if matches!(&group.home, Home::Impl(header) if header.trait_path.is_some()) => {
            let name = generated(name);
            vec![same_function(&rt, "Unshadowed", &own, &quote!(Self::#name #turbofish), span)]
        }
        _ => return,
    };
    site.hoisted.extend(checks.iter().map(statement));
}

/// An `impl` around the function, or a glob, may give the name another meaning.
fn bare_name_is_member(
    lowering: &mut Lowering<'_>,
    callee: usize,
    name: &Ident,
    site: &Site<'_>,
) -> Vec<TokenStream> {
    let (group, rt, span) = (lowering.group, lowering.rt.at(name.span()), near(name.span()));
    let mut checks = Vec::new();
    if matches!(group.home, Home::Free) && !group.open && lowering.landmarks.insert(callee) {
        // As a pattern, the name is the constant if that is in scope, and otherwise a new variable.
        let landmark = generated_at(names::landmark(&group.members[callee]), span);
        let demand = demand(&rt, "InFreeFunction", &landmark, span);
        checks.push(quote_spanned!(span=> match 0 { #landmark => #demand, _ => {} }));
    }

    let last_name = |module: &Path| syntax::name(syntax::last_ident(module));
    // These usually hold the function itself. An import of it is ambiguous only if they do not.
    let may_be_home = |module: &&Path| {
        last_name(module) == "self" || (last_name(module) == "crate" && group.home.is_lone())
    };
    let modules = site
        .scope
        .globs()
        .iter()
        .filter(|module| last_name(module).starts_with(char::is_lowercase));
    let (homes, foreign): (Vec<_>, Vec<_>) = modules.partition(may_be_home);
    if !homes.is_empty() && lowering.unit.decoys.is_empty() {
        checks.push(is_one_item(&rt, name));
    }
    let (name, own) = (generated(name), local("own"));
    checks.extend(foreign.into_iter().map(generated).map(|module| {
        let same = same_function(&rt, "Unshadowed", &own, &name, span);
        quote_spanned!(span=> fn #name() {} let #own = #name; { use #module::*; #same })
    }));
    checks
}

/// Whether the path goes through the trait, so that no inherent method can take precedence.
fn names_trait(function: &ExprPath, trait_path: Option<&Path>) -> bool {
    trait_path.is_some_and(|own| {
        function.path.segments.iter().any(|segment| segment.ident == *syntax::last_ident(own))
    })
}

/// Checks that a call which stays ordinary is not recursion. Returns whether the site changed.
pub fn confirm_ordinary(lowering: &mut Lowering<'_>, check: Check, site: Site<'_>) -> bool {
    let path = callee_path(site.expr).cloned();
    match (check, path) {
        (Check::OrdinaryValue, _) => is_not_open_value(&lowering.rt, site),
        (Check::OrdinaryCallee, Some(path)) => {
            site.hoisted.push(statement(&is_not_open(&lowering.rt, &path.path, site.scope)));
            false
        }
        (Check::InPrimitiveType, Some(path)) => {
            site.hoisted.push(statement(&is_in_primitive_type(&lowering.rt, &path.path)));
            false
        }
        (Check::NotMember(member, Through::Module), Some(path)) => {
            site.hoisted.push(statement(&leads_to_module(
                lowering,
                member,
                &path.path,
                "OtherFunction",
            )));
            false
        }
        (Check::NotMember(member, _), Some(path))
            if lowering.group.members[member].receiver().is_none()
                || Call::of(site.expr).is_none() =>
        {
            is_other_function(lowering, member, &path, site.expr)
        }
        (_, path) => {
            let rule = match (path, lowering.group.home.is_lone()) {
                (Some(_), _) => "OtherFunction",
                (None, true) => "OtherReceiver",
                (None, false) => "OutsideCycle",
            };
            has_other_receiver(&lowering.rt, rule, site)
        }
    }
}

fn is_not_open(rt: &Runtime<'_>, path: &Path, scope: &Scope) -> TokenStream {
    let span = near(syntax::last_ident(path).span());
    let rt = rt.at(span);
    twin::look_inside(
        &rt,
        path,
        Some(scope),
        &demand(&rt, "OrdinaryCallee", &twin::is_open(span), span),
    )
}

/// Looks for a module of the type's name, and for a twin in that.
fn is_in_primitive_type(rt: &Runtime<'_>, path: &Path) -> TokenStream {
    let (name, module) = (syntax::last_ident(path), path.segments[0].ident.clone());
    let (span, name) = (near(name.span()), generated(name));
    let (rt, is_open) = (rt.at(span), twin::is_open(span));
    let demand = demand(&rt, "InPrimitiveType", &quote_spanned!(span=> #name::#is_open), span);
    let inside = twin::look_inside(&rt, &module.into(), None, &demand);
    quote_spanned!(span=> use #rt::unmarked as #name; #inside)
}

/// Imports `name`, which fails if a macro has bound it as a variable, or if a glob in the body
/// gives it a second meaning. The name keeps its span, since hygiene would hide a variable from a
/// copy, and so the import has to be used. A module of that name sees to it that there is one.
pub fn is_one_item(rt: &impl ToTokens, name: &Ident) -> TokenStream {
    let copy = generated(name);
    quote_spanned! {near(name.span())=>
        { use #rt::unmarked as #copy; use #name as __tailcall_item; { use __tailcall_item::*; } };
    }
}

/// A call that asks of its surroundings what the call that became a jump did.
pub fn stand_in(
    lowering: &Lowering<'_>,
    caller: Option<usize>,
    callee: usize,
    span: Span,
) -> Option<TokenStream> {
    let (function, rt) = (&lowering.group.members[callee], &lowering.rt);
    let is_deprecated =
        caller != Some(callee) && function.attrs_named(&["deprecated"]).next().is_some();
    if !function.is_unsafe() && !is_deprecated {
        return None;
    }
    if lowering.unit.slots.is_none() {
        // The real call would need a name for the type of an `impl Trait` parameter.
        let (defined, called) =
            (generated(function.ident()), generated_at(function.ident().clone(), span));
        let call = quote_spanned!(span=> #called());
        return Some(quote!({ const unsafe fn #defined() {} #call; }));
    }
    let (path, types) = (
        names::respan(own_path(lowering.group, callee), &|_| span),
        lowering.jumps.parameter_types(callee),
    );
    let arguments = quote!(#(#rt::unreachable::<#types>()),*);
    Some(never_run(rt, function, &quote_spanned!(span=> #path(#arguments))))
}

/// A call that is compiled and never made, and whose result even a `const fn` need not drop.
pub fn never_run(rt: &Runtime<'_>, callee: &Function, call: &TokenStream) -> TokenStream {
    if types::is_never(&callee.output()) {
        quote!(if false { #call })
    } else {
        quote!(if false { #rt::forget(#call); loop {} })
    }
}

/// Has `code` prove, by giving a variable its type, that some macro in it expanded to a jump.
pub fn demand_hidden_jump(rt: &Runtime<'_>, code: &TokenStream) -> TokenStream {
    let (jumped, rt) = (local("jumped"), rt.at(Span::call_site()));
    let demand = demand(&rt, "SelfCall", &jumped, near(Span::call_site()));
    quote!(let #jumped = 0; #demand; #code)
}

pub fn note_hidden_jump(rt: &Runtime<'_>) -> TokenStream {
    let jumped = local("jumped");
    quote!(let _: #rt::Yes = #jumped;)
}

/// Puts to `rule` the verdict on whether two function items are one.
pub fn same_function(
    rt: &TokenStream,
    rule: &str,
    one: &impl ToTokens,
    other: &impl ToTokens,
    span: Span,
) -> TokenStream {
    let verdict = verdict(
        rt,
        rule,
        &quote_spanned!(span=> #rt::type_of(#one)),
        &quote_spanned!(span=> &#other),
        span,
    );
    quote_spanned!(span=> let _ = || #verdict;)
}

pub fn verdict(
    rt: &TokenStream,
    rule: &str,
    wanted: &TokenStream,
    found: &impl ToTokens,
    span: Span,
) -> TokenStream {
    let demand =
        demand(rt, rule, &quote_spanned!(span=> #rt::probe(#wanted, #found).verdict()), span);
    quote_spanned!(span=> { use #rt::ProbeFallback as _; #demand })
}

fn demand(rt: &TokenStream, rule: &str, verdict: &impl ToTokens, span: Span) -> TokenStream {
    let rule = Ident::new(rule, span);
    quote_spanned!(span=> #rt::demand(#verdict, #rt::#rule::HOLDS))
}

/// The member's module has its landmark, which a glob import from `path`'s module would bring in.
fn leads_to_module(
    lowering: &mut Lowering<'_>,
    member: usize,
    path: &Path,
    rule: &str,
) -> TokenStream {
    lowering.landmarks.insert(member);
    let span = near(syntax::last_ident(path).span());
    let rt = lowering.rt.at(span);
    let landmark = generated_at(names::landmark(&lowering.group.members[member]), span);
    let (root, modules) = (path.leading_colon, path.segments.iter().take(path.segments.len() - 1));
    let module = generated(&quote!(#root #(#modules::)*));
    let demand = demand(&rt, rule, &landmark, span);
    quote_spanned!(span=> const #landmark: #rt::No = 0; { use #module *; #demand; })
}

fn is_other_function(
    lowering: &Lowering<'_>,
    member: usize,
    path: &ExprPath,
    expr: &mut Expr,
) -> bool {
    if lowering.group.members[member].has_impl_trait_params() {
        return false;
    }
    let span = near(syntax::last_ident(&path.path).span());
    let (rt, own, found) = (lowering.rt.at(span), own_path(lowering.group, member), local("found"));
    let verdict = verdict(&rt, "OtherFunction", &quote!(#rt::type_of(#own)), &found, span);
    let callee = match Call::expr_mut(expr) {
        Expr::Call(call) => &mut *call.func,
        value => value,
    };
    *callee = Expr::Verbatim(quote_spanned!(span=> #rt::inspect(#path, |#found| #verdict)));
    true
}

fn has_other_receiver(rt: &Runtime<'_>, rule: &str, site: Site<'_>) -> bool {
    let Some(name) = Call::of(site.expr).and_then(|call| call.name()) else { return false };
    let (rt, span) = (rt.at(name.span()), near(name.span()));
    probe_operand(&rt, rule, &quote_spanned!(span=> Self), span, site, |call| match call {
        Expr::MethodCall(call) => Some(&mut call.receiver),
        Expr::Call(call) => call.args.first_mut(),
        _ => None,
    })
}

/// rustc refuses a plain call of an open function value too, but cannot say what is missing.
fn is_not_open_value(rt: &Runtime<'_>, site: Site<'_>) -> bool {
    let Some(call) = Call::of(site.expr) else { return false };
    let may_be_open = match call.callee {
        Callee::Value(value) if is_in_variable(value, site.scope) => true,
        // It may be an error to borrow a field, if it is packed or in a `static mut`.
        Callee::Value(value) => !syntax::projections(value)
            .any(|part| matches!(part, Expr::Closure(_) | Expr::Field(_))),
        _ => call.bare_name().is_some_and(|name| site.scope.is_variable(name)),
    };
    if !may_be_open || call.args.len() > MAX_OPEN_ARITY {
        return false;
    }
    let (rt, span) = (rt.at(call.span()), near(call.span()));
    let arity = names::arity(&rt, call.args.len(), span);
    let wanted = quote_spanned!(span=> #arity::AnyValue);
    probe_operand(&rt, "OrdinaryValue", &wanted, span, site, |call| match call {
        Expr::Call(call) => Some(&mut call.func),
        _ => None,
    })
}

/// Puts to `rule` the verdict on whether an operand of the call leads to the type `wanted`.
fn probe_operand(
    rt: &TokenStream,
    rule: &str,
    wanted: &TokenStream,
    span: Span,
    site: Site<'_>,
    operand: fn(&mut Expr) -> Option<&mut Expr>,
) -> bool {
    let (wanted, found) = (quote_spanned!(span=> #rt::PhantomData::<#wanted>), local("found"));
    let verdict = verdict(rt, rule, &wanted, &found, span);
    let (expr, is_last) = (site.expr, site.position.is_tail());
    let written = Call::of(expr).map_or(span, |call| call.span());
    let Some(operand) = operand(Call::expr_mut(expr)) else { return false };
    let value = syntax::peel(operand);
    if matches!(value, Expr::Lit(_)) {
        return false;
    }
    if syntax::is_place(operand) || matches!(value, Expr::Macro(_)) {
        // Wrapping a place would move it, so a branch that never runs borrows a copy of it.
        let borrow = if is_in_variable(operand, site.scope) {
            quote_spanned!(span=> #rt::referent(&raw const #operand))
        } else {
            quote_spanned!(span=> &#operand)
        };
        let inspect = quote_spanned!(span=> #rt::inspect(#borrow, |&#found| #verdict));
        let check = quote_spanned!(span=> if false { #inspect; loop {} });
        // Only at the end does a block, of the user's edition, leave temporaries as they were. There
        // the call may never return, and `after` would be unreachable code.
        *expr = Expr::Verbatim(if is_last {
            quote_spanned!(written=> { #check #expr })
        } else {
            quote_spanned!(span=> #rt::after(#check, #expr))
        });
    } else {
        *operand = Expr::Verbatim(quote_spanned!(span=> #rt::inspect(#value, |#found| #verdict)));
    }
    true
}

/// Whether `place` is sure to have an address, which a constant does not.
fn is_in_variable(place: &Expr, scope: &Scope) -> bool {
    let root = syntax::projections(place).last().and_then(syntax::as_ident);
    root.is_some_and(|root| root == "self" || scope.is_variable(root))
}

fn callee_path(expr: &Expr) -> Option<&ExprPath> {
    match (Call::of(expr).map(|call| call.callee), syntax::peel(expr)) {
        (Some(Callee::Path(path)), _) | (None, Expr::Path(path)) => Some(path),
        _ => None,
    }
}

fn generated_at(mut ident: Ident, span: Span) -> Ident {
    ident.set_span(span);
    ident
}

fn statement(check: &TokenStream) -> Stmt {
    Stmt::Expr(Expr::Verbatim(quote!({ #check })), Some(<syn::Token![;]>::default()))
}
