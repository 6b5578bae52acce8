//! The one walk over a body.

mod macros;

use super::body::{Body, Hole, Site};
use super::position::{self, Position};
use super::resolve::{Kind, Resolver, Target};
use super::scope::Scope;
use crate::diagnostics::Work;
use crate::model::{Call, Callee, Function, Group, Marker, syntax};
use quote::ToTokens;
use std::mem::{replace, take};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Block, Expr, Item, Lifetime, Pat, Stmt};

pub fn walk(group: &Group, resolver: &Resolver<'_>, function: &Function, mut scope: Scope) -> Body {
    let Some(mut block) = function.body.clone() else { return Body::default() };
    if !scope.in_macro {
        scope.declare_parameters(&mut function.sig.clone());
    }
    let mut walker = Walker {
        group,
        resolver,
        function,
        body: Body::default(),
        scope,
        other_body: None,
        breakables: Vec::new(),
        block: 0,
        blocks: 0,
        holes: 0,
        in_operand: false,
        in_ordinary_callee: false,
    };
    walker.block(&mut block, Position::Result);
    Body { template: block.into_token_stream(), ..walker.body }
}

struct Walker<'a> {
    group: &'a Group,
    resolver: &'a Resolver<'a>,
    function: &'a Function,
    body: Body,
    scope: Scope,
    other_body: Option<&'static str>,
    breakables: Vec<Breakable>,
    /// The number of the current block, and how many blocks and holes there are so far.
    block: usize,
    blocks: usize,
    holes: usize,
    /// The next marker is the whole of an operand.
    in_operand: bool,
    /// This is the callee of a `non_tail!`.
    in_ordinary_callee: bool,
}

struct Breakable {
    label: Option<Lifetime>,
    is_loop: bool,
    position: Position,
}

