//! The facts about one body that planning needs.

use super::known;
use super::position::{Position, Work};
use super::resolve::{Kind, Resolver, Target};
use super::scope::Scope;
use super::walk::{self, Site, Visitor};
use crate::model::{Call, Function, Group, Marker, syntax, types};
use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;
use syn::{Expr, Macro};

#[derive(Default)]
pub struct Survey {
    /// One for each site, in the order of the walk.
    pub uses: Vec<Use>,
    /// It invokes a macro that may expand to a call.
    pub has_macros: bool,
    /// Such a macro is the last thing that it does.
    pub ends_in_macro: bool,
    /// Such a macro is given `{self}` in a string.
    pub quotes_self: bool,
    /// The members whose names those macros are given, or contain.
    pub mentioned: Vec<usize>,
    /// It calls something else by a member's name.
    pub shadows_member: bool,
    /// The compiler or a marker will report a mistake, which ours would only repeat.
    pub malformed: bool,
    /// Each `.await` in the function's own body.
    pub awaits: Vec<Span>,
    /// It has a `return`, a `?` or an `.await`.
    pub returns_early: bool,
}

pub struct Use {
    pub target: Target,
    pub position: Position,
    pub marker: Option<Marker>,
    pub in_nested_item: bool,
    /// `None` when the name is used as a value.
    pub call: Option<CallFacts>,
    /// Empty for a use that cannot be an error.
    pub tokens: TokenStream,
    pub guard: Option<Ident>,
    /// It has the name of a standard function, which an import may make it.
    pub may_be_standard: bool,
    /// Its path starts with the name of a primitive type, which a module may have too.
    pub in_primitive_type: bool,
}

#[derive(Clone, Copy, Default)]
pub struct CallFacts {
    pub arity: usize,
    pub awaited: bool,
    /// The first operand is `self`.
    pub keeps_receiver: bool,
    /// The path starts with `self::`.
    pub in_own_module: bool,
    /// An operand plainly borrows from the caller's frame.
    pub borrows_local: bool,
    /// A turbofish picks other generic arguments than the callee's own.
    pub other_generics: bool,
    /// Inference is sure to pick the caller's generic arguments.
    pub infers_own_generics: bool,
}

impl Use {
    /// The call, if it has to leave the function or stands where it could.
    pub fn tail_call(&self) -> Option<CallFacts> {
        let leaves = match (self.marker, self.position) {
            (_, Position::Before(Work::OtherBody(_))) | (Some(Marker::NonTail), _) => false,
            (Some(Marker::Tail), _) => true,
            (None, position) => position.is_tail(),
        };
        self.call.filter(|_| leaves)
    }
}

pub fn survey(group: &Group, resolver: &Resolver<'_>, function: &Function) -> Survey {
    let mut surveyor = Surveyor { group, resolver, function, survey: Survey::default() };
    walk::walk(&mut function.clone(), &mut surveyor);
    surveyor.survey
}

struct Surveyor<'a> {
    group: &'a Group,
    resolver: &'a Resolver<'a>,
    function: &'a Function,
    survey: Survey,
}

