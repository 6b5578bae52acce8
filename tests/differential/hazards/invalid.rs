//! Mistakes that plain Rust refuses, and that a mark must not let through.

use super::Hazard;
use super::form::{Form, Home, Mark};
use super::ring::{Callee, Extras, Ring};
use crate::judge::Expectation::IsInvalid;

pub const HAZARDS: &[Hazard] = &[
    invalid("lifetime too short", takes_extras, short_lifetime),
    invalid(
        "unsafe callee",
        |form| takes_extras(form) && form.mark != Mark::SelfLoop,
        unsafe_callee,
    ),
    invalid("unsafe operand", |_| true, unsafe_operand),
    invalid("private callee", has_callee_to_hide, private_callee),
    invalid("wrong arguments", |_| true, wrong_arguments),
    invalid("use after move", takes_extras, use_after_move),
    invalid("immutable binding", |_| true, immutable_binding),
    invalid("immutable self", Form::has_methods, immutable_self),
];

const fn invalid(kind: &'static str, fits: fn(Form) -> bool, plant: fn(&mut Ring)) -> Hazard {
    Hazard { kind, fits, plant, expectation: IsInvalid }
}

/// The type of a function value has a fixed signature.
fn takes_extras(form: Form) -> bool {
    form.mark != Mark::FunctionValues
}

fn has_callee_to_hide(form: Form) -> bool {
    form.is_split() && takes_extras(form) && !form.has_trait()
}

fn short_lifetime(ring: &mut Ring) {
    let (generics, declared) = ring.pick(&[
        ("<'a>", ", slot: &mut &'a u64, long: &'a u64, short: &u64"),
        ("<'a, 'b>", ", slot: &mut &'a u64, long: &'a u64, short: &'b u64"),
        ("", ", slot: &mut &u64, long: &'static u64, short: &u64"),
    ]);
    let (passed_on, at_entry) = (", slot, long, short", ", &mut &1, &2, &3");
    ring.holes.extras = Extras { generics, declared, passed_on, at_entry };
    ring.holes.site = ring.any_jump(ring.hazard_or("x, slot, short, short", "x, slot, long, long"));
}

fn unsafe_callee(ring: &mut Ring) {
    ring.holes.has_unsafe_callee = true;
    ring.holes.site = format!("{} {{ {} }}", ring.hazard_or("", "unsafe"), ring.any_jump("x"));
}

fn unsafe_operand(ring: &mut Ring) {
    let operand = ring.pick(&["*&raw const x", "x.unchecked_add(0)", "*[x].get_unchecked(0)"]);
    ring.holes.site = ring.any_jump(&format!("{} {{ {operand} }}", ring.hazard_or("", "unsafe")));
}

fn private_callee(ring: &mut Ring) {
    ring.holes.has_private_callee = ring.has_hazard;
    let callee = if ring.form.home == Home::Module {
        Callee::Path("callee::step")
    } else {
        ring.any_callee()
    };
    ring.holes.site = ring.jump(callee, "x");
}

fn wrong_arguments(ring: &mut Ring) {
    let wrong = ring.pick(&["", "x, x", "x, ()", "x as u32", "&x", "(x,)"]);
    ring.holes.site = ring.any_jump(ring.hazard_or(wrong, "x"));
}

fn use_after_move(ring: &mut Ring) {
    ring.holes.extras = Extras {
        generics: "",
        declared: ", left: Token, right: Token",
        passed_on: ", left, right",
        at_entry: ", Token::new(), Token::new()",
    };
    let wrong = ring.pick(&[
        "x, left, left",
        "{ drop(left); x }, left, right",
        "x, left, { Log::note(left.id()); right }",
    ]);
    ring.holes.site = ring.any_jump(ring.hazard_or(wrong, "x, right, left"));
}

fn immutable_binding(ring: &mut Ring) {
    let change =
        ring.pick(&["std::mem::replace(&mut x, 1)", "{ x ^= 1; x }", "{ x.clone_from(&n); x }"]);
    ring.holes.site =
        format!("{}\n{}", ring.hazard_or("", "let mut x = x;"), ring.any_jump(change));
}

fn immutable_self(ring: &mut Ring) {
    let change = ring.pick(&["self = &FIRST;", "std::mem::swap(&mut self, &mut &FIRST);"]);
    ring.holes.site = format!("{}\n{}", ring.hazard_or(change, ""), ring.any_jump("x"));
}
