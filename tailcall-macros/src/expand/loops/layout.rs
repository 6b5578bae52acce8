//! The loop. A jump stores its arguments in a variable and leaves the caller's block, which drops
//! the caller's locals. Blocks nest so that a jump to a later member is a `break`:
//!
//! ```text
//! 'dispatch: loop {
//!     'b: {
//!         'a: { match next { Next::A => break 'a, Next::B => break 'b } }
//!         'self_call: loop { /* a: `continue 'self_call` to itself, `break 'b` onwards */ }
//!     }
//!     'self_call: loop { /* b: `next = Next::A; continue 'dispatch` backwards */ }
//! }
//! ```
//!
//! A jump that gives a resident a new value goes by `'replace: { .. } list = replacement;`, which
//! stands around the blocks.

use super::destination::{self, BATCH, Destination, Parameter, packer, released};
use crate::expand::names::{self, Hygiene, Runtime, label, local};
use crate::expand::params;
use crate::model::{Function, Group, types};
use crate::plan::{Action, Loop, Stay};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use syn::{Type, parse_quote};

pub struct Layout<'a> {
    pub plan: &'a Loop,
    /// Slots that every member has. They wait in locals, and not in the continuation, where
    /// the optimiser would lose track of them.
    pub common: Vec<usize>,
    rt: Runtime<'a>,
    functions: Vec<&'a Function>,
    positions: HashMap<usize, usize>,
    /// The slots in each variable. Members with the same slots share one.
    variables: Vec<Vec<usize>>,
    variable_of: Vec<usize>,
    destinations: Vec<OnceCell<Destination>>,
    /// The positions that some jump reaches through the dispatcher.
    dispatched: BTreeSet<usize>,
    /// Some members are `unsafe`, and the function that they share is not.
    is_partly_unsafe: bool,
}

impl<'a> Layout<'a> {
    pub fn new(
        group: &'a Group,
        members: &[usize],
        plan: &'a Loop,
        actions: &[Vec<Action>],
    ) -> Self {
        let (mut variables, mut known) = (Vec::new(), HashMap::new());
        let variable_of = plan.slots.of.iter().map(|own| {
            let moving: Vec<usize> =
                own.iter().copied().filter(|&slot| plan.stays[slot] == Stay::Never).collect();
            *known.entry(moving.clone()).or_insert_with(|| {
                variables.push(moving);
                variables.len() - 1
            })
        });
        let variable_of = variable_of.collect();
        let positions: HashMap<usize, usize> = members.iter().copied().zip(0..).collect();
        let mut dispatched: BTreeSet<usize> =
            plan.macro_targets.iter().map(|it| positions[it]).collect();
        for (from, &member) in members.iter().enumerate() {
            dispatched.extend(actions[member].iter().filter_map(|action| match action {
                Action::Jump(callee, _) => {
                    Some(positions[callee]).filter(|&to| !destination::is_direct(from, to))
                }
                _ => None,
            }));
        }
        let functions: Vec<&Function> =
            members.iter().map(|&member| &group.members[member]).collect();
        Self {
            plan,
            common: plan.slots.of[0]
                .iter()
                .copied()
                .filter(|&slot| plan.slots.is_common(slot))
                .collect(),
            rt: Runtime::new(&group.runtime),
            is_partly_unsafe: !functions.iter().all(|function| function.is_unsafe()),
            destinations: members.iter().map(|_| OnceCell::new()).collect(),
            functions,
            positions,
            variables,
            variable_of,
            dispatched,
        }
    }

    pub fn position(&self, member: usize) -> usize {
        self.positions[&member]
    }

    /// Whether the member's body needs an `unsafe` block, and a way into it the caller's word.
    pub fn needs_vouching(&self, position: usize) -> bool {
        self.is_partly_unsafe && self.functions[position].is_unsafe()
    }

    pub fn destination(&self, member: usize) -> &Destination {
        let position = self.position(member);
        self.destinations[position].get_or_init(|| self.describe(position))
    }

