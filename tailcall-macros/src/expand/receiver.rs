//! `self` in a loop: how a jump supplies it, and what the body calls it.

use super::body::Lowering;
use super::names::{self, local, near};
use crate::analysis::{Slots, Unit, known};
use crate::model::{Function, syntax, types};
use proc_macro2::{Delimiter, Group, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

/// The real `self` is assigned on each round wherever that works, so that every macro sees it.
pub fn must_rename(members: &[&Function], unit: &Unit, slots: Option<&Slots>) -> bool {
    let Some(receiver) = members.iter().find_map(|member| member.receiver_type()) else {
        return false;
    };
    let is_one_slot = members.iter().all(|member| member.receiver().is_some())
        && slots.is_none_or(|slots| slots.of.iter().all(|own| own[0] == slots.of[0][0]));
    // The lifetime of `self` is fixed, and one that borrows from another parameter may be shorter.
    let may_shorten = unit.changes_receiver
        && !unit.quotes_self
        && !types::lifetimes(&receiver).is_empty()
        && members
            .iter()
            .flat_map(|member| member.param_types().skip(1))
            .any(|ty| !types::is_scalar(&ty));
    // An owned `self` has to be dropped before an exit, as a local is.
    let outlives_exit = unit.leaves && types::as_reference(&receiver).is_none();
    !is_one_slot || may_shorten || outlives_exit
}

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
                "__tailcall_by_mut"
            } else {
                "__tailcall_by_ref"
            };
            let (method, target) = (
                Ident::new(method, span),
                super::params::inferred(&reference.elem, &function.sig.generics),
            );
            let pack_rest = lowering.jumps.packer(function.arity() - 1);
            let types = &lowering.jumps.parameter_types(callee)[1..];
            let fields = (0..types.len()).map(syn::Index::from);
            let borrow = quote_spanned! {span=>
                use #rt::Autoref as _;
                let (#adjusted, #rest) = #receiver.#method::<#target, _, _>(#pack_rest::<#(#types),*>(#args));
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

/// Renames `self` in a body, in its macros and format strings too, but not in its nested items.
pub fn rename(tokens: TokenStream) -> TokenStream {
    let mut tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let is_punct = |token: Option<&TokenTree>, wanted| matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == wanted);
    let is_path_separator = |token: Option<&TokenTree>| matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == ':' && punct.spacing() == proc_macro2::Spacing::Joint);
    let mut in_item = false;
    for index in 0..tokens.len() {
        let (next, earlier) =
            (tokens.get(index + 1), |back| index.checked_sub(back).map(|at| &tokens[at]));
        tokens[index] = match &tokens[index] {
            token if in_item => {
                in_item = !is_punct(Some(token), ';')
                    && !matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
                continue;
            }
            TokenTree::Ident(ident) if ident == "self" && !is_path_separator(next) => {
                Ident::new(names::RENAMED_SELF, ident.span()).into()
            }
            TokenTree::Ident(ident) => {
                in_item = ident == "use"
                    || (ident == "fn"
                        && (matches!(next, Some(TokenTree::Ident(_))) || is_punct(next, '$')));
                continue;
            }
            TokenTree::Group(group) => match earlier(2)
                .filter(|_| is_punct(earlier(1), '!'))
                .map(ToString::to_string)
                .as_deref()
            {
                Some("stringify") => continue,
                Some(name) => syntax::regroup(group, rename(rename_in_format_string(name, group))),
                None => syntax::regroup(group, rename(group.stream())),
            },
            TokenTree::Punct(_) | TokenTree::Literal(_) => continue,
        };
    }
    tokens.into_iter().collect()
}

/// The format string is the first string among a macro's arguments, after any that it compares.
fn rename_in_format_string(macro_name: &str, arguments: &Group) -> TokenStream {
    let mut commas_to_skip = match macro_name {
        "assert_eq" | "assert_ne" | "debug_assert_eq" | "debug_assert_ne" => 2,
        "vec" | "dbg" => return arguments.stream(),
        _ if known::EXPRESSION_MACROS.contains(&macro_name)
            || known::REPORTING_MACROS.contains(&macro_name) =>
        {
            0
        }
        _ => return arguments.stream(),
    };
    let mut tokens: Vec<TokenTree> = arguments.stream().into_iter().collect();
    for token in &mut tokens {
        match token {
            TokenTree::Punct(punct) if punct.as_char() == ',' && commas_to_skip > 0 => {
                commas_to_skip -= 1
            }
            TokenTree::Literal(literal)
                if commas_to_skip == 0 && literal.to_string().starts_with(['"', 'r']) =>
            {
                let (text, renamed) = (literal.to_string(), names::RENAMED_SELF);
                let pieces = text.split("{{").map(|piece| {
                    piece
                        .replace("{self}", &format!("{{{renamed}}}"))
                        .replace("{self:", &format!("{{{renamed}:"))
                });
                if let Some(mut edited) = Some(pieces.collect::<Vec<_>>().join("{{"))
                    .filter(|edited| *edited != text)
                    .and_then(|edited| edited.parse::<Literal>().ok())
                {
                    edited.set_span(literal.span());
                    *literal = edited;
                }
                break;
            }
            _ => {}
        }
    }
    tokens.into_iter().collect()
}
