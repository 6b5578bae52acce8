//! Supplies the receiver of a jump, with the adjustments that a method call would have made.

use super::body::Lowering;
use super::names::{local, near};
use super::params;
use crate::model::{syntax, types};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

/// The statements that precede a jump to a method, and its packed arguments.
pub fn adjust(
    lowering: &mut Lowering<'_>,
    callee: usize,
    receiver: &TokenStream,
    args: &TokenStream,
    span: Span,
) -> (TokenStream, TokenStream) {
    let function = &lowering.group.members[callee];
    let (rt, span) = (lowering.rt.at(span), near(span));
    let pack = lowering.jumps.packer(function.arity());
    let declared = function.receiver_type().unwrap_or_else(|| syn::parse_quote!(Self));
    let (adjusted, rest) = (local("receiver"), local("rest"));
    let first = match types::as_reference(&declared) {
        // Traits are out of reach in a `const fn`, and so is every `Deref` but the built-in one.
        Some(reference) if lowering.jumps.is_const() && reference.mutability.is_none() => {
            quote!(&#receiver)
        }
        Some(_)
            if lowering.jumps.is_const()
                && syn::parse2(receiver.clone())
                    .is_ok_and(|expr| syntax::base_of(&expr).is_some()) =>
        {
            quote!(&mut #receiver)
        }
        _ if lowering.jumps.is_const() => receiver.clone(),
        Some(reference) => {
            let method = if reference.mutability.is_some() {
                "tail_call_by_mut"
            } else {
                "tail_call_by_ref"
            };
            let (method, target) = (
                Ident::new(method, span),
                params::inferred(&reference.elem, &function.sig.generics),
            );
            let pack_rest = lowering.jumps.packer(function.arity() - 1);
            let types = &lowering.jumps.parameter_types(callee)[1..];
            let fields = (0..types.len()).map(syn::Index::from);
            let borrow = quote_spanned! {span=>
                use #rt::Autoref as _;
                let (#adjusted, #rest) =
                    #receiver.#method::<#target, _, _>(#pack_rest::<#(#types),*>(#args));
            };
            return (borrow, quote_spanned!(span=> #pack(#adjusted, #(#rest.#fields),*)));
        }
        None if types::shape(&declared) == "Self" => quote_spanned! {span=>
            match #rt::IntoOwned::<Self, _>::into_owned(#receiver) {
                #rt::Owned::Direct(#adjusted) => #adjusted,
                #rt::Owned::Behind(#adjusted) => *#adjusted,
            }
        },
        None => receiver.clone(),
    };
    (TokenStream::new(), quote_spanned!(span=> #pack(#first, #args)))
}
