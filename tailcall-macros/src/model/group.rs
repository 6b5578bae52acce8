//! The functions under one attribute, and the item that holds them.

use super::function::Function;
use super::options::{Mark, Options};
use super::syntax;
use crate::diagnostics;
use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use std::collections::HashSet;
use std::mem::take;
use syn::{
    Block, Error, Generics, ImplItem, Item, ItemImpl, ItemMod, ItemTrait, Path, TraitItem, Type,
    Visibility, parse_quote,
};

/// A lone function is a group of one.
pub struct Group {
    pub home: Home,
    pub open: bool,
    pub members: Vec<Function>,
    pub runtime: Path,
    /// A module's other items, each with the number of members above it.
    pub items: Vec<(usize, Item)>,
}

/// Where the members live, which decides how they name each other.
pub enum Home {
    /// A lone function with no sign of `Self`.
    Free,
    /// A lone function in some `impl` or trait.
    Associated,
    Closure,
    Module,
    Impl(Box<ImplHeader>),
    /// With the path by which the trait names itself.
    Trait(Path),
}

pub struct ImplHeader {
    pub attrs: Vec<syn::Attribute>,
    pub generics: Generics,
    pub trait_path: Option<Path>,
    pub self_ty: Type,
    /// The macros that stand among its items.
    pub invocations: Vec<syn::Macro>,
}

impl ImplHeader {
    pub fn of(block: &ItemImpl) -> Self {
        let outer = |attribute| syn::Attribute { style: syn::AttrStyle::Outer, ..attribute };
        let invocations = block.items.iter().filter_map(|item| match item {
            ImplItem::Macro(item) => Some(item.mac.clone()),
            _ => None,
        });
        Self {
            attrs: block.attrs.iter().cloned().map(outer).collect(),
            generics: block.generics.clone(),
            trait_path: block.trait_.clone().map(|(path, _)| path),
            self_ty: (*block.self_ty).clone(),
            invocations: invocations.collect(),
        }
    }
}

impl Home {
    /// Whether members are called by their bare names.
    pub fn has_free_members(&self) -> bool {
        matches!(self, Self::Free | Self::Module)
    }

    pub fn is_lone(&self) -> bool {
        matches!(self, Self::Free | Self::Associated | Self::Closure)
    }

    /// Whether a type of this [shape](super::types::shape) is `Self`, by that name or spelled out.
    pub fn is_self(&self, shape: &str) -> bool {
        shape == "Self"
            || matches!(self, Self::Impl(it) if super::types::shape(&it.self_ty) == shape)
    }

    pub fn is_trait_impl(&self) -> bool {
        matches!(self, Self::Impl(header) if header.trait_path.is_some())
    }

    pub fn trait_path(&self) -> Option<&Path> {
        match self {
            Self::Impl(header) => header.trait_path.as_ref(),
            Self::Trait(path) => Some(path),
            _ => None,
        }
    }
}

/// The marked item, less its functions.
pub enum Container {
    None,
    Module(ItemMod),
    Impl(ItemImpl),
    Trait(ItemTrait),
}

impl Group {
    pub fn read(mark: Mark, options: Options, item: Item) -> Result<(Self, Container), Error> {
        let mut members = Vec::new();
        let mut others = Vec::new();
        let (home, container) = match item {
            Item::Fn(function) => {
                let mut function = Function::new(
                    function.attrs,
                    function.vis,
                    function.sig,
                    Some(*function.block),
                );
                let home = if function.seems_associated(mark == Mark::TailRecursive) {
                    Home::Associated
                } else {
                    Home::Free
                };
                members.push(function);
                (home, Container::None)
            }
            _ if mark == Mark::TailRecursive => return Err(diagnostics::not_a_function()),
            Item::Mod(mut module) => {
                let Some((_, items)) = &mut module.content else {
                    return Err(diagnostics::module_in_a_file(&module.ident));
                };
                for item in items {
                    match item {
                        Item::Fn(function) => {
                            let stmts = take(&mut function.block.stmts);
                            let syn::ItemFn { attrs, vis, sig, block, .. } = function.clone();
                            members.push(Function::new(
                                attrs,
                                vis,
                                sig,
                                Some(Block { stmts, ..*block }),
                            ));
                        }
                        other => others.push((members.len(), other.clone())),
                    }
                }
                (Home::Module, Container::Module(module))
            }
            Item::Impl(block) => {
                for item in &block.items {
                    if let ImplItem::Fn(function) = item {
                        let syn::ImplItemFn { attrs, vis, sig, block, .. } = function.clone();
                        members.push(Function::new(attrs, vis, sig, Some(block)));
                    }
                }
                (Home::Impl(Box::new(ImplHeader::of(&block))), Container::Impl(block))
            }
            Item::Trait(_) if !options.open => return Err(diagnostics::closed_trait()),
            Item::Trait(definition) => {
                for item in &definition.items {
                    if let TraitItem::Fn(syn::TraitItemFn { attrs, sig, default, .. }) = item {
                        members.push(Function::new(
                            attrs.clone(),
                            Visibility::Inherited,
                            sig.clone(),
                            default.clone(),
                        ));
                    }
                }
                let (name, (_, arguments, _)) =
                    (&definition.ident, definition.generics.split_for_impl());
                (Home::Trait(parse_quote!(#name #arguments)), Container::Trait(definition))
            }
            _ => return Err(diagnostics::wrong_item()),
        };
        let open = options.open || (mark == Mark::Trampoline && home.is_lone());
        // A boxed future is a result like any other to an open function, and to one that names no
        // member.
        let names: HashSet<String> = members.iter().map(Function::name).collect();
        for member in &mut members {
            let is_member = |name: &Ident| names.contains(&syntax::name(name));
            member.unbox(|body| {
                !open && (home.is_lone() || syntax::any_ident(body.to_token_stream(), is_member))
            });
        }
        Ok((Self { home, open, members, runtime: options.runtime, items: others }, container))
    }
}

impl Container {
    /// Puts the members' expansions where the members stood, between `first` and `last`.
    pub fn fill(
        self,
        first: TokenStream,
        members: Vec<TokenStream>,
        last: TokenStream,
    ) -> TokenStream {
        let mut members = members.into_iter();
        macro_rules! fill {
            ($items:expr, $Item:ident) => {{
                for item in $items.iter_mut().filter(|item| matches!(item, $Item::Fn(_))) {
                    *item = $Item::Verbatim(members.next().unwrap_or_default());
                }
                $items.insert(0, $Item::Verbatim(first));
                $items.push($Item::Verbatim(last));
            }};
        }
        match self {
            Self::None => members.chain([first, last]).collect(),
            Self::Module(mut module) => {
                if let Some((_, items)) = &mut module.content {
                    fill!(items, Item);
                }
                module.into_token_stream()
            }
            Self::Impl(mut block) => {
                fill!(block.items, ImplItem);
                block.into_token_stream()
            }
            Self::Trait(mut definition) => {
                fill!(definition.items, TraitItem);
                definition.into_token_stream()
            }
        }
    }
}
