//! Renames `self` in a body, in its macros and format strings too, but not in its nested items.

use super::names::RENAMED_SELF;
use crate::calls::{known, std_macros::Arguments};
use crate::model::syntax;
use proc_macro2::{Delimiter, Group, Ident, Literal, Spacing, TokenStream, TokenTree};

pub fn self_in(tokens: TokenStream) -> TokenStream {
    let mut tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut in_item = false;
    for index in 0..tokens.len() {
        let next = tokens.get(index + 1);
        tokens[index] = match &tokens[index] {
            token if in_item => {
                in_item = !ends_item(token);
                continue;
            }
            TokenTree::Ident(ident)
                if ident == "self" && !next.is_some_and(starts_path_separator) =>
            {
                Ident::new(RENAMED_SELF, ident.span()).into()
            }
            TokenTree::Ident(ident) => {
                in_item = ident == "use" || (ident == "fn" && next.is_some_and(is_name));
                continue;
            }
            TokenTree::Group(group) => match macro_name(&tokens[..index]).as_deref() {
                Some("stringify") => continue,
                Some(name @ ("assert" | "debug_assert")) if syntax::mentions(group, "self") => {
                    let written = in_arguments(name, group);
                    let parsed = syn::parse2::<Arguments>(written.clone());
                    let quoting =
                        parsed.map(|arguments| arguments.replacing(name, &written, group.span()));
                    syntax::regroup(group, self_in(quoting.unwrap_or(written)))
                }
                Some(name) => syntax::regroup(group, self_in(in_arguments(name, group))),
                None => syntax::regroup(group, self_in(group.stream())),
            },
            TokenTree::Punct(_) | TokenTree::Literal(_) => continue,
        };
    }
    tokens.into_iter().collect()
}

/// The format string is the first string among a macro's arguments, after any that it compares.
fn in_arguments(macro_name: &str, arguments: &Group) -> TokenStream {
    let mut commas_to_skip = match macro_name {
        "assert_eq" | "assert_ne" | "debug_assert_eq" | "debug_assert_ne" => 2,
        "vec" | "dbg" => return arguments.stream(),
        _ if known::EXPRESSION_MACROS.contains(&macro_name) => 0,
        _ if known::REPORTING_MACROS.contains(&macro_name) => 0,
        _ => return arguments.stream(),
    };
    let mut tokens: Vec<TokenTree> = arguments.stream().into_iter().collect();
    for token in &mut tokens {
        match token {
            _ if commas_to_skip > 0 => commas_to_skip -= usize::from(is_punct(token, ',')),
            TokenTree::Literal(literal) if literal.to_string().starts_with(['"', 'r']) => {
                in_format_string(literal);
                break;
            }
            _ => {}
        }
    }
    tokens.into_iter().collect()
}

fn in_format_string(literal: &mut Literal) {
    let rename = |piece: &str| {
        let piece = piece.replace("{self}", &format!("{{{RENAMED_SELF}}}"));
        piece.replace("{self:", &format!("{{{RENAMED_SELF}:"))
    };
    let text = literal.to_string();
    let edited = text.split("{{").map(rename).collect::<Vec<_>>().join("{{");
    // The compiler can point inside a string only if it is the one that the user wrote.
    if let Some(mut edited) = edited.parse::<Literal>().ok().filter(|_| edited != text) {
        edited.set_span(literal.span());
        *literal = edited;
    }
}

/// The name of the macro whose arguments come after these tokens.
fn macro_name(before: &[TokenTree]) -> Option<String> {
    let [.., name, bang] = before else { return None };
    is_punct(bang, '!').then(|| name.to_string())
}

fn ends_item(token: &TokenTree) -> bool {
    match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        _ => is_punct(token, ';'),
    }
}

fn is_name(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Ident(_)) || is_punct(token, '$')
}

fn starts_path_separator(token: &TokenTree) -> bool {
    let TokenTree::Punct(punct) = token else { return false };
    punct.as_char() == ':' && punct.spacing() == Spacing::Joint
}

fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}
