//! Code whose meaning depends on where it stands, and so changes if a body is moved or rewritten.

use super::Hazard;
use super::form::{Form, Home};
use super::ring::{Callee, Extras, Ring};
use crate::judge::Expectation::AgreesOrIsRefused;

pub const HAZARDS: &[Hazard] = &[
    moved("macro redefined later", |_| true, macro_redefined_later),
    moved("track_caller by cfg_attr", |_| true, track_caller_by_cfg_attr),
    moved("track_caller in the trait", declares_its_methods, track_caller_in_trait),
    moved("quoted source", |_| true, quoted_source),
];

const fn moved(kind: &'static str, fits: fn(Form) -> bool, plant: fn(&mut Ring)) -> Hazard {
    Hazard { kind, fits, plant, expectation: AgreesOrIsRefused }
}

fn declares_its_methods(form: Form) -> bool {
    matches!(form.home, Home::TraitImpl | Home::TraitObject)
}

fn macro_redefined_later(ring: &mut Ring) {
    let define = |name, value| format!("macro_rules! {name} {{ () => {{ {value} }} }}");
    let first = define("amount", 1);
    if ring.pick(&[true, false]) {
        ring.holes.above = first;
    } else {
        ring.holes.outside = first;
    }
    ring.holes.below = define(ring.hazard_or("amount", "other"), 2);
    ring.holes.site = ring.any_jump("x + amount!()");
}

/// Logs the caller's line as a distance, which is the same in the marked and the unmarked module.
fn log_location(ring: &mut Ring) {
    let distance = "std::panic::Location::caller().line().abs_diff(line!())";
    // A trait impl's loop cannot see the trait's attributes, and refuses to ask at all.
    if ring.has_hazard || ring.form.home != Home::TraitImpl {
        ring.holes.prologue = format!("Log::note({distance}.into());");
    }
    ring.holes.site = ring.any_jump("x");
}

fn track_caller_by_cfg_attr(ring: &mut Ring) {
    let attribute = ring.pick(&[
        "#[cfg_attr(all(), track_caller)]",
        "#[cfg_attr(not(any()), inline, track_caller)]",
        "#[cfg_attr(all(), cfg_attr(all(), track_caller))]",
    ]);
    ring.holes.on_members = ring.hazard_or(attribute, "#[cfg_attr(all(), inline)]");
    log_location(ring);
}

fn track_caller_in_trait(ring: &mut Ring) {
    ring.holes.on_declarations = ring.hazard_or("#[track_caller]", "");
    log_location(ring);
}

fn quoted_source(ring: &mut Ring) {
    let variable = if ring.form.has_methods() { "self.number()" } else { "x" };
    let assert = ring.pick(&["assert", "debug_assert"]);
    let value = ring.hazard_or(variable, "Log::mix(0)");
    ring.holes.prologue = format!(
        "if Log::stop(n) {{ {assert}!({value} == u64::MAX); }}\n\
         if Log::stop(n) {{ panic!(\"{{}}\", stringify!({value})); }}"
    );
    if !ring.form.has_methods() {
        ring.holes.site = ring.any_jump("x");
        return;
    }
    // A loop may have to rename `self` if the receiver changes and there is another borrow.
    ring.holes.extras =
        Extras { generics: "", declared: ", text: &str", passed_on: ", text", at_entry: ", \"\"" };
    ring.holes.site = ring.jump(Callee::Value("TABLE[1]"), "x, text");
}