impl Walker<'_> {
    fn block(&mut self, block: &mut Block, position: Position) {
        let (outer, first_site) = (self.scope.clone(), self.body.sites.len());
        let outer_block = replace(&mut self.block, self.blocks);
        self.blocks += 1;
        for statement in &block.stmts {
            if let Stmt::Item(item) = statement {
                self.scope.declare_item(item);
            }
        }
        let returns_unit = self.function.may_return_unit();
        let positions =
            position.of_statements(&block.stmts, returns_unit, |exit| self.break_position(exit));
        for (statement, position) in block.stmts.iter_mut().zip(positions) {
            self.statement(statement, position);
        }
        if self.body.sites[first_site..].iter().any(|site| site.block == self.block) {
            // Clippy objects to an item after a statement.
            let start = block.stmts.iter().take_while(|it| matches!(it, Stmt::Item(_))).count();
            let hole = Hole::Block(self.block).at(block.brace_token.span.open());
            block.stmts.insert(start, Stmt::Expr(hole, None));
            self.holes += 1;
        }
        self.block = outer_block;
        self.scope.leave(outer);
    }

    fn statement(&mut self, statement: &mut Stmt, position: Position) {
        match statement {
            Stmt::Local(local) => {
                if let Some(init) = &mut local.init {
                    match local.pat {
                        Pat::Wild(_) => self.borrowed(&mut init.expr, Work::Binding),
                        _ => self.before(&mut init.expr, Work::Binding),
                    }
                    if let Some((_, otherwise)) = &mut init.diverge {
                        self.branch(|this| {
                            this.expr(otherwise, Position::Before(Work::Statements))
                        });
                    }
                }
                self.scope.declare_local(local);
            }
            Stmt::Item(item) => self.visit_item_mut(item),
            Stmt::Expr(expr, _) => self.expr(expr, position),
            Stmt::Macro(statement) => self.invocation(&mut statement.mac, position),
        }
    }

    fn expr(&mut self, expr: &mut Expr, position: Position) {
        self.note_effects(expr);
        if position.is_tail() && matches!(expr, Expr::Await(_)) && Call::of(expr).is_some() {
            return self.call(expr, position, None);
        }
        match expr {
            Expr::Call(_) | Expr::MethodCall(_) => self.call(expr, position, None),
            Expr::Path(path) => {
                path.path.get_ident().inspect(|ident| self.scope.note_move(ident));
                self.site(expr, position, None);
            }
            Expr::Macro(invocation) => self.invocation(&mut invocation.mac, position),
            Expr::Paren(inner) => self.expr(&mut inner.expr, position),
            Expr::Group(inner) => self.expr(&mut inner.expr, position),
            Expr::Unsafe(inner) => self.block(&mut inner.block, position),
            Expr::Block(inner) => self.breakable(inner.label.as_ref(), false, position, |this| {
                this.block(&mut inner.block, position);
            }),
            Expr::If(choice) => {
                let outer = self.scope.clone();
                self.before(&mut choice.cond, Work::Branch);
                let then = self.branch(|this| this.block(&mut choice.then_branch, position));
                self.scope.leave(outer);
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
                self.scope.declare_pattern(&mut test.pat);
            }
            Expr::Binary(binary) if matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) => {
                self.before(&mut binary.left, Work::Operator(binary.op));
                // What a `let` on the right binds outlasts it, as in `if a && let Some(b) = c`.
                if matches!(*binary.right, Expr::Let(_)) {
                    self.expr(&mut binary.right, position);
                } else {
                    self.branch(|this| this.expr(&mut binary.right, position));
                }
            }
            Expr::Binary(binary) => {
                self.borrowed(&mut binary.left, Work::Operator(binary.op));
                self.borrowed(&mut binary.right, Work::Operator(binary.op));
            }
            Expr::Return(exit) => {
                exit.expr.iter_mut().for_each(|value| self.expr(value, Position::Result));
            }
            Expr::Break(exit) => {
                let position = self.break_position(exit);
                exit.expr.iter_mut().for_each(|value| self.expr(value, position));
            }
            Expr::Loop(repeat) => {
                self.repeat(repeat.label.as_ref(), position, &mut repeat.body, |_| {});
            }
            Expr::While(repeat) => {
                self.repeat(repeat.label.as_ref(), position, &mut repeat.body, |this| {
                    this.before(&mut repeat.cond, Work::Branch);
                });
            }
            Expr::ForLoop(repeat) => {
                self.before(&mut repeat.expr, Work::Expression);
                self.repeat(repeat.label.as_ref(), position, &mut repeat.body, |this| {
                    this.scope.declare_pattern(&mut repeat.pat);
                });
            }
            Expr::Closure(closure) => self.other_body("a closure", |this| {
                closure.inputs.iter_mut().for_each(|input| this.scope.declare_pattern(input));
                this.before(&mut closure.body, Work::Expression);
            }),
            Expr::Async(inner) => {
                self.other_body("an `async` block", |this| this.visit_block_mut(&mut inner.block));
            }
            Expr::Const(inner) => {
                self.other_body("a `const` block", |this| this.visit_block_mut(&mut inner.block));
            }
            Expr::Try(attempt) => match position {
                Position::Before(Work::Wrapping) => {
                    self.before(&mut attempt.expr, Work::Rewrapping)
                }
                _ => self.before(&mut attempt.expr, Work::Try),
            },
            Expr::Await(awaited) => match position {
                Position::Before(Work::Rewrapping) => {
                    self.before(&mut awaited.base, Work::Rewrapping)
                }
                _ => self.before(&mut awaited.base, Work::Await),
            },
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
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn note_effects(&mut self, expr: &Expr) {
        let (body, is_own) = (&mut self.body, self.other_body.is_none());
        match expr {
            Expr::Assign(assign) => body.changes_self |= syntax::is_self(&assign.left),
            Expr::Reference(borrow) if borrow.mutability.is_some() => {
                body.changes_self |= syntax::is_self(&borrow.expr);
            }
            Expr::Return(_) | Expr::Try(_) => body.returns_early |= is_own,
            Expr::Await(awaited) if is_own => {
                body.returns_early = true;
                body.awaits.push(awaited.await_token.span);
            }
            _ => {}
        }
    }

    fn before(&mut self, expr: &mut Expr, work: Work) {
        self.in_operand = is_tail_marker(expr);
        self.expr(expr, Position::Before(work));
    }

    /// An operand that may not be moved, if it is a variable.
    fn borrowed(&mut self, expr: &mut Expr, work: Work) {
        if syntax::as_ident(expr).is_some() {
            self.site(expr, Position::Before(work), None);
        } else {
            self.before(expr, work);
        }
    }

    fn call(&mut self, expr: &mut Expr, position: Position, marker: Option<Marker>) {
        let (is_operand, holes) = (take(&mut self.in_operand), self.holes);
        let wraps = matches!(position, Position::Result) && position::wrapped(expr).is_some();
        match Call::expr_mut(expr) {
            // A marker among the operands expands in its own turn.
            _ if self.scope.in_macro => {}
            Expr::Call(call) => {
                if !matches!(syntax::peel(&call.func), Expr::Path(_)) {
                    self.in_ordinary_callee = marker == Some(Marker::NonTail);
                    self.before(&mut call.func, Work::Expression);
                    self.in_ordinary_callee = false;
                }
                for arg in &mut call.args {
                    let unwraps = wraps && matches!(arg, Expr::Try(_));
                    self.before(arg, if unwraps { Work::Wrapping } else { Work::Argument });
                }
            }
            Expr::MethodCall(call) => {
                self.borrowed(&mut call.receiver, Work::Method);
                call.args.iter_mut().for_each(|arg| self.before(arg, Work::Argument));
            }
            _ => {}
        }
        let has_holes = self.holes > holes;
        if let Some(site) = self.site(expr, position, marker) {
            (site.is_operand, site.has_holes) = (is_operand, has_holes);
        }
    }

    /// Enters `expr` in the table if any rule may apply to it, and leaves a hole if it may change.
    fn site(
        &mut self,
        expr: &mut Expr,
        position: Position,
        marker: Option<Marker>,
    ) -> Option<&mut Site> {
        let position =
            self.other_body.map_or(position, |body| Position::Before(Work::OtherBody(body)));
        let target = self.resolver.resolve(self.function, expr, marker.is_some(), &self.scope);
        let is_call = Call::of(expr).is_some();
        if let (Target::Outside(kind), Callee::Path(path)) = (target, Call::callee_of(expr)) {
            let name = syntax::last_ident(&path.path);
            let is_outer = (syntax::is_bare(path) && self.scope.lookup(name).is_none())
                || syntax::is_qualified_by(path, "self");
            if is_outer && marker != Some(Marker::NonTail) && !self.in_ordinary_callee {
                let is_callee = is_call && position.is_tail() && kind == Kind::Function;
                self.body.outer_names.push((name.clone(), is_callee));
            }
        }
        let may_change = marker.is_some()
            || !matches!(target, Target::Outside(_))
            || (self.group.open && is_call && position.is_tail());
        let expr = if may_change {
            self.holes += 1;
            let hole = Hole::Site(self.body.sites.len()).at(expr.span());
            replace(expr, hole)
        } else if self.group.open && is_call && target.kind() == Kind::Function {
            expr.clone()
        } else {
            return None;
        };
        let (scope, block, is_operand, has_holes) = (self.scope.clone(), self.block, false, false);
        let site = Site { expr, target, position, marker, is_operand, has_holes, scope, block };
        self.body.sites.push(site);
        self.body.sites.last_mut()
    }

    /// Code that may not run, with its own bindings. Returns the scope at its end.
    fn branch(&mut self, walk: impl FnOnce(&mut Self)) -> Scope {
        let outer = self.scope.clone();
        walk(self);
        replace(&mut self.scope, outer)
    }

    fn guarded(&mut self, pattern: &mut Pat) {
        self.scope.declare_pattern(pattern);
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
                this.block(body, Position::Before(Work::Loop));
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
        let label = label.map(|label| label.name.clone());
        self.breakables.push(Breakable { label, is_loop, position });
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
        self.before(expr, Work::Expression);
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        self.block(block, Position::Before(Work::Expression));
    }

    /// A function or a constant that is nested in this one can call it by name. A module cannot.
    fn visit_item_mut(&mut self, item: &mut Item) {
        match item {
            Item::Use(import) => {
                self.body.has_globs |=
                    syntax::imports(import).iter().any(|(name, _)| name.is_none());
            }
            Item::Fn(syn::ItemFn { attrs, .. })
            | Item::Impl(syn::ItemImpl { attrs, .. })
            | Item::Trait(syn::ItemTrait { attrs, .. })
                if is_marked(attrs) => {}
            Item::Fn(_) | Item::Impl(_) | Item::Trait(_) | Item::Const(_) | Item::Static(_) => {
                let is_value = matches!(item, Item::Const(_) | Item::Static(_));
                self.other_body(
                    if is_value { "a constant" } else { "a nested function" },
                    |this| {
                        this.scope.in_nested_item = true;
                        visit_mut::visit_item_mut(this, item);
                    },
                );
            }
            _ => {}
        }
    }

    fn visit_impl_item_mut(&mut self, item: &mut syn::ImplItem) {
        if !matches!(item, syn::ImplItem::Fn(it) if is_marked(&it.attrs)) {
            self.branch(|this| visit_mut::visit_impl_item_mut(this, item));
        }
    }

    fn visit_trait_item_mut(&mut self, item: &mut syn::TraitItem) {
        if !matches!(item, syn::TraitItem::Fn(it) if is_marked(&it.attrs)) {
            self.branch(|this| visit_mut::visit_trait_item_mut(this, item));
        }
    }

    fn visit_signature_mut(&mut self, signature: &mut syn::Signature) {
        self.scope.declare_parameters(signature);
    }

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}
}

/// An item with an attribute of its own, whose markers are that attribute's business.
fn is_marked(attributes: &[syn::Attribute]) -> bool {
    let is_mark = |it| syntax::mentions(it, "tail_recursive") || syntax::mentions(it, "trampoline");
    attributes.iter().any(is_mark)
}

/// Whether `expr` is a `tail!`, with nothing but brackets around it.
fn is_tail_marker(expr: &Expr) -> bool {
    match syntax::peel(expr) {
        Expr::Macro(invocation) => Marker::of(&invocation.mac) == Some(Marker::Tail),
        Expr::Block(syn::ExprBlock { block, .. }) | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => {
            matches!(&block.stmts[..], [Stmt::Expr(only, None)] if is_tail_marker(only))
        }
        _ => false,
    }
}
