//! Small questions about syntax trees and tokens.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{Expr, ExprPath, Path, PathSegment};

/// A name as the compiler compares it, with no `r#`.
pub fn name(ident: &Ident) -> String {
    ident.unraw().to_string()
}

/// Tokens as text, for comparing them.
pub fn text(tokens: &impl ToTokens) -> String {
    tokens.to_token_stream().to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn last_ident(path: &Path) -> &Ident {
    &path.segments[path.segments.len() - 1].ident
}

pub fn ends_with(path: &Path, name: &str) -> bool {
    last_ident(path) == name
}

/// The name of each segment.
pub fn segment_names(path: &Path) -> Vec<String> {
    path.segments.iter().map(|segment| name(&segment.ident)).collect()
}

/// Whether the path is one name, with or without a turbofish.
pub fn is_bare(path: &ExprPath) -> bool {
    relative_len(path) == Some(1)
}

/// The `a` of `a::b`.
pub fn qualifier(path: &ExprPath) -> Option<&PathSegment> {
    path.path.segments.first().filter(|_| relative_len(path) == Some(2))
}

pub fn is_qualified_by(path: &ExprPath, wanted: &str) -> bool {
    qualifier(path).is_some_and(|segment| segment.ident == wanted)
}

fn relative_len(ExprPath { qself, path, .. }: &ExprPath) -> Option<usize> {
    (qself.is_none() && path.leading_colon.is_none()).then_some(path.segments.len())
}

pub fn without_arguments(path: &Path) -> Path {
    let mut path = path.clone();
    path.segments.iter_mut().for_each(|segment| segment.arguments = syn::PathArguments::None);
    path
}

/// Looks through parentheses, and through the invisible ones around a `$fragment`.
pub fn peel(mut expr: &Expr) -> &Expr {
    loop {
        expr = match expr {
            Expr::Group(group) => &group.expr,
            Expr::Paren(paren) => &paren.expr,
            _ => return expr,
        }
    }
}

/// The identifier, or `self`, that is the whole of `expr`.
pub fn as_ident(expr: &Expr) -> Option<&Ident> {
    match peel(expr) {
        Expr::Path(path) if path.qself.is_none() => path.path.get_ident(),
        _ => None,
    }
}

/// The attributes before a call, which may be awaited.
pub fn call_attributes(expr: &Expr) -> &[syn::Attribute] {
    match expr {
        Expr::Call(call) => &call.attrs,
        Expr::MethodCall(call) => &call.attrs,
        Expr::Await(awaited) => &awaited.attrs,
        _ => &[],
    }
}

pub fn is_self(expr: &Expr) -> bool {
    as_ident(expr).is_some_and(|ident| ident == "self")
}

/// Whether `expr` names a place, so that using it need not move it.
pub fn is_place(expr: &Expr) -> bool {
    matches!(peel(expr), Expr::Path(_)) || base_of(expr).is_some()
}

/// The `a` of `a.b`, `a[b]` and `*a`.
pub fn base_of(expr: &Expr) -> Option<&Expr> {
    match peel(expr) {
        Expr::Field(field) => Some(&field.base),
        Expr::Index(index) => Some(&index.expr),
        Expr::Unary(unary) if matches!(unary.op, syn::UnOp::Deref(_)) => Some(&unary.expr),
        _ => None,
    }
}

/// `expr` and each base under it, outermost first.
pub fn projections(expr: &Expr) -> impl Iterator<Item = &Expr> + Clone {
    std::iter::successors(Some(expr), |expr| base_of(expr)).map(peel)
}

/// Calls `visit` for each identifier, at any depth.
pub fn for_each_ident(tokens: TokenStream, visit: &mut dyn FnMut(&Ident)) {
    for token in tokens {
        match token {
            TokenTree::Ident(ident) => visit(&ident),
            TokenTree::Group(group) => for_each_ident(group.stream(), visit),
            TokenTree::Punct(_) | TokenTree::Literal(_) => {}
        }
    }
}

/// Whether any identifier, at any depth, passes the test.
pub fn any_ident(tokens: TokenStream, test: impl Fn(&Ident) -> bool) -> bool {
    let mut found = false;
    for_each_ident(tokens, &mut |ident| found = found || test(ident));
    found
}

pub fn mentions(tokens: &impl ToTokens, wanted: &str) -> bool {
    any_ident(tokens.to_token_stream(), |ident| ident == wanted)
}

/// Each bracket of any kind, with how deeply it nests. It does not recurse, since they may be too
/// deep for that.
pub fn brackets(tokens: TokenStream) -> Vec<(Delimiter, usize)> {
    let (mut found, mut pending) = (Vec::new(), vec![(1, tokens)]);
    while let Some((depth, tokens)) = pending.pop() {
        for token in tokens {
            if let TokenTree::Group(group) = token {
                found.push((group.delimiter(), depth));
                pending.push((depth + 1, group.stream()));
            }
        }
    }
    found
}

/// The name that each leaf of a `use` declares, or `None` for a glob, and the path that it imports.
pub fn imports(import: &syn::ItemUse) -> Vec<(Option<Ident>, Path)> {
    use syn::UseTree;
    let root = Path { leading_colon: import.leading_colon, segments: Punctuated::new() };
    let (mut found, mut pending) = (Vec::new(), vec![(&import.tree, root)]);
    while let Some((tree, mut path)) = pending.pop() {
        match tree {
            UseTree::Path(step) => {
                path.segments.push(step.ident.clone().into());
                pending.push((&step.tree, path));
            }
            UseTree::Name(syn::UseName { ident: ident @ name })
            | UseTree::Rename(syn::UseRename { ident, rename: name, .. }) => {
                path.segments.push(ident.clone().into());
                found.push((Some(name.clone()), path));
            }
            UseTree::Glob(_) => found.push((None, path)),
            UseTree::Group(group) => {
                pending.extend(group.items.iter().map(|tree| (tree, path.clone())));
            }
        }
    }
    found
}

/// Rebuilds a group around new contents.
pub fn regroup(group: &proc_macro2::Group, contents: TokenStream) -> TokenTree {
    let mut rebuilt = proc_macro2::Group::new(group.delimiter(), contents);
    rebuilt.set_span(group.span());
    rebuilt.into()
}

pub fn is_capitalised(ident: &Ident) -> bool {
    name(ident).trim_start_matches('_').starts_with(char::is_uppercase)
}
