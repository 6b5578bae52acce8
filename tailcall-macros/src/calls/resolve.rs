//! What the name in a call means.

use super::known;
use super::scope::{Binding, Origin, Scope};
use crate::model::{Call, Callee, Function, Group, Home, syntax, types};
use proc_macro2::Ident;
use std::collections::HashMap;
use syn::{Expr, ExprPath, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Member(usize),
    /// It has a member's name, and only types or name resolution can tell if it is that member.
    Namesake(usize, Through),
    /// Anything else.
    Outside(Kind),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Through {
    Receiver,
    Module,
    Type,
}

/// What a callee is, as far as its spelling tells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Function,
    Associated,
    Method,
    /// A variable, a constant, a constructor or any other expression.
    Value,
}

impl Target {
    pub fn kind(self) -> Kind {
        match self {
            Self::Outside(kind) => kind,
            Self::Namesake(_, Through::Receiver) => Kind::Method,
            Self::Namesake(_, Through::Type) => Kind::Associated,
            Self::Namesake(_, Through::Module) | Self::Member(_) => Kind::Function,
        }
    }
}

impl Kind {
    /// `bare` says what a bare name is.
    pub fn of(callee: Callee<'_>, bare: impl FnOnce(&Ident) -> Self) -> Self {
        let path = match callee {
            Callee::Method(_) => return Self::Method,
            Callee::Value(_) => return Self::Value,
            Callee::Path(path) => path,
        };
        let is_type = |qualifier: &syn::PathSegment| {
            syntax::is_capitalised(&qualifier.ident)
                || !qualifier.arguments.is_none()
                || (known::is_lower_case_type(&syntax::name(&qualifier.ident))
                    && (path.path.segments.len() == 2 || known::is_std_path(&path.path)))
        };
        if syntax::is_capitalised(syntax::last_ident(&path.path)) {
            Self::Value
        } else if path.qself.is_some() || path.path.segments.iter().nth_back(1).is_some_and(is_type)
        {
            Self::Associated
        } else {
            path.path.get_ident().map_or(Self::Function, bare)
        }
    }
}

pub struct Resolver<'a> {
    group: &'a Group,
    members: HashMap<String, usize>,
}

impl<'a> Resolver<'a> {
    pub fn new(group: &'a Group) -> Self {
        let named =
            group.members.iter().enumerate().filter(|_| !matches!(group.home, Home::Closure));
        Self { group, members: named.map(|(index, member)| (member.name(), index)).collect() }
    }

    pub fn member(&self, ident: &Ident) -> Option<usize> {
        self.members.get(&syntax::name(ident)).copied()
    }

    /// `is_marked` says that a marker is around `expr`.
    pub fn resolve(
        &self,
        caller: &Function,
        expr: &Expr,
        is_marked: bool,
        scope: &Scope,
    ) -> Target {
        let callee = Call::callee_of(expr);
        let member = match callee {
            Callee::Path(path) if self.group.home.has_free_members() => self.by_name(path, scope),
            Callee::Path(path) => self.by_type(path, Call::of(expr), scope),
            Callee::Method(method) if !scope.in_nested_item => {
                self.by_method(caller, method, scope)
            }
            Callee::Method(_) | Callee::Value(_) => None,
        };
        // A closure cannot see which names it captures, nor a macro which are variables.
        let is_blind = scope.in_macro || matches!(self.group.home, Home::Closure);
        member.unwrap_or_else(|| {
            Target::Outside(Kind::of(callee, |ident| match scope.lookup(ident) {
                None if is_blind && is_marked => Kind::Value,
                None | Some(Binding::Item) => Kind::Function,
                Some(_) => Kind::Value,
            }))
        })
    }

    fn by_name(&self, path: &ExprPath, scope: &Scope) -> Option<Target> {
        let (ident, is_bare) = (syntax::last_ident(&path.path), syntax::is_bare(path));
        if let (true, Some(Origin::Import(source))) = (is_bare, scope.origin(ident)) {
            let member = self.member(syntax::last_ident(source))?;
            return (source.segments.len() > 1)
                .then_some(Target::Namesake(member, Through::Module));
        }
        let member = self.member(ident)?;
        if is_bare {
            scope.lookup(ident).is_none().then_some(Target::Member(member))
        } else if matches!(self.group.home, Home::Module) && syntax::is_qualified_by(path, "self") {
            Some(Target::Member(member))
        } else {
            (Kind::of(Callee::Path(path), |_| Kind::Function) == Kind::Function)
                .then_some(Target::Namesake(member, Through::Module))
        }
    }

