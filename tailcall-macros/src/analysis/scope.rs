//! The names that a body has bound at some point in it, and the guards that are alive there.

use crate::model::{Function, syntax};
use proc_macro2::Ident;
use std::collections::HashMap;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Item, Local, Pat, Path, Type, UseTree};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    Parameter { mutable: bool },
    Local { mutable: bool },
    Item,
}

impl Binding {
    pub fn is_mutable(self) -> bool {
        matches!(self, Self::Parameter { mutable: true } | Self::Local { mutable: true })
    }

    pub fn is_immutable_variable(self) -> bool {
        matches!(self, Self::Parameter { mutable: false } | Self::Local { mutable: false })
    }
}

/// What an item of the body makes a name stand for.
pub enum Origin {
    UnmarkedFunction,
    Import(Path),
}

#[derive(Default)]
pub struct Scope {
    /// For each name, its bindings from the outermost in.
    bindings: HashMap<String, Vec<(Binding, Option<Origin>)>>,
    declared: Vec<String>,
    guards: Vec<Ident>,
    /// Indices into `guards`, of those that were moved on every path to this point.
    moved: Vec<usize>,
    globs: Vec<Path>,
}

/// The state to go back to at the end of a block.
pub struct Depth {
    declared: usize,
    guards: usize,
    globs: usize,
}

impl Scope {
    pub fn lookup(&self, ident: &Ident) -> Option<Binding> {
        self.bindings.get(&syntax::name(ident))?.last().map(|&(binding, _)| binding)
    }

    /// The declared type of `ident`, if it is still the parameter of that name.
    pub fn parameter_type(&self, function: &Function, ident: &Ident) -> Option<Type> {
        let is_parameter = matches!(self.lookup(ident), Some(Binding::Parameter { .. }));
        function.param_type(ident).filter(|_| is_parameter)
    }

    pub fn is_variable(&self, ident: &Ident) -> bool {
        self.lookup(ident).is_some_and(|binding| binding != Binding::Item)
    }

    pub fn origin(&self, ident: &Ident) -> Option<&Origin> {
        self.bindings.get(&syntax::name(ident))?.last()?.1.as_ref()
    }

    /// The innermost `let _name = ..` whose value has not been moved.
    pub fn live_guard(&self) -> Option<&Ident> {
        (0..self.guards.len())
            .rev()
            .find(|index| !self.moved.contains(index))
            .map(|index| &self.guards[index])
    }

    /// The modules that the body imports with `*`.
    pub fn globs(&self) -> &[Path] {
        &self.globs
    }

    pub(super) fn enter(&self) -> Depth {
        Depth { declared: self.declared.len(), guards: self.guards.len(), globs: self.globs.len() }
    }

    pub(super) fn leave(&mut self, depth: &Depth) {
        for name in self.declared.drain(depth.declared..) {
            self.bindings.get_mut(&name).and_then(Vec::pop);
        }
        self.guards.truncate(depth.guards);
        self.moved.retain(|&index| index < depth.guards);
        self.globs.truncate(depth.globs);
    }

    pub(super) fn moves(&self) -> usize {
        self.moved.len()
    }

    /// Takes back the moves made in a branch, which may not have run.
    pub(super) fn undo_moves_since(&mut self, moves: usize) -> Vec<usize> {
        self.moved.split_off(moves.min(self.moved.len()))
    }

    /// Keeps the moves that each of these alternatives made, since one of them ran.
    pub(super) fn join(&mut self, alternatives: &[Vec<usize>]) {
        let first = alternatives.first().into_iter().flatten();
        self.moved
            .extend(first.filter(|guard| alternatives.iter().all(|moved| moved.contains(guard))));
    }

    pub(super) fn note_move(&mut self, ident: &Ident) {
        self.moved.extend(self.guards.iter().rposition(|guard| guard == ident));
    }

    pub(super) fn declare(&mut self, ident: &Ident, binding: Binding) {
        self.declare_from(ident, binding, None);
    }

    fn declare_from(&mut self, ident: &Ident, binding: Binding, origin: Option<Origin>) {
        let name = syntax::name(ident);
        self.bindings.entry(name.clone()).or_default().push((binding, origin));
        self.declared.push(name);
    }

