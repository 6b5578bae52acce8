//! Random programs must compute the same marked as unmarked, or be refused where that cannot hold.
//!
//! - `TAILCALL_PROGRAMS=n` sets how many programs each test makes.
//! - `TAILCALL_SEED=n` is the seed of the first. The others count up from it.
//! - `TAILCALL_BECOME=1` also compares the order of drops with that of the unstable `become`.

mod bench;
mod body;
mod hazards;
mod judge;
mod program;
mod settings;
mod source;

use bench::Bench;
use hazards::Hazard;
use judge::{Expectation, Trial, judge};
use program::{Dialect, MISPLACED, Program};
use settings::{PROGRAMS_PER_FILE, seeds, with_become};
use source::Source;

#[test]
fn marked_programs_agree_with_unmarked_ones() {
    let trial = |program: Program| Trial {
        kind: "random program".to_owned(),
        details: format!("{:?}", program.form),
        seed: program.seed,
        plain: program.render(Dialect::Plain),
        marked: program.render(Dialect::Marked),
        with_become: (with_become() && program.has_one_signature())
            .then(|| program.render(Dialect::Become)),
        expectation: Expectation::Agrees,
    };
    let mut bench = Bench::new("agree");
    judge(&mut bench, &programs().into_iter().map(trial).collect::<Vec<_>>());
    bench.assert_no_failures();
}

#[test]
fn a_call_outside_tail_position_is_an_error_on_its_line() {
    let mut bench = Bench::new("refuse");
    for programs in programs().chunks(PROGRAMS_PER_FILE) {
        let modules: Vec<_> = programs.iter().map(Program::render_with_misplaced_call).collect();
        let mut source = Source::new();
        source.push(&modules.concat());
        source.push_main("");

        let errors = bench.build(&source).messages;
        let panic = errors.iter().find(|error| error.text.contains("panicked"));
        assert!(panic.is_none(), "{panic:#?}");
        let lines = source.lines_with(MISPLACED);
        assert_eq!(lines.len(), programs.len(), "each program has one misplaced call");
        for ((program, module), line) in programs.iter().zip(&modules).zip(lines) {
            // Ours name the way out, so that a chance type error does not pass for one.
            let mut on_line = errors.iter().filter(|error| error.lines.contains(&line));
            if !on_line.any(|error| error.advice.contains("non_tail!")) {
                bench.fail("misplaced call", program.seed, module, "the call was not refused");
            }
        }
    }
    bench.assert_no_failures();
}

#[test]
fn a_rival_of_the_same_name_is_called_or_refused() {
    try_hazards("rivals", hazards::rivals::HAZARDS);
}

#[test]
fn a_body_keeps_its_meaning_or_is_refused() {
    try_hazards("moved_bodies", hazards::moved_bodies::HAZARDS);
}

#[test]
fn a_disguised_tail_call_is_bounded_or_refused() {
    try_hazards("unseen_calls", hazards::unseen_calls::HAZARDS);
}

#[test]
fn operands_run_as_written() {
    try_hazards("operands", hazards::operands::HAZARDS);
}

#[test]
fn what_plain_rust_refuses_stays_refused() {
    try_hazards("invalid", hazards::invalid::HAZARDS);
}

fn programs() -> Vec<Program> {
    seeds(PROGRAMS_PER_FILE as u64).map(Program::new).collect()
}

fn try_hazards(name: &str, hazards: &[Hazard]) {
    let mut bench = Bench::new(name);
    for has_hazard in [false, true] {
        let seeds = seeds(hazards::seeds_for_every_form(hazards));
        let trials: Vec<_> = seeds.map(|seed| hazards::trial(hazards, seed, has_hazard)).collect();
        judge(&mut bench, &trials);
    }
    bench.assert_no_failures();
}
