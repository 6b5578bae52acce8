//! A pending call of a method. Only the method knows how it takes its receiver, so a closure that
//! calls its step captures the receiver, and the compiler borrows or moves it to suit.
//!
//! ```text
//! table[i].run(x)
//!
//! match &table[i] { part => {
//!     let later = later();
//!     if false { return (*part).run(later.arguments().0) }
//!     later.to(closure(|x, cx| (*part).__run_step(x, cx))).with(x)
//! } }
//! ```

use crate::calls::Scope;
use crate::expand::caller::Caller;
use crate::expand::names::{self, Runtime, generated, local, local_at};
use crate::expand::{paths, proofs};
use crate::model::{Call, Function, syntax, types};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use std::convert::identity;
use syn::Expr;

/// Where a call's operands stand.
pub struct Operands<'a> {
    pub caller: &'a Caller<'a>,
    pub scope: &'a Scope,
    pub rt: Runtime<'a>,
    pub span: Span,
}

/// `member` is what a call by a path, such as `Self::run(self)`, was taken to mean.
pub fn pending(operands: &Operands<'_>, call: Call<'_>, member: Option<&Function>) -> TokenStream {
    let (Some(receiver), Some(name)) = (call.operands().next(), call.name()) else {
        return TokenStream::new();
    };
    let (span, args): (_, Vec<&Expr>) = (operands.span, call.operands().skip(1).collect());
    let Receiver { place, evaluated, indices } = operands.receiver(receiver, &args);
    let (arity, turbofish, [later, sample]) =
        (operands.arity(args.len()), call.turbofish(), ["later", "sample"].map(local));

    let values = names::fields(&local_at("sample", span), args.len(), span);
    let real = operands.caller.give(&match call.path().zip(member) {
        Some((path, member)) => {
            let (rt, name) = (&operands.rt, generated(member.ident()));
            let marked = paths::past_body(operands.caller.group, &quote!(#name #turbofish));
            quote_spanned!(span=> #rt::same(#path, #marked)(#place, #(#values),*))
        }
        None => quote_spanned!(span=> #place.#name #turbofish(#(#values),*)),
    });
    let proofs = operands.proofs(&place, name, &args);

    let (parameters, step) = (closure_parameters(args.len()), names::step(name));
    let capture = syntax::as_ident(&place).map(|_| quote_spanned!(span=> move));
    let body = quote_spanned! {span=>
        { #(let #indices = #indices;)* #place.#step #turbofish(#parameters) }
    };
    let callee =
        quote_spanned!(span=> #arity::closure(#[inline(always)] #capture |#parameters| #body));
    let made = if operands.can_wait(receiver, &args) {
        operands.arguments_first(&callee, receiver, &args)
    } else {
        quote_spanned!(span=> #later.to(#callee).with(#(#args),*))
    };
    let code = quote_spanned!(span=> {
        let #later = #arity::later();
        if false { let #sample = #later.arguments(); #real }
        #proofs
        #made
    });
    // `match` keeps temporaries alive until the arguments have been evaluated.
    evaluated
        .into_iter()
        .fold(code, |inner, (name, value)| quote_spanned!(span=> match #value { #name => #inner }))
}

/// A receiver as a place with nothing left to evaluate.
struct Receiver {
    place: Expr,
    /// What was evaluated to get there, last first.
    evaluated: Vec<(Ident, TokenStream)>,
    /// Those of them that the closure has to own.
    indices: Vec<Ident>,
}

impl Operands<'_> {
    fn receiver(&self, receiver: &Expr, args: &[&Expr]) -> Receiver {
        let (rt, span) = (&self.rt, self.span);
        let root = syntax::projections(receiver).last().and_then(syntax::as_ident);
        let declared = root.and_then(|root| self.caller.function.param_type(root));
        let is_mutable = declared.is_some_and(|ty| types::is_mut_reference(&ty));
        // In `vm.op.run(vm)`, a closure would borrow an `op` that the call only copies.
        let lends_owner = is_mutable
            && syntax::base_of(receiver).is_some()
            && args.iter().any(|arg| syntax::as_ident(arg) == root);

        let (mut place, mut evaluated, mut indices) = (receiver.clone(), Vec::new(), Vec::new());
        let mut part = &mut place;
        loop {
            let name = local(format_args!("part{}", evaluated.len()));
            let (value, rest) = match part {
                _ if self.is_boxed_field(receiver) => (part.to_token_stream(), quote!(#name)),
                _ if lends_owner => {
                    let copy = quote_spanned!(span=> #rt::Place(&#part).copy_or_borrow());
                    (quote_spanned!(span=> { use #rt::PlaceFallback as _; #copy }), quote!(#name))
                }
                // Indexing borrows to suit the method, so if it may be mutable it waits for it.
                Expr::Index(index)
                    if !is_mutable || matches!(syntax::peel(&index.index), Expr::Reference(_)) =>
                {
                    (quote_spanned!(span=> &#index), quote_spanned!(span=> (*#name)))
                }
                _ if !syntax::is_place(part) => {
                    (syntax::peel(part).to_token_stream(), quote!(#name))
                }
                _ => {
                    part = match part {
                        Expr::Index(index) => {
                            let position =
                                std::mem::replace(&mut *index.index, syn::parse_quote!(#name.0));
                            evaluated.push((name.clone(), quote!(#rt::Moved(#position))));
                            indices.push(name);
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
            *part = syn::parse_quote!(#rest);
            evaluated.push((name, quote_spanned!(span=> (#value))));
            break;
        }
        Receiver { place, evaluated, indices }
    }

    /// Proves that the step belongs to the method that the call finds. The closure reaches the
    /// receiver late, so if an argument could tell, this also proves that doing so runs no user
    /// code.
    fn proofs(&self, place: &Expr, name: &Ident, args: &[&Expr]) -> TokenStream {
        let (rt, span, [receiver, level]) =
            (&self.rt, self.span, ["receiver", "level"].map(|name| local_at(name, self.span)));
        let owner = quote_spanned!(span=> #level.owner());
        let no_doubt = proofs::inherent::no_doubt(rt, name, &owner, &self.caller.type_parameters());
        let [later, sample] = ["later", "sample"].map(local);
        let values = names::fields(&sample, args.len(), Span::call_site())
            .iter()
            .rfold(quote!(#later.result()), |rest, argument| quote!((#argument, #rest)));
        let (question, name) = (names::question(name), generated(name));
        let mut dead = quote_spanned! {span=>
            let #receiver = &#place;
            let #level = #rt::find_open!(#receiver, #question);
            #rt::no_rival!(#receiver, #rt::open_receiver(&#level), #name);
            #no_doubt;
            use #rt::LastLevel as _;
            let #sample = #later.arguments();
            #level.is_called_with(#values);
        };
        let mut live = TokenStream::new();
        if !only_read(args) {
            dead.extend(quote_spanned!(span=> #rt::is_reached_by_pointers(&#level, #receiver);));
            for part in syntax::projections(place) {
                if let Expr::Index(syn::ExprIndex { expr, index, .. }) = part {
                    live = quote_spanned! {span=>
                        #rt::IndexedAsSlice::check_bounds(&#expr, &#index);
                        #live
                    };
                } else if let Some(base) = syntax::base_of(part) {
                    dead.extend(self.no_own_deref(base, identity));
                }
            }
        }
        let dead = proofs::for_types_only(&dead, span);
        quote!(#dead #live)
    }

    /// Proves that only standard pointers stand between `place` and what it leads to. `excuse`
    /// may overrule the verdict.
    pub fn no_own_deref(
        &self,
        place: &impl ToTokens,
        excuse: impl Fn(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let (rt, span) = (&self.rt, self.span);
        let target = quote_spanned! {span=>
            #rt::first_level(&#place).past_pointer().past_pointer().past_pointer()
        };
        let demand = proofs::demand(
            rt,
            "NoOwnDeref",
            &excuse(quote_spanned!(span=> #target.dereferences())),
            span,
        );
        quote_spanned!(span=> { use #rt::LastLevel as _; #demand; })
    }

    /// Capturing a variable would keep the arguments from reading it, as in `self.go(self.pc)`.
    /// If they cannot change it, nobody can tell that it is captured after them.
    pub fn can_wait(&self, subject: &Expr, args: &[&Expr]) -> bool {
        let (tokens, mut parts) = (quote!(#(#args),*), syntax::projections(subject));
        let root = parts.clone().last().and_then(syntax::as_ident);
        root.filter(|_| parts.all(|part| !matches!(part, Expr::Index(_)))).is_some_and(|root| {
            let is_constant = syntax::as_ident(subject).is_some()
                && self.scope.lookup(root).map_or(root == "self", |it| !it.is_mutable());
            let reads_subject = syntax::mentions(&tokens, &root.to_string())
                && syntax::text(&tokens).contains(&syntax::text(syntax::peel(subject)));
            reads_subject && (is_constant || only_read(args))
        })
    }

    /// Supplies `later` with the arguments, which may read `subject` but not change it, and then
    /// `callee`.
    pub fn arguments_first(
        &self,
        callee: &TokenStream,
        subject: &Expr,
        args: &[&Expr],
    ) -> TokenStream {
        let [later, held, call] = ["later", "held", "call"].map(local);
        quote_spanned! {self.span=>
            let #held = &#subject;
            let #call = #later.with(#(#args),*);
            let _ = &*#held;
            #call.to(#callee)
        }
    }

    /// A closure that moves a field out of a `Box` captures the whole box, which the arguments may
    /// still read, and whose other fields have to be dropped first. So the site moves the field.
    pub fn is_boxed_field(&self, expr: &Expr) -> bool {
        let Expr::Field(field) = syntax::peel(expr) else { return false };
        let owner = syntax::as_ident(&field.base)
            .and_then(|it| self.scope.parameter_type(self.caller.function, it));
        owner.is_some_and(|ty| types::is_box(&ty))
    }

    pub fn arity(&self, arguments: usize) -> TokenStream {
        names::arity(&self.rt, arguments, self.span)
    }
}

/// Whether evaluating the arguments is sure to change nothing.
pub fn only_read(args: &[&Expr]) -> bool {
    args.iter().all(|arg| only_reads(arg))
}

fn only_reads(expr: &Expr) -> bool {
    match syntax::peel(expr) {
        Expr::Lit(_) | Expr::Path(_) => true,
        Expr::Field(field) => only_reads(&field.base),
        Expr::Unary(unary) => only_reads(&unary.expr),
        Expr::Cast(cast) => only_reads(&cast.expr),
        Expr::Reference(borrow) => only_reads(&borrow.expr),
        Expr::Index(index) => only_reads(&index.expr) && only_reads(&index.index),
        Expr::Range(range) => range.start.iter().chain(&range.end).all(|end| only_reads(end)),
        Expr::Binary(binary) => {
            let op = syntax::text(&binary.op);
            let assigns = op.ends_with('=') && !matches!(&*op, "==" | "!=" | "<=" | ">=");
            !assigns && only_reads(&binary.left) && only_reads(&binary.right)
        }
        Expr::Tuple(syn::ExprTuple { elems, .. }) | Expr::Array(syn::ExprArray { elems, .. }) => {
            elems.iter().all(only_reads)
        }
        Expr::Call(call) => {
            syntax::as_ident(&call.func).is_some_and(|it| it == "Some" || it == "Ok" || it == "Err")
                && call.args.iter().all(only_reads)
        }
        _ => false,
    }
}

pub fn closure_parameters(arguments: usize) -> TokenStream {
    let (cx, arguments) = (local("cx"), (0..arguments).map(names::argument));
    quote!(#(#arguments,)* #cx)
}
