//! The loop, and the jumps within it.
//!
//! A jump stores its arguments in a variable and leaves the caller's block, which drops the
//! caller's locals. Blocks nest so that a jump to a later member is a `break`:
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

use super::names::{Runtime, label, local};
use super::params;
use super::sites::Departure;
use crate::analysis::Unit;
use crate::model::Group;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

/// How many members' blocks nest. rustc recurses on them, and crashes at a few hundred.
const BATCH: usize = 32;

pub struct Loop {
    positions: HashMap<usize, usize>,
    /// Members with the same slots share a variable for their arguments.
    variables: Vec<Variable>,
    variable_of: Vec<usize>,
    /// Slots that every member has. They wait in locals, and not in the continuation, where
    /// the optimiser would lose track of them.
    pub common: Vec<usize>,
    /// The enum of continuations.
    pub next: Ident,
    /// A `const fn` may not move out of a value that has a destructor, even if it moves all of it.
    is_const: bool,
    /// The positions that some jump reaches through the continuation.
    dispatched: BTreeSet<usize>,
    arities: BTreeSet<usize>,
}

struct Variable {
    slots: Vec<usize>,
    types: Vec<TokenStream>,
}

impl Loop {
    pub fn new(group: &Group, unit: &Unit) -> Self {
        let first = &group.members[unit.members[0]];
        let (mut variables, mut variable_of, mut known) = (Vec::new(), Vec::new(), HashMap::new());
        let common = if let Some(slots) = &unit.slots {
            for own in &slots.of {
                variable_of.push(*known.entry(own).or_insert_with(|| {
                    let types = own
                        .iter()
                        .map(|&slot| params::inferred(&slots.types[slot], &slots.generics))
                        .collect();
                    variables.push(Variable { slots: own.clone(), types });
                    variables.len() - 1
                }));
            }
            slots.of[0].iter().copied().filter(|&slot| slots.is_common(slot)).collect()
        } else {
            let types =
                first.param_types().map(|ty| params::inferred(&ty, &first.sig.generics)).collect();
            variables.push(Variable { slots: (0..first.arity()).collect(), types });
            variable_of.push(0);
            variables[0].slots.clone()
        };
        Self {
            positions: unit.members.iter().copied().zip(0..).collect(),
            arities: variables.iter().map(|variable| variable.slots.len()).collect(),
            variables,
            variable_of,
            common,
            next: format_ident!("__TailcallNext_{}", first.ident(), span = Span::call_site()),
            is_const: first.is_const(),
            dispatched: BTreeSet::new(),
        }
    }

    pub fn position(&self, member: usize) -> usize {
        self.positions[&member]
    }

    pub fn is_const(&self) -> bool {
        self.is_const
    }

    pub fn parameter_types(&self, member: usize) -> &[TokenStream] {
        &self.variables[self.variable_of[self.position(member)]].types
    }

    /// What packs this many arguments. Calling it coerces and reborrows them as any call does.
    pub fn packer(&mut self, arity: usize) -> Ident {
        self.arities.insert(arity);
        packer(arity)
    }

    /// The values of a member's parameters, at the start of its round.
    pub fn arguments(&self, rt: &Runtime<'_>, member: usize) -> Vec<TokenStream> {
        self.arguments_at(rt, self.position(member))
    }

    /// Whether a jump needs no continuation.
    pub fn is_direct(&self, from: usize, to: usize) -> bool {
        let (from, to) = (self.position(from), self.position(to));
        from <= to && from / BATCH == to / BATCH
    }

