//! One signature that serves every member of a loop.
//!
//! Each parameter gets a slot, and members share a slot where their types agree. That is what lets
//! `&mut Formatter` pass from one member to the next: its inner lifetime is invariant and has no
//! name, so the type may appear only once. No two lifetimes of one member are ever merged, so the
//! shared signature asks nothing of a caller that the member's own did not.

use crate::model::types::{self, Position};
use crate::model::{Function, Types, syntax};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use std::collections::{HashMap, HashSet};
use syn::{GenericParam, Generics, Lifetime, Type, parse_quote};

pub struct Slots {
    pub generics: Generics,
    pub types: Vec<Type>,
    pub output: Type,
    /// For each member, the slot of each parameter.
    pub of: Vec<Vec<usize>>,
    /// For each member, what its lifetimes are called in the shared signature.
    pub renames: Vec<Renames>,
}

#[derive(Clone, Default)]
pub struct Renames(HashMap<Ident, Ident>);

impl Renames {
    /// Renames lifetimes wherever they stand, macros included.
    pub fn apply(&self, tokens: TokenStream) -> TokenStream {
        if self.0.iter().all(|(from, to)| from == to) {
            return tokens;
        }
        let mut after_quote = false;
        let rename = |token: TokenTree| {
            let is_lifetime = std::mem::replace(
                &mut after_quote,
                matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '\''),
            );
            match token {
                TokenTree::Group(group) => syntax::regroup(&group, self.apply(group.stream())),
                TokenTree::Ident(ident) if is_lifetime => self
                    .0
                    .get(&ident)
                    .map_or(ident.clone(), |to| Ident::new(&to.to_string(), ident.span()))
                    .into(),
                other => other,
            }
        };
        tokens.into_iter().map(rename).collect()
    }

    /// Records that `own` is `shared`, unless either already stands for something else.
    fn bind(&mut self, own: &Ident, shared: &Ident) -> bool {
        match self.0.get(own) {
            Some(bound) => bound == shared,
            None => {
                !self.0.values().any(|taken| taken == shared)
                    && self.0.insert(own.clone(), shared.clone()).is_none()
            }
        }
    }
}

impl Slots {
    pub fn assign(members: &[&Function]) -> Self {
        if let [only] = members {
            let (generics, output) = (only.sig.generics.clone(), only.output());
            let (of, renames) = (vec![(0..only.arity()).collect()], vec![Renames::default()]);
            return Self { generics, types: only.param_types().collect(), output, of, renames };
        }
        let is_async_fn = members.iter().any(|member| member.sig.asyncness.is_some());
        let mut signatures: Vec<Signature> =
            members.iter().map(|member| Signature::of(member, is_async_fn)).collect();
        if signatures.iter().any(|signature| signature.results.is_empty()) {
            signatures
                .iter_mut()
                .for_each(|signature| signature.results.truncate(signature.written_results));
        }
        // A slot takes its type from its first member, so those that spell out the most go first.
        let mut order: Vec<usize> = (0..members.len()).collect();
        order.sort_by_key(|&member| std::cmp::Reverse(signatures[member].own.len()));
        let mut table = Table::default();
        let mut assigned = vec![(Vec::new(), Renames::default()); members.len()];
        for &member in &order {
            assigned[member] = table.admit(&signatures[member]);
        }
        let (of, renames): (Vec<_>, Vec<_>) = assigned.into_iter().unzip();
        let leader = (0..members.len())
            .rev()
            .max_by_key(|&member| {
                (members[member].boxed.is_none(), signatures[member].written_results)
            })
            .unwrap_or(0);
        Self {
            generics: merged_generics(&table.lifetimes, &signatures, &renames),
            types: table.slots.into_iter().map(|slot| slot.ty).collect(),
            output: Type::Verbatim(
                renames[leader].apply(signatures[leader].types.output.to_token_stream()),
            ),
            of,
            renames,
        }
    }

    /// Whether every member has this slot, so that it always holds a value.
    pub fn is_common(&self, slot: usize) -> bool {
        self.of.iter().all(|slots| slots.contains(&slot))
    }
}

/// A member's types, with a name for every lifetime that we can see.
struct Signature {
    types: Types,
    own: Vec<Ident>,
    /// The lifetimes of the result, or else the one that it would have if it hid one.
    results: Vec<Ident>,
    written_results: usize,
}

