//! Turns a call into a value that makes it later, with the callee and arguments evaluated in order.

use super::names::{self, Runtime, local, near};
use super::twin;
use crate::analysis::{Binding, Kind, Scope, Site};
use crate::model::{Call, Callee, Function, syntax, types};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, ExprPath};

pub struct Deferring<'a> {
    call: Call<'a>,
    /// The caller and its scope, unless a macro hides them.
    surroundings: Option<(&'a Function, &'a Site<'a>)>,
    rt: TokenStream,
    span: Span,
}

impl<'a> Deferring<'a> {
    pub fn new(
        rt: &Runtime<'_>,
        call: Call<'a>,
        surroundings: Option<(&'a Function, &'a Site<'a>)>,
    ) -> Self {
        let span = near(call.span());
        Self { call, surroundings, rt: rt.at(span), span }
    }

    pub fn build(&self, kind: Kind) -> TokenStream {
        match (kind, self.call.callee) {
            (_, Callee::Method(_)) => self.method(),
            (Kind::Value, Callee::Path(path)) => self.value(&Expr::Path(path.clone())),
            (_, Callee::Value(value)) => self.value(value),
            (_, Callee::Path(path)) => {
                let scope = self.surroundings.map(|(_, site)| site.scope);
                self.by_pointer(&pointer_to(&self.rt, kind, path, scope))
            }
        }
    }

    fn by_pointer(&self, pointer: &TokenStream) -> TokenStream {
        let (rt, args) = (&self.rt, self.call.args);
        let mut count = Literal::usize_unsuffixed(args.len());
        count.set_span(self.span);
        let given = quote_spanned!(self.span=> #rt::Counted::<#count, _>(#rt::ThisCall(())));
        let step = quote_spanned!(self.span=> #rt::ArgumentCount::step(#pointer, #given));
        let arity = self.arity(args.len());
        quote_spanned!(self.span=> #arity::pointer(#step).with(#args))
    }

    /// Only the method knows how it takes its receiver, so a closure that calls its step
    /// captures the receiver, and the compiler borrows or moves it to suit.
    pub fn method(&self) -> TokenStream {
        let (Some(receiver), Some(name)) = (self.call.operands().next(), self.call.name()) else {
            return TokenStream::new();
        };
        let (span, args): (_, Vec<&Expr>) = (self.span, self.call.operands().skip(1).collect());
        let (place, evaluated) = self.receiver_place(receiver, &args);
        let (arity, step, turbofish) =
            (self.arity(args.len()), names::step(name), self.call.turbofish());
        let (parameters, capture) = (
            closure_parameters(args.len()),
            syntax::as_ident(&place).map(|_| quote_spanned!(span=> move)),
        );
        let call = quote_spanned!(span=> #place.#step #turbofish(#parameters));
        let callee =
            quote_spanned!(span=> #arity::closure(#[inline(always)] #capture |#parameters| #call));
        let deferred = self.with_arguments(&callee, receiver, &args);
        // `match` keeps temporaries alive until the arguments have been evaluated.
        evaluated.into_iter().rev().fold(
            deferred,
            |inner, (name, value)| quote_spanned!(span=> match #value { #name => #inner }),
        )
    }

    /// The receiver as a place with nothing left to evaluate, and what was evaluated to get there.
    fn receiver_place(&self, receiver: &Expr, args: &[&Expr]) -> (Expr, Vec<(Ident, TokenStream)>) {
        let root = syntax::projections(receiver).last().and_then(syntax::as_ident);
        let is_mutable = root.zip(self.surroundings).is_some_and(|(root, (caller, _))| {
            caller.param_type(root).is_some_and(|ty| types::is_mut_reference(&ty))
        });
        let (rt, whole) = (&self.rt, local("part"));
        let taken = if self.is_boxed_field(receiver) {
            Some(quote!(#receiver))
        } else if is_mutable
            && syntax::base_of(receiver).is_some()
            && args.iter().any(|arg| syntax::as_ident(arg) == root)
        {
            // In `vm.op.run(vm)`, a closure would borrow an `op` that the call only copies.
            let copy = quote_spanned!(self.span=> #rt::Place(&#receiver).copy_or_borrow());
            Some(quote_spanned!(self.span=> { use #rt::PlaceFallback as _; #copy }))
        } else {
            None
        };
        if let Some(value) = taken {
            return (syn::parse_quote!(#whole), vec![(whole, value)]);
        }
        let (mut place, mut evaluated) = (receiver.clone(), Vec::new());
        let mut part = &mut place;
        loop {
            let name = local(format_args!("part{}", evaluated.len()));
            let value = match part {
                // Indexing borrows to suit the method, so if it may be mutable it waits for it.
                Expr::Index(index)
                    if !is_mutable || matches!(syntax::peel(&index.index), Expr::Reference(_)) =>
                {
                    quote_spanned!(self.span=> &#index)
                }
                _ if !syntax::is_place(part) => syntax::peel(part).to_token_stream(),
                _ => {
                    part = match part {
                        Expr::Index(index) => {
                            let position = std::mem::replace(
                                &mut *index.index,
                                syn::parse_quote!({ #name }.0),
                            );
                            evaluated.insert(0, (name, quote!(#rt::Moved(#position))));
                            &mut index.expr
                        }
                        Expr::Field(field) => &mut field.base,
                        Expr::Unary(deref) => &mut deref.expr,
                        Expr::Paren(paren) => &mut paren.expr,
                        Expr::Group(group) => &mut group.expr,
                        _ => break,
                    };
                    continue;
                }
            };
            *part = if matches!(part, Expr::Index(_)) {
                syn::parse_quote_spanned!(self.span=> (*#name))
            } else {
                syn::parse_quote!(#name)
            };
            evaluated.insert(0, (name, quote_spanned!(self.span=> (#value))));
            break;
        }
        (place, evaluated)
    }

    fn value(&self, value: &Expr) -> TokenStream {
        let (rt, span, args): (_, _, Vec<&Expr>) =
            (&self.rt, self.span, self.call.args.iter().collect());
        let arity = self.arity(args.len());
        let is_pure = syntax::projections(value)
            .all(|part| syntax::is_place(part) && !matches!(part, Expr::Index(_)));
        let taken = match syntax::base_of(value) {
            None if syntax::as_ident(value).is_some() => {
                quote_spanned!(span=> #rt::Variable(#value).copy_or_move())
            }
            None => value.to_token_stream(),
            Some(_) if self.is_boxed_field(value) => value.to_token_stream(),
            Some(_) if is_pure => {
                let parameters = closure_parameters(args.len());
                let in_place = quote_spanned!(span=> |#parameters| (#value)(#parameters));
                quote_spanned!(span=> #rt::Place(&#value).try_copy().or(#arity::closure(#in_place)))
            }
            Some(_) => quote_spanned!(span=> #rt::Place(&#value).copy_or_borrow()),
        };
        let callee = quote_spanned!(span=> #arity::value(#taken).callee());
        // A place is borrowed for no longer than it has to be, so it never needs to wait.
        let deferred = match syntax::as_ident(value) {
            Some(_) => self.with_arguments(&callee, value, &args),
            None => quote_spanned!(span=> #callee.with(#(#args),*)),
        };
        // An `FnMut` needed its `mut` to be called in place, which moving it does not.
        let binding = syntax::as_ident(value)
            .zip(self.surroundings)
            .and_then(|(name, (_, site))| site.scope.lookup(name));
        let uses_mut = binding
            .filter(|binding| binding.is_mutable())
            .map(|_| quote_spanned!(span=> let _ = &mut #value;));
        quote_spanned!(span=> {
            use #rt::{PlaceFallback as _, ValueFallback as _, VariableFallback as _};
            #uses_mut
            #deferred
        })
    }

    /// Capturing a variable would keep the arguments from reading it, as in `self.go(self.pc)`.
    /// If they cannot change it, nobody can tell that it is captured after them.
    fn with_arguments(&self, callee: &TokenStream, subject: &Expr, args: &[&Expr]) -> TokenStream {
        let (span, tokens) = (self.span, quote!(#(#args),*));
        let mut parts = syntax::projections(subject);
        let root = parts
            .clone()
            .last()
            .and_then(syntax::as_ident)
            .filter(|_| parts.all(|part| !matches!(part, Expr::Index(_))));
        let can_wait = root.is_some_and(|root| {
            let binding = self.surroundings.and_then(|(_, site)| site.scope.lookup(root));
            let is_constant = syntax::as_ident(subject).is_some()
                && binding.map_or(root == "self", Binding::is_immutable_variable);
            let reads_subject = syntax::mentions(&tokens, &root.to_string())
                && syntax::text(&tokens).contains(&syntax::text(syntax::peel(subject)));
            reads_subject && (is_constant || args.iter().all(|arg| only_reads(arg)))
        });
        if !can_wait {
            return quote_spanned!(span=> #callee.with(#tokens));
        }
        let (arity, later) = (self.arity(args.len()), local("later"));
        quote_spanned!(span=> match #arity::later() {
            #later => {
                if false { #later.like(#callee); loop {} }
                #later.with(#tokens).to(#callee)
            }
        })
    }

    /// A closure that moves a field out of a `Box` captures the whole box, which the arguments may
    /// still read, and whose other fields have to be dropped first. So the site moves the field.
    fn is_boxed_field(&self, expr: &Expr) -> bool {
        let (Expr::Field(field), Some((caller, site))) = (syntax::peel(expr), self.surroundings)
        else {
            return false;
        };
        let owner = syntax::as_ident(&field.base)
            .and_then(|owner| site.scope.parameter_type(caller, owner));
        owner.is_some_and(|ty| types::is_box(&ty))
    }

    fn arity(&self, arguments: usize) -> TokenStream {
        names::arity(&self.rt, arguments, self.span)
    }
}

/// The step of the open function at `path`, as a function pointer.
pub fn pointer_to(
    rt: &TokenStream,
    kind: Kind,
    path: &ExprPath,
    scope: Option<&Scope>,
) -> TokenStream {
    let (mut path, span) = (path.clone(), near(syntax::last_ident(&path.path).span()));
    let last = path.path.segments.len() - 1;
    let segment = &mut path.path.segments[last];
    if kind == Kind::Associated {
        segment.ident = names::pointer(&segment.ident);
        return quote_spanned!(span=> #path());
    }
    twin::Lookup::new(rt, &path, scope).step()
}

/// Whether evaluating `expr` is sure to change no variable.
fn only_reads(expr: &Expr) -> bool {
    match syntax::peel(expr) {
        Expr::Lit(_) | Expr::Path(_) => true,
        Expr::Field(field) => only_reads(&field.base),
        Expr::Unary(unary) => only_reads(&unary.expr),
        Expr::Cast(cast) => only_reads(&cast.expr),
        Expr::Index(index) => only_reads(&index.expr) && only_reads(&index.index),
        Expr::Binary(binary) => {
            !syntax::text(&binary.op).ends_with('=')
                && only_reads(&binary.left)
                && only_reads(&binary.right)
        }
        _ => false,
    }
}

fn closure_parameters(arguments: usize) -> TokenStream {
    let (cx, arguments) = (local("cx"), (0..arguments).map(names::argument));
    quote!(#cx #(, #arguments)*)
}
