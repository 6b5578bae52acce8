//! Which members share a loop, in block order, and what their macros may and may not call.

use super::{check, names};
use crate::model::Group;
use crate::plan::{Plan, Stay};

fn loops(group: &Group, plan: &Plan) -> String {
    let looping = plan.units.iter().filter(|unit| unit.form.inner_loop().is_some());
    let mut loops: Vec<String> = looping.map(|unit| names(group, &unit.members)).collect();
    loops.sort();
    loops.join(", ")
}

#[test]
fn the_busiest_member_comes_first() {
    check(
        "#[trampoline] mod m {
            fn a() { if x() { a() } else { b() } }
            fn b() { c() }
            fn c() { if x() { a() } else { b() } }
        }
        => b c a

        #[trampoline] mod m { pub fn f() { tail!(g()) } pub fn g() { g() } pub fn h() {} }
        => f g

        #[trampoline(open)] mod m { fn f() { tail!(g()) } fn g() { g() } fn h() { m!() } }
        => g",
        loops,
    );
}

#[test]
fn jumps_that_macros_may_hide() {
    check(
        "#[trampoline] mod m { pub fn f() { m!(g); x() } pub fn g() { f() } pub fn h() { h() } }
        => g f, h

        #[trampoline] mod m { pub fn f() -> A { m!(g); f() } pub fn g() -> B { g() } }
        => f, g

        #[trampoline] mod m {
            macro_rules! next { () => { tail!(g()) } }
            macro_rules! other { () => { tail!(h()) } }
            pub fn f() { next!(); f() }
            pub fn g() {}
            pub fn h() {}
        }
        => g f

        #[trampoline] mod m {
            pub fn start() { f() }
            pub fn f() { if x() { f() } else { g() } }
            pub fn g() { next!() }
            pub fn unrelated() {}
            pub fn other_result() -> u8 { next!() }
        }
        => f g, other_result

        #[trampoline] mod m { pub fn f() { f() } pub fn g() { h() } pub fn h() { next!() } }
        => f, h

        #[trampoline] mod m { pub fn f() { m!(); named(); f() } fn named() {} fn orphan() {} }
        => f

        #[trampoline] mod m { pub fn f() { m!(); f() } fn orphan() { f() } }
        => orphan f

        #[trampoline] mod m { pub fn start(s: String) { f(s.as_str()) } pub fn f(s: &str) { m!() } }
        => f

        #[trampoline] mod m { pub fn start(s: String) { f(s.len()) } pub fn f(n: usize) { m!() } }
        => start f

        #[trampoline] mod m { pub fn start(s: &S) { f(s.as_str()) } pub fn f(s: &str) { m!() } }
        => start f",
        loops,
    );
}

#[test]
fn a_body_with_a_macro_has_a_decoy() {
    let decoys = |group: &Group, plan: &Plan| names(group, &plan.units[0].decoys);
    check(
        "#[tail_recursive] fn f() { println!(); f() }
        => f

        #[tail_recursive] fn f() { f() }
        =>",
        decoys,
    );
}

#[test]
fn the_real_self_is_kept_where_it_stays_or_a_macro_is_given_it() {
    let name = |_: &Group, plan: &Plan| {
        if plan.units[0].renames_self { "renamed" } else { "self" }.to_owned()
    };
    check(
        "#[tail_recursive] fn f(&self, other: &Self) { self.f(other) }
        => self

        #[tail_recursive] fn f(&self, other: &Self) { other.f(other) }
        => renamed

        #[tail_recursive] fn f(&self, other: &Self) { m!(\"{self}\"); other.f(other) }
        => self

        #[tail_recursive] fn f(&self, n: u8) { self.next.f(n) }
        => renamed

        #[tail_recursive] fn f(&self, n: u8) { m!(self); self.next.f(n) }
        => self

        #[tail_recursive] fn f(self, other: &Self) { self.f(other) }
        => self

        #[trampoline] impl S { fn f(&self) { self.g() } fn g(&self) { self.f() } }
        => self

        #[trampoline] impl S { fn f(&self) { self.g() } fn g(&mut self) { self.f() } }
        => renamed

        #[trampoline(open)] impl S { fn f(&self) { g() } }
        => self

        #[trampoline(open)] impl S { fn f(self) { g() } }
        => renamed",
        name,
    );
}

#[test]
fn an_owned_parameter_stays_where_the_order_of_drops_allows() {
    let stays = |_: &Group, plan: &Plan| {
        let word = |stay: &Stay| match stay {
            Stay::Never => "moves ",
            Stay::Always => "stays ",
            Stay::UnlessReplaced => "replaced ",
        };
        plan.units[0].form.inner_loop().unwrap().stays.iter().map(word).collect()
    };
    check(
        "#[tail_recursive] fn f(n: u8, a: A, b: B) { f(n, a, b) }
        => moves stays stays

        #[tail_recursive] fn f(a: A, b: B) { f(g(), b) }
        => moves moves

        #[tail_recursive] fn f(a: A, text: String) { f(g(), text) }
        => moves stays

        #[tail_recursive] fn f(mut a: A) { if c() { f(a) } else { f(g()) } }
        => replaced

        #[tail_recursive] fn f(a: A) { if c() { f(a) } else { f(g()) } }
        => moves

        #[tail_recursive] fn f(a: A) { let a = g(); f(a) }
        => moves

        #[tail_recursive] fn f(a: A, n: u8) { f(a, g()?) }
        => moves moves

        #[tail_recursive] fn f(a: A) { bind!(a); f(a) }
        => moves",
        stays,
    );
}