impl Signature {
    fn of(member: &Function, is_async_fn: bool) -> Self {
        let mut types = Types::of(member).name_impl_traits();
        if is_async_fn && member.boxed.is_some() {
            types.output = member.result();
        }
        let mut own: Vec<Ident> =
            types.generics.lifetimes().map(|param| param.lifetime.ident.clone()).collect();
        for ty in &mut types.params {
            types::for_each_lifetime(ty, |_, lifetime| {
                if types::is_anonymous(lifetime) {
                    *lifetime = Lifetime::new(&format!("'l{}_", own.len()), Span::call_site());
                    own.push(lifetime.ident.clone());
                }
            });
        }
        let own_in = |ty: &Type| {
            types::lifetimes(ty)
                .into_iter()
                .map(|(_, lifetime)| lifetime.ident)
                .filter(|ident| own.contains(ident))
        };
        let mut results = Vec::new();
        own_in(&types.output)
            .for_each(|ident| results.extend((!results.contains(&ident)).then_some(ident)));
        let written_results = results.len();
        if let Some(source) =
            types.elision_source(member.receiver().is_some()).filter(|_| results.is_empty())
        {
            results.extend(own_in(&types.params[source]).next());
        }
        Self { types, own, results, written_results }
    }

    fn uses_once(&self, lifetime: &Ident) -> bool {
        let everywhere =
            self.types.params.iter().chain([&self.types.output]).flat_map(types::lifetimes);
        self.own.contains(lifetime)
            && everywhere.filter(|(_, other)| other.ident == *lifetime).count() == 1
    }
}

struct Slot {
    ty: Type,
    lifetimes: HashMap<Position, Ident>,
    name: Option<Ident>,
}

#[derive(Default)]
struct Table {
    slots: Vec<Slot>,
    by_shape: HashMap<String, Vec<usize>>,
    lifetimes: Vec<Ident>,
    results: Vec<Ident>,
}

impl Table {
    fn admit(&mut self, signature: &Signature) -> (Vec<usize>, Renames) {
        let mut renames = Renames::default();
        for (index, own) in signature.results.iter().enumerate() {
            if index == self.results.len() {
                let shared = self.fresh(own);
                self.results.push(shared);
            }
            renames.bind(own, &self.results[index]);
        }
        // A type with several lifetimes leaves the least choice, and settles it for the others.
        let Types { params, names, .. } = &signature.types;
        let mut order: Vec<usize> = (0..params.len()).collect();
        order
            .sort_by_cached_key(|&index| std::cmp::Reverse(types::lifetimes(&params[index]).len()));
        let mut chosen = vec![usize::MAX; params.len()];
        for index in order {
            let (ty, name) = (&params[index], names[index].clone());
            let shape = slot_shape(ty);
            let mut free: Vec<usize> = self
                .by_shape
                .get(&shape)
                .into_iter()
                .flatten()
                .copied()
                .filter(|slot| !chosen.contains(slot))
                .collect();
            free.sort_by_key(|&slot| self.slots[slot].name != name);
            match free
                .into_iter()
                .find_map(|slot| Some((slot, self.fit(ty, slot, signature, renames.clone())?)))
            {
                Some((slot, extended)) => {
                    renames = extended;
                    chosen[index] = slot;
                }
                None => {
                    self.name_the_rest(
                        types::lifetimes(ty).iter().map(|(_, lifetime)| &lifetime.ident),
                        signature,
                        &mut renames,
                    );
                    let renamed = renames.apply(ty.to_token_stream());
                    let ty: Type = parse_quote!(#renamed);
                    let lifetimes = types::lifetimes(&ty)
                        .into_iter()
                        .map(|(position, lifetime)| (position, lifetime.ident))
                        .collect();
                    chosen[index] = self.slots.len();
                    self.by_shape.entry(shape).or_default().push(self.slots.len());
                    self.slots.push(Slot { ty, lifetimes, name });
                }
            }
        }
        let declared = signature.types.generics.lifetimes().map(|param| &param.lifetime.ident);
        self.name_the_rest(declared, signature, &mut renames);
        (chosen, renames)
    }

    /// Extends `renames` so that `ty` is the slot's type, unless that merges two lifetimes.
    fn fit(
        &self,
        ty: &Type,
        slot: usize,
        signature: &Signature,
        mut renames: Renames,
    ) -> Option<Renames> {
        let mut unmatched = self.slots[slot].lifetimes.clone();
        let written_fit =
            types::lifetimes(ty).into_iter().all(|(position, Lifetime { ident, .. })| {
                match unmatched.remove(&position) {
                    Some(shared) if signature.own.contains(&ident) => {
                        self.lifetimes.contains(&shared) && renames.bind(&ident, &shared)
                    }
                    Some(shared) => shared == ident && !self.lifetimes.contains(&shared),
                    None => signature.uses_once(&ident),
                }
            });
        let hidden_fit = unmatched.values().all(|shared| {
            let hidden = quote::format_ident!("hidden_{}_{}", slot, shared);
            self.lifetimes.contains(shared) && renames.bind(&hidden, shared)
        });
        (written_fit && hidden_fit).then_some(renames)
    }

    fn name_the_rest<'a>(
        &mut self,
        lifetimes: impl Iterator<Item = &'a Ident>,
        signature: &Signature,
        renames: &mut Renames,
    ) {
        for own in lifetimes.filter(|lifetime| signature.own.contains(lifetime)) {
            let keeps_its_name = self.lifetimes.contains(own)
                && !own.to_string().ends_with('_')
                && renames.bind(own, own);
            if !keeps_its_name && !renames.0.contains_key(own) {
                renames.bind(own, &self.fresh(own));
            }
        }
    }

