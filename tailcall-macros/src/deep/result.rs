//! Tells a body that has left its function what the function returns.

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ItemFn, ReturnType, Stmt, TraitBound, Type, TypeParamBound, parse_quote};

/// The result as a body can name it, with `_` for each `impl Trait`.
pub fn written(output: &ReturnType) -> Type {
    let ReturnType::Type(_, declared) = output else { return parse_quote!(()) };
    let mut result = Type::clone(declared);
    InferOpaque.visit_type_mut(&mut result);
    result
}

pub fn is_never(ty: &Type) -> bool {
    matches!(ungrouped(ty), Type::Never(_))
}

/// A closure that ends the body takes its signature from an `impl Fn(..)` result, and `_` has none
/// to give. A reference that is on its way to being a `&dyn Fn(..)` gives the same.
pub fn guide_returned_closure(deep: &TokenStream, function: &mut ItemFn) {
    let Some(mut bound) = closure_bound(&function.sig.output).cloned() else { return };
    InferOpaque.visit_trait_bound_mut(&mut bound);
    if let Some(Stmt::Expr(closure @ Expr::Closure(_), None)) = function.block.stmts.last_mut() {
        *closure = Expr::Verbatim(quote_spanned! {Span::mixed_site()=>
            let mut __returned = #deep::None;
            let _: &mut dyn #bound = __returned.insert(#closure);
            __returned.unwrap()
        });
    }
}

/// The `Fn(A) -> B` of `-> impl Fn(A) -> B`.
fn closure_bound(output: &ReturnType) -> Option<&TraitBound> {
    let ReturnType::Type(_, declared) = output else { return None };
    let Type::ImplTrait(opaque) = ungrouped(declared) else { return None };
    opaque.bounds.iter().find_map(|bound| {
        let TypeParamBound::Trait(bound) = bound else { return None };
        let name = &bound.path.segments.last()?.ident;
        (name == "Fn" || name == "FnMut" || name == "FnOnce").then_some(bound)
    })
}

/// Looks through the invisible parentheses around a `$fragment`.
fn ungrouped(ty: &Type) -> &Type {
    if let Type::Group(group) = ty { ungrouped(&group.elem) } else { ty }
}

struct InferOpaque;

impl VisitMut for InferOpaque {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        match ty {
            Type::ImplTrait(_) => *ty = parse_quote!(_),
            _ => visit_mut::visit_type_mut(self, ty),
        }
    }
}
