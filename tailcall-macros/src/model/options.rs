//! The two attributes, and what may stand in their parentheses.

use crate::diagnostics;
use proc_macro2::TokenStream;
use syn::meta::ParseNestedMeta;
use syn::parse::Parser;
use syn::{Attribute, Error, Path, parse_quote};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    TailRecursive,
    Trampoline,
}

impl Mark {
    pub fn name(self) -> &'static str {
        match self {
            Self::TailRecursive => "tail_recursive",
            Self::Trampoline => "trampoline",
        }
    }

    pub fn is(self, attribute: &Attribute) -> bool {
        super::syntax::ends_with(attribute.path(), self.name())
    }
}

pub struct Options {
    pub open: bool,
    pub runtime: Path,
    /// The attribute has put itself after the item's others.
    pub is_last: bool,
    /// The compiler has said which of the item's `cfg` predicates hold.
    pub is_settled: bool,
}

impl Options {
    /// Reads as much as it can, so that a bad option costs one error and not the expansion.
    pub fn parse(mark: Mark, tokens: TokenStream) -> (Self, Option<Error>) {
        let runtime = parse_quote!(::tailcall_runtime);
        let mut options = Self { open: false, runtime, is_last: false, is_settled: false };
        let parser = syn::meta::parser(|option| {
            if option.path.is_ident("crate") {
                options.runtime = runtime_path(&option)?;
            } else if option.path.is_ident("open") && mark == Mark::Trampoline {
                options.open = true;
            } else if option.path.is_ident("__last") {
                options.is_last = true;
            } else if option.path.is_ident("__settled") {
                options.is_settled = true;
            } else {
                return Err(diagnostics::unknown_option(mark.name(), &option.path));
            }
            Ok(())
        });
        let error = parser.parse2(tokens).err();
        (options, error)
    }
}

/// The value of `crate = path`.
pub fn runtime_path(option: &ParseNestedMeta<'_>) -> syn::Result<Path> {
    let path = option.value().and_then(|value| value.call(Path::parse_mod_style));
    path.map_err(|_| diagnostics::crate_needs_path(&option.path))
}
