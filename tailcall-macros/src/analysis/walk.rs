//! The one walk over a body. It finds each call and each name, with its position and scope.
//!
//! The survey and the rewriting both use it, and meet the same sites in the same order.

use super::known;
use super::position::{Position, Work};
use super::scope::{Binding, Scope};
use super::std_macros::{Arguments, Matches};
use crate::model::{Call, Function, Marker, syntax, types};
use quote::{ToTokens, quote};
use std::mem::replace;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Block, Expr, Lifetime, Macro, Pat, Stmt};

/// A call, or a path that is used as a value. Its operands have been visited already.
pub struct Site<'a> {
    pub expr: &'a mut Expr,
    pub position: Position,
    pub marker: Option<Marker>,
    pub scope: &'a Scope,
    /// Whether `self` and `Self` here are a nested item's own.
    pub in_nested_item: bool,
    /// Statements to put at the start of the enclosing block.
    pub hoisted: &'a mut Vec<Stmt>,
}

pub trait Visitor {
    /// Returns whether it changed the expression.
    fn site(&mut self, site: Site<'_>) -> bool;

    /// A `return`, `?` or `.await` that acts on this function.
    fn control_flow(&mut self, _expr: &Expr) {}

    /// A macro whose expansion we cannot know.
    fn opaque_macro(&mut self, _invocation: &Macro, _position: Position, _scope: &Scope) {}
}

pub fn walk(function: &mut Function, visitor: &mut dyn Visitor) {
    let mut walker = Walker {
        visitor,
        scope: Scope::default(),
        returns_unit: types::is_unit(&function.output()),
        operands: Position::Before(Work::Expression),
        other_body: None,
        in_nested_item: false,
        breakables: Vec::new(),
        hoisted: Vec::new(),
        changes: 0,
    };
    walker.declare_parameters(&mut function.sig);
    if let Some(body) = &mut function.body {
        walker.block(body, Position::LAST);
    }
}

struct Walker<'v> {
    visitor: &'v mut dyn Visitor,
    scope: Scope,
    returns_unit: bool,
    /// The position of the expressions that syn's own traversal reaches.
    operands: Position,
    other_body: Option<&'static str>,
    in_nested_item: bool,
    breakables: Vec<Breakable>,
    hoisted: Vec<Stmt>,
    changes: usize,
}

struct Breakable {
    label: Option<Lifetime>,
    is_loop: bool,
    position: Position,
}

