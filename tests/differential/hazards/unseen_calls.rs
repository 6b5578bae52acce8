//! Calls that close the cycle but do not look it, and so may be left to grow the stack.

use super::Hazard;
use super::form::{Form, Home, Mark};
use super::ring::{Callee, Ring};
use crate::judge::Expectation::AgreesOrIsRefused;

pub const HAZARDS: &[Hazard] = &[
    unseen("members that stay closed", is_two_open_blocks, members_stay_closed),
    unseen("forgotten tail!", |form| form.has_methods() && form.is_split(), forgotten_marker),
    unseen("constant names a member", is_marked_module, constant_names_member),
    unseen("item macro names a member", is_marked_module, item_macro_names_member),
    unseen("body imports its callee", |form| !form.has_table(), imports_callee),
    unseen("misleading module name", |form| !form.has_table() && form.is_split(), module_name),
    unseen("own macro with a std name", is_loop_of_functions, own_std_macro),
];

const fn unseen(kind: &'static str, fits: fn(Form) -> bool, plant: fn(&mut Ring)) -> Hazard {
    Hazard { kind, fits, plant, expectation: AgreesOrIsRefused }
}

fn is_two_open_blocks(form: Form) -> bool {
    form.mark == Mark::OpenBlocks && !form.has_trait()
}

fn is_marked_module(form: Form) -> bool {
    form.home == Home::Module && matches!(form.mark, Mark::ClosedGroup | Mark::OpenGroup)
}

fn is_loop_of_functions(form: Form) -> bool {
    form.home == Home::Module && matches!(form.mark, Mark::SelfLoop | Mark::ClosedGroup)
}

fn members_stay_closed(ring: &mut Ring) {
    match ring.pick(&["const", "#[track_caller]"]) {
        "const" => ring.holes.is_const = ring.has_hazard,
        attribute => ring.holes.on_members = ring.hazard_or(attribute, ""),
    }
    ring.holes.site = ring.any_jump("x");
}

fn forgotten_marker(ring: &mut Ring) {
    // A path to an associated function is documented as an ordinary call.
    let callee = Callee::Value(ring.pick(&["self", "TABLE[1]"]));
    let call = ring.hazard_or(ring.call(callee, "x"), ring.jump(callee, "x"));
    let shape = ring.pick(&["@", "match n { _ => @ }", "if Log::coin() { @ } else { @ }"]);
    ring.holes.site = shape.replace('@', &call);
}

/// The item reaches `step`, and the site calls `path`. In the control it reaches a stranger.
fn call_through_item(ring: &mut Ring, item: &str, path: &str) {
    ring.holes.outside += "fn other(n: u64, x: u64) -> Option<u64> { None }";
    ring.holes.above = item.replace("TARGET", ring.hazard_or("step", "other"));
    let jump = ring.any_jump("x");
    ring.holes.site = ring.hazard_or(ring.call(Callee::Path(path), "x"), jump);
}

fn constant_names_member(ring: &mut Ring) {
    let (item, path) = ring.pick(&[
        ("const NEXT: fn(u64, u64) -> Option<u64> = TARGET;", "NEXT"),
        ("const NEXT: [fn(u64, u64) -> Option<u64>; 1] = [TARGET];", "NEXT[0]"),
        ("static NEXT: [fn(u64, u64) -> Option<u64>; 1] = [self::TARGET];", "NEXT[0]"),
        ("const NEXT: (fn(u64, u64) -> Option<u64>,) = (|n, x| TARGET(n, x),);", "NEXT.0"),
    ]);
    call_through_item(ring, item, path);
}

fn item_macro_names_member(ring: &mut Ring) {
    let item = ring.pick(&[
        "fn next(n: u64, x: u64) -> Option<u64> { $target(n, x) }",
        "const next: fn(u64, u64) -> Option<u64> = $target;",
    ]);
    ring.holes.outside = format!("macro_rules! forward {{ ($target:ident) => {{ {item} }} }}\n");
    call_through_item(ring, "forward!(TARGET);", "next");
}

fn imports_callee(ring: &mut Ring) {
    let module = if ring.form.is_split() { "callee" } else { "caller" };
    let import = ring.pick(&["step", "{step}", "step as step", "*"]);
    let import = ring.hazard_or(format!("use super::{module}::{import};"), String::new());
    ring.holes.site = format!("{{\n{import}\n{}\n}}", ring.jump(Callee::Path("step"), "x"));
}

fn module_name(ring: &mut Ring) {
    let name = ring.pick(&["core", "std", "alloc"]);
    let name = ring.hazard_or(name, "steps");
    ring.holes.above = format!("mod {name} {{ pub use super::super::callee::*; }}");
    ring.holes.site = ring.jump(Callee::Path(&format!("{name}::step")), "x");
}

fn own_std_macro(ring: &mut Ring) {
    let name = ring.pick(&["write", "vec", "format", "matches", "println", "assert_eq"]);
    let call = ring.hazard_or("step($n, $x)", "tail!(step($n, $x))");
    let name = ring.hazard_or(name, "go_on");
    ring.holes.outside = format!("macro_rules! {name} {{ ($n:expr, $x:expr) => {{ {call} }} }}");
    ring.holes.site = format!("{name}!(n - 1, x)");
}
