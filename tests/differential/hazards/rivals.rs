//! Something else has the callee's name, and Rust prefers it. A control gives it another name.

use super::Hazard;
use super::form::{Form, Home, Mark, OPEN};
use super::ring::{Callee, Ring, Spelling};
use crate::judge::Expectation::AgreesOrIsRefused;

pub const HAZARDS: &[Hazard] = &[
    rival("item hides an open function", is_split_by_name, item_hides_open_function),
    rival("local item hides a function", |form| !form.has_table(), local_item),
    rival("local glob hides a function", |form| !form.has_table(), local_glob),
    rival("macro binds a function's name", |form| !form.has_table(), macro_binds_name),
    rival("inherent method", has_static_trait, inherent_method),
    rival("inherent method over a blanket impl", is_split_by_method, blanket_impl),
    rival("wrapper's method", has_machine_table, method_of_wrapper),
    rival("by-value method", has_machine_table, by_value_method),
    rival("other impl of a generic trait", |form| form.home == Home::TraitImpl, other_impl),
    rival("trait of the same name", has_static_trait, trait_of_same_name),
    rival("local type", has_machine_table, local_type),
];

const fn rival(kind: &'static str, fits: fn(Form) -> bool, plant: fn(&mut Ring)) -> Hazard {
    Hazard { kind, fits, plant, expectation: AgreesOrIsRefused }
}

fn is_split_by_name(form: Form) -> bool {
    form.is_split() && !form.has_table()
}

fn is_split_by_method(form: Form) -> bool {
    form.is_split() && form.has_methods()
}

fn has_machine_table(form: Form) -> bool {
    form.has_methods() && form.home != Home::TraitObject
}

fn has_static_trait(form: Form) -> bool {
    form.has_trait() && has_machine_table(form)
}

fn rival_name(ring: &Ring) -> &'static str {
    ring.hazard_or("step", "other")
}

/// It ends the chain with a result that no member gives. `receiver` has a trailing comma.
fn rival_function(name: &str, receiver: &str) -> String {
    format!("fn {name}({receiver}n: u64, x: u64) -> Option<u64> {{ Some(!n) }}")
}

/// An item that puts the rival's name in scope.
fn rival_item(ring: &mut Ring) -> String {
    let name = rival_name(ring);
    ring.holes.outside = format!("mod rivals {{ pub {} }}", rival_function(name, ""));
    let pointer = format!("{name}: fn(u64, u64) -> Option<u64> = rivals::{name};");
    match ring.pick(&["fn", "use", "const", "static"]) {
        "fn" => rival_function(name, ""),
        "use" => format!("use super::rivals::{name};"),
        keyword => format!("{keyword} {pointer}"),
    }
}

fn item_hides_open_function(ring: &mut Ring) {
    ring.holes.above = rival_item(ring);
    ring.holes.site = ring.any_jump("x");
}

fn jump_by_name_after(ring: &mut Ring, statement: &str) {
    ring.holes.site = format!("{{\n{statement}\n{}\n}}", ring.jump(Callee::Path("step"), "x"));
}

fn local_item(ring: &mut Ring) {
    let item = rival_item(ring);
    jump_by_name_after(ring, &item);
}

fn local_glob(ring: &mut Ring) {
    ring.holes.outside = format!("mod rivals {{ pub {} }}", rival_function(rival_name(ring), ""));
    jump_by_name_after(ring, "use super::rivals::*;");
}

fn macro_binds_name(ring: &mut Ring) {
    let name = rival_name(ring);
    let (expansion, statement) = ring.pick(&[
        ("$name", "let bind!(NAME) = CLOSURE;"),
        ("Some($name)", "let bind!(NAME) = Some(CLOSURE) else { return None };"),
        ("let $name = CLOSURE;", "bind!(NAME);"),
        ("fn $name(n: u64, x: u64) -> Option<u64> { Some(!n) }", "bind!(NAME);"),
    ]);
    let fill =
        |code: &str| code.replace("NAME", name).replace("CLOSURE", "|n: u64, x: u64| Some(!n)");
    ring.holes.outside =
        fill(&format!("macro_rules! bind {{ ($name:ident) => {{ {expansion} }} }}"));
    jump_by_name_after(ring, &fill(statement));
}

fn inherent_method(ring: &mut Ring) {
    ring.holes.outside =
        format!("impl Machine {{ {} }}", rival_function(rival_name(ring), "&self, "));
    ring.holes.site = ring.any_jump("x");
}

