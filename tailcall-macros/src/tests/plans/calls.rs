//! The action at each call that is not simply kept, and then each error's gist.

use super::{check, names, plan};
use crate::model::Group;
use crate::plan::{Action, Plan};

const GISTS: [&str; 15] = [
    "standard library",
    "a closure",
    "an `async` block",
    "a `const` block",
    "a nested function",
    "`.await`",
    "not in tail position",
    "passed as a value",
    "would be dropped",
    "found no",
    "may be a recursive call",
    "different types",
    "return `impl Trait`",
    "more than 24",
    "may lead back",
];

fn calls(group: &Group, plan: &Plan) -> String {
    let actions = plan.actions.iter().flatten().filter_map(|&action| match action {
        Action::Keep => None,
        Action::KeepMember(callee) => Some(format!("call {}", names(group, &[callee]))),
        Action::Jump(callee, _) => Some(format!("jump {}", names(group, &[callee]))),
        Action::Exit(_, Some(callee)) => Some(format!("exit {}", names(group, &[callee]))),
        Action::Exit(_, None) => Some("exit".into()),
        Action::Check(_) => Some("check".into()),
        Action::Return => Some("return".into()),
    });
    let errors = plan.errors.iter().map(ToString::to_string).map(|message| {
        let headline = message.lines().next().unwrap();
        let gist = GISTS.into_iter().find(|gist| headline.contains(gist));
        format!("error: {}", gist.unwrap_or(headline))
    });
    actions.chain(errors).collect::<Vec<_>>().join(", ")
}

#[test]
fn positions() {
    check(
        "#[tail_recursive] fn f() { f(); () }
        => jump f

        #[tail_recursive] fn f() { f();; return (); }
        => jump f

        #[tail_recursive] fn f() { f(); (1,) }
        => call f, error: not in tail position

        #[tail_recursive] fn f() { loop { f(); break; } g(); }
        => call f, error: not in tail position

        #[tail_recursive] fn f() { if c() { f() } g() }
        => call f, error: not in tail position

        #[tail_recursive] fn f() { while c() { f(); break; } }
        => jump f

        #[tail_recursive] fn f() { for _ in g() { f(); break; } }
        => jump f

        #[tail_recursive] async fn f() { f().await; g(); }
        => call f, error: `.await`

        #[tail_recursive] async fn f() { g(async { f().await }) }
        => call f, error: an `async` block

        #[tail_recursive] const fn f() { const { f() } }
        => call f, error: a `const` block",
        calls,
    );
}

#[test]
fn names_in_a_body() {
    check(
        "#[tail_recursive] fn f() { { let f = g; f(); } f() }
        => jump f

        #[tail_recursive] fn f() { for f in g() { f(); } f() }
        => jump f

        #[tail_recursive] fn f() { while let Some(f) = g() { f(); } f() }
        => jump f

        #[tail_recursive] fn f() { const f: fn() = g; f() }
        => error: found no

        #[tail_recursive] fn f() { static f: fn() = g; f() }
        => error: found no

        #[tail_recursive] fn f() { struct f(); f() }
        => error: found no

        #[tail_recursive] fn f() { unsafe extern { fn f(); } f() }
        => error: found no

        #[tail_recursive] fn f() { struct f {} use self::f; use a::f::{self}; f() }
        => jump f

        #[tail_recursive] fn f() { fn g() { f() } f() }
        => call f, jump f, error: a nested function

        #[tail_recursive] fn f() { impl S { fn g(f: fn()) { f() } fn h() { f() } } f() }
        => call f, jump f, error: a nested function

        #[tail_recursive] fn f() { #[tail_recursive] fn g() { f() } mod m { fn h() { f() } } f() }
        => jump f

        #[tail_recursive] fn f(&self) { impl S { fn g(&self) { self.f(); S::f(self); } } self.f() }
        => jump f

        #[trampoline] impl S { fn f(&self) { impl T { fn g(&self) { Self::f(self); } } self.f() } }
        => jump f",
        calls,
    );
}

#[test]
fn paths_and_receivers() {
    check(
        "#[tail_recursive] fn f() { if c() { a::f() } else { f() } }
        => check, jump f

        #[trampoline] mod m { fn f() { if c() { a::f() } else { self::f() } } }
        => check, jump f

        #[trampoline] mod m { fn f() { a::f() } }
        => check, error: found no

        #[tail_recursive] fn f() { if c() { T::f() } else { Self::f() } }
        => check, jump f

        #[tail_recursive] fn f() { T::f(1); a::f(); Self::f() }
        => jump f

        #[trampoline] impl S { fn f() { T::f(); <T>::f(); S::f() } }
        => check, check, jump f

        #[trampoline] impl A for S { fn f(&self) { B::f(self); <Self as B>::f(self); A::f(self) } }
        => check, check, jump f

        #[trampoline] impl<T> List<T> { fn f(&self) { Other::f(x); List::<u8>::f(x); List::f(x) } }
        => check, check, jump f

        #[trampoline] impl<T> List<T> { fn f(n: u8) { List::f(n); Self::f(n) } }
        => check, jump f

        #[trampoline] impl S { fn f(&self, next: &Self) { next.f(self); self.f(next) } }
        => check, jump f

        #[trampoline] impl S { fn f(&self) { self.f() } fn g(&self) { other.f(); } }
        => jump f

        #[tail_recursive] fn f(x: impl X) { T::f(x); Self::f(x) }
        => jump f, error: may be a recursive call

        #[tail_recursive] fn f(&self, x: impl X) { T::f(y, x); self.f(x) }
        => check, jump f

        #[trampoline] impl S { fn f(x: impl X) { Self::g(x) } fn g(x: impl X) { T::f(x); Self::f(x) } }
        => jump g, jump f, error: may be a recursive call

        #[trampoline] impl S { fn f(x: impl X) { T::f(x); Self::f(x) } fn g() { T::f(1); } }
        => jump f",
        calls,
    );
}

