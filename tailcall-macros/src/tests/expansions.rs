//! What each form becomes, kept in `snapshots` for readers. `INSTA_UPDATE=always` accepts a change.

use crate::expand::attribute;
use crate::model::Mark;
use proc_macro2::TokenStream;
use quote::quote;

fn expansion(mark: Mark, options: TokenStream, item: TokenStream) -> String {
    let file = syn::parse2(attribute(mark, options, item)).unwrap();
    let shortened = syn::parse_file(
        &prettyplease::unparse(&file).replace("::tailcall_runtime::internal", "rt"),
    )
    .unwrap();
    prettyplease::unparse(&shortened)
}

#[test]
fn self_loop() {
    let method = quote! {
        fn root(&self, item: usize) -> usize {
            if self.parent[item] == item { item } else { self.root(self.parent[item]) }
        }
    };
    insta::assert_snapshot!(expansion(Mark::TailRecursive, quote!(), method));
}

#[test]
fn closed_group() {
    let module = quote! {
        mod parity {
            pub fn even(n: u64) -> bool { n == 0 || odd(n, 1) }
            fn odd(n: u64, step: u8) -> bool { n != 1 && even(n - u64::from(step)) }
        }
    };
    insta::assert_snapshot!(expansion(Mark::Trampoline, quote!(), module));
}

#[test]
fn open_function() {
    let function = quote! {
        fn skip(text: &str) -> Option<char> { first(text.get(1..)?) }
    };
    insta::assert_snapshot!(expansion(Mark::Trampoline, quote!(), function));
}

#[test]
fn open_trait() {
    let definition = quote! {
        trait Stage { fn run(&self, next: &dyn Stage) -> u64 { tail!(next.run(next)) } }
    };
    insta::assert_snapshot!(expansion(Mark::Trampoline, quote!(open), definition));
}

#[test]
fn function_type() {
    let alias = quote!(
        type Then<'a> = dyn FnOnce(&mut Vm, u64) -> u64 + Send + 'a;
    );
    insta::assert_snapshot!(expansion(Mark::Trampoline, quote!(), alias));
}

#[test]
fn owned_parameter_that_is_sometimes_replaced() {
    let function = quote! {
        fn last_word(text: &[u8], mut word: Vec<u8>) -> Vec<u8> {
            match text {
                [] => word,
                [b' ', rest @ ..] => last_word(rest, Vec::new()),
                [letter, rest @ ..] => { word.push(*letter); last_word(rest, word) }
            }
        }
    };
    insta::assert_snapshot!(expansion(Mark::TailRecursive, quote!(), function));
}

#[test]
fn generic_method_on_another_receiver() {
    let method = quote! {
        fn find<K>(&self, key: &K) -> Option<&Self> {
            if self.has(key) { Some(self) } else { self.next.as_ref()?.find(key) }
        }
    };
    insta::assert_snapshot!(expansion(Mark::TailRecursive, quote!(), method));
}

#[test]
fn handler_that_ends_in_a_macro() {
    let function = quote! {
        fn add(vm: &mut Vm, top: i64) -> i64 { next!(vm, top + 1) }
    };
    insta::assert_snapshot!(expansion(Mark::Trampoline, quote!(), function));
}