fn blanket_impl(ring: &mut Ring) {
    let declared = "fn relay(&self, n: u64, x: u64) -> Option<u64>";
    let rival = rival_function(ring.hazard_or("relay", "other"), "&self, ");
    ring.holes.outside = format!(
        "{OPEN}\npub trait Relay {{ {declared}; }}\n\
         {OPEN}\nimpl<T: Numbered> Relay for T {{ {declared} {{ Some(n ^ x) }} }}\n\
         impl Machine {{ {rival} }}"
    );
    let doubtful = ring.pick(&["self.relay(", "Self::relay(self, ", "FIRST.relay("]);
    let callee = ring.hazard_or(doubtful, "<_ as Relay>::relay(self, ");
    ring.holes.site = format!("tail!({callee}n, x))");
}

/// A trait that gives `owner` the rival as a method.
fn rival_trait(ring: &Ring, owner: &str, receiver: &str) -> String {
    let method = rival_function(rival_name(ring), receiver);
    format!("trait Rival: Sized {{ {method} }}\nimpl Rival for {owner} {{}}")
}

fn method_of_wrapper(ring: &mut Ring) {
    // A `Deref` of the user's own may be refused for its side effects alone, so no control has one.
    let own = ring.hazard_or("Logged", "Box");
    let pointer = ring.pick(&["Box", "std::rc::Rc", "std::sync::Arc", own]);
    ring.holes.outside = rival_trait(ring, &format!("{pointer}<Machine>"), "&self, ");
    ring.holes.site = format!(
        "let wrapper: &'static _ = Box::leak(Box::new({pointer}::new(Machine(3))));\n{}",
        ring.jump(Callee::Value("wrapper"), "x")
    );
}

fn by_value_method(ring: &mut Ring) {
    ring.holes.outside = rival_trait(ring, "Machine", "self, ");
    let receiver = ring.pick(&["TABLE[1]", "FIRST", "(*self)"]);
    ring.holes.site = ring.jump(Callee::Value(receiver), "x");
}

fn other_impl(ring: &mut Ring) {
    ring.holes.has_generic_trait = true;
    let method = |name: &&str| rival_function(name, "&self, ").replace("x: u64", "x: i32");
    let methods: String = ring.trait_members().iter().map(method).collect();
    let rival = format!("{}\nimpl Run<i32> for Machine {{ {methods} }}", ring.form.on_trait());
    ring.holes.outside = ring.hazard_or(rival, String::new());
    // With two impls to choose from, the literal falls back to `i32`.
    ring.holes.site = ring.any_jump("7");
}

fn jump_by_path(ring: &Ring, rival: &str, control: &str) -> String {
    // A self loop and a macro know neither the type's name nor the trait's.
    let needs_self = ring.form.mark == Mark::SelfLoop || ring.spelling == Spelling::MarkerInMacro;
    let control = if needs_self { "Self::step" } else { control };
    ring.jump(Callee::Path(ring.hazard_or(rival, control)), "x")
}

fn trait_of_same_name(ring: &mut Ring) {
    ring.holes.outside = format!(
        "mod rivals {{\npub trait Run {{ {} }}\nimpl Run for super::Machine {{}}\n}}",
        rival_function("step", "&self, ")
    );
    let (import, rival, control) = ring.pick(&[
        ("", "<Self as rivals::Run>::step", "<Self as Run>::step"),
        ("", "rivals::Run::step", "Run::step"),
        ("use super::rivals::Run;", "<Self as Run>::step", "<Self as Run>::step"),
        ("use super::rivals::*;", "Run::step", "Run::step"),
    ]);
    let jump = jump_by_path(ring, rival, control);
    ring.holes.site = format!("{{\n{}\n{jump}\n}}", ring.hazard_or(import, ""));
}

fn local_type(ring: &mut Ring) {
    let name = ring.hazard_or("Machine", "Other");
    let function = rival_function("step", "_: &dyn crate::Numbered, ");
    let definition = format!("pub struct {name};\nimpl {name} {{ pub {function} }}");
    ring.holes.outside = format!("mod rivals {{\n{definition}\n}}");
    let item = match ring.pick(&["struct", "type", name, "*"]) {
        "struct" => definition,
        "type" => format!("type {name} = rivals::{name};"),
        imported => format!("use super::rivals::{imported};"),
    };
    let jump = jump_by_path(ring, "Machine::step", "Machine::step");
    ring.holes.site = format!("{{\n{item}\n{jump}\n}}");
}
