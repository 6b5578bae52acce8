//! Builds and runs programs, and holds each to what is expected of it.

use crate::bench::Bench;
use crate::settings::PROGRAMS_PER_FILE;
use crate::source::Source;
use std::ops::Range;
use tailcall_tests::package::{Build, Message};

#[derive(Clone, Copy, PartialEq)]
pub enum Expectation {
    /// It builds, and gives the unmarked results and side effects in bounded stack.
    Agrees,
    AgreesOrIsRefused,
    IsRefused,
    /// It is refused both marked and unmarked.
    IsInvalid,
}

/// One program, as modules that are named for their dialect and the seed.
pub struct Trial {
    pub kind: String,
    pub details: String,
    pub seed: u64,
    pub plain: String,
    pub marked: String,
    pub with_become: Option<String>,
    pub expectation: Expectation,
}

/// A trial, less the modules that rustc has refused.
struct Entry<'a> {
    trial: &'a Trial,
    plain_errors: Vec<String>,
    marked_errors: Vec<String>,
    /// Whether an error's headline has the macros' inner workings in it.
    is_obscure: bool,
}

pub fn judge(bench: &mut Bench, trials: &[Trial]) {
    for trials in trials.chunks(PROGRAMS_PER_FILE) {
        let mut entries: Vec<Entry<'_>> = trials.iter().map(Entry::new).collect();
        let build = build_what_is_accepted(bench, &mut entries);
        for entry in entries {
            if let Err(problem) = entry.verdict(&build) {
                let Trial { kind, details, seed, marked, .. } = entry.trial;
                bench.fail(kind, *seed, marked, &format!("({details}) {problem}"));
            }
        }
    }
}

/// An error hides those of rustc's later phases, so this drops the modules that are refused and
/// builds again until none is.
fn build_what_is_accepted(bench: &Bench, entries: &mut [Entry<'_>]) -> Build {
    loop {
        let mut source = Source::new();
        let lines: Vec<_> = entries.iter().map(|entry| entry.add_to(&mut source)).collect();
        let arms: String = entries.iter().map(Entry::arm).collect();
        source.push_main(&format!(
            "match &*std::env::args().nth(1).unwrap() {{\n{arms}_ => panic!(\"no such seed\"),\n}}"
        ));
        let build = bench.build(&source);
        if build.messages.is_empty() {
            return build;
        }
        let mut has_culprit = false;
        for (entry, (plain, marked)) in entries.iter_mut().zip(lines) {
            for error in errors_in(&build, &plain) {
                entry.plain_errors.push(error.text.clone());
                has_culprit = true;
            }
            for error in errors_in(&build, &marked) {
                entry.marked_errors.push(error.text.clone());
                entry.is_obscure |= is_obscure(error, entry.trial.expectation);
                has_culprit = true;
            }
        }
        assert!(has_culprit, "an error is in no program:\n{}", build.messages[0].text);
    }
}

fn errors_in<'a>(build: &'a Build, lines: &Range<usize>) -> impl Iterator<Item = &'a Message> {
    build.messages.iter().filter(|error| error.lines.iter().any(|line| lines.contains(line)))
}

fn is_obscure(message: &Message, expectation: Expectation) -> bool {
    // A constant that fails in a generic function is followed by a note, which may name anything.
    let is_error = message.text.starts_with("error");
    // rustc words a mistake in plain Rust, and may find it in generated code as well.
    // The names that say what an `impl` lacks are explained in the manual.
    let has_generated_name = expectation != Expectation::IsInvalid
        && message.headline.contains("__")
        && !["_marked_trampoline_open", "_with_this_attribute"]
            .iter()
            .any(|it| message.headline.contains(it));
    let is_crash = ["macro panicked", "attribute panicked"]
        .iter()
        .any(|words| message.headline.contains(words));
    is_error && (has_generated_name || is_crash)
}

impl<'a> Entry<'a> {
    fn new(trial: &'a Trial) -> Self {
        Self { trial, plain_errors: Vec::new(), marked_errors: Vec::new(), is_obscure: false }
    }

    /// The lines of the references, and those of the marked module.
    fn add_to(&self, source: &mut Source) -> (Range<usize>, Range<usize>) {
        let Trial { plain, marked, with_become, .. } = self.trial;
        let references = format!("{plain}\n{}", with_become.as_deref().unwrap_or_default());
        let mut add = |code, errors: &[_]| source.push(if errors.is_empty() { code } else { "" });
        (add(&references, &self.plain_errors), add(marked, &self.marked_errors))
    }

    /// Naming each `run` has rustc instantiate it, which is when some checks are made.
    fn arm(&self) -> String {
        let seed = self.trial.seed;
        let reference = match self.trial.with_become {
            Some(_) => format!("Some(become_{seed}::run)"),
            None => "None".to_owned(),
        };
        let action = match (self.plain_errors.is_empty(), self.marked_errors.is_empty()) {
            (true, true) => format!("compare(plain_{seed}::run, marked_{seed}::run, {reference})"),
            (false, true) => format!("drop(marked_{seed}::run(0, 0))"),
            (_, false) => return String::new(),
        };
        format!("\"{seed}\" => {action},\n")
    }

    fn verdict(&self, build: &Build) -> Result<(), String> {
        use Expectation::*;
        let expectation = self.trial.expectation;
        match (self.plain_errors.first(), expectation == IsInvalid) {
            (Some(error), false) => return Err(format!("the generator wrote bad Rust: {error}")),
            (None, true) => return Err("the generator wrote no mistake".to_owned()),
            _ => {}
        }
        let errors = self.marked_errors.concat();
        match (expectation, errors.is_empty()) {
            (Agrees | AgreesOrIsRefused, true) => run(build, self.trial.seed),
            (IsRefused | IsInvalid, true) => Err("accepted".to_owned()),
            (Agrees, false) => Err(format!("refused: {errors}")),
            (_, false) if self.is_obscure => Err(format!("refused obscurely: {errors}")),
            (_, false) => Ok(()),
        }
    }
}

/// In a process of its own, since a stack overflow aborts.
fn run(build: &Build, seed: u64) -> Result<(), String> {
    let run = build.program().arg(seed.to_string()).env("RUST_BACKTRACE", "0").output().unwrap();
    if run.status.success() {
        return Ok(());
    }
    // A program may panic on purpose, so the cause is not always on the first line.
    let printed = String::from_utf8_lossy(&run.stderr);
    let causes = ["differ", "overflowed its stack", "does not end", "drops"];
    let cause = printed.lines().find(|line| causes.iter().any(|cause| line.contains(cause)));
    Err(format!("{} ({})\n{printed}", cause.unwrap_or("crashed"), run.status))
}
