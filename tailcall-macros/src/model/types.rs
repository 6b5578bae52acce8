//! Reading and rewriting the lifetimes and `impl Trait`s in a type.

use super::syntax;
use proc_macro2::Span;
use syn::visit_mut::{self, VisitMut};
use syn::{Lifetime, Type, TypeImplTrait};

const SCALARS: &[&str] = &[
    "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32",
    "u64", "u128", "usize",
];

pub fn is_primitive_name(name: &str) -> bool {
    name == "str" || SCALARS.contains(&name)
}

pub fn peel(mut ty: &Type) -> &Type {
    loop {
        ty = match ty {
            Type::Group(group) => &group.elem,
            Type::Paren(paren) => &paren.elem,
            _ => return ty,
        }
    }
}

pub fn is_unit(ty: &Type) -> bool {
    matches!(peel(ty), Type::Tuple(tuple) if tuple.elems.is_empty())
}

pub fn is_never(ty: &Type) -> bool {
    matches!(peel(ty), Type::Never(_))
}

pub fn is_scalar(ty: &Type) -> bool {
    SCALARS.contains(&syntax::text(peel(ty)).as_str())
}

/// Whether dropping a value of this type plainly does nothing.
pub fn has_no_destructor(ty: &Type) -> bool {
    match peel(ty) {
        Type::Reference(_) | Type::Ptr(_) | Type::FnPtr(_) => true,
        Type::Array(array) => has_no_destructor(&array.elem),
        Type::Tuple(tuple) => tuple.elems.iter().all(has_no_destructor),
        _ => is_scalar(ty) || is_of_plain_data(ty, &["Option", "Range"]),
    }
}

/// Whether dropping a value of this type plainly does nothing but free memory.
pub fn only_frees_memory(ty: &Type) -> bool {
    is_of_plain_data(ty, &["String", "Vec", "VecDeque"])
}

fn is_of_plain_data(ty: &Type, containers: &[&str]) -> bool {
    let Type::Path(named) = peel(ty) else { return false };
    let last = &named.path.segments[named.path.segments.len() - 1];
    let is_plain = |argument: &syn::GenericArgument| match argument {
        syn::GenericArgument::Type(ty) => has_no_destructor(ty),
        _ => false,
    };
    containers.iter().any(|name| last.ident == name)
        && match &last.arguments {
            syn::PathArguments::AngleBracketed(angled) => angled.args.iter().all(is_plain),
            other => other.is_none(),
        }
}

pub fn is_box(ty: &Type) -> bool {
    matches!(peel(ty), Type::Path(named) if syntax::ends_with(&named.path, "Box"))
}

pub fn as_reference(ty: &Type) -> Option<&syn::TypeReference> {
    match peel(ty) {
        Type::Reference(reference) => Some(reference),
        _ => None,
    }
}

pub fn is_mut_reference(ty: &Type) -> bool {
    as_reference(ty).is_some_and(|reference| reference.mutability.is_some())
}

pub fn anonymous() -> Lifetime {
    Lifetime::new("'_", Span::call_site())
}

pub fn is_anonymous(lifetime: &Lifetime) -> bool {
    lifetime.ident == "_"
}

/// Where a lifetime stands in a type. It is the same in `A<'a, B<'b>>` and in `A<B<'b>>`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    node: usize,
    index: usize,
    /// Inside `fn(..)` or `Fn(..)`, where an elided lifetime is not the signature's.
    pub higher_ranked: bool,
}

/// Calls `visit` for each lifetime that is written, or that a `&` elides.
pub fn for_each_lifetime(ty: &mut Type, visit: impl FnMut(Position, &mut Lifetime)) {
    struct Lifetimes<F>(F, Position);

    impl<F: FnMut(Position, &mut Lifetime)> Lifetimes<F> {
        fn higher_ranked(&mut self, walk: impl FnOnce(&mut Self)) {
            let outer = std::mem::replace(&mut self.1.higher_ranked, true);
            walk(self);
            self.1.higher_ranked = outer;
        }
    }

    impl<F: FnMut(Position, &mut Lifetime)> VisitMut for Lifetimes<F> {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            if !matches!(ty, Type::Group(_) | Type::Paren(_)) {
                self.1 = Position { node: self.1.node + 1, index: 0, ..self.1 };
            }
            let elided = matches!(ty, Type::Reference(reference) if reference.lifetime.is_none());
            if let (Type::Reference(reference), true) = (&mut *ty, elided) {
                reference.lifetime = Some(anonymous());
            }
            visit_mut::visit_type_mut(self, ty);
            if let Type::Reference(reference) = ty {
                reference.lifetime.take_if(|lifetime| is_anonymous(lifetime));
            }
        }

        fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
            if !(self.1.higher_ranked && is_anonymous(lifetime)) {
                (self.0)(self.1, lifetime);
                self.1.index += 1;
            }
        }

        fn visit_type_fn_ptr_mut(&mut self, node: &mut syn::TypeFnPtr) {
            self.higher_ranked(|this| visit_mut::visit_type_fn_ptr_mut(this, node));
        }

        fn visit_parenthesized_generic_arguments_mut(
            &mut self,
            node: &mut syn::ParenthesizedGenericArguments,
        ) {
            self.higher_ranked(|this| {
                visit_mut::visit_parenthesized_generic_arguments_mut(this, node)
            });
        }

        fn visit_expr_mut(&mut self, _: &mut syn::Expr) {}
    }

    Lifetimes(visit, Position { node: 0, index: 0, higher_ranked: false }).visit_type_mut(ty);
}

