//! The assembly is the same on every run, so these guard speed with no timing.
//!
//! Each program enters its table from a function of its own, so that no handler has a driver.

use crate::listing::{Listing, is_indirect};
use std::process::Command;
use tailcall_tests::package::RUNTIME;

/// The listing of a file in `programs`. Tests run at once, so each names a package of its own.
macro_rules! listing {
    ($package:literal, $file:literal $(, $option:expr)*) => {
        Listing::of($package, include_str!(concat!("../programs/", $file)), &[$($option),*])
    };
}

const ASSERTIONS: &str = "--config=profile.release.debug-assertions=true";
const HANDLERS: [&str; 4] = ["op_add", "op_store", "op_branch", "op_halt_if_zero"];

/// Each handler jumps through the table, and no call of its own leads there.
#[track_caller]
fn assert_jumps(listing: &Listing, handlers: &[&str]) {
    let dispatches = |line: &&str| is_indirect(line, "call") || is_indirect(line, "jmp");
    let calls_a_handler = |line: &&&str| match listing.target(line) {
        Some(callee) if line.starts_with("call") => {
            listing.lines_from(callee, &["call", "j"]).iter().any(dispatches)
        }
        _ => is_indirect(line, "call"),
    };
    for name in handlers {
        let functions = listing.named(name).into_iter();
        let lines: Vec<_> = functions.flat_map(|each| listing.lines_from(each, &["j"])).collect();
        let code = lines.join("\n");
        if let Some(call) = lines.iter().find(calls_a_handler) {
            panic!("`{name}` keeps a call, `{call}`:\n{code}");
        }
        assert!(lines.iter().any(|line| is_indirect(line, "jmp")), "`{name}` has no jump:\n{code}");
    }
}

/// A `Vec` is copied through a vector register, for which these programs have no other use.
#[track_caller]
fn assert_no_copy(listing: &Listing, name: &str) {
    let round: Vec<_> = listing.named(name).into_iter().flat_map(|each| each.round()).collect();
    assert!(!round.is_empty(), "`{name}` neither loops nor jumps");
    let code = round.join("\n");
    assert!(!code.contains("%xmm"), "`{name}` copies on each round:\n{code}");
}

#[test]
fn each_handler_ends_in_a_jump() {
    assert_jumps(&listing!("handlers", "handlers.rs"), &HANDLERS);
}

#[test]
fn handlers_jump_with_debug_assertions() {
    assert_jumps(&listing!("assertions", "handlers.rs", ASSERTIONS), &HANDLERS);
}

#[test]
fn handlers_that_can_panic_jump() {
    let listing = listing!("panicking", "panicking_handlers.rs");
    assert_jumps(&listing, &["op_push", "op_swap", "op_remove"]);
}

#[test]
fn a_handler_that_reads_unaligned_operands_jumps() {
    assert_jumps(&listing!("unaligned", "unaligned_operands.rs"), &["op_add"]);
}

#[test]
fn handlers_jump_with_six_arguments() {
    assert_jumps(&listing!("six", "six_arguments.rs"), &["op_add", "op_halt_if_zero"]);
}

#[test]
fn an_unsafe_extern_handler_jumps() {
    assert_jumps(&listing!("foreign", "foreign_handlers.rs"), &["op_count"]);
}

#[test]
fn a_handler_that_lends_a_local_jumps_from_its_body() {
    assert_jumps(&listing!("lent_body", "lent_local.rs"), &["op_in_body"]);
}

#[test]
fn a_handler_that_lends_a_local_jumps_from_a_macro() {
    assert_jumps(&listing!("lent_macro", "lent_local.rs"), &["op_in_macro"]);
}

#[test]
fn a_handler_jumps_to_a_function_named_read() {
    assert_jumps(&listing!("standard_name", "named_read.rs"), &["op_mix"]);
}

#[test]
fn a_self_loop_does_not_copy_its_vec() {
    assert_no_copy(&listing!("owned_vec", "owned_loops.rs"), "count_down");
}

#[test]
fn a_group_does_not_copy_its_string() {
    assert_no_copy(&listing!("owned_string", "owned_loops.rs"), "squeeze");
}

#[test]
fn the_documented_commands_find_the_call_that_is_not_a_jump() {
    let page = include_str!("../../docs/performance.md");
    let (_, section) = page.split_once("## Finding the calls that are not jumps").unwrap();
    let (script, _) = section.split_once("```sh\n").unwrap().1.split_once("```").unwrap();
    let package = crate::package("kept_call", 2024, RUNTIME);
    package.write("src/main.rs", include_str!("../programs/kept_call.rs"));
    let mut shell = Command::new("sh");
    shell.args(["-ec", script]).current_dir(package.path("")).env_remove("RUSTFLAGS");
    shell.env("CARGO_TARGET_DIR", "../target").env("CARGO_NET_OFFLINE", "true");
    let output = shell.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let report = String::from_utf8(output.stdout).unwrap();
    assert!(report.contains("op_trace"), "{report}");
    assert!(report.lines().all(|line| line.contains("op_trace")), "{report}");
}
