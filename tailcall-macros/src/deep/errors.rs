//! The messages that only `#[deep_recursive]` has.

use crate::diagnostics::{at, at_attribute};
use proc_macro2::Ident;
use quote::ToTokens;
use syn::{Error, ItemMod, Path, Token};

pub fn unknown_option(option: &Path) -> Error {
    let problem = format!("`#[deep_recursive]` has no option `{}`", option.to_token_stream());
    at(option, &problem, "the only option is `crate = path`; `set_deep_stack_limit` sets the limit")
}

pub fn wrong_item() -> Error {
    at_attribute(
        "`#[deep_recursive]` applies to a function with a body, an inline `mod`, an `impl` or a trait",
        "mark the functions that recurse; in a recursive type, wrap the field in `Deep<..>`",
    )
}

pub fn module_in_a_file(module: &ItemMod) -> Error {
    at(
        &module.ident,
        "`#[deep_recursive]` cannot see into a module in another file",
        "mark the functions or the `impl` blocks in that file",
    )
}

pub fn const_function(keyword: Token![const]) -> Error {
    at(
        keyword,
        "a `const fn` cannot be `#[deep_recursive]`, since it cannot switch stacks",
        "remove `const`, or make its recursion tail calls and use `#[tail_recursive]` alone",
    )
}

pub fn const_member_recurses(call: &Ident) -> Error {
    at(
        call,
        &format!("`const fn {call}` calls itself, and a `const fn` cannot switch stacks"),
        "remove `const`, or move the function out of the `#[deep_recursive]` block",
    )
}

pub fn unsupported_target() -> Error {
    at_attribute(
        "`#[deep_recursive]` cannot switch stacks on this target",
        "use the ordinary stack here, as in `#[cfg_attr(not(target_family = \"wasm\"), deep_recursive)]`",
    )
}
