//! What the marked item has in it besides bodies, and the refusals that follow from that.

use super::facts::Facts;
use super::sharing::why_closed;
use crate::calls::{self, Scope, Target};
use crate::diagnostics;
use crate::model::{Function, Group, Home, syntax};
use proc_macro2::{Ident, TokenStream, TokenTree};
use std::collections::{HashMap, HashSet};
use syn::{Error, Expr, Item, Visibility, parse_quote};

/// What keeps the item from being open, whatever its bodies do.
pub fn cannot_be_open(group: &Group) -> Vec<Error> {
    let names = group.members.iter().map(|member| member.ident());
    let mut errors: Vec<_> = match &group.home {
        _ if !group.open => return Vec::new(),
        Home::Associated => names.clone().map(diagnostics::lone_method).collect(),
        Home::Free | Home::Closure => (group.members.iter())
            .filter_map(|member| {
                Some(diagnostics::cannot_be_open(member.ident(), why_closed(member)?))
            })
            .collect(),
        Home::Impl(header) if header.trait_path.is_some() => {
            header.invocations.iter().map(diagnostics::macro_in_open_impl).collect()
        }
        Home::Module | Home::Impl(_) | Home::Trait(_) => Vec::new(),
    };
    let capitalised =
        names.filter(|name| group.home.has_free_members() && syntax::is_capitalised(name));
    errors.extend(capitalised.map(diagnostics::capitalised_name));
    errors
}

/// Each caller, a name in its body, and a member that this reaches through the module's constants,
/// imports and item macros. Such a call cannot be a jump.
pub fn reached<'a>(facts: &'a Facts<'_>) -> Vec<(usize, &'a Ident, usize)> {
    let mut contents: HashMap<String, Vec<Ident>> = HashMap::new();
    let mut given_to_macros = Vec::new();
    for (_, item) in &facts.group.items {
        let mut declare = |name: &Ident, names| contents.insert(syntax::name(name), names);
        match item {
            Item::Const(syn::ItemConst { ident, expr, .. })
            | Item::Static(syn::ItemStatic { ident, expr, .. }) => {
                declare(ident, used_by(facts, expr));
            }
            Item::Use(import) => {
                for (name, mut path) in syntax::imports(import) {
                    path.segments =
                        path.segments.into_iter().skip_while(|it| it.ident == "self").collect();
                    name.map(|name| {
                        declare(&name, path.get_ident().into_iter().cloned().collect())
                    });
                }
            }
            Item::Macro(invoked) if invoked.ident.is_none() => {
                given_to_macros.extend(given(facts, invoked.mac.tokens.clone()));
            }
            _ => {}
        }
    }

    let mut found = Vec::new();
    for caller in facts.members() {
        for (name, is_callee) in &facts.bodies[caller].outer_names {
            // An open function's tail call has its own proof that the callee is open.
            let may_be_generated =
                (*is_callee && !facts.open[caller]) || given_to_macros.contains(name);
            let declared = contents.get(&syntax::name(name));
            let mut pending: Vec<&Ident> = declared
                .or(may_be_generated.then_some(&given_to_macros))
                .into_iter()
                .flatten()
                .collect();
            let mut seen = HashSet::new();
            while let Some(next) = pending.pop() {
                if seen.insert(next) {
                    found.extend(facts.resolver.member(next).map(|callee| (caller, name, callee)));
                    pending.extend(contents.get(&syntax::name(next)).into_iter().flatten());
                }
            }
        }
    }
    found
}

/// One error for each name that closes a cycle in that way.
pub fn hidden_recursion(facts: &Facts<'_>, cycle_of: &[usize]) -> Vec<Error> {
    let mut closing = reached(facts);
    closing.retain(|&(caller, _, callee)| cycle_of[caller] == cycle_of[callee]);
    closing.dedup_by_key(|&mut (_, name, _)| std::ptr::from_ref(name));
    let refuse = |(_, name, callee): (_, _, usize)| {
        diagnostics::through_item(name, facts.group.members[callee].ident())
    };
    closing.into_iter().map(refuse).collect()
}

/// The members and the other outer names in a constant's value.
fn used_by(facts: &Facts<'_>, value: &Expr) -> Vec<Ident> {
    let (signature, block) = (parse_quote!(fn constant()), parse_quote!({ #value }));
    let function = Function::new(Vec::new(), Visibility::Inherited, signature, Some(block));
    let body = calls::walk(facts.group, &facts.resolver, &function, Scope::default());
    let members = body.sites.iter().filter_map(|site| match (site.target, site.marker) {
        (Target::Member(member), None) => Some(facts.group.members[member].ident().clone()),
        _ => None,
    });
    let in_macros =
        body.macros.into_iter().filter_map(|it| it.unread).flat_map(|it| given(facts, it));
    members.chain(body.outer_names.into_iter().map(|(name, _)| name)).chain(in_macros).collect()
}

/// The names that a macro is given, less the open members, which it is likely to put in `tail_fn!`.
fn given(facts: &Facts<'_>, tokens: TokenStream) -> Vec<Ident> {
    let mut names = names_in(tokens);
    names.retain(|name| facts.resolver.member(name).is_none_or(|member| !facts.open[member]));
    names
}

/// The names that may be items of this module: not those after `.` or a path, nor inside a marker.
fn names_in(tokens: TokenStream) -> Vec<Ident> {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let back = |index: usize, by| {
        index.checked_sub(by).map(|at| tokens[at].to_string()).unwrap_or_default()
    };
    let names = tokens.iter().enumerate().flat_map(|(index, token)| {
        let is_qualified = back(index, 1) == "."
            || (back(index, 1) == ":" && back(index, 2) == ":" && back(index, 3) != "self");
        match token {
            TokenTree::Ident(ident) if !is_qualified => vec![ident.clone()],
            TokenTree::Group(group) if !matches!(&*back(index, 2), "tail_fn" | "non_tail") => {
                names_in(group.stream())
            }
            _ => Vec::new(),
        }
    });
    names.collect()
}

/// A loop stands where its last member did, so it must not see a macro that an earlier one could
/// not.
pub fn macros_among(facts: &Facts<'_>, members: &[usize]) -> Vec<Error> {
    let definitions = facts.group.items.iter().filter_map(|(above, item)| match item {
        Item::Macro(rules) => Some((*above, rules.ident.as_ref()?, &rules.mac.tokens)),
        _ => None,
    });
    let last = members.iter().copied().max().unwrap_or(0);
    let refuse = |(above, name, _): (usize, &Ident, _)| {
        let leads_to_it = |used: &str| {
            let mut inner = definitions.clone().filter(|(_, defined, _)| *defined == used);
            name == used || inner.any(|(_, _, rules)| syntax::mentions(rules, &name.to_string()))
        };
        let user = members.iter().find(|&&member| {
            member < above && facts.bodies[member].macros.iter().any(|used| leads_to_it(&used.name))
        })?;
        Some(diagnostics::macro_among_members(name, facts.group.members[*user].ident()))
    };
    definitions.clone().filter(|&(above, ..)| above <= last).filter_map(refuse).collect()
}
