//! The names that a body has bound at some point in it, and the guards that are alive there.

use crate::model::{Function, syntax};
use proc_macro2::{Ident, TokenStream};
use std::rc::Rc;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Item, Local, Pat, Path, Type};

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
}

/// What an item of the body makes a name stand for.
pub enum Origin {
    UnmarkedFunction,
    Import(Path),
}

/// A variable whose name, such as `_lock`, says that it exists for its destructor.
#[derive(Clone)]
pub struct Guard {
    pub name: Ident,
    /// It has a `let` to itself. Otherwise its type decides.
    pub is_certain: bool,
    is_moved: bool,
}

/// Cheap to clone, so that each site can keep its own.
#[derive(Clone, Default)]
pub struct Scope {
    innermost: Option<Rc<Entry>>,
    guards: Vec<Guard>,
    /// `self` and `Self` here are a nested item's own.
    pub in_nested_item: bool,
    /// This is the expansion of a user's macro, where we know no variable.
    pub in_macro: bool,
}

struct Entry {
    name: String,
    /// `None` if the name was given to a macro, which may or may not bind it.
    binding: Option<Binding>,
    origin: Option<Origin>,
    outer: Option<Rc<Entry>>,
}

impl Scope {
    pub fn in_macro() -> Self {
        Self { in_macro: true, ..Self::default() }
    }

    fn entries(&self, ident: &Ident) -> impl Iterator<Item = &Entry> {
        let name = syntax::name(ident);
        std::iter::successors(self.innermost.as_deref(), |entry| entry.outer.as_deref())
            .filter(move |entry| entry.name == name)
    }

    pub fn lookup(&self, ident: &Ident) -> Option<Binding> {
        self.entries(ident).find_map(|entry| entry.binding)
    }

    pub fn origin(&self, ident: &Ident) -> Option<&Origin> {
        self.entries(ident).find(|entry| entry.binding.is_some())?.origin.as_ref()
    }

    pub fn is_variable(&self, ident: &Ident) -> bool {
        self.lookup(ident).is_some_and(|binding| binding != Binding::Item)
    }

    /// The declared type of `ident`, if it seems still to be the parameter of that name.
    pub fn parameter_type(&self, function: &Function, ident: &Ident) -> Option<Type> {
        let is_parameter = matches!(self.lookup(ident), Some(Binding::Parameter { .. }));
        function.param_type(ident).filter(|_| is_parameter || ident == "self")
    }

    /// Whether not even a macro can have bound the parameter's name again.
    pub fn is_surely_parameter(&self, ident: &Ident) -> bool {
        let mut bindings = self.entries(ident).map(|entry| entry.binding);
        ident == "self"
            || matches!(
                (bindings.next(), bindings.next()),
                (Some(Some(Binding::Parameter { .. })), None)
            )
    }

    /// Those whose values have not been moved, innermost first.
    pub fn live_guards(&self) -> impl Iterator<Item = &Guard> {
        self.guards.iter().rev().filter(|guard| !guard.is_moved)
    }

    /// Goes back to `outer`, but remembers which of its guards were moved.
    pub(super) fn leave(&mut self, outer: Self) {
        let inner = std::mem::replace(self, outer);
        self.join(&[inner]);
    }

    /// Keeps the moves that each of these alternatives made, since one of them ran.
    pub(super) fn join(&mut self, alternatives: &[Self]) {
        for (index, guard) in self.guards.iter_mut().enumerate() {
            guard.is_moved |= alternatives.iter().all(|scope| scope.guards[index].is_moved);
        }
    }

    pub(super) fn note_move(&mut self, ident: &Ident) {
        if let Some(guard) = self.guards.iter_mut().rfind(|guard| guard.name == *ident) {
            guard.is_moved = true;
        }
    }

    fn push(&mut self, ident: &Ident, binding: Option<Binding>, origin: Option<Origin>) {
        let (name, outer) = (syntax::name(ident), self.innermost.take());
        self.innermost = Some(Rc::new(Entry { name, binding, origin, outer }));
    }

    /// Notes that a macro which is given these tokens may bind a parameter's name.
    pub(super) fn doubt(&mut self, tokens: TokenStream) {
        syntax::for_each_ident(tokens, &mut |ident| {
            if self.is_surely_parameter(ident) {
                self.push(ident, None, None);
            }
        });
    }