#[test]
fn items_of_a_module() {
    check(
        "#[trampoline] mod m { const T: [F; 1] = [f]; fn f() { T[0](); f() } }
        => jump f, error: may lead back

        #[trampoline] mod m { const T: [F; 1] = [f]; fn f() { non_tail!(T[0]()); f() } }
        => jump f

        #[trampoline] mod m { static A: F = B; const B: F = self::f; fn f() { A(); f() } }
        => jump f, error: may lead back

        #[trampoline] mod m { const T: [F; 2] = [other::f, x.f]; fn f() { T[0](); f() } }
        => jump f

        #[trampoline] mod m { use self::f as g; fn f() { g(); f() } }
        => jump f, error: may lead back

        #[trampoline] mod m { forward!(f); fn f() { if c() { f() } else { next() } } }
        => jump f, error: may lead back

        #[trampoline] mod m { const T: [F; 1] = [g]; fn f() { T[0](); f() } fn g() {} }
        => jump f",
        calls,
    );
}

#[test]
fn guards() {
    check(
        "#[tail_recursive] fn f() { let _g = g(); h(&_g, _g.0, *_g); _g = g(); f() }
        => jump f, error: would be dropped

        #[tail_recursive] fn f() { let Some(_g) = g() else { return }; f() }
        => jump f

        #[tail_recursive] fn f() { { let _a = g(); drop(_a); } let _b = g(); f() }
        => jump f, error: would be dropped",
        calls,
    );
}

#[test]
fn open_functions() {
    check(
        "#[trampoline] fn f() { g(h); std::mem::drop(0); c_int::from(0); alloc::vec::from_elem() }
        => check, check, exit

        #[trampoline] fn f() { alloc::pool::take() }
        => exit

        #[trampoline] fn f() { c_api::start() }
        => exit

        #[trampoline] fn f() { tail!(core::mem::drop(0)) }
        => return, error: standard library

        #[trampoline(open)] mod m { fn f() -> u8 { 1 + g() } fn g() -> u8 { h() } }
        => call g, exit, error: not in tail position

        #[trampoline(open)] mod m { fn f() { keep(g); } fn g() { h() } }
        => call g, exit, exit

        #[trampoline(open)] mod m { fn f() { keep(f); } }
        => call f, exit, error: passed as a value

        #[trampoline(open)] mod m { const fn f() -> u8 { 1 + g() } fn g() -> u8 { h() } }
        => call g, exit

        #[trampoline(open)] mod m { const fn f() { g() } fn g() { f() } }
        => call g, call f, error: `f` and `g` cannot share a loop: only one of them is `const`

        #[trampoline(open)] mod m { fn f() { g() } #[target_feature()] fn g() { h() } }
        => call g, check

        #[trampoline(open)] mod m { fn f() -> A { g() } fn g() -> impl X { f() } }
        => call g, call f, error: return `impl Trait`, error: return `impl Trait`

        #[trampoline(open)] mod m { fn f() -> A { g() } fn g() -> A { A } }
        => exit g

        #[trampoline(open)] mod m { fn f() -> A { g() } fn g() -> B { B } }
        => call g

        #[trampoline(open)] mod m { fn f() -> A { tail!(g()) } fn g() -> B { B } }
        => exit g

        #[trampoline(open)] mod m { fn f() -> A { g() } fn g() -> B { f() } }
        => exit g, exit f

        #[trampoline(open)] trait T { fn f(&self) -> A { self.g() } fn g(&self) -> B; }
        => exit g

        #[trampoline(open)] trait T { fn f(&self) -> A { self.g() } fn g(&self) -> !; }
        => call g

        #[trampoline(open)] trait T { fn f(&self) { self.f() } }
        => exit f

        #[trampoline(open)] trait T { async fn f(&self) { self.f().await } }
        => jump f

        #[trampoline] mod m { fn f() { g() } fn g() -> u8 { f() } fn H() {} }
        => call g, call f, error: different types",
        calls,
    );
}

/// Only a jump that is sure to keep the caller's generic arguments can be chosen for the user.
#[test]
fn generic_open_functions() {
    check(
        "#[trampoline] fn f<T>(x: T, n: u8) { f(x, n - 1) }
        => jump f

        #[trampoline] fn f<T>(x: T, y: u8) { f(y, 0) }
        => exit f

        #[trampoline] fn f<T>(x: T) { f(g()) }
        => check, exit f

        #[trampoline] fn f<T>(x: T) { f::<T>(1) }
        => jump f

        #[trampoline] fn f<T>(x: T) { f::<_>(1) }
        => exit f

        #[trampoline] fn f(x: impl X) { f(1) }
        => exit f",
        calls,
    );
}

#[test]
fn the_limit_on_arguments() {
    for (count, errors) in [(24, 0), (25, 1), (26, 1)] {
        let (parameters, arguments) = ("_: u8,".repeat(count), "0,".repeat(count));
        for function in [format!("fn f({parameters}) {{}}"), format!("fn f() {{ g({arguments}) }}")]
        {
            assert_eq!(plan(&format!("#[trampoline] {function}")).1.errors.len(), errors);
        }
    }
}