impl Walker<'_> {
    fn block(&mut self, block: &mut Block, position: Position) {
        let depth = self.scope.enter();
        let outer = std::mem::take(&mut self.hoisted);
        for statement in &block.stmts {
            if let Stmt::Item(item) = statement {
                self.scope.declare_item(item);
            }
        }
        let positions = self.statement_positions(&block.stmts, position);
        for (statement, position) in block.stmts.iter_mut().zip(positions) {
            match statement {
                Stmt::Local(local) => {
                    if let Some(init) = &mut local.init {
                        match local.pat {
                            Pat::Wild(_) => self.borrowed(&mut init.expr, Work::Binding),
                            _ => self.before(&mut init.expr, Work::Binding),
                        }
                        if let Some((_, otherwise)) = &mut init.diverge {
                            self.branch(|this| this.before(otherwise, Work::Statements));
                        }
                    }
                    self.scope.declare_local(local);
                }
                Stmt::Item(item) => self.visit_item_mut(item),
                Stmt::Expr(expr, _) => self.expr(expr, position),
                Stmt::Macro(statement) => self.invocation(&mut statement.mac, position),
            }
        }
        // Clippy objects to an item after a statement.
        let start = block.stmts.iter().take_while(|first| matches!(first, Stmt::Item(_))).count();
        block.stmts.splice(start..start, replace(&mut self.hoisted, outer));
        self.scope.leave(&depth);
    }

    /// Works backwards, since a statement is last when what follows it only leaves the function.
    fn statement_positions(&self, statements: &[Stmt], block: Position) -> Vec<Position> {
        let mut positions = vec![Position::Before(Work::Statements); statements.len()];
        let mut nothing_follows = block.is_tail();
        for (index, statement) in statements.iter().enumerate().rev() {
            let has_value = match statement {
                Stmt::Expr(_, semicolon) => semicolon.is_none(),
                Stmt::Macro(statement) => statement.semi_token.is_none(),
                Stmt::Local(_) | Stmt::Item(_) => false,
            };
            if has_value && index + 1 == statements.len() {
                positions[index] = block;
            } else if nothing_follows && (self.returns_unit || matches!(statement, Stmt::Macro(_)))
            {
                positions[index] = Position::LAST_STATEMENT;
            }
            nothing_follows = match statement {
                Stmt::Item(_) => nothing_follows,
                Stmt::Expr(expr, _) => match syntax::peel(expr) {
                    Expr::Return(exit) => exit.expr.as_deref().is_none_or(is_nothing),
                    Expr::Break(exit) => {
                        exit.expr.as_deref().is_none_or(is_nothing)
                            && self.break_position(exit).is_tail()
                    }
                    other => nothing_follows && is_nothing(other),
                },
                Stmt::Local(_) | Stmt::Macro(_) => false,
            };
        }
        positions
    }

    fn expr(&mut self, expr: &mut Expr, position: Position) {
        if matches!(expr, Expr::Return(_) | Expr::Try(_) | Expr::Await(_))
            && self.other_body.is_none()
        {
            self.visitor.control_flow(expr);
        }
        if position.is_tail() && matches!(expr, Expr::Await(_)) && Call::of(expr).is_some() {
            return self.call(expr, position, None);
        }
        match expr {
            Expr::Call(_) | Expr::MethodCall(_) => self.call(expr, position, None),
            Expr::Path(path) => {
                path.path.get_ident().inspect(|ident| self.scope.note_move(ident));
                self.report(expr, position, None);
            }
            Expr::Macro(invocation) => self.invocation(&mut invocation.mac, position),
            Expr::Paren(inner) => self.expr(&mut inner.expr, position),
            Expr::Group(inner) => self.expr(&mut inner.expr, position),
            Expr::Unsafe(inner) => self.block(&mut inner.block, position),
            Expr::Block(inner) => self.breakable(inner.label.as_ref(), false, position, |this| {
                this.block(&mut inner.block, position)
            }),
            Expr::If(choice) => {
                let depth = self.scope.enter();
                self.before(&mut choice.cond, Work::Branch);
                let then = self.branch(|this| this.block(&mut choice.then_branch, position));
                self.scope.leave(&depth);
                if let Some((_, otherwise)) = &mut choice.else_branch {
                    let otherwise = self.branch(|this| this.expr(otherwise, position));
                    self.scope.join(&[then, otherwise]);
                }
            }
            Expr::Match(choice) => {
                self.borrowed(&mut choice.expr, Work::Branch);
                let arms = choice.arms.iter_mut().map(|arm| {
                    self.branch(|this| {
                        this.guarded(&mut arm.pat);
                        this.expr(&mut arm.body, position);
                    })
                });
                let arms: Vec<_> = arms.collect();
                self.scope.join(&arms);
            }
            Expr::Let(test) => {
                self.borrowed(&mut test.expr, Work::Branch);
                self.declare(&mut test.pat);
            }
            Expr::Binary(binary) if matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) => {
                self.before(&mut binary.left, Work::Operator(binary.op));
                let moves = self.scope.moves();
                self.expr(&mut binary.right, position);
                self.scope.undo_moves_since(moves);
            }
            Expr::Binary(binary) => {
                self.borrowed(&mut binary.left, Work::Operator(binary.op));
                self.borrowed(&mut binary.right, Work::Operator(binary.op));
            }
            Expr::Return(exit) => {
                exit.expr.iter_mut().for_each(|value| self.expr(value, Position::RETURNED))
            }
            Expr::Break(exit) => {
                let position = self.break_position(exit).wrapped();
                exit.expr.iter_mut().for_each(|value| self.expr(value, position));
            }
            Expr::Loop(repeat) => {
                self.repeat(repeat.label.as_ref(), position, &mut repeat.body, |_| {})
            }
            Expr::While(repeat) => {
                self.repeat(repeat.label.as_ref(), position, &mut repeat.body, |this| {
                    this.before(&mut repeat.cond, Work::Branch)
                });
            }
            Expr::ForLoop(repeat) => {
                self.before(&mut repeat.expr, Work::Expression);
                self.repeat(repeat.label.as_ref(), position, &mut repeat.body, |this| {
                    this.declare(&mut repeat.pat)
                });
            }
            Expr::Closure(closure) => self.other_body("a closure", |this| {
                closure.inputs.iter_mut().for_each(|input| this.declare(input));
                this.before(&mut closure.body, Work::Expression);
            }),
            Expr::Async(inner) => {
                self.other_body("an `async` block", |this| this.visit_block_mut(&mut inner.block))
            }
            Expr::Const(inner) => {
                self.other_body("a `const` block", |this| this.visit_block_mut(&mut inner.block))
            }
            Expr::Reference(borrow) => self.borrowed(&mut borrow.expr, Work::Expression),
            Expr::Field(field) => self.borrowed(&mut field.base, Work::Expression),
            Expr::Unary(unary) => self.borrowed(&mut unary.expr, Work::Expression),
            Expr::Index(index) => {
                self.borrowed(&mut index.expr, Work::Expression);
                self.before(&mut index.index, Work::Expression);
            }
            Expr::Assign(assign) => {
                self.before(&mut assign.right, Work::Binding);
                self.borrowed(&mut assign.left, Work::Expression);
            }
            _ => {
                let outer = replace(&mut self.operands, Position::Before(Work::of(expr)));
                visit_mut::visit_expr_mut(self, expr);
                self.operands = outer;
            }
        }
    }

    fn before(&mut self, expr: &mut Expr, work: Work) {
        self.expr(expr, Position::Before(work));
    }

    /// An operand that may not be moved, if it is a variable.
    fn borrowed(&mut self, expr: &mut Expr, work: Work) {
        match syntax::as_ident(expr) {
            Some(_) => self.report(expr, Position::Before(work), None),
            None => self.before(expr, work),
        }
    }

    fn call(&mut self, expr: &mut Expr, position: Position, marker: Option<Marker>) {
        match Call::expr_mut(expr) {
            Expr::Call(call) => {
                if !matches!(syntax::peel(&call.func), Expr::Path(_)) {
                    self.before(&mut call.func, Work::Expression);
                }
                call.args.iter_mut().for_each(|arg| self.before(arg, Work::Argument));
            }
            Expr::MethodCall(call) => {
                self.borrowed(&mut call.receiver, Work::Method);
                call.args.iter_mut().for_each(|arg| self.before(arg, Work::Argument));
            }
            _ => {}
        }
        self.report(expr, position, marker);
    }

    fn report(&mut self, expr: &mut Expr, position: Position, marker: Option<Marker>) {
        let changed = self.visitor.site(Site {
            expr,
            position: self
                .other_body
                .map_or(position, |body| Position::Before(Work::OtherBody(body))),
            marker,
            scope: &self.scope,
            in_nested_item: self.in_nested_item,
            hoisted: &mut self.hoisted,
        });
        self.changes += usize::from(changed);
    }

    fn invocation(&mut self, invocation: &mut Macro, position: Position) {
        let name = syntax::name(syntax::last_ident(&invocation.path));
        let understood = match Marker::of(invocation) {
            Some(marker) => self.marked(invocation, marker, position),
            None if name == "matches" => self.matches(invocation),
            None if known::EXPRESSION_MACROS.contains(&name.as_str()) => {
                self.macro_arguments(invocation, &name)
            }
            None => known::INERT_MACROS.contains(&name.as_str()),
        };
        if !understood {
            self.visitor.opaque_macro(invocation, position, &self.scope);
        }
    }

    /// The marker stays around the result, so that its import is still used.
    fn marked(&mut self, invocation: &mut Macro, marker: Marker, position: Position) -> bool {
        let Some(mut call) =
            invocation.parse_body::<Expr>().ok().filter(|call| Call::of(call).is_some())
        else {
            return false;
        };
        self.call(&mut call, position, Some(marker));
        invocation.tokens = quote!(@ #call);
        self.changes += 1;
        true
    }

    fn macro_arguments(&mut self, invocation: &mut Macro, name: &str) -> bool {
        let Ok(mut arguments) = invocation.parse_body::<Arguments>() else { return false };
        let changes = self.changes;
        arguments.values().for_each(|argument| self.borrowed(argument, Work::Macro));
        if self.changes > changes {
            invocation.tokens = arguments.replacing(name, &invocation.tokens);
        }
        true
    }

    fn matches(&mut self, invocation: &mut Macro) -> bool {
        let Ok(mut test) = invocation.parse_body::<Matches>() else { return false };
        let changes = self.changes;
        self.borrowed(&mut test.value, Work::Macro);
        self.branch(|this| this.guarded(&mut test.pattern));
        if self.changes > changes {
            invocation.tokens = test.into_token_stream();
        }
        true
    }

    fn declare(&mut self, pattern: &mut Pat) {
        self.scope.declare_pattern(pattern, |mutable| Binding::Local { mutable });
    }

    fn declare_parameters(&mut self, signature: &mut syn::Signature) {
        for input in &mut signature.inputs {
            match input {
                syn::FnArg::Receiver(receiver) => {
                    let mutable = receiver.mutability.is_some();
                    self.scope.declare(&receiver.self_token.into(), Binding::Parameter { mutable });
                }
                syn::FnArg::Typed(typed) => self
                    .scope
                    .declare_pattern(&mut typed.pat, |mutable| Binding::Parameter { mutable }),
            }
        }
    }

    /// Code that may not run, with its own bindings. Returns the guards that it moves.
    fn branch(&mut self, walk: impl FnOnce(&mut Self)) -> Vec<usize> {
        let (depth, moves) = (self.scope.enter(), self.scope.moves());
        walk(self);
        self.scope.leave(&depth);
        self.scope.undo_moves_since(moves)
    }

    fn guarded(&mut self, pattern: &mut Pat) {
        self.declare(pattern);
        if let Pat::Guard(guarded) = pattern {
            self.before(&mut guarded.guard, Work::Branch);
        }
    }

    fn repeat(
        &mut self,
        label: Option<&syn::Label>,
        position: Position,
        body: &mut Block,
        head: impl FnOnce(&mut Self),
    ) {
        self.breakable(label, true, position, |this| {
            this.branch(|this| {
                head(this);
                this.block(body, Position::Before(Work::Statements));
            });
        });
    }

    fn breakable(
        &mut self,
        label: Option<&syn::Label>,
        is_loop: bool,
        position: Position,
        walk: impl FnOnce(&mut Self),
    ) {
        self.breakables.push(Breakable {
            label: label.map(|label| label.name.clone()),
            is_loop,
            position,
        });
        walk(self);
        self.breakables.pop();
    }

    fn break_position(&self, exit: &syn::ExprBreak) -> Position {
        let mut targets = self.breakables.iter().rev();
        let target = targets.find(|target| {
            if exit.label.is_some() { target.label == exit.label } else { target.is_loop }
        });
        target.map_or(Position::Before(Work::Statements), |target| target.position)
    }

    fn other_body(&mut self, kind: &'static str, walk: impl FnOnce(&mut Self)) {
        let outer = self.other_body.replace(kind);
        self.branch(walk);
        self.other_body = outer;
    }
}

