//! Puts one function's body behind the check.

use super::parameters::{self, Parameter};
use super::{has_attribute, mentions, result};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Item, ItemFn, Stmt, Type};

/// `deep` is the path of the runtime's module.
pub fn add_check(deep: &TokenStream, function: &mut ItemFn) {
    let is_async = function.sig.asyncness.is_some();
    if !is_async {
        CheckAsyncBlocks(deep).visit_block_mut(&mut function.block);
    }
    result::guide_returned_closure(deep, function);
    let keeps_caller = has_attribute(&function.attrs, "track_caller") && can_be_copied(function);
    let body = Body {
        deep,
        parameters: parameters::take(&mut function.sig),
        capture_self: parameters::capture_self(&function.sig),
        result: result::written(&function.sig.output),
        block: &function.block,
    };
    let checked = if is_async {
        body.in_a_future()
    } else if keeps_caller {
        // A closure cannot inherit the caller's location, so it gets only the calls that move.
        let (in_place, in_a_closure) = (body.in_place(), body.in_a_closure());
        quote!(if #deep::can_stay() { #in_place } else { #in_a_closure })
    } else {
        body.in_a_closure()
    };
    function.block.stmts = vec![verbatim(checked)];
}

struct Body<'a> {
    deep: &'a TokenStream,
    parameters: Vec<Parameter>,
    capture_self: Option<TokenStream>,
    result: Type,
    block: &'a Block,
}

impl Body<'_> {
    /// ```text
    /// fn f(&self, n: u8, (a, _): P) -> R { body }
    /// fn f(&self, n: u8, __arg1: P) -> R { enter(n, __arg1, move |n, (a, _)| -> R { body }) }
    /// ```
    fn in_a_closure(&self) -> TokenStream {
        let arguments = self.parameters.iter().map(Parameter::argument);
        let patterns = self.parameters.iter().map(Parameter::closure_parameter);
        let (enter, result) = (self.enter(), &self.result);
        let mut block = self.block.clone();
        block.stmts.splice(0..0, self.capture_self.clone().map(verbatim));
        quote!(#enter __enter(#(#arguments,)* move |#(#patterns),*| -> #result #block))
    }

    /// The runtime's `checked`, for this number of arguments. If the closure captured them, every
    /// call would store them in memory. Passed one by one, they stay in registers.
    fn enter(&self) -> TokenStream {
        let (deep, span) = (self.deep, Span::mixed_site());
        let numbered = |stem: &str| -> Vec<Ident> {
            (0..self.parameters.len()).map(|n| format_ident!("{stem}{n}", span = span)).collect()
        };
        let (values, types) = (numbered("__value"), numbered("Value"));
        let signature = quote_spanned! {span=>
            <#(#types,)* Output>(
                #(#values: #types,)*
                __body: impl #deep::FnOnce(#(#types),*) -> Output,
            ) -> Output
        };
        quote_spanned! {span=>
            #[inline(always)]
            fn __enter #signature {
                if #deep::has_room() { __body(#(#values),*) } else { __make_room(#(#values,)* __body) }
            }
            #[cold]
            #[inline(never)]
            fn __make_room #signature {
                #deep::make_room(move || __body(#(#values),*))
            }
        }
    }

    /// ```text
    /// async fn f(n: u8) -> R { body }
    /// async fn f(n: u8) -> R { CheckedFuture::new(async move { let n = n; body }).await }
    /// ```
    fn in_a_future(&self) -> TokenStream {
        let Self { deep, capture_self, result, .. } = self;
        // An `async` block takes its type from its first `return`, and coerces the rest to that.
        let declare_result = (!result::is_never(result)).then(|| {
            quote_spanned! {Span::mixed_site()=>
                if let #deep::Some(__result) = #deep::None::<#result> {
                    return __result;
                }
            }
        });
        let in_place = self.in_place();
        quote! {
            #deep::CheckedFuture::new(async move { #declare_result #capture_self #in_place }).await
        }
    }

    /// The arm drops the temporaries of the last expression before the parameters, in any edition.
    fn in_place(&self) -> TokenStream {
        let (bindings, block) = (self.parameters.iter().map(Parameter::binding), self.block);
        quote!(#(#bindings)* match () { () => #block })
    }
}

fn verbatim(tokens: TokenStream) -> Stmt {
    Stmt::Expr(Expr::Verbatim(tokens), None)
}

/// Whether two copies of the body would act as one: it has no state, and makes no type or `impl`.
fn can_be_copied(function: &ItemFn) -> bool {
    let unique = ["static", "thread_local", "impl", "struct", "enum", "no_mangle", "export_name"];
    !mentions(&function.block, &unique) && !mentions(&function.sig.output, &["impl"])
}

/// An `async` block runs after its function has returned, so it needs a check of its own.
struct CheckAsyncBlocks<'a>(&'a TokenStream);

impl VisitMut for CheckAsyncBlocks<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if let Expr::Async(future) = expr {
            let (deep, attributes) = (self.0, std::mem::take(&mut future.attrs));
            let (inner, outer): (Vec<_>, _) =
                attributes.into_iter().partition(|it| matches!(it.style, syn::AttrStyle::Inner(_)));
            future.attrs = inner;
            *expr = Expr::Verbatim(quote!(#(#outer)* #deep::CheckedFuture::new(#future)));
        } else {
            visit_mut::visit_expr_mut(self, expr);
        }
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}
}
