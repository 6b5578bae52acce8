//! What the plan decides, case by case. Each test gives marked items and a summary of the plan.

mod calls;
mod loops;
mod signatures;

use crate::model::{Group, Mark, Options};
use crate::plan::Plan;
use proc_macro2::TokenStream;
use syn::parse::{ParseStream, Parser};

fn plan(source: &str) -> (Group, Plan) {
    let split = |input: ParseStream<'_>| {
        Ok((input.call(syn::Attribute::parse_outer)?.remove(0), input.parse::<syn::Item>()?))
    };
    let (attribute, item) = split.parse_str(source).unwrap();
    let mark = if Mark::Trampoline.is(&attribute) { Mark::Trampoline } else { Mark::TailRecursive };
    let options =
        attribute.meta.require_list().map_or(TokenStream::new(), |list| list.tokens.clone());
    let (group, _) = Group::read(mark, Options::parse(mark, options).0, item).unwrap();
    let plan = crate::plan::plan(&group);
    (group, plan)
}

/// `cases` has a source and then `=> summary` for each case, with blank lines between them.
fn check(cases: &str, summary: fn(&Group, &Plan) -> String) {
    let mut faults = String::new();
    for case in cases.split("\n\n") {
        let (source, expected) = case.rsplit_once("=>").unwrap();
        let (group, plan) = plan(source);
        let found = summary(&group, &plan);
        if !found.split_whitespace().eq(expected.split_whitespace()) {
            faults += &format!("{case}\n        but found {found}\n\n");
        }
    }
    assert!(faults.is_empty(), "\n{faults}");
}

fn names(group: &Group, members: &[usize]) -> String {
    let names: Vec<String> = members.iter().map(|&member| group.members[member].name()).collect();
    names.join(" ")
}