impl VisitMut for Walker<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        self.expr(expr, self.operands);
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        self.block(block, Position::Before(Work::Expression));
    }

    /// A function that is nested in this one can call it by name. A module cannot.
    fn visit_item_mut(&mut self, item: &mut syn::Item) {
        if matches!(item, syn::Item::Fn(_) | syn::Item::Impl(_)) && !is_marked(item) {
            let outer = replace(&mut self.in_nested_item, true);
            self.other_body("a nested function", |this| visit_mut::visit_item_mut(this, item));
            self.in_nested_item = outer;
        }
    }

    fn visit_impl_item_mut(&mut self, item: &mut syn::ImplItem) {
        self.branch(|this| visit_mut::visit_impl_item_mut(this, item));
    }

    fn visit_signature_mut(&mut self, signature: &mut syn::Signature) {
        self.declare_parameters(signature);
    }

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}
}

/// An item with an attribute of its own, whose markers are that attribute's business.
fn is_marked(item: &syn::Item) -> bool {
    syntax::mentions(item, "tail_recursive") || syntax::mentions(item, "trampoline")
}

/// `()`, or the empty statement.
fn is_nothing(expr: &Expr) -> bool {
    match syntax::peel(expr) {
        Expr::Tuple(tuple) => tuple.elems.is_empty(),
        Expr::Verbatim(tokens) => tokens.is_empty(),
        _ => false,
    }
}