    fn by_type(&self, path: &ExprPath, call: Option<Call<'_>>, scope: &Scope) -> Option<Target> {
        let member = self.member(syntax::last_ident(&path.path))?;
        let has_other_self =
            scope.in_nested_item && (self.group.home.is_lone() || syntax::mentions(path, "Self"));
        let qualifier = syntax::qualifier(path);
        if syntax::is_bare(path) || has_other_self {
            None
        } else if self.is_own_type(path, qualifier, call)
            || self.is_own_generic_type(qualifier, member)
        {
            Some(Target::Member(member))
        } else {
            let arity = self.group.members[member].arity();
            let kind = Kind::of(Callee::Path(path), |_| Kind::Function);
            (call.is_none_or(|call| call.args.len() == arity) && kind != Kind::Function)
                .then_some(Target::Namesake(member, Through::Type))
        }
    }

    /// `Self::f`, `<Self>::f`, and in an `impl` or a trait, the same with their names spelled out.
    fn is_own_type(
        &self,
        path: &ExprPath,
        qualifier: Option<&syn::PathSegment>,
        call: Option<Call<'_>>,
    ) -> bool {
        let trait_path = self.group.home.trait_path();
        if let Some(qself) = &path.qself {
            let named_trait: Vec<_> = path.path.segments.iter().take(qself.position).collect();
            let own_trait = trait_path.and_then(|path| path.segments.last());
            let same_trait = named_trait.last().is_none_or(|named| {
                own_trait.is_some_and(|own| syntax::text(own) == syntax::text(named))
            });
            return same_trait && self.is_self_type(&qself.ty);
        }
        let Some(qualifier) = qualifier else { return false };
        let on_self = call.is_some_and(|call| call.args.first().is_some_and(syntax::is_self));
        self.is_self_type(&syn::parse_quote!(#qualifier))
            || (on_self
                && qualifier.arguments.is_none()
                && trait_path.is_some_and(|own| *syntax::last_ident(own) == qualifier.ident))
    }

    /// `List::last(rest)` in `impl<T> List<T>`, where a parameter's type stands for the arguments.
    fn is_own_generic_type(&self, qualifier: Option<&syn::PathSegment>, member: usize) -> bool {
        let (Home::Impl(header), Some(qualifier)) = (&self.group.home, qualifier) else {
            return false;
        };
        let Type::Path(own) = types::peel(&header.self_ty) else { return false };
        *syntax::last_ident(&own.path) == qualifier.ident
            && qualifier.arguments.is_none()
            && self.group.members[member].param_types().any(|ty| syntax::mentions(&ty, "Self"))
    }

    fn is_self_type(&self, ty: &Type) -> bool {
        self.group.home.is_self(&types::shape(ty).replace(":: <", "<"))
    }

    fn by_method(
        &self,
        caller: &Function,
        call: &syn::ExprMethodCall,
        scope: &Scope,
    ) -> Option<Target> {
        let member = self.member(&call.method)?;
        let callee = &self.group.members[member];
        callee.receiver()?;
        let is_own =
            syntax::is_self(&call.receiver) || self.stands_for_self(caller, &call.receiver, scope);
        if is_own {
            Some(Target::Member(member))
        } else {
            (call.args.len() + 1 == callee.arity())
                .then_some(Target::Namesake(member, Through::Receiver))
        }
    }

    /// In a member with no receiver, a parameter of type `Self` plays that part.
    fn stands_for_self(&self, caller: &Function, receiver: &Expr, scope: &Scope) -> bool {
        let Some(ident) = syntax::as_ident(receiver) else { return false };
        let declared = scope.parameter_type(caller, ident);
        caller.receiver().is_none()
            && declared.is_some_and(|ty| {
                self.is_self_type(types::as_reference(&ty).map_or(&ty, |reference| &reference.elem))
            })
    }
}
