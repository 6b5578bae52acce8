//! Rewrites each site of a body as the plan says. The rest of the body stays as it was written.

use super::body::Lowering;
use super::names::{self, Runtime, near};
use super::{checks, exit, receiver};
use crate::analysis::{self, Action, Position, Site, Tail, Visitor};
use crate::model::{Call, Callee, syntax, types};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Block, Expr};

/// The statements that evaluate a tail call's operands, and the expression that then leaves.
pub struct Departure {
    pub prepare: TokenStream,
    pub transfer: TokenStream,
}

impl From<TokenStream> for Departure {
    fn from(transfer: TokenStream) -> Self {
        Self { prepare: TokenStream::new(), transfer }
    }
}

pub fn rewrite(lowering: &mut Lowering<'_>, member: usize) -> Block {
    let mut function = lowering.group.members[member].clone();
    let actions = lowering.plan.actions[member].iter();
    analysis::walk(&mut function, &mut Rewriter { lowering, member, actions });
    function.body.unwrap_or_else(|| syn::parse_quote!({}))
}

struct Rewriter<'a, 'l> {
    lowering: &'a mut Lowering<'l>,
    member: usize,
    actions: std::slice::Iter<'l, Action>,
}

impl Visitor for Rewriter<'_, '_> {
    fn site(&mut self, mut site: Site<'_>) -> bool {
        let (lowering, caller) = (&mut *self.lowering, self.member);
        let action = self.actions.next().copied().unwrap_or(Action::Keep);
        if let Action::Jump(callee) | Action::ExitTo(callee) = action {
            checks::confirm_member(lowering, callee, &mut site);
        }
        let call = Call::of(site.expr);
        let Departure { prepare, transfer } = match (action, call) {
            (Action::KeepMember(callee), _) => {
                return lowering.unit.decoys.contains(&callee) && bypass_decoy(site.expr);
            }
            (Action::Check(check), _) => return checks::confirm_ordinary(lowering, check, site),
            (Action::Return, Some(call)) => refused(&lowering.rt, call, &site).into(),
            (Action::Jump(callee), Some(call)) => visible_jump(lowering, caller, callee, call),
            (Action::ExitTo(callee), Some(call)) => {
                exit::to_member(lowering, caller, callee, call, &site).into()
            }
            (Action::Exit(kind), Some(call)) => {
                exit::to_outsider(lowering, caller, kind, call, &site).into()
            }
            _ => return false,
        };
        let rt = &lowering.rt;
        // The call did not diverge, so the `return` or the statements around it were not dead code.
        let is_marked_statement = |tail: Tail| site.marker.is_some() && tail.discarded;
        let must_not_diverge = matches!(site.position, Position::Tail(tail) if tail.wrapped && !is_marked_statement(tail));
        let transfer = match site.position {
            Position::Tail(tail) if must_not_diverge && tail.discarded => {
                quote!(if true { #transfer })
            }
            _ if must_not_diverge => quote!(if true { #transfer } else { #rt::unreachable() }),
            // Behind a `loop`, Clippy does not see an exit that makes the user's `else` redundant.
            _ => quote!(loop { #transfer }),
        };
        let stop = call.and_then(|call| breakpoint(rt, call));
        let attributes = syntax::call_attributes(site.expr);
        let span = call.map_or_else(Span::call_site, |call| near(call.span()));
        *site.expr =
            Expr::Verbatim(quote_spanned!(span=> #(#attributes)* { #stop #prepare #transfer }));
        true
    }
}

/// A debugger skips a macro's code, so a call that only moves values would leave its line empty.
fn breakpoint(rt: &Runtime<'_>, call: Call<'_>) -> Option<TokenStream> {
    let only_moves =
        |operand| syntax::as_ident(operand).is_some() || matches!(operand, Expr::Lit(_));
    let stop = quote_spanned!(call.span()=> breakpoint());
    call.operands().all(only_moves).then(|| quote!({ use #rt::breakpoint; #stop; }))
}

/// An ordinary call, unless the callee may be an open function value, which has no such call.
fn refused(rt: &Runtime<'_>, call: Call<'_>, site: &Site<'_>) -> TokenStream {
    let (expr, args) = (&*site.expr, call.args.iter());
    let callee = match call.callee {
        Callee::Value(value) => value.to_token_stream(),
        Callee::Path(path)
            if path.path.get_ident().is_some_and(|name| site.scope.is_variable(name)) =>
        {
            path.to_token_stream()
        }
        _ => return quote!(return #expr),
    };
    quote!(let _ = (&#callee, #(#args),*); return #rt::unreachable())
}

fn visible_jump(
    lowering: &mut Lowering<'_>,
    caller: usize,
    callee: usize,
    call: Call<'_>,
) -> Departure {
    let members = &lowering.group.members;
    let shape = |member: usize| members[member].receiver_type().map(|ty| types::shape(&ty));
    let (span, args) = (call.span(), call.args);
    let (receiver, args) = match call.receiver() {
        Some(receiver) if syntax::is_self(receiver) && shape(caller) == shape(callee) => {
            (None, quote!(#receiver, #args))
        }
        receiver => (receiver.map(ToTokens::to_token_stream), quote!(#args)),
    };
    let Departure { prepare, transfer } =
        jump(lowering, Some(caller), callee, receiver.as_ref(), &args, span);
    let check = call
        .bare_name()
        .filter(|_| lowering.plan.has_macros[caller])
        .map(|name| checks::is_one_item(&lowering.rt, name));
    Departure { prepare: quote!(#check #prepare), transfer }
}

/// Jumps to `callee`. A `receiver` is one that still needs a method call's adjustments.
pub fn jump(
    lowering: &mut Lowering<'_>,
    caller: Option<usize>,
    callee: usize,
    receiver: Option<&TokenStream>,
    args: &TokenStream,
    span: Span,
) -> Departure {
    let function = &lowering.group.members[callee];
    let (borrow, packed) = match receiver {
        Some(receiver) => receiver::adjust(lowering, callee, receiver, args, span),
        None => {
            let mut pack = lowering.jumps.packer(function.arity());
            pack.set_span(near(span));
            (TokenStream::new(), quote_spanned!(near(span)=> #pack(#args)))
        }
    };
    let stand_in = checks::stand_in(lowering, caller, callee, span);
    let Departure { prepare, transfer } =
        lowering.jumps.jump(&lowering.rt, caller, callee, &packed);
    Departure { prepare: quote!(#stand_in #borrow #prepare), transfer }
}

/// Points a bare name at the real function.
fn bypass_decoy(expr: &mut Expr) -> bool {
    let mut callee = Call::expr_mut(expr);
    loop {
        callee = match callee {
            Expr::Call(call) => &mut call.func,
            Expr::Group(group) => &mut group.expr,
            Expr::Paren(paren) => &mut paren.expr,
            Expr::Path(function) if function.path.segments.len() == 1 => {
                let name = &mut function.path.segments[0].ident;
                *name = names::alias(name);
                return true;
            }
            _ => return false,
        }
    }
}
