//! What a jump needs to know of the loop. It can be written as tokens and read back, so that a
//! `tail!` from inside a macro becomes the same jump as any other.

use crate::expand::names::{Hygiene, Runtime};
use crate::plan::Stay;
use proc_macro2::{Group, Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Lifetime, LitInt};

/// How many members' blocks nest. rustc recurses on them, and crashes at a few hundred.
pub const BATCH: usize = 32;

pub struct Destination {
    /// The callee's place in the order of the blocks.
    pub position: usize,
    /// The number of the variable that takes its arguments.
    pub variable: usize,
    /// Statements that make the dispatcher choose it.
    pub select: TokenStream,
    pub parameters: Vec<Parameter>,
}

pub struct Parameter {
    pub slot: usize,
    pub stay: Stay,
    pub ty: TokenStream,
}

const STAYS: [Stay; 3] = [Stay::Never, Stay::Always, Stay::UnlessReplaced];

impl ToTokens for Destination {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { position, variable, select, parameters } = self;
        tokens.extend(quote!(#position #variable { #select }));
        for Parameter { slot, stay, ty } in parameters {
            let stay = *stay as usize;
            tokens.extend(quote!(#slot #stay { #ty }));
        }
    }
}

impl Parse for Destination {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let number = || input.parse::<LitInt>()?.base10_parse::<usize>();
        let braced = || input.parse::<Group>().map(|group| group.stream());
        let (position, variable, select, mut parameters) =
            (number()?, number()?, braced()?, Vec::new());
        while !input.is_empty() {
            parameters.push(Parameter { slot: number()?, stay: STAYS[number()?], ty: braced()? });
        }
        Ok(Self { position, variable, select, parameters })
    }
}

/// Whether a jump between two positions needs no dispatcher.
pub fn is_direct(from: usize, to: usize) -> bool {
    from <= to && from / BATCH == to / BATCH
}

pub fn block_label(hygiene: Hygiene, position: usize) -> Lifetime {
    hygiene.label(format_args!("member{position}"))
}

pub fn variable(hygiene: Hygiene, number: usize) -> Ident {
    hygiene.local(format_args!("call{number}"))
}

/// Where a resident's next value waits until the round is over.
pub fn replacement(hygiene: Hygiene, slot: usize) -> Ident {
    hygiene.local(format_args!("replacement{slot}"))
}

/// What packs this many arguments. Calling it coerces and reborrows them as any call does.
pub fn packer(arity: usize) -> Ident {
    format_ident!("TailCallArguments{arity}_")
}

/// A `const fn` may not move out of a value that has a destructor, so there each field is held
/// in a `ManuallyDrop`.
pub fn released(rt: &Runtime<'_>, is_const: bool, field: TokenStream) -> TokenStream {
    if is_const { quote!(#rt::ManuallyDrop::into_inner(#field)) } else { field }
}
