//! The arguments of the standard macros that take expressions.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Expr, Pat, PatGuard, Token};

/// Expressions, each with the `,` or `;` that follows it.
pub struct Arguments(Vec<(Expr, TokenStream)>);

impl Parse for Arguments {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let mut arguments = Vec::new();
        while !input.is_empty() {
            let argument = input.parse()?;
            let separator = match input.parse::<Option<Token![;]>>()? {
                None if !input.is_empty() => input.parse::<Token![,]>()?.into_token_stream(),
                semicolon => semicolon.into_token_stream(),
            };
            arguments.push((argument, separator));
        }
        Ok(Self(arguments))
    }
}

impl Arguments {
    pub fn values(&mut self) -> impl Iterator<Item = &mut Expr> {
        self.0.iter_mut().map(|(argument, _)| argument)
    }

    /// The tokens to put in place of `written`, with an assertion still quoting what was written.
    pub fn replacing(
        &self,
        macro_name: &str,
        written: &TokenStream,
        brackets: Span,
    ) -> TokenStream {
        match &self.0[..] {
            [(condition, _)] if matches!(macro_name, "assert" | "debug_assert") => {
                // Tokens lose their spacing on the way through a macro, and the source has not.
                let source = brackets.source_text().filter(|source| !source.contains(['$', '\n']));
                let text = source.as_ref().and_then(|source| source.get(1..source.len() - 1));
                let text = text.map_or_else(|| written.to_string(), str::to_owned);
                let message = format!("assertion failed: {}", text.trim_end_matches(',').trim());
                // With no format string the panic's payload is a `&str`, as it was.
                let format = message.contains(['{', '}']).then(|| quote!("{}",));
                quote!(#condition, #format #message)
            }
            arguments => {
                arguments.iter().map(|(argument, separator)| quote!(#argument #separator)).collect()
            }
        }
    }
}

/// The contents of `matches!`.
pub struct Matches {
    pub value: Expr,
    /// With its guard, as in a match arm.
    pub pattern: Pat,
}

impl Parse for Matches {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let value = input.parse()?;
        input.parse::<Token![,]>()?;
        let mut pattern = Pat::parse_multi_with_leading_vert(input)?;
        if let Some(if_token) = input.parse()? {
            pattern = Pat::Guard(PatGuard {
                attrs: Vec::new(),
                pat: Box::new(pattern),
                if_token,
                guard: input.parse()?,
            });
        }
        input.parse::<Option<Token![,]>>()?;
        Ok(Self { value, pattern })
    }
}

impl ToTokens for Matches {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { value, pattern } = self;
        tokens.extend(quote!(#value, #pattern));
    }
}