pub fn lifetimes(ty: &Type) -> Vec<(Position, Lifetime)> {
    let mut found = Vec::new();
    for_each_lifetime(&mut ty.clone(), |position, lifetime| {
        found.push((position, lifetime.clone()))
    });
    found
}

/// The type as text with no lifetimes, so that `&mut Cursor<'a>` and `&mut Cursor` are alike.
pub fn shape(ty: &Type) -> String {
    struct Strip;

    impl VisitMut for Strip {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            if let Type::Group(group) = ty {
                *ty = peel(&group.elem).clone();
            }
            if let Type::Reference(reference) = ty {
                reference.lifetime = None;
            }
            visit_mut::visit_type_mut(self, ty);
        }

        fn visit_path_arguments_mut(&mut self, arguments: &mut syn::PathArguments) {
            if let syn::PathArguments::AngleBracketed(angled) = arguments {
                let all = std::mem::take(&mut angled.args).into_iter();
                angled.args =
                    all.filter(|arg| !matches!(arg, syn::GenericArgument::Lifetime(_))).collect();
                if angled.args.is_empty() {
                    *arguments = syn::PathArguments::None;
                }
            }
            visit_mut::visit_path_arguments_mut(self, arguments);
        }

        fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
            *lifetime = anonymous();
        }
    }

    let mut ty = ty.clone();
    Strip.visit_type_mut(&mut ty);
    syntax::text(&ty)
}

/// Replaces each `impl Trait`, innermost first.
pub fn replace_impl_traits(ty: &mut Type, replace: impl FnMut(&TypeImplTrait) -> Type) {
    struct ImplTraits<F>(F);

    impl<F: FnMut(&TypeImplTrait) -> Type> VisitMut for ImplTraits<F> {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            visit_mut::visit_type_mut(self, ty);
            if let Type::ImplTrait(anonymous) = ty {
                *ty = (self.0)(anonymous);
            }
        }
    }

    ImplTraits(replace).visit_type_mut(ty);
}

/// Puts `_` for each of these type parameters.
pub fn infer_parameters(ty: &mut Type, generics: &syn::Generics) {
    struct Parameters<'a>(&'a syn::Generics);

    impl VisitMut for Parameters<'_> {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            match ty {
                Type::Path(named)
                    if self.0.type_params().any(|it| named.path.is_ident(&it.ident)) =>
                {
                    *ty = syn::parse_quote!(_);
                }
                _ => visit_mut::visit_type_mut(self, ty),
            }
        }
    }

    Parameters(generics).visit_type_mut(ty);
}

pub fn has_impl_trait(ty: &Type) -> bool {
    // Printing a type is slow, so the commonest are spared it.
    match peel(ty) {
        Type::Path(named) if named.qself.is_none() && named.path.get_ident().is_some() => false,
        Type::Reference(syn::TypeReference { elem, .. })
        | Type::Slice(syn::TypeSlice { elem, .. }) => has_impl_trait(elem),
        _ => syntax::mentions(ty, "impl"),
    }
}

/// Whether `Self` is in the type, and not directly behind a pointer, so may have to be sized.
pub fn holds_self(ty: &Type) -> bool {
    let harmless =
        ["& Self", "& mut Self", "Self ::", "Box < Self >", "Rc < Self >", "Arc < Self >"];
    let shape = harmless.iter().fold(shape(ty), |shape, harmless| shape.replace(harmless, ""));
    shape.split(' ').any(|word| word.trim_matches(|mark: char| !mark.is_alphanumeric()) == "Self")
}
