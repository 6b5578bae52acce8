//! Scopes and other shared state.

use crate::N;
use std::cell::RefCell;
use std::collections::HashMap;
use std::mem::ManuallyDrop;
use std::rc::{Rc, Weak};
use std::sync::{Arc, Mutex};
use tailcall_runtime::{Deep, deep_recursive, tail_recursive};
use tailcall_tests::DEEP;

#[test]
fn looks_up_through_shared_scopes() {
    struct Env {
        vars: HashMap<String, i64>,
        parent: Option<Rc<RefCell<Env>>>,
    }
    impl Env {
        // The parent stays borrowed during the call, so that is no tail call.
        #[deep_recursive]
        fn get(&self, name: &str) -> Option<i64> {
            match self.vars.get(name) {
                Some(value) => Some(*value),
                None => self.parent.as_ref()?.borrow().get(name),
            }
        }
    }
    let scope = |vars, parent| Rc::new(RefCell::new(Env { vars, parent }));
    let global = scope([("x".into(), 1)].into(), None);
    let inner = ManuallyDrop::new((0..N).fold(global, |env, _| scope([].into(), Some(env))));
    assert_eq!([inner.borrow().get("x"), inner.borrow().get("y")], [Some(1), None]);
}

#[test]
fn assigns_through_shared_scopes() {
    struct Env {
        vars: HashMap<String, i64>,
        parent: Option<Rc<RefCell<Env>>>,
    }
    #[tail_recursive]
    fn assign(env: Rc<RefCell<Env>>, name: &str, value: i64) -> Option<i64> {
        let mut scope = env.borrow_mut();
        if let Some(slot) = scope.vars.get_mut(name) {
            return Some(std::mem::replace(slot, value));
        }
        assign(scope.parent.clone()?, name, value)
    }
    let scope = |vars, parent| Rc::new(RefCell::new(Env { vars, parent }));
    let global = scope([("x".into(), 1)].into(), None);
    let inner = ManuallyDrop::new((0..N).fold(global, |env, _| scope([].into(), Some(env))));
    assert_eq!([2, 3].map(|value| assign(Rc::clone(&inner), "x", value)), [Some(1), Some(2)]);
}

#[test]
fn climbs_weak_parents() {
    struct Widget {
        id: usize,
        parent: Weak<Widget>,
    }
    impl Widget {
        // With `&self`, the call would borrow the local `parent`.
        #[tail_recursive]
        fn root_id(self: Rc<Self>) -> usize {
            match self.parent.upgrade() {
                Some(parent) => parent.root_id(),
                None => self.id,
            }
        }
    }
    let mut all: Vec<Rc<Widget>> = Vec::new();
    for id in 1..N {
        all.push(Rc::new(Widget { id, parent: all.last().map(Rc::downgrade).unwrap_or_default() }));
    }
    assert_eq!(all.pop().unwrap().root_id(), 1);
}

#[test]
fn looks_up_through_borrowed_scopes() {
    struct Scope<'a> {
        binding: (&'a str, i64),
        parent: Option<&'a Scope<'a>>,
    }
    impl Scope<'_> {
        #[tail_recursive]
        fn get(&self, name: &str) -> Option<i64> {
            if self.binding.0 == name {
                return Some(self.binding.1);
            }
            self.parent?.get(name)
        }
    }
    let scope = |name, parent| &*Box::leak(Box::new(Scope { binding: (name, 1), parent }));
    let inner = (0..N).fold(scope("x", None), |parent, _| scope("y", Some(parent)));
    assert_eq!([inner.get("x"), inner.get("z")], [Some(1), None]);
}

#[test]
fn evaluates_lets_in_scopes_on_the_stack() {
    enum Expr {
        Last,
        Let(i64, Deep<Box<Expr>>),
    }
    struct Scope<'a>(i64, Option<&'a Scope<'a>>);
    // Each scope lives in its caller's frame, so that frame has to stay.
    #[deep_recursive]
    fn eval(expr: &Expr, scope: &Scope) -> i64 {
        match expr {
            Expr::Last => scope.0 + scope.1.map_or(0, |outer| outer.0),
            Expr::Let(step, body) => eval(body, &Scope(scope.0 + step, Some(scope))),
        }
    }
    let expr = (0..N).fold(Expr::Last, |body, _| Expr::Let(1, Box::new(body).into()));
    assert_eq!(eval(&expr, &Scope(0, None)), 2 * N as i64 - 1);
}

#[test]
fn resolves_a_type_variable() {
    #[derive(Clone, Debug, PartialEq)]
    enum Type {
        Int,
        Var(usize),
    }
    struct Checker(RefCell<HashMap<usize, Type>>);
    impl Checker {
        #[tail_recursive]
        fn resolve(&self, ty: Type) -> Type {
            if let Type::Var(id) = ty {
                if let Some(bound) = self.0.borrow().get(&id) {
                    return self.resolve(bound.clone());
                }
            }
            ty
        }
    }
    let bindings = (0..N).map(|id| (id, Type::Var(id + 1))).chain([(N, Type::Int)]).collect();
    assert_eq!(Checker(RefCell::new(bindings)).resolve(Type::Var(0)), Type::Int);
}

#[test]
fn memoises_in_a_map() {
    #[deep_recursive]
    fn triangle(n: u64, memo: &mut HashMap<u64, u64>) -> u64 {
        if let Some(&known) = memo.get(&n) {
            return known;
        }
        let value = n + triangle(n - 1, memo);
        *memo.entry(n).or_insert(value)
    }
    assert_eq!(triangle(DEEP, &mut [(0, 0)].into()), DEEP * (DEEP + 1) / 2);
}

#[test]
fn drains_a_locked_queue() {
    #[tail_recursive]
    fn drain(queue: Arc<Mutex<Vec<u64>>>, total: u64) -> u64 {
        let mut jobs = queue.lock().unwrap();
        let Some(job) = jobs.pop() else { return total };
        drop(jobs);
        drain(queue, total + job)
    }
    assert_eq!(drain(Arc::new(Mutex::new(vec![1; N])), 0), DEEP);
}
