//! Keeps the precedence of `macro_rules!` fragments.
//!
//! A `$step:expr` arrives in invisible delimiters, which the compiler ignores once a procedural
//! macro has touched them, so that `2 * $step` would become `2 * 1 + 2`.

use super::syntax;
use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use syn::{Expr, Type};

/// Makes the delimiters real wherever the tokens around them would otherwise bind tighter.
pub fn parenthesise(tokens: TokenStream) -> TokenStream {
    let mut tokens: Vec<TokenTree> = tokens.into_iter().collect();
    for index in 0..tokens.len() {
        let TokenTree::Group(group) = &tokens[index] else { continue };
        let contents = parenthesise(group.stream());
        tokens[index] = if group.delimiter() == Delimiter::None
            && would_split(&contents, &tokens[..index], &tokens[index + 1..])
        {
            let mut parenthesised = Group::new(Delimiter::Parenthesis, contents);
            parenthesised.set_span(Span::call_site().located_at(group.span()));
            parenthesised.into()
        } else {
            syntax::regroup(group, contents)
        };
    }
    tokens.into_iter().collect()
}

fn would_split(fragment: &TokenStream, before: &[TokenTree], after: &[TokenTree]) -> bool {
    // Most are a name, which is not worth parsing.
    if let [TokenTree::Ident(_)] = Vec::from_iter(fragment.clone())[..] {
        return false;
    }
    let text = |token: Option<&TokenTree>| match token {
        Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace => "{".to_owned(),
        Some(TokenTree::Group(_)) => "(".to_owned(),
        other => other.map(ToString::to_string).unwrap_or_default(),
    };
    let [earlier, previous] =
        [2, 1].map(|back| text(before.len().checked_sub(back).map(|index| &before[index])));
    let [next, later] = [0, 1].map(|index| text(after.get(index)));
    let is_operator = |token: &str| token.len() == 1 && "+-*/%&|^!<>.".contains(token);
    let follows_operator = match previous.as_str() {
        ">" => earlier != "=" && earlier != "-",
        "=" => matches!(earlier.as_str(), "=" | "!" | "<" | ">" | "."),
        other => is_operator(other) || other == "mut" || other == "const" || earlier == "'",
    };
    let precedes_postfix = matches!(next.as_str(), "?" | "(") || (next == "." && later != ".");
    let precedes_operator =
        precedes_postfix || is_operator(&next) || next == "as" || (next == "=" && later == "=");
    if !follows_operator && !precedes_operator && next != "{" && previous != "(" {
        return false;
    }
    match syn::parse2(fragment.clone()) {
        Ok(
            Expr::Binary(_)
            | Expr::Cast(_)
            | Expr::Range(_)
            | Expr::Closure(_)
            | Expr::Return(_)
            | Expr::Break(_),
        ) => follows_operator || precedes_operator,
        Ok(Expr::Unary(_) | Expr::Reference(_)) => precedes_postfix,
        Ok(Expr::If(_) | Expr::Match(_) | Expr::Block(_) | Expr::Unsafe(_)) => {
            precedes_operator
                && previous != "("
                && !matches!(next.as_str(), "(" | "*" | "&" | "!" | "|")
        }
        Ok(Expr::Struct(_)) => next == "{",
        Ok(_) => false,
        Err(_) => {
            let is_sum = |ty| match ty {
                Type::TraitObject(object) => object.bounds.len() > 1,
                Type::ImplTrait(anonymous) => anonymous.bounds.len() > 1,
                _ => false,
            };
            // What precedes it may be a `$lifetime` fragment.
            (follows_operator || previous == "(")
                && previous != "<"
                && syn::parse2(fragment.clone()).is_ok_and(is_sum)
        }
    }
}