    pub(super) fn declare_parameters(&mut self, signature: &mut syn::Signature) {
        for input in &mut signature.inputs {
            match input {
                syn::FnArg::Receiver(receiver) => {
                    let binding = Binding::Parameter { mutable: receiver.mutability.is_some() };
                    self.push(&receiver.self_token.into(), Some(binding), None);
                }
                syn::FnArg::Typed(typed) => Bindings(self, true).visit_pat_mut(&mut typed.pat),
            }
        }
    }

    pub(super) fn declare_pattern(&mut self, pattern: &mut Pat) {
        Bindings(self, false).visit_pat_mut(pattern);
    }

    pub(super) fn declare_local(&mut self, local: &mut Local) {
        let outer = self.guards.len();
        self.declare_pattern(&mut local.pat);
        let pattern = if let Pat::Type(typed) = &local.pat { &*typed.pat } else { &local.pat };
        let value = local.init.as_ref().map(|init| syntax::peel(&init.expr));
        let is_plain = value.is_some_and(|value| match value {
            Expr::Reference(borrow) => syntax::is_place(&borrow.expr),
            _ => matches!(value, Expr::Lit(_) | Expr::Binary(_) | Expr::Unary(_) | Expr::Cast(_)),
        });
        if matches!(pattern, Pat::Ident(_)) && !is_plain {
            self.guards[outer..].iter_mut().for_each(|guard| guard.is_certain = true);
        }
    }

    pub(super) fn declare_item(&mut self, item: &Item) {
        let mut declare = |ident: &Ident, origin| self.push(ident, Some(Binding::Item), origin);
        match item {
            Item::Fn(function) => {
                let is_marked =
                    function.attrs.iter().any(|attr| syntax::mentions(attr, "trampoline"));
                declare(&function.sig.ident, (!is_marked).then_some(Origin::UnmarkedFunction));
            }
            Item::Const(constant) => declare(&constant.ident, None),
            Item::Static(variable) => declare(&variable.ident, None),
            Item::Struct(tuple) if !matches!(tuple.fields, syn::Fields::Named(_)) => {
                declare(&tuple.ident, None);
            }
            Item::ForeignMod(block) => {
                for item in &block.items {
                    if let syn::ForeignItem::Fn(function) = item {
                        declare(&function.sig.ident, Some(Origin::UnmarkedFunction));
                    }
                }
            }
            Item::Use(import) => {
                for (name, path) in syntax::imports(import) {
                    // Neither `a::{self}` nor `self::f` gives a function's name a new meaning.
                    let is_new = |name: &Ident| {
                        name != "self"
                            && syntax::segment_names(&path) != ["self", &syntax::name(name)]
                    };
                    if let Some(name) = name.filter(is_new) {
                        declare(&name, Some(Origin::Import(path)));
                    }
                }
            }
            _ => {}
        }
    }
}

/// Declares a pattern's names, as parameters or as locals.
struct Bindings<'a>(&'a mut Scope, bool);

impl VisitMut for Bindings<'_> {
    fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
        let Self(scope, is_parameter) = self;
        let (ident, mutable) = (&pattern.ident, pattern.mutability.is_some());
        let binding =
            if *is_parameter { Binding::Parameter { mutable } } else { Binding::Local { mutable } };
        scope.push(ident, Some(binding), None);
        // Macros use `__name` for their locals.
        let name = ident.to_string();
        if !*is_parameter && name.starts_with('_') && !name.starts_with("__") {
            // The type of one that is shadowed can no longer be asked.
            let shadowed = scope.guards.iter_mut().filter(|guard| guard.name == *ident);
            shadowed.for_each(|guard| guard.is_moved |= !guard.is_certain);
            scope.guards.push(Guard { name: ident.clone(), is_certain: false, is_moved: false });
        }
        visit_mut::visit_pat_ident_mut(self, pattern);
    }

    fn visit_macro_mut(&mut self, invocation: &mut syn::Macro) {
        self.0.doubt(invocation.tokens.clone());
    }

    // A match guard is part of the pattern, but its closures bind nothing for the arm.
    fn visit_expr_mut(&mut self, _: &mut Expr) {}
}
