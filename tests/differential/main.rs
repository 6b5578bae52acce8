//! Random programs must compute the same marked as unmarked, and be refused once a call is moved
//! out of tail position.
//!
//! - `TAILCALL_PROGRAMS=n` sets how many programs each test makes.
//! - `TAILCALL_SEED=n` is the seed of the first. The others count up from it.
//! - `TAILCALL_BECOME=1` also compares the order of drops with that of the unstable `become`.

mod body;
mod program;
mod source;

use program::{Dialect, MISPLACED, Program};
use source::Source;
use std::env;
use tailcall_tests::package::{Build, Package, RUNTIME};

/// Enough to spread the cost of starting rustc, while its memory stays small.
const PROGRAMS_PER_FILE: usize = 70;

#[test]
fn marked_programs_agree_with_unmarked_ones() {
    let package = package("agree");
    for programs in programs().chunks(PROGRAMS_PER_FILE) {
        let mut source = Source::new(with_become());
        let mut arms = String::new();
        for program in programs {
            let seed = program.seed;
            let mut modules = program.render(Dialect::Plain) + &program.render(Dialect::Marked);
            let mut reference = "None".to_owned();
            if with_become() && program.has_one_signature() {
                modules += &program.render(Dialect::Become);
                reference = format!("Some(become_{seed}::run)");
            }
            source.push_program(seed, &modules);
            arms += &format!(
                "\"{seed}\" => compare(plain_{seed}::run, marked_{seed}::run, {reference}),\n"
            );
        }
        source.push_main(&format!(
            "match &*std::env::args().nth(1).unwrap() {{\n{arms}_ => panic!(\"no such seed\"),\n}}"
        ));

        let build = build(&package, &source);
        if let Some(error) = build.messages.first() {
            let seed = error.lines.iter().find_map(|&line| source.seed_at(line));
            source.fail(&package, seed.unwrap_or(programs[0].seed), &error.text);
        }
        // One process each, since a stack overflow aborts.
        for program in programs {
            let run = build.program().arg(program.seed.to_string()).output().unwrap();
            if !run.status.success() {
                let problem = format!("{}\n{}", run.status, String::from_utf8_lossy(&run.stderr));
                source.fail(&package, program.seed, &problem);
            }
        }
    }
}

#[test]
fn a_call_outside_tail_position_is_an_error_on_its_line() {
    let package = package("refuse");
    for programs in programs().chunks(PROGRAMS_PER_FILE) {
        let mut source = Source::new(false);
        for program in programs {
            source.push_program(program.seed, &program.render_with_misplaced_call());
        }
        source.push_main("");

        let errors = build(&package, &source).messages;
        if let Some(error) = errors.iter().find(|error| error.text.contains("panicked")) {
            let seed = error.lines.iter().find_map(|&line| source.seed_at(line));
            source.fail(&package, seed.unwrap_or(programs[0].seed), &error.text);
        }
        let lines = source.lines_with(MISPLACED);
        assert_eq!(lines.len(), programs.len(), "each program has one misplaced call");
        for (program, line) in programs.iter().zip(lines) {
            // Ours name the way out, so that a chance type error does not pass for one.
            let mut on_line = errors.iter().filter(|error| error.lines.contains(&line));
            if !on_line.any(|error| error.advice.contains("non_tail!")) {
                let problem = format!("the call on line {line} was not refused");
                source.fail(&package, program.seed, &problem);
            }
        }
    }
}

fn package(name: &str) -> Package {
    let package =
        Package::new(concat!(env!("CARGO_TARGET_TMPDIR"), "/differential"), name, 2024, RUNTIME);
    package.write("src/harness.rs", include_str!("harness.rs"));
    package
}

fn build(package: &Package, source: &Source) -> Build {
    package.build_with(
        package.cargo("build").envs(with_become().then_some(("RUSTC_BOOTSTRAP", "1"))),
        &source.text(),
    )
}

fn programs() -> Vec<Program> {
    let first = setting("TAILCALL_SEED", 1);
    let count = setting("TAILCALL_PROGRAMS", PROGRAMS_PER_FILE as u64);
    (0..count).map(|index| Program::new(first.wrapping_add(index))).collect()
}

fn with_become() -> bool {
    setting("TAILCALL_BECOME", 0) != 0
}

fn setting(name: &str, default: u64) -> u64 {
    let parse = |text: String| text.parse().unwrap_or_else(|_| panic!("{name} must be a number"));
    env::var(name).map_or(default, parse)
}