    fn describe(&self, position: usize) -> Destination {
        let parameter =
            |&slot: &usize| Parameter { slot, stay: self.plan.stays[slot], ty: self.type_of(slot) };
        let select = (self.functions.len() > 1).then(|| {
            let mut values: HashMap<usize, TokenStream> =
                self.arguments(position).into_iter().collect();
            let slots = self.waiting_slots().map(slot_local);
            let common: Vec<_> =
                self.waiting_slots().filter_map(|slot| values.remove(&slot)).collect();
            let (next, continuation) = (local("next"), self.continuation(position, values));
            quote!(#(#slots = #common;)* #next = #continuation;)
        });
        Destination {
            position,
            variable: self.variable_of[position],
            select: select.unwrap_or_default(),
            parameters: self.plan.slots.of[position].iter().map(parameter).collect(),
        }
    }

    /// Each slot that moves, and its value at the start of the member's round.
    pub fn arguments(&self, position: usize) -> Vec<(usize, TokenStream)> {
        let (variable, slots) =
            (self.variable(position), &self.variables[self.variable_of[position]]);
        let fields = names::fields(&variable, slots.len(), Span::call_site()).into_iter();
        slots
            .iter()
            .copied()
            .zip(fields.map(|field| released(&self.rt, self.is_const(), field)))
            .collect()
    }

    /// What a member passes to the function that it shares: the common slots, and a continuation.
    pub fn entry_operands(&self, position: usize, values: Vec<TokenStream>) -> Vec<TokenStream> {
        let mut values: HashMap<usize, TokenStream> =
            self.plan.slots.of[position].iter().copied().zip(values).collect();
        let mut operands: Vec<_> =
            self.common.iter().filter_map(|slot| values.remove(slot)).collect();
        operands.push(self.continuation(position, values));
        operands
    }

    /// The definition of the enum of continuations, and its type in this loop.
    pub fn continuations(&self) -> (TokenStream, Type) {
        let (rt, next, types) = (&self.rt, self.next(), &self.plan.slots.types);
        let own: Vec<usize> = (0..types.len()).filter(|slot| !self.common.contains(slot)).collect();
        let parameter = |slot: &usize| format_ident!("Slot{slot}");
        let variants = (0..self.functions.len()).map(|position| {
            let name = format_ident!("Member{position}");
            let fields = self.own_slots(position).map(|slot| parameter(&slot));
            let fields = fields.map(|ty| {
                if self.is_const() { quote!(#rt::ManuallyDrop<#ty>) } else { quote!(#ty) }
            });
            let word = self.needs_vouching(position).then(|| quote!(#rt::Vouched));
            quote!(#name(#(#fields,)* #word))
        });
        let (parameters, arguments) =
            (own.iter().map(parameter), own.iter().map(|&slot| &types[slot]));
        (
            quote!(enum #next<#(#parameters),*> { #(#variants),* }),
            parse_quote!(#next<#(#arguments),*>),
        )
    }

    /// The whole loop. `inputs` are the common slots and then, if there are several members, the
    /// continuation to start from. `preamble` stands where it sees the loop's variables.
    pub fn code(
        &self,
        inputs: &[TokenStream],
        preamble: &TokenStream,
        rounds: Vec<TokenStream>,
    ) -> TokenStream {
        let (rt, next) = (&self.rt, local("next"));
        let (again, dispatch, replace) = (label("self_call"), label("dispatch"), label("replace"));
        let mut declarations = self.declarations(inputs);
        let mut code = quote!(#again: loop { #(#rounds)* });
        if let Some(entry) = inputs.get(self.common.len()) {
            let (count, mut rounds) = (rounds.len(), rounds.into_iter());
            let batches = (0..count).step_by(BATCH).map(|start| {
                let batch = start..count.min(start + BATCH);
                let variants = batch.clone().map(|position| self.variant(position));
                let blocks = batch.clone().zip(&mut rounds).fold(
                    self.dispatch(batch),
                    |inner, (position, round)| {
                        let block = destination::block_label(Hygiene::own(), position);
                        quote!(#block: { #inner } #again: loop { #round })
                    },
                );
                quote!(#(#variants(..))|* => { #blocks })
            });
            code = quote!(match #next { #(#batches)* });
            declarations.extend(quote!(let mut #next = #entry;));
        }
        // Parameters are dropped from last to first.
        let own = self.plan.slots.of[0].iter().enumerate().rev();
        let (residents, replacements): (Vec<_>, Vec<_>) = own
            .filter(|&(_, &slot)| self.plan.stays[slot] == Stay::UnlessReplaced)
            .map(|(index, &slot)| {
                (
                    self.functions[0].param_ident(index),
                    destination::replacement(Hygiene::own(), slot),
                )
            })
            .unzip();
        if !residents.is_empty() {
            let reach =
                quote!(if false { #(#replacements = #rt::unreachable();)* break #replace; });
            code = quote!(#replace: { #reach #code } #(#residents = #replacements;)*);
        }
        quote!(#declarations #(let mut #replacements;)* #preamble #dispatch: loop { #code })
    }

    fn declarations(&self, inputs: &[TokenStream]) -> TokenStream {
        let mut inputs: HashMap<usize, &TokenStream> =
            self.common.iter().copied().zip(inputs).collect();
        let first = self.functions[0];
        let residents = self.plan.slots.of[0]
            .iter()
            .enumerate()
            .filter(|&(_, &slot)| self.plan.stays[slot] != Stay::Never);
        let residents: TokenStream = residents
            .filter_map(|(index, slot)| Some((index, inputs.remove(slot)?)))
            .filter(|&(index, _)| index > 0 || first.receiver().is_none())
            .map(|(index, value)| params::bind(&self.rt, first, index, value))
            .collect();
        let least = self.variables.iter().map(Vec::len).min().unwrap_or(0).saturating_sub(1);
        let most = self.plan.slots.of.iter().map(Vec::len).max().unwrap_or(0);
        let packers = (least..=most).map(|arity| self.define_packer(arity));
        let variables = self.variables.iter().enumerate().map(|(number, slots)| {
            let (name, packer) =
                (destination::variable(Hygiene::own(), number), packer(slots.len()));
            let types = slots.iter().map(|&slot| self.type_of(slot));
            let start = self.is_uniform().then(|| {
                let values = slots.iter().map(|slot| inputs[slot]);
                quote!(= #packer(#(#values),*))
            });
            quote!(let mut #name: #packer<#(#types),*> #start;)
        });
        let (slots, values) =
            (self.waiting_slots().map(slot_local), self.waiting_slots().map(|slot| inputs[&slot]));
        quote!(#(#packers)* #residents #(#variables)* #(let mut #slots = #values;)*)
    }

    fn dispatch(&self, batch: Range<usize>) -> TokenStream {
        let (rt, next) = (&self.rt, local("next"));
        let arms = batch.map(|position| {
            let (variant, own) = (self.variant(position), self.own_slots(position).map(slot_local));
            let refill = (!self.is_uniform()).then(|| {
                let (variable, slots) =
                    (self.variable(position), &self.variables[self.variable_of[position]]);
                let values = slots.iter().map(|slot| {
                    let value = slot_local(*slot);
                    released(rt, self.is_const() && !self.common.contains(slot), quote!(#value))
                });
                let packer = packer(slots.len());
                quote!(#variable = #packer(#(#values),*);)
            });
            // An arm that only an entry takes runs once, so the others should be tested first.
            let hint = (!self.dispatched.contains(&position)).then(|| quote!(#rt::unlikely();));
            let block = destination::block_label(Hygiene::own(), position);
            quote!(#variant(#(#own,)* ..) => { #hint #refill break #block })
        });
        quote!(match #next { #(#arms)* _ => #rt::unreachable::<#rt::Never>() })
    }

    fn continuation(
        &self,
        position: usize,
        mut values: HashMap<usize, TokenStream>,
    ) -> TokenStream {
        let (rt, variant) = (&self.rt, self.variant(position));
        let own = self.own_slots(position).filter_map(|slot| values.remove(&slot));
        let own =
            own.map(
                |value| {
                    if self.is_const() { quote!(#rt::ManuallyDrop::new(#value)) } else { value }
                },
            );
        // Only the member itself, and a jump whose real call the compiler has checked, come here.
        let word = self.needs_vouching(position).then(|| quote!(unsafe { #rt::Vouched::new() }));
        quote!(#variant(#(#own,)* #word))
    }

    fn define_packer(&self, arity: usize) -> TokenStream {
        let (rt, name) = (&self.rt, packer(arity));
        let types: Vec<Ident> = (0..arity).map(|index| format_ident!("Type{index}_")).collect();
        if !self.is_const() {
            return quote!(struct #name<#(#types),*>(#(#types),*););
        }
        let values: Vec<Ident> = (0..arity).map(slot_local).collect();
        // Clippy objects to a body that is `()`.
        let pack = (arity > 0).then(|| quote!((#(#rt::ManuallyDrop::new(#values),)*)));
        quote! {
            type #name<#(#types),*> = (#(#rt::ManuallyDrop<#types>,)*);
            #[inline(always)]
            const fn #name<#(#types),*>(#(#values: #types),*) -> #name<#(#types),*> { #pack }
        }
    }

    fn type_of(&self, slot: usize) -> TokenStream {
        let ty = &self.plan.slots.types[slot];
        // The next receiver may have shorter lifetimes than `Self`, as in an `impl dyn Trait + '_`.
        if self.is_uniform() && self.plan.stays[slot] == Stay::Never && types::shape(ty) == "& Self"
        {
            return quote!(&_);
        }
        params::inferred(ty, &self.plan.slots.generics)
    }

    fn is_const(&self) -> bool {
        self.functions[0].is_const()
    }

    /// With one variable, arguments can stay in it while the continuation is dispatched.
    fn is_uniform(&self) -> bool {
        self.variables.len() == 1
    }

    /// The common slots that have to leave their variable for the dispatcher.
    fn waiting_slots(&self) -> impl Iterator<Item = usize> {
        self.common
            .iter()
            .copied()
            .filter(|&slot| !self.is_uniform() && self.plan.stays[slot] == Stay::Never)
    }

    fn own_slots(&self, position: usize) -> impl Iterator<Item = usize> {
        self.plan.slots.of[position].iter().copied().filter(|slot| !self.common.contains(slot))
    }

    fn variable(&self, position: usize) -> Ident {
        destination::variable(Hygiene::own(), self.variable_of[position])
    }

    fn next(&self) -> Ident {
        format_ident!("__TailcallNext_{}", self.functions[0].ident(), span = Span::call_site())
    }

    fn variant(&self, position: usize) -> TokenStream {
        let (next, name) = (self.next(), format_ident!("Member{position}"));
        quote!(#next::#name)
    }
}

pub fn slot_local(slot: usize) -> Ident {
    local(format_args!("slot{slot}"))
}