    fn fresh(&mut self, like: &Ident) -> Ident {
        let taken = self.lifetimes.contains(like);
        let name = if taken {
            quote::format_ident!("shared{}_", self.lifetimes.len())
        } else {
            like.clone()
        };
        self.lifetimes.push(name.clone());
        name
    }
}

/// The one borrowed type with a hidden, invariant lifetime that members commonly spell in two ways.
fn slot_shape(ty: &Type) -> String {
    let shape = types::shape(ty);
    if shape.ends_with("fmt :: Formatter") && types::is_mut_reference(ty) {
        "& mut Formatter".to_owned()
    } else {
        shape
    }
}

/// Every member's bounds. On a cycle they imply each other, however they are written.
fn merged_generics(lifetimes: &[Ident], signatures: &[Signature], renames: &[Renames]) -> Generics {
    let lifetimes =
        lifetimes.iter().map(|ident| Lifetime::new(&format!("'{ident}"), Span::call_site()));
    let params = signatures[0].types.generics.params.iter().filter_map(|param| match param {
        GenericParam::Type(param) => Some(param.ident.to_token_stream()),
        GenericParam::Const(param) => Some(param.to_token_stream()),
        GenericParam::Lifetime(_) => None,
    });
    let mut seen = HashSet::new();
    let bounds = signatures
        .iter()
        .zip(renames)
        .flat_map(|(signature, renames)| {
            single_bounds(&signature.types.generics).into_iter().map(|bound| renames.apply(bound))
        })
        .filter(|bound| seen.insert(syntax::text(bound)));
    let mut generics: Generics = parse_quote!(<#(#lifetimes,)* #(#params),*>);
    generics.where_clause = Some(parse_quote!(where #(#bounds),*));
    generics
}

/// Each bound as a predicate of its own, so that `T: ?Sized` can be said just once.
fn single_bounds(generics: &Generics) -> Vec<TokenStream> {
    fn each<Bound: ToTokens>(
        subject: &impl ToTokens,
        bounds: impl IntoIterator<Item = Bound>,
    ) -> Vec<TokenStream> {
        bounds.into_iter().map(|bound| quote!(#subject: #bound)).collect()
    }
    let inline = generics.params.iter().flat_map(|param| match param {
        GenericParam::Type(param) => each(&param.ident, &param.bounds),
        GenericParam::Lifetime(param) => each(&param.lifetime, &param.bounds),
        GenericParam::Const(_) => Vec::new(),
    });
    let trailing =
        generics.where_clause.iter().flat_map(|clause| &clause.predicates).flat_map(|predicate| {
            match predicate {
                syn::WherePredicate::Type(syn::PredicateType {
                    lifetimes,
                    bounded_ty,
                    bounds,
                    ..
                }) => each(&quote!(#lifetimes #bounded_ty), bounds),
                other => vec![other.to_token_stream()],
            }
        });
    inline.chain(trailing).collect()
}
