//! What the name in a call means.

use super::known;
use super::scope::Binding;
use super::walk::Site;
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
    Standard,
}

impl Kind {
    /// `bare` says what a bare name is.
    pub fn of(callee: Callee<'_>, bare: impl FnOnce(&Ident) -> Self) -> Self {
        let path = match callee {
            Callee::Method(_) => return Self::Method,
            Callee::Value(_) => return Self::Value,
            Callee::Path(path) => path,
        };
        let names = syntax::segment_names(&path.path);
        let mut qualifiers = path.path.segments.iter().rev().skip(1);
        if syntax::is_capitalised(syntax::last_ident(&path.path)) {
            Self::Value
        } else if path.qself.is_some() {
            Self::Associated
        } else if let Some(ident) = path.path.get_ident() {
            bare(ident)
        } else if known::is_std_path(&names) {
            Self::Standard
        } else if qualifiers.any(|qualifier| {
            syntax::is_capitalised(&qualifier.ident) || !qualifier.arguments.is_none()
        }) || matches!(&names[..], [ty, _] if known::is_lower_case_type(ty))
        {
            Self::Associated
        } else {
            Self::Function
        }
    }
}

pub struct Resolver<'a> {
    group: &'a Group,
    by_name: HashMap<String, usize>,
}

impl<'a> Resolver<'a> {
    pub fn new(group: &'a Group) -> Self {
        let named =
            group.members.iter().enumerate().filter(|_| !matches!(group.home, Home::Closure));
        Self { group, by_name: named.map(|(index, member)| (member.name(), index)).collect() }
    }

    pub fn member(&self, ident: &Ident) -> Option<usize> {
        self.by_name.get(&syntax::name(ident)).copied()
    }

    pub fn resolve(&self, caller: &Function, site: &Site<'_>) -> Target {
        let call = Call::of(site.expr);
        let callee = match (call, syntax::peel(site.expr)) {
            (Some(call), _) => call.callee,
            (None, Expr::Path(path)) => Callee::Path(path),
            (None, other) => Callee::Value(other),
        };
        let member = match callee {
            Callee::Path(path) => self.by_path(path, call, site),
            Callee::Method(method) if !site.in_nested_item => self.by_method(caller, method, site),
            _ => None,
        };
        member.unwrap_or_else(|| Target::Outside(self.kind(callee, site)))
    }

    pub fn kind(&self, callee: Callee<'_>, site: &Site<'_>) -> Kind {
        Kind::of(callee, |ident| match site.scope.lookup(ident) {
            Some(Binding::Item) => Kind::Function,
            Some(_) => Kind::Value,
            // A closure cannot see which names it captures.
            None if matches!(self.group.home, Home::Closure) && site.marker.is_some() => {
                Kind::Value
            }
            None => Kind::Function,
        })
    }

    fn by_path(&self, path: &ExprPath, call: Option<Call<'_>>, site: &Site<'_>) -> Option<Target> {
        let ident = syntax::last_ident(&path.path);
        let member = self.member(ident)?;
        let (qualifier, is_bare) = (syntax::qualifier(path), syntax::is_bare(path));
        let kind = Kind::of(Callee::Path(path), |_| Kind::Function);
        if self.group.home.has_free_members() {
            if is_bare {
                site.scope.lookup(ident).is_none().then_some(Target::Member(member))
            } else if matches!(self.group.home, Home::Module)
                && syntax::is_qualified_by(path, "self")
            {
                Some(Target::Member(member))
            } else {
                (kind == Kind::Function).then_some(Target::Namesake(member, Through::Module))
            }
        } else if is_bare
            || (site.in_nested_item
                && (self.group.home.is_lone() || syntax::mentions(path, "Self")))
        {
            None
        } else if self.is_own_type(path, qualifier, call)
            || self.is_own_generic_type(qualifier, member)
        {
            Some(Target::Member(member))
        } else {
            let same_arity =
                call.is_none_or(|call| call.args.len() == self.group.members[member].arity());
            (same_arity && kind != Kind::Function)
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
        let shape = types::shape(ty).replace(":: <", "<");
        match &self.group.home {
            Home::Impl(header) if types::shape(&header.self_ty) == shape => true,
            _ => shape == "Self",
        }
    }

    fn by_method(
        &self,
        caller: &Function,
        call: &syn::ExprMethodCall,
        site: &Site<'_>,
    ) -> Option<Target> {
        let member = self.member(&call.method)?;
        let callee = &self.group.members[member];
        callee.receiver()?;
        let is_own =
            syntax::is_self(&call.receiver) || self.stands_for_self(caller, &call.receiver, site);
        if is_own {
            Some(Target::Member(member))
        } else {
            (call.args.len() + 1 == callee.arity())
                .then_some(Target::Namesake(member, Through::Receiver))
        }
    }

    /// In a member with no receiver, a parameter of type `Self` plays that part.
    fn stands_for_self(&self, caller: &Function, receiver: &Expr, site: &Site<'_>) -> bool {
        let Some(ident) = syntax::as_ident(receiver) else { return false };
        let declared = site.scope.parameter_type(caller, ident);
        caller.receiver().is_none()
            && declared.is_some_and(|ty| {
                self.is_self_type(types::as_reference(&ty).map_or(&ty, |reference| &reference.elem))
            })
    }
}
