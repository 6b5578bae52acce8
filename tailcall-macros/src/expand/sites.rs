//! Fills the holes of a body as the plan says. The rest of it stays as it was written.

use super::caller::{Caller, Departure};
use super::chain::{Exits, Pending};
use super::loops::{self, Destination, Jump};
use super::names::near;
use super::{paths, proofs};
use crate::calls::{Hole, Kind, Position, Site, Target};
use crate::model::{Call, Callee, syntax, types, with_callee};
use crate::plan::Action;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use std::collections::HashMap;

pub struct Rewriter<'a> {
    pub caller: &'a Caller<'a>,
    pub actions: &'a [Action],
    /// The caller's place in its loop, and the way to each member there.
    pub position: usize,
    pub destination: &'a dyn Fn(usize) -> Option<&'a Destination>,
    /// Whether a decoy has this member's name here.
    pub is_decoyed: &'a dyn Fn(usize) -> bool,
    pub exits: &'a mut Exits,
}

impl Rewriter<'_> {
    pub fn body(&mut self) -> TokenStream {
        let mut checks: HashMap<usize, TokenStream> = HashMap::new();
        for (site, action) in self.caller.body.sites.iter().zip(self.actions) {
            if let Action::Check(check) = *action {
                checks.entry(site.block).or_default().extend(proofs::at_block_start(
                    self.caller,
                    site,
                    check,
                ));
            }
        }
        // A site may stand in two branches, of which a macro picks one.
        let mut sites: HashMap<usize, TokenStream> = HashMap::new();
        self.caller.body.fill(self.caller.body.template.clone(), &mut |hole| {
            Some(match hole {
                Hole::Site(number) => {
                    sites.entry(number).or_insert_with(|| self.site(number)).clone()
                }
                Hole::Block(number) => checks.get(&number).cloned().unwrap_or_default(),
                Hole::FunctionValue(number) => {
                    let named = self.caller.body.function_values[number].iter().copied();
                    named
                        .filter(|&it| (self.is_decoyed)(it))
                        .map(|it| paths::uncover(self.caller.group, it))
                        .collect()
                }
            })
        })
    }

    pub fn site(&mut self, number: usize) -> TokenStream {
        let (caller, site) = (self.caller, &self.caller.body.sites[number]);
        let written = || site.expr.to_token_stream();
        match (self.actions[number], site.call()) {
            (Action::Keep, _) | (Action::Jump(..) | Action::Exit(..) | Action::Return, None) => {
                written()
            }
            (Action::KeepMember(member), _) => self.ordinary(site, member),
            (Action::Check(check), _) => proofs::in_place(caller, site, check),
            (Action::Return, Some(call)) => self.refused(site, call),
            (Action::Jump(member, unmoved), Some(call)) => {
                let Some(to) = (self.destination)(member) else { return written() };
                // A generic one has to be named afresh, so that its arguments are inferred.
                let own = (caller.group.home.is_lone() && !caller.function.is_generic())
                    .then(|| caller.hygiene.local("own").into_token_stream());
                let (callee, bypass) =
                    (&caller.group.members[member], self.bypass(site, member, own));
                let jump = Jump {
                    call,
                    scope: &site.scope,
                    callee,
                    bypass,
                    unmoved,
                    from: self.position,
                    to,
                };
                depart(caller, site, call, loops::jump(caller, &jump))
            }
            (Action::Exit(kind, member), Some(call)) => {
                let bypass = member.and_then(|member| self.bypass(site, member, None));
                Pending {
                    caller,
                    site,
                    call,
                    kind,
                    member: member.map(|it| &caller.group.members[it]),
                    bypass,
                }
                .exit(self.exits, &|it| depart(caller, site, call, it))
            }
        }
    }

    /// The real function, or else `own`, for a bare name that a decoy has taken.
    fn bypass(&self, site: &Site, member: usize, own: Option<TokenStream>) -> Option<TokenStream> {
        let (group, Callee::Path(path)) = (self.caller.group, Call::callee_of(&site.expr)) else {
            return None;
        };
        let last = path
            .path
            .segments
            .last()
            .filter(|_| syntax::is_bare(path) && (self.is_decoyed)(member))?;
        let (name, turbofish) = (&last.ident, &last.arguments);
        let real = own.unwrap_or_else(|| {
            let path = paths::past_decoy(group, name);
            quote!(#path #turbofish)
        });
        Some(proofs::not_hidden_by_body(&self.caller.rt, name, &group.members[member], &real))
    }

    /// Uses what the call does. A function value may be open, and then has no ordinary call.
    fn refused(&self, site: &Site, call: Call<'_>) -> TokenStream {
        let args = call.args.iter();
        let used = match (site.target, call.callee) {
            (Target::Member(member), _) => self.ordinary(site, member),
            (Target::Outside(Kind::Value), Callee::Value(value)) => {
                quote!(let _ = (&#value, #(#args),*))
            }
            (Target::Outside(Kind::Value), Callee::Path(path)) => {
                quote!(let _ = (&#path, #(#args),*))
            }
            (Target::Outside(_) | Target::Namesake(..), _) => site.expr.to_token_stream(),
        };
        quote!({ #used; loop {} })
    }

    fn ordinary(&self, site: &Site, member: usize) -> TokenStream {
        let bypass = self.bypass(site, member, None);
        bypass.map_or_else(|| site.expr.to_token_stream(), |path| with_callee(&site.expr, path))
    }
}

fn depart(caller: &Caller<'_>, site: &Site, call: Call<'_>, departure: Departure) -> TokenStream {
    let (Departure { prepare, real, leave }, rt, span) =
        (departure, caller.rt.at(call.span()), near(call.span()));
    let real = match real {
        None => quote!(#rt::unreachable()),
        // Only a boxed future can wait for itself.
        Some(real)
            if call.awaited && caller.function.boxed.is_some() && caller.may_be_in_trait_impl() =>
        {
            quote!(#real.await)
        }
        Some(real) => {
            let result =
                if call.awaited { quote_spanned!(span=> #rt::output_of(#real)) } else { real };
            // Each member's `impl Trait` is a type of its own, so only the arguments can be checked.
            let is_opaque =
                types::has_impl_trait(&caller.function.output()) && !caller.group.home.is_lone();
            if is_opaque { quote!({ #rt::forget(#result); #rt::unreachable() }) } else { result }
        }
    };
    let is_hidden = caller.hygiene.local("is_hidden");
    let condition = if caller.may_be_in_trait_impl() { quote!(#is_hidden) } else { quote!(false) };
    // `tail!` leaves the function even where the call alone would not.
    let real = match site.position {
        Position::Result => real,
        Position::LastStatement if site.marker.is_none() => real,
        Position::LastStatement | Position::Before(_) => caller.give(&real),
    };
    let guards =
        site.marker.is_none().then(|| proofs::no_guard(&caller.rt, &site.scope, call.span()));
    let borrows = call.args.iter().filter(|_| !caller.function.is_const());
    let borrows = borrows.map(|argument| proofs::no_borrowed_local(caller, &site.scope, argument));
    let attributes = syntax::call_attributes(&site.expr);
    quote_spanned! {span=>
        #(#attributes)* { #guards #(#borrows)* #prepare if #condition { #real } else { #leave } }
    }
}