    /// Jumps with `packed`, from a member or from anywhere.
    pub fn jump(
        &mut self,
        rt: &Runtime<'_>,
        from: Option<usize>,
        to: usize,
        packed: &TokenStream,
    ) -> Departure {
        let position = self.position(to);
        let variable = self.variable(position);
        let transfer = match from {
            Some(from) if from == to => {
                let again = label("self_call");
                quote!(continue #again)
            }
            Some(from) if self.is_direct(from, to) => {
                let block = block_label(position);
                quote!(break #block)
            }
            _ => {
                self.dispatched.insert(position);
                let (next, dispatch) = (local("next"), label("dispatch"));
                let (common, continuation) =
                    self.split(rt, position, self.arguments_at(rt, position));
                let slots =
                    self.common.iter().filter(|_| !self.is_uniform()).map(|&slot| slot_local(slot));
                quote!(#(#slots = #common;)* #next = #continuation; continue #dispatch)
            }
        };

        Departure { prepare: quote!(#variable = #packed;), transfer }
    }

    /// Sorts a member's arguments into those for the common slots, and its continuation.
    pub fn split(
        &self,
        rt: &Runtime<'_>,
        position: usize,
        values: Vec<TokenStream>,
    ) -> (Vec<TokenStream>, TokenStream) {
        let mut by_slot: HashMap<usize, TokenStream> =
            self.slots_at(position).iter().copied().zip(values).collect();
        let common = self.common.iter().filter_map(|slot| by_slot.remove(slot)).collect();
        let own = self.slots_at(position).iter().filter_map(|slot| by_slot.remove(slot));
        let own =
            own.map(
                |value| if self.is_const { quote!(#rt::ManuallyDrop::new(#value)) } else { value },
            );
        let variant = self.variant(position);
        (common, quote!(#variant(#(#own),*)))
    }

    /// The definition of the enum of continuations, and the slots that are its type parameters.
    pub fn continuations(&self, rt: &Runtime<'_>, slot_count: usize) -> (TokenStream, Vec<usize>) {
        let own: Vec<usize> = (0..slot_count).filter(|slot| !self.common.contains(slot)).collect();
        let parameter = |slot: &usize| format_ident!("Slot{slot}");
        let variants = (0..self.variable_of.len()).map(|position| {
            let name = format_ident!("Member{position}");
            let fields = self.own_slots(position).map(|slot| self.held(rt, &parameter(&slot)));
            quote!(#name(#(#fields),*))
        });
        let (next, parameters) = (&self.next, own.iter().map(parameter));
        (quote!(enum #next<#(#parameters),*> { #(#variants),* }), own)
    }

    /// The whole loop, around the members' rounds. `entry` is the first continuation.
    pub fn run(
        &self,
        rt: &Runtime<'_>,
        inputs: &[TokenStream],
        entry: Option<TokenStream>,
        context: &TokenStream,
        rounds: Vec<TokenStream>,
    ) -> TokenStream {
        let packers = self.arities.iter().map(|&arity| self.define_packer(rt, arity));
        let variables = self.variables.iter().enumerate().map(|(index, Variable { types, .. })| {
            let (name, packer) = (local(format_args!("call{index}")), packer(types.len()));
            // Set apart from its `let`, where Clippy would advise dropping a lock in it early.
            let start = self.is_uniform().then(|| quote!(#name = #packer(#(#inputs),*);));
            quote!(let mut #name: #packer<#(#types),*>; #start)
        });
        let slots = self.common.iter().filter(|_| !self.is_uniform()).map(|&slot| slot_local(slot));
        let declarations = quote!(#(#packers)* #(#variables)* #(let mut #slots = #inputs;)*);

        let (again, dispatch, next) = (label("self_call"), label("dispatch"), local("next"));
        let Some(entry) = entry else {
            return quote!(#declarations #again: loop { #context #(#rounds)* });
        };
        let count = rounds.len();
        let mut rounds = rounds.into_iter();
        let batches = (0..count).step_by(BATCH).map(|start| {
            let batch = start..count.min(start + BATCH);
            let variants = batch.clone().map(|position| self.variant(position));
            let blocks = batch.clone().zip(&mut rounds).fold(
                self.dispatch(rt, batch),
                |inner, (position, round)| {
                    let block = block_label(position);
                    quote!(#block: { #inner } #again: loop { #round })
                },
            );
            quote!(#(#variants(..))|* => { #blocks })
        });
        quote! {
            #declarations
            let mut #next = #entry;
            #dispatch: loop { #context match #next { #(#batches)* } }
        }
    }

    fn dispatch(&self, rt: &Runtime<'_>, batch: Range<usize>) -> TokenStream {
        let arms = batch.map(|position| {
            let (variant, block) = (self.variant(position), block_label(position));
            let own = self.own_slots(position).map(slot_local);
            let refill = (!self.is_uniform()).then(|| {
                let (variable, packer) =
                    (self.variable(position), packer(self.slots_at(position).len()));
                let values = self.slots_at(position).iter().map(|slot| {
                    let value = slot_local(*slot);
                    if self.common.contains(slot) {
                        quote!(#value)
                    } else {
                        self.release(rt, quote!(#value))
                    }
                });
                quote!(#variable = #packer(#(#values),*);)
            });
            // An arm that only an entry takes runs once, so the others should be tested first.
            let hint = (!self.dispatched.contains(&position)).then(|| quote!(#rt::unlikely();));
            quote!(#variant(#(#own),*) => { #hint #refill break #block })
        });
        let next = local("next");
        quote!(match #next { #(#arms)* _ => #rt::unreachable::<#rt::Never>() })
    }

    fn define_packer(&self, rt: &Runtime<'_>, arity: usize) -> TokenStream {
        let name = packer(arity);
        let types: Vec<Ident> = (0..arity).map(|index| format_ident!("Type{index}_")).collect();
        if !self.is_const {
            return quote!(struct #name<#(#types),*>(#(#types),*););
        }
        let values: Vec<Ident> = (0..arity).map(slot_local).collect();
        quote! {
            type #name<#(#types),*> = (#(#rt::ManuallyDrop<#types>,)*);
            #[inline(always)]
            const fn #name<#(#types),*>(#(#values: #types),*) -> #name<#(#types),*> {
                (#(#rt::ManuallyDrop::new(#values),)*)
            }
        }
    }

    fn arguments_at(&self, rt: &Runtime<'_>, position: usize) -> Vec<TokenStream> {
        let variable = self.variable(position);
        let fields = (0..self.slots_at(position).len()).map(syn::Index::from);
        fields.map(|field| self.release(rt, quote!(#variable.#field))).collect()
    }

    fn held(&self, rt: &Runtime<'_>, ty: &Ident) -> TokenStream {
        if self.is_const { quote!(#rt::ManuallyDrop<#ty>) } else { quote!(#ty) }
    }

    fn release(&self, rt: &Runtime<'_>, held: TokenStream) -> TokenStream {
        if self.is_const { quote!(#rt::ManuallyDrop::into_inner(#held)) } else { held }
    }

    /// With one variable, arguments can stay in it while the continuation is dispatched.
    fn is_uniform(&self) -> bool {
        self.variables.len() == 1
    }

    fn variable(&self, position: usize) -> Ident {
        local(format_args!("call{}", self.variable_of[position]))
    }

    fn variant(&self, position: usize) -> TokenStream {
        let (next, name) = (&self.next, format_ident!("Member{position}"));
        quote!(#next::#name)
    }

    fn slots_at(&self, position: usize) -> &[usize] {
        &self.variables[self.variable_of[position]].slots
    }

    fn own_slots(&self, position: usize) -> impl Iterator<Item = usize> {
        self.slots_at(position).iter().copied().filter(|slot| !self.common.contains(slot))
    }
}

fn packer(arity: usize) -> Ident {
    format_ident!("TailCallArguments{arity}_")
}

fn block_label(position: usize) -> syn::Lifetime {
    label(format_args!("member{position}"))
}

pub fn slot_local(slot: usize) -> Ident {
    local(format_args!("slot{slot}"))
}
