use super::*;

/// Less than `main` uses, to spare the time and memory of an unoptimised build.
const DEPTH: usize = 100_000;

fn printed(source: &str) -> String {
    run(source).map_or_else(|error| format!("error: {error}"), |value| value.to_string())
}

#[test]
fn small_programs() {
    for (source, expected) in [
        ("(cons 1 '(2 (#t)))", "(1 2 (#t))"),
        ("(cons 1 2)", "(1 . 2)"),
        ("(((lambda (a) (lambda (b) (* a b))) 6) 7)", "42"),
        ("(if (< 2 1) missing 'no)", "no"),
        ("(car 5)", "error: cannot compute (car 5)"),
        ("((lambda (a b) a) 1)", "error: expected 2 arguments"),
        ("(if 1)", "error: malformed `if`"),
        ("missing", "error: `missing` is not defined"),
        ("(1", "error: the program ends too early"),
        (")", "error: unexpected `)`"),
    ] {
        assert_eq!(printed(source), expected);
    }
}

#[test]
fn only_guest_tail_calls_run_in_bounded_stack() {
    // The limit is the whole process's, so everything that goes deep is in this one test.
    tailcall_runtime::set_deep_stack_limit(1 << 20);
    assert_eq!(printed(&format!("{TAIL_CALLS} (even? {DEPTH})")), "#t");
    let sum = format!("{OTHER_CALLS} (sum (range {DEPTH}))");
    assert!(std::panic::catch_unwind(|| printed(&sum)).is_err());

    tailcall_runtime::set_deep_stack_limit(STACK_LIMIT);
    assert_eq!(printed(&sum), "5000050000");
    let nested = "(".repeat(DEPTH) + &")".repeat(DEPTH);
    assert!(printed(&format!("'{nested}")) == nested);
    assert_eq!(printed(&format!("(= '{nested} '{nested})")), "#t");
}