    pub(super) fn declare_pattern(&mut self, pattern: &mut Pat, binding: fn(bool) -> Binding) {
        struct Bindings<'a>(&'a mut Scope, fn(bool) -> Binding);

        impl VisitMut for Bindings<'_> {
            fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
                self.0.declare(&pattern.ident, self.1(pattern.mutability.is_some()));
                visit_mut::visit_pat_ident_mut(self, pattern);
            }

            // A match guard is part of the pattern, but its closures bind nothing for the arm.
            fn visit_expr_mut(&mut self, _: &mut Expr) {}
        }

        Bindings(self, binding).visit_pat_mut(pattern);
    }

    pub(super) fn declare_local(&mut self, local: &mut Local) {
        self.declare_pattern(&mut local.pat, |mutable| Binding::Local { mutable });
        self.guards.extend(guard_name(local).cloned());
    }

    pub(super) fn declare_item(&mut self, item: &Item) {
        match item {
            Item::Fn(function) => {
                let is_marked =
                    function.attrs.iter().any(|attr| syntax::mentions(attr, "trampoline"));
                let origin = (!is_marked).then_some(Origin::UnmarkedFunction);
                self.declare_from(&function.sig.ident, Binding::Item, origin);
            }
            Item::Const(constant) => self.declare(&constant.ident, Binding::Item),
            Item::Static(variable) => self.declare(&variable.ident, Binding::Item),
            Item::Struct(tuple) if !matches!(tuple.fields, syn::Fields::Named(_)) => {
                self.declare(&tuple.ident, Binding::Item)
            }
            Item::ForeignMod(block) => {
                for item in &block.items {
                    if let syn::ForeignItem::Fn(function) = item {
                        let origin = Some(Origin::UnmarkedFunction);
                        self.declare_from(&function.sig.ident, Binding::Item, origin);
                    }
                }
            }
            Item::Use(import) => {
                let root = Path {
                    leading_colon: import.leading_colon,
                    segments: syn::punctuated::Punctuated::new(),
                };
                self.declare_import(&import.tree, root);
            }
            _ => {}
        }
    }

    fn declare_import(&mut self, tree: &UseTree, mut prefix: Path) {
        match tree {
            UseTree::Path(step) => {
                prefix.segments.push(step.ident.clone().into());
                self.declare_import(&step.tree, prefix);
            }
            // Neither `a::{self}` nor `self::f` gives a function's name a new meaning.
            UseTree::Name(leaf) if leaf.ident == "self" || prefix.is_ident("self") => {}
            UseTree::Name(syn::UseName { ident: ident @ name })
            | UseTree::Rename(syn::UseRename { ident, rename: name, .. }) => {
                prefix.segments.push(ident.clone().into());
                self.declare_from(name, Binding::Item, Some(Origin::Import(prefix)));
            }
            UseTree::Glob(_) if prefix.segments.is_empty() => {}
            UseTree::Glob(_) => self.globs.push(prefix),
            UseTree::Group(group) => {
                group.items.iter().for_each(|tree| self.declare_import(tree, prefix.clone()))
            }
        }
    }
}

/// The `_name` of a `let` that seems to exist for its destructor. Macros use `__name` for locals.
fn guard_name(local: &Local) -> Option<&Ident> {
    let pattern = match &local.pat {
        Pat::Type(typed) => &*typed.pat,
        Pat::TupleStruct(locked) if locked.path.is_ident("Ok") => locked.elems.first()?,
        pattern => pattern,
    };
    let Pat::Ident(syn::PatIdent { ident, .. }) = pattern else { return None };
    let name = ident.to_string();
    let has_no_destructor =
        local.init.as_ref().is_some_and(|init| match syntax::peel(&init.expr) {
            Expr::Reference(borrow) => syntax::is_place(&borrow.expr),
            value => {
                matches!(value, Expr::Lit(_) | Expr::Binary(_) | Expr::Unary(_) | Expr::Cast(_))
            }
        });
    (name.starts_with('_') && !name.starts_with("__") && !has_no_destructor).then_some(ident)
}
