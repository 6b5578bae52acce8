//! Following a message's advice gives a program that builds, and computes what the unmarked one does.

mod table;

use std::ops::Range;
use table::Case;
use tailcall_tests::package::{Build, Message, Package, RUNTIME};

/// Many programs as the modules of one crate, since a build costs more than a program does.
struct Batch {
    package: Package,
    build: Build,
    lines: Vec<Range<usize>>,
}

impl Batch {
    /// The crate prints each program's result on a line.
    fn build<'a>(name: &str, programs: impl Iterator<Item = &'a String>) -> Self {
        let mut source =
            "#![allow(warnings)]\n#[macro_use] extern crate tailcall_runtime;\n".to_owned();
        let (mut lines, mut main) = (Vec::new(), String::new());
        for (index, program) in programs.enumerate() {
            let first = source.lines().count() + 1;
            source += &format!("mod program{index} {{\n{program}\n}}\n");
            main += &format!("println!(\"{{:?}}\", program{index}::result());\n");
            lines.push(first..source.lines().count() + 1);
        }
        source += &format!("fn main() {{\n{main}}}\n{BLOCK_ON}");
        let dependencies = format!("{RUNTIME}\ntailcall-runtime.features = ['deep']");
        let parent = concat!(env!("CARGO_TARGET_TMPDIR"), "/users");
        let package = Package::new(parent, name, 2024, &dependencies);
        Self { build: package.build(&source), package, lines }
    }

    fn messages_about(&self, program: usize) -> impl Iterator<Item = &Message> {
        let lines = &self.lines[program];
        self.build.messages.iter().filter(|message| lines.contains(&message.lines[0]))
    }

    /// A failed `const` assertion points into the runtime, and only its note into the program.
    fn words_of(&self, message: &Message) -> String {
        if message.headline.starts_with("the above error") {
            String::from_utf8(self.package.cargo("build").output().unwrap().stderr).unwrap()
        } else {
            message.advice.clone()
        }
    }
}

const BLOCK_ON: &str = "
    fn block_on<F: Future>(future: F) -> std::task::Poll<F::Output> {
        std::pin::pin!(future).poll(&mut std::task::Context::from_waker(std::task::Waker::noop()))
    }";

fn gives_the_advice(words: &str, case: &Case) -> bool {
    let mut phrases = case.fixes.iter().map(|fix| fix.help).chain([case.error]);
    phrases.all(|phrase| words.contains(phrase))
}

#[test]
fn each_program_is_refused_with_its_advice() {
    let mut cases = table::cases();
    // One program's error can stop the compiler before it finds another's, so those go round again.
    while !cases.is_empty() {
        let batch = Batch::build("refused", cases.iter().map(|case| &case.program));
        let (mut waiting, mut faults) = (Vec::new(), String::new());
        for (index, case) in cases.into_iter().enumerate() {
            let messages: Vec<&Message> = batch.messages_about(index).collect();
            if messages.is_empty() && !batch.build.messages.is_empty() {
                waiting.push(case);
            } else if !messages
                .iter()
                .any(|message| gives_the_advice(&batch.words_of(message), &case))
            {
                faults +=
                    &format!("expected `{}` and its advice for\n{}\n", case.error, case.program);
                faults.extend(messages.iter().map(|message| message.text.as_str()));
            }
        }
        assert!(faults.is_empty(), "{faults}");
        assert!(waiting.len() < batch.lines.len(), "{:#?}", batch.build.messages);
        cases = waiting;
    }
}

#[test]
fn each_fix_builds_and_gives_the_unmarked_result() {
    let cases = table::cases();
    let unmarked: Vec<String> = cases.iter().map(Case::unmarked).collect();
    let fixes = cases.iter().flat_map(|case| &case.fixes).map(|fix| &fix.program);
    let output =
        Batch::build("fixed", unmarked.iter().chain(fixes)).build.program().output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let printed = String::from_utf8(output.stdout).unwrap();
    let mut results = printed.lines();
    let expected: Vec<&str> = results.by_ref().take(cases.len()).collect();
    for (case, expected) in cases.iter().zip(expected) {
        for fix in &case.fixes {
            assert_eq!(results.next(), Some(expected), "after `{}`:\n{}", fix.help, fix.program);
        }
    }
}
