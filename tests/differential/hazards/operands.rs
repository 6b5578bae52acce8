//! Control flow and side effects inside a call's receiver and arguments, and work around the call.

use super::Hazard;
use super::form::Form;
use super::ring::{Callee, Ring, Spelling};
use crate::judge::Expectation::{self, Agrees, AgreesOrIsRefused, IsRefused};

pub const HAZARDS: &[Hazard] = &[
    operand("control flow in an argument", |_| true, exit_in_argument, Agrees),
    operand("control flow in a receiver", Form::has_table, exit_in_receiver, Agrees),
    operand("calls in the operands", Form::has_table, calls_in_operands, Agrees),
    operand("Deref or Index that logs", Form::has_table, logging_place, AgreesOrIsRefused),
    operand("argument changes the receiver", Form::has_table, changed_receiver, AgreesOrIsRefused),
    operand("tail! as an operand", |_| true, marker_as_operand, IsRefused),
    operand("guard in a pattern", allows_visible_calls, guard_in_pattern, IsRefused),
];

const fn operand(
    kind: &'static str,
    fits: fn(Form) -> bool,
    plant: fn(&mut Ring),
    expectation: Expectation,
) -> Hazard {
    Hazard { kind, fits, plant, expectation }
}

fn allows_visible_calls(form: Form) -> bool {
    !(form.is_split() && form.has_table())
}

/// An expression that either leaves [`in_loops`] or the function, or gives `value`.
fn value_or_exit(ring: &mut Ring, value: &str) -> String {
    // A label passes through a loop that the marks add, so each program has an exit without one.
    let unlabelled = ring.pick(&["break", "continue"]);
    let other = ring.pick(&[
        "if Log::coin() { break 'outer }",
        "if Log::coin() { continue 'outer }",
        "if Log::stop(n) { return Some(!n) }",
        "Log::check(n).ok()?;",
        "for _ in 0..2 { if Log::coin() { break } }",
    ]);
    let exits = format!("if Log::coin() {{ {unlabelled} }} {other}");
    format!("{{ {} {value} }}", ring.hazard_or(exits.as_str(), ""))
}

/// Each way out of the two loops leaves its own trace in the log.
fn in_loops(ring: &mut Ring, leave: &str) {
    let inner = ring.pick(&["for _ in 0..2", "while Log::coin()", "loop"]);
    ring.holes.site = format!(
        "'outer: for round in 0..2 {{\n{inner} {{\nlet token = Token::new();\n{leave};\n}}\n\
         Log::note(round);\n}}\n{}",
        ring.any_jump("x")
    );
}

fn exit_in_argument(ring: &mut Ring) {
    let (callee, x) = (ring.any_callee(), value_or_exit(ring, "Log::mix(x)"));
    in_loops(ring, &ring.leave(callee, &x));
}

fn exit_in_receiver(ring: &mut Ring) {
    let (shape, value) =
        ring.pick(&[("TABLE[@]", "1"), ("(@)", "&TABLE[1]"), ("(*@)", "&TABLE[0]")]);
    let receiver = shape.replace('@', &value_or_exit(ring, value));
    in_loops(ring, &ring.leave(Callee::Value(&receiver), "Log::mix(x)"));
}

fn calls_in_operands(ring: &mut Ring) {
    let receiver = ring.pick(&[
        "TABLE[Log::coin() as usize]",
        "Log::choose(&TABLE)",
        "(*Log::choose(&TABLE))",
        "Log::choose(&[&TABLE, &TABLE])[Log::coin() as usize]",
        "TABLE.get(Token::new().id() as usize % 2).unwrap()",
    ]);
    let x = ring.pick(&["Log::mix(x)", "Token::new().id()"]);
    ring.holes.site = ring.jump(Callee::Value(ring.hazard_or(receiver, "TABLE[1]")), x);
}

fn logging_place(ring: &mut Ring) {
    ring.holes.outside = "static ONE: Logged<Entry> = Logged::new(TABLE[0]);\n\
        static BOTH: Logged<[Entry; 2]> = Logged::new(TABLE);\n\
        static NESTED: Logged<(Logged<Entry>,)> = Logged::new((Logged::new(TABLE[1]),));"
        .to_owned();
    let receiver = ring.pick(&["ONE", "(*ONE)", "(&ONE)", "BOTH[1]", "(*BOTH)[1]", "NESTED.0"]);
    ring.holes.site = ring.jump(Callee::Value(ring.hazard_or(receiver, "TABLE[1]")), "Log::mix(x)");
}

fn changed_receiver(ring: &mut Ring) {
    let (first, receiver, change) = ring.pick(&[
        ("0", "TABLE[current]", "current = 1;"),
        ("&TABLE[0]", "current", "current = &TABLE[1];"),
        ("&TABLE[0]", "(*current)", "current = &TABLE[1];"),
        ("(&TABLE[0],)", "(current.0)", "current.0 = &TABLE[1];"),
        ("&TABLE[..]", "current[0]", "current = &current[1..];"),
        ("std::cell::Cell::new(0)", "TABLE[current.get()]", "current.set(1);"),
    ]);
    let x = format!("{{ {} x }}", ring.hazard_or(change, ""));
    let jump = ring.jump(Callee::Value(receiver), &x);
    ring.holes.site = format!("let mut current = {first};\n{jump}");
}

fn marker_as_operand(ring: &mut Ring) {
    // No attribute can tell that another macro ends in `tail!`.
    ring.spelling = Spelling::Marker;
    let (shape, value) =
        ring.pick(&[("!@", "true"), ("@ as u64", "1"), ("Log::mix(@)", "1"), ("Some(@)", "1")]);
    let jump = ring.any_jump("x");
    // As one branch it is legal, since the work around it may still run.
    let branch = format!("(if Log::coin() {{ {jump} }} else {{ {value} }})");
    let work = shape.replace('@', ring.hazard_or(&jump, &branch));
    ring.holes.site = format!("let _ = {work};\n{jump}");
}

fn guard_in_pattern(ring: &mut Ring) {
    let shape = ring.pick(&[
        "let _guard = Token::new();\n@",
        "let (_guard, _) = (Token::new(), 1);\n@",
        "let [_guard] = [Token::new()];\n@",
        "let Some(_guard) = Some(Token::new()) else { return None };\n@",
        "match Token::new() { _guard => @ }",
        "match Some(Token::new()) { Some(_guard) => @, None => None }",
        "if let Some(_guard) = Some(Token::new()) { @ } else { None }",
        "for _guard in [Token::new()] { return @; }\nNone",
        "while let Some(_guard) = Some(Token::new()) { return @; }\nNone",
    ]);
    ring.spelling = ring.hazard_or(Spelling::Visible, Spelling::Marker);
    ring.holes.site = shape.replace('@', &ring.jump(ring.plainest_callee(), "x"));
}
