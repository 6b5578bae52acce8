//! A signature's types, in a form that can be written in another function's signature.

use super::function::Function;
use super::{syntax, types};
use proc_macro2::{Ident, Span};
use quote::format_ident;
use syn::{Generics, Lifetime, Type, parse_quote};

#[derive(Clone)]
pub struct Types {
    /// With a parameter for the lifetime that the result elides.
    pub generics: Generics,
    /// The receiver's comes first.
    pub params: Vec<Type>,
    pub names: Vec<Option<Ident>>,
    pub output: Type,
}

impl Types {
    pub fn of(function: &Function) -> Self {
        let mut types = Self {
            generics: function.sig.generics.clone(),
            params: function.param_types().collect(),
            names: (0..function.arity()).map(|index| function.param_ident(index)).collect(),
            output: function.output(),
        };
        types.name_elided_output(function.receiver().is_some());
        types
    }

    /// Gives each `impl Trait` a type parameter. They are numbered in the order of their bounds
    /// and names, so that members agree on them whatever the order of their parameters.
    pub fn name_impl_traits(mut self) -> Self {
        let mut order: Vec<_> = self
            .params
            .iter_mut()
            .zip(&self.names)
            .filter(|(ty, _)| types::has_impl_trait(ty))
            .collect();
        order.sort_by_cached_key(|(ty, name)| {
            (
                syntax::text(ty).split_once("impl").map(|(_, bounds)| bounds.to_owned()),
                (*name).clone(),
            )
        });
        let mut count = 0_usize;
        for (ty, _) in order {
            types::replace_impl_traits(ty, |anonymous| {
                let (name, bounds) = (format_ident!("Impl{count}_"), &anonymous.bounds);
                count += 1;
                self.generics.params.push(parse_quote!(#name: #bounds));
                parse_quote!(#name)
            });
        }
        self
    }

    fn name_elided_output(&mut self, has_receiver: bool) {
        let Some(source) = self.elision_source(has_receiver) else { return };
        if !types::lifetimes(&self.output).iter().any(|(_, lifetime)| types::is_anonymous(lifetime))
        {
            return;
        }
        let mut name = Lifetime::new("'result_", Span::call_site());
        let mut first = true;
        types::for_each_lifetime(&mut self.params[source], |_, lifetime| {
            if !std::mem::take(&mut first) {
                return;
            }
            if types::is_anonymous(lifetime) {
                *lifetime = name.clone();
                self.generics.params.insert(0, parse_quote!(#name));
            }
            name = lifetime.clone();
        });
        types::for_each_lifetime(&mut self.output, |_, lifetime| {
            if types::is_anonymous(lifetime) {
                *lifetime = name.clone();
            }
        });
    }

    /// The parameter whose first lifetime an elided one in the result would stand for.
    pub fn elision_source(&self, has_receiver: bool) -> Option<usize> {
        let mut borrowing = (0..self.params.len())
            .filter(|&index| !types::lifetimes(&self.params[index]).is_empty());
        borrowing.next().filter(|&first| (has_receiver && first == 0) || borrowing.next().is_none())
    }
}