impl Visitor for Surveyor<'_> {
    fn site(&mut self, site: Site<'_>) -> bool {
        let mut target = self.resolver.resolve(self.function, &site);
        let call = Call::of(site.expr);
        if let (Target::Member(member), Some(call)) = (target, call) {
            if call.operands().count() != self.group.members[member].arity() {
                self.survey.malformed = true;
                target = Target::Outside(Kind::Standard);
            }
        }
        let name = call.filter(|call| call.receiver().is_none()).and_then(|call| call.name());
        let is_outside = matches!(target, Target::Outside(_));
        self.survey.shadows_member |= is_outside
            && !self.survey.malformed
            && name.is_some_and(|name| self.resolver.member(name).is_some());
        let may_fail =
            !is_outside || site.marker.is_some() || (call.is_some() && site.position.is_tail());
        let qualifier = call.and_then(|call| syntax::qualifier(call.path()?));
        self.survey.uses.push(Use {
            target,
            position: site.position,
            marker: site.marker,
            in_nested_item: site.in_nested_item,
            call: call.map(|call| self.facts(call, target, site.scope)),
            tokens: if may_fail { site.expr.to_token_stream() } else { TokenStream::new() },
            guard: site.scope.live_guard().cloned(),
            in_primitive_type: qualifier
                .is_some_and(|ty| types::is_primitive_name(&syntax::name(&ty.ident))),
            may_be_standard: site.marker.is_none()
                && call.and_then(|call| known::std_function(&call.path()?.path)).is_some(),
        });
        false
    }

    fn control_flow(&mut self, expr: &Expr) {
        self.survey.returns_early = true;
        if let Expr::Await(awaited) = expr {
            self.survey.awaits.push(awaited.await_token.span);
        }
    }

    fn opaque_macro(&mut self, invocation: &Macro, position: Position, scope: &Scope) {
        let name = syntax::name(syntax::last_ident(&invocation.path));
        self.survey.has_macros = true;
        self.survey.malformed |= Marker::of(invocation).is_some();
        if known::REPORTING_MACROS.contains(&name.as_str()) {
            return;
        }
        self.survey.ends_in_macro |= position.is_tail();
        self.survey.quotes_self |= invocation.tokens.to_string().contains("{self");
        let definitions = self
            .group
            .macros
            .iter()
            .filter(|(defined, _)| *defined == name)
            .map(|(_, rules)| rules);
        for tokens in definitions.chain([&invocation.tokens]) {
            syntax::for_each_ident(tokens.clone(), &mut |ident| {
                self.survey
                    .mentioned
                    .extend(self.resolver.member(ident).filter(|_| scope.lookup(ident).is_none()));
            });
        }
    }
}

impl Surveyor<'_> {
    fn facts(&self, call: Call<'_>, target: Target, scope: &Scope) -> CallFacts {
        let facts =
            CallFacts { arity: call.args.len(), awaited: call.awaited, ..CallFacts::default() };
        let (Target::Member(callee) | Target::Namesake(callee, _)) = target else { return facts };
        let callee = &self.group.members[callee];
        let (own, given) = (callee.generic_idents(), call.generic_args());
        let is_generic = |ty: &syn::Type| {
            types::has_impl_trait(ty)
                || own.iter().any(|name| syntax::mentions(ty, &name.to_string()))
        };
        let is_spelled_out = given.len() == own.len()
            && !given.iter().any(|given| given == "_")
            && !callee.has_impl_trait_params();
        CallFacts {
            keeps_receiver: call.operands().next().is_some_and(syntax::is_self),
            in_own_module: call.path().is_some_and(|path| syntax::is_qualified_by(path, "self")),
            borrows_local: call.operands().any(|operand| self.borrows_local(operand, scope)),
            other_generics: given.len() > own.len()
                || given.iter().zip(&own).any(|(given, own)| given != "_" && **own != given),
            infers_own_generics: is_spelled_out
                || call.operands().zip(callee.param_types()).all(|(operand, ty)| {
                    !is_generic(&ty)
                        || self
                            .parameter_type(operand, scope)
                            .is_some_and(|passed| types::shape(&passed) == types::shape(&ty))
                }),
            ..facts
        }
    }

    fn parameter_type(&self, expr: &Expr, scope: &Scope) -> Option<syn::Type> {
        scope.parameter_type(self.function, syntax::as_ident(expr)?)
    }

    fn borrows_local(&self, operand: &Expr, scope: &Scope) -> bool {
        let lender = match syntax::peel(operand) {
            Expr::Reference(borrow) => &*borrow.expr,
            Expr::MethodCall(view) if view.method.to_string().starts_with("as_") => &*view.receiver,
            _ => return false,
        };
        syntax::as_ident(lender).is_some_and(|ident| scope.is_variable(ident))
            && self
                .parameter_type(lender, scope)
                .is_none_or(|ty| types::as_reference(&ty).is_none())
    }
}
