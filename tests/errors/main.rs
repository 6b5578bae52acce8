//! What the compiler says about programs that are refused.

use std::fs;
use std::path::Path;
use tailcall_tests::package::{Package, RUNTIME};

/// The macros' own messages, pinned word for word. `TRYBUILD=overwrite` accepts a change.
#[test]
fn messages() {
    trybuild::TestCases::new().compile_fail("errors/messages/*.rs");
}

/// Messages that rustc words or decorates differently in each release. Each `//~ text` has to be
/// matched by exactly one message that points at its line, and there may be no other message.
/// Only where `text` has a name that starts with `__` may the message show one.
#[test]
fn annotated() {
    let package =
        Package::new(concat!(env!("CARGO_TARGET_TMPDIR"), "/users"), "annotated", 2024, RUNTIME);
    package.write("src/elsewhere.rs", "");
    let mut faults = Vec::new();
    for file in
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("errors/annotated")).unwrap()
    {
        let path = file.unwrap().path();
        let source = fs::read_to_string(&path).unwrap();
        let annotations = source
            .lines()
            .zip(1..)
            .flat_map(|(line, number)| line.split(" //~ ").skip(1).map(move |text| (number, text)));
        let mut expected: Vec<(usize, &str)> = annotations.collect();
        assert!(!expected.is_empty(), "{} expects nothing", path.display());
        for message in package.build(&source).messages {
            // The borrow checker may name one of our variables where it explains a lifetime.
            let shows_hidden_name = message.advice.replace("the type of `__", "").contains("__");
            match expected
                .iter()
                .position(|&(line, text)| message.lines[0] == line && message.advice.contains(text))
            {
                Some(index) if !shows_hidden_name || expected[index].1.contains("__") => {
                    expected.remove(index);
                }
                _ => faults.push(format!("{}: unexpected\n{}", path.display(), message.text)),
            }
        }
        faults.extend(
            expected.iter().map(|(line, text)| format!("{}:{line}: no `{text}`", path.display())),
        );
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
