//! Marks every function, impl, trait and module in the sources of our dependencies.
//!
//! Most of them get an error, which is fine: the macros must not panic, and the output must parse.
//! `TAILCALL_CORPUS=all` takes every package in the workspace's lock file.

use crate::expand::attribute;
use crate::model::Mark;
use quote::{ToTokens, quote};
use std::path::{Path, PathBuf};
use std::process::Command;
use syn::Item;

const QUICK: [&str; 3] = ["proc-macro2", "quote", "serde_json"];

fn source_directories() -> Vec<PathBuf> {
    let output =
        Command::new(env!("CARGO")).args(["metadata", "--format-version=1"]).output().unwrap();
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let everything = std::env::var_os("TAILCALL_CORPUS").is_some_and(|choice| choice == "all");
    let packages = metadata["packages"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|package| !package["source"].is_null());
    let chosen =
        packages.filter(|package| everything || QUICK.iter().any(|name| package["name"] == *name));
    chosen
        .map(|package| Path::new(package["manifest_path"].as_str().unwrap()).with_file_name("src"))
        .collect()
}

fn rust_files(path: PathBuf) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| rust_files(entry.unwrap().path())).collect(),
        Err(_) => path
            .extension()
            .is_some_and(|extension| extension == "rs")
            .then_some(path)
            .into_iter()
            .collect(),
    }
}

/// The file as a module, each item in it, and each method as a lone function.
fn candidates(file: &syn::File) -> Vec<proc_macro2::TokenStream> {
    let items = &file.items;
    let methods = items
        .iter()
        .filter_map(|item| if let Item::Impl(block) = item { Some(&block.items) } else { None });
    let markable = items.iter().filter(|item| {
        matches!(item, Item::Fn(_) | Item::Impl(_) | Item::Trait(_) | Item::Type(_))
    });
    let methods = methods
        .flatten()
        .filter(|item| matches!(item, syn::ImplItem::Fn(_)))
        .map(ToTokens::to_token_stream);
    markable
        .map(ToTokens::to_token_stream)
        .chain(methods)
        .chain([quote!(mod file { #(#items)* })])
        .collect()
}

/// Expands with each `cfg` taken as false.
fn expand_fully(
    mark: Mark,
    options: &proc_macro2::TokenStream,
    item: proc_macro2::TokenStream,
) -> proc_macro2::TokenStream {
    attribute(mark, quote!(__settled, #options), item)
}

#[test]
fn no_real_code_makes_the_macros_panic_or_emit_bad_syntax() {
    let mut marked = 0;
    for path in source_directories().into_iter().flat_map(rust_files) {
        let Ok(file) = syn::parse_file(&std::fs::read_to_string(&path).unwrap()) else { continue };
        for item in candidates(&file) {
            for (mark, options) in [
                (Mark::TailRecursive, quote!()),
                (Mark::Trampoline, quote!()),
                (Mark::Trampoline, quote!(open)),
            ] {
                let output = expand_fully(mark, &options, item.clone());
                if let Err(error) = syn::parse2::<syn::File>(output.clone()) {
                    panic!("{}: {error}\n\n{item}\n\nbecame\n\n{output}", path.display());
                }
            }
            marked += 1;
        }
    }
    println!("marked {marked} items in three ways each");
    assert!(marked > 1_000);
}
