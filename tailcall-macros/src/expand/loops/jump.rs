//! A jump, with the proof that it goes where the user's call would.
//!
//! ```text
//! f(n - 1, list)                     // `list` is a resident, and is passed on in place
//!
//! call = Arguments(n - 1);
//! if false { same(f, marked)(call.0, list) } else { continue 'self_call }
//! ```

use super::destination::{self, Destination, Parameter, packer, released};
use crate::calls::{Binding, Scope};
use crate::expand::caller::{Caller, Departure};
use crate::expand::names::{self, Runtime, generated, local, local_at, near};
use crate::expand::paths::{past_body, turbofish, without_deprecation};
use crate::expand::{params, proofs};
use crate::model::{Call, Callee, Function, syntax, types};
use crate::plan::{Stay, Unmoved};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Expr;

pub struct Jump<'a> {
    pub call: Call<'a>,
    pub scope: &'a Scope,
    pub callee: &'a Function,
    /// The callee's path, where a decoy has its name.
    pub bypass: Option<TokenStream>,
    pub unmoved: Unmoved,
    pub from: usize,
    pub to: &'a Destination,
}

pub fn jump(caller: &Caller<'_>, jump: &Jump<'_>) -> Departure {
    let Jump { call, from, to, unmoved, .. } = *jump;
    let (hygiene, span, rt) = (caller.hygiene, near(call.span()), caller.rt.at(call.span()));
    let is_replaced = |(index, it): (usize, &Parameter)| {
        it.stay == Stay::UnlessReplaced && !unmoved.contains(index)
    };
    let replaces = to.parameters.iter().enumerate().any(is_replaced);
    let moves =
        |it: &Parameter| it.stay == Stay::Never || (replaces && it.stay == Stay::UnlessReplaced);
    let writer =
        Writer { caller, jump, rt, span, moves: to.parameters.iter().map(moves).collect() };

    let variable = destination::variable(hygiene, to.variable);
    let holder = if replaces { local("packed") } else { variable.clone() };
    let (evaluate, packed) = writer.packed();
    let (declare, values) = (replaces.then(|| quote!(let)), writer.values(&holder, 0));
    let ((hold, unhold), moved) = (writer.borrow_of_self(), writer.move_of_residents());
    let (found, marked, rt) = (writer.found(), writer.marked(), &writer.rt);
    // Where the arguments choose the callee, packing them is the proof.
    let (functions, proven) = if writer.arguments_choose_callee() {
        let [found_local, marked_local] = ["found", "marked"].map(|it| local_at(it, span));
        (quote!(let (#found_local, #marked_local) = (#found, #marked);), quote!(#marked_local))
    } else {
        (TokenStream::new(), quote_spanned!(span=> #rt::same(#found, #marked)))
    };
    let mut prepare = quote!(#functions #moved #hold #evaluate #declare #holder = #packed; #unhold);
    let real = match (call.callee, &values[..]) {
        (Callee::Method(syn::ExprMethodCall { method, turbofish, .. }), [receiver, rest @ ..]) => {
            prepare.extend(quote!(if false { let _ = #proven; }));
            quote_spanned!(span=> #receiver.#method #turbofish(#(#rest),*))
        }
        _ => quote_spanned!(span=> #proven(#(#values),*)),
    };

    let select = &to.select;
    let leave = if replaces {
        let (mut replacements, mut others) = (TokenStream::new(), Vec::new());
        for (parameter, value) in to.parameters.iter().zip(values) {
            let replacement = destination::replacement(hygiene, parameter.slot);
            match parameter.stay {
                Stay::Never => others.push(value),
                Stay::UnlessReplaced => replacements.extend(quote!(#replacement = #value;)),
                Stay::Always => {}
            }
        }
        let (pack, label) = (packer(others.len()), hygiene.label("replace"));
        quote!(#replacements #variable = #pack(#(#others),*); #select break #label)
    } else if from == to.position {
        let label = hygiene.label("self_call");
        quote!(continue #label)
    } else if destination::is_direct(from, to.position) {
        let label = destination::block_label(hygiene, to.position);
        quote!(break #label)
    } else {
        let label = hygiene.label("dispatch");
        quote!(#select continue #label)
    };
    Departure { prepare, real: Some(real), leave }
}

struct Writer<'a> {
    caller: &'a Caller<'a>,
    jump: &'a Jump<'a>,
    rt: Runtime<'a>,
    span: Span,
    /// For each operand, whether it is evaluated. The others are residents, named in place.
    moves: Vec<bool>,
}

impl Writer<'_> {
    /// The function that the user's tokens find.
    fn found(&self) -> TokenStream {
        let Jump { call, callee, bypass, from, to, .. } = self.jump;
        let path = match (bypass, call.callee) {
            (Some(bypass), _) => bypass.clone(),
            (None, Callee::Path(path)) => path.to_token_stream(),
            (None, Callee::Value(value)) => value.to_token_stream(),
            (None, Callee::Method(syn::ExprMethodCall { method, turbofish, .. })) => {
                quote_spanned!(self.span=> Self::#method #turbofish)
            }
        };
        if *from == to.position { without_deprecation(callee, path) } else { path }
    }

    /// The marked function. A lone one was bound before its body could hide it.
    fn marked(&self) -> TokenStream {
        let (group, callee) = (self.caller.group, self.jump.callee);
        let marked = if group.home.is_lone() {
            self.caller.hygiene.local("own").into_token_stream()
        } else {
            let (name, turbofish) = (generated(callee.ident()), turbofish(callee));
            without_deprecation(callee, past_body(group, &quote!(#name #turbofish)))
        };
        names::respan_at(marked, self.span)
    }

    /// Whether the arguments' types may pick another instance, or another impl of a generic trait.
    fn arguments_choose_callee(&self) -> bool {
        let (callee, home) = (self.jump.callee, &self.caller.group.home);
        let has_generic_trait = home
            .trait_path()
            .is_some_and(|path| path.segments.iter().any(|it| !it.arguments.is_none()));
        !callee.is_const()
            && (callee.is_generic() || has_generic_trait || self.caller.may_be_in_trait_impl())
    }

    /// The callee's arguments, given the pack of those that move, apart from the first `skipped`.
    fn values(&self, pack: &Ident, skipped: usize) -> Vec<TokenStream> {
        let (rt, is_const) = (&self.caller.rt, self.jump.callee.is_const());
        let mut pack = pack.clone();
        pack.set_span(pack.span().located_at(self.span));
        let mut fields = names::fields(&pack, self.moves.len(), self.span).into_iter();
        let operands = self.jump.call.operands().zip(&self.moves).skip(skipped);
        let value = |(operand, &moves): (&Expr, &bool)| match moves.then(|| fields.next()).flatten()
        {
            Some(field) => released(rt, is_const, field),
            None => syntax::peel(operand).to_token_stream(),
        };
        operands.map(value).collect()
    }

    /// While its arguments are evaluated, a call lets them read its receiver but not change it.
    fn borrow_of_self(&self) -> (TokenStream, TokenStream) {
        let mut operands = self.jump.call.operands();
        let this = operands.next().filter(|this| syntax::is_self(this) && !self.moves[0]);
        let may_reach = |it: &Expr| {
            // A borrow that is held across an `.await` would have to be `Send`.
            syntax::mentions(it, "self") || (self.has_local(it) && !self.caller.function.is_async())
        };
        let Some(this) = this.filter(|_| operands.any(may_reach)) else {
            return Default::default();
        };
        let held = local("receiver");
        (
            quote_spanned!(self.span=> let #held = &#this;),
            quote_spanned!(self.span=> let _ = &*#held;),
        )
    }

    /// A call moves its operands in order, so a later one cannot use a borrow of an earlier one.
    /// A resident does not move, except in this branch.
    fn move_of_residents(&self) -> Option<TokenStream> {
        let Jump { call, callee, to, .. } = self.jump;
        let is_owned = |ty: syn::Type| types::as_reference(&ty).is_none();
        let first =
            callee.param_types().zip(&self.moves).position(|(ty, moves)| !moves && is_owned(ty))?;
        call.operands().skip(first).any(|it| self.has_local(it)).then_some(())?;
        let (rt, types) = (&self.rt, to.parameters.iter().skip(first).map(|it| &it.ty));
        let operands = call.operands().skip(first).map(|it| self.caller.body.as_written(it));
        Some(quote_spanned!(self.span=> if false { #(#rt::forget::<#types>(#operands);)* loop {} }))
    }

    /// Whether the operand names a variable that may borrow from a parameter.
    fn has_local(&self, operand: &Expr) -> bool {
        syntax::any_ident(self.caller.body.as_written(operand), |name| {
            matches!(self.jump.scope.lookup(name), Some(Binding::Local { .. }))
        })
    }

    /// The statements that come first, and the pack of the operands that move.
    fn packed(&self) -> (TokenStream, TokenStream) {
        let (Jump { call, callee, scope, .. }, rt, span) = (self.jump, &self.rt, self.span);
        let operands: Vec<TokenStream> = call.operands().map(ToTokens::to_token_stream).collect();
        let shape = |function: &Function| function.receiver_type().map(|ty| types::shape(&ty));
        let (Callee::Method(method), Some(declared)) = (call.callee, callee.receiver_type()) else {
            return self.pack(operands, 0);
        };
        if syntax::is_self(&method.receiver) && shape(self.caller.function) == shape(callee) {
            return self.pack(operands, 0);
        }
        // The receiver needs the adjustments that a method call would make.
        let (proof, receiver) = proofs::no_rival(self.caller, scope, method, callee);
        let (adjusted, rest) = (local("receiver"), local("rest"));
        let first = match types::as_reference(&declared) {
            // Traits are out of reach in a `const fn`, and so is every `Deref` but the built-in
            // one.
            Some(borrow) if callee.is_const() && borrow.mutability.is_none() => quote!(&#receiver),
            Some(_) if callee.is_const() && syntax::base_of(&method.receiver).is_some() => {
                quote!(&mut #receiver)
            }
            _ if callee.is_const() => receiver,
            Some(borrow) => {
                let by = if borrow.mutability.is_some() {
                    "tail_call_by_mut"
                } else {
                    "tail_call_by_ref"
                };
                let (by, target) =
                    (Ident::new(by, span), params::inferred(&borrow.elem, &callee.sig.generics));
                let (typing, arguments) = self.pack(operands, 1);
                let fields = names::fields(
                    &rest,
                    self.moves[1..].iter().filter(|&&moves| moves).count(),
                    span,
                );
                let pack = packer(fields.len() + 1);
                let (name, turbofish, values) =
                    (&method.method, &method.turbofish, self.values(&rest, 1));
                let real = quote_spanned!(span=> (*#adjusted).#name #turbofish(#(#values),*));
                let forwarded =
                    proofs::unless_forwarded_elsewhere(self.caller, name, &adjusted, &real);
                let borrow = quote_spanned! {span=>
                    use #rt::Autoref as _;
                    let (#adjusted, #rest) = #receiver.#by(#rt::PhantomData::<#target>, #arguments);
                };
                return (
                    quote!(#proof #typing #borrow #forwarded),
                    quote_spanned!(span=> #pack(#adjusted, #(#fields),*)),
                );
            }
            None if types::shape(&declared) == "Self" => quote_spanned! {span=>
                match #rt::IntoOwned::<Self, _>::into_owned(#receiver) {
                    #rt::Owned::Direct(#adjusted) => #adjusted,
                    #rt::Owned::Behind(#adjusted) => *#adjusted,
                }
            },
            None => quote_spanned!(span=> #rt::pointer_to::<Self, _, _>(#receiver)),
        };
        let (typing, packed) =
            self.pack([first].into_iter().chain(operands.into_iter().skip(1)).collect(), 0);
        (quote!(#proof #typing), packed)
    }

    /// Packs the operands that move, apart from the first `skipped`.
    ///
    /// Where they choose the callee, the loop's types must not steer that choice. So they take
    /// their types from a call of `found`, and only then is that compared with the marked function.
    fn pack(&self, operands: Vec<TokenStream>, skipped: usize) -> (TokenStream, TokenStream) {
        let (rt, span) = (&self.rt, self.span);
        let all = operands.into_iter().zip(&self.jump.to.parameters).zip(&self.moves).skip(skipped);
        let (operands, types): (Vec<_>, Vec<_>) =
            all.filter(|(_, moves)| **moves).map(|((operand, it), _)| (operand, &it.ty)).unzip();
        let mut pack = packer(operands.len());
        pack.set_span(span);
        if !self.arguments_choose_callee() {
            // The variable gives the types, where the pack goes straight into it.
            let is_whole = self
                .moves
                .iter()
                .zip(&self.jump.to.parameters)
                .all(|(&moves, it)| moves == (it.stay == Stay::Never));
            let types = (skipped > 0 || !is_whole).then(|| quote!(::<#(#types),*>));
            return (TokenStream::new(), quote_spanned!(span=> #pack #types(#(#operands),*)));
        }
        let [typed, sample, found, own] =
            ["typed", "sample", "found", "marked"].map(|it| local_at(it, span));
        let (any, values) =
            (types.iter().map(|_| quote!(#rt::unreachable())), self.values(&sample, skipped));
        let receiver = self.jump.to.parameters[..skipped].iter().map(|it| &it.ty);
        let typing = quote_spanned! {span=>
            let #typed = #pack;
            if false {
                let #sample = #typed(#(#any),*);
                #rt::forget(#found(#(#rt::unreachable::<#receiver>(),)* #(#values),*));
                loop {}
            }
        };
        let rule = quote_spanned!(span=> #rt::SameInstance<_, _, _, #pack<#(#types),*>>);
        (typing, quote_spanned!(span=> <_ as #rule>::same(0, #found, #own, #typed(#(#operands),*))))
    }
}
