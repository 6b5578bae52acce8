//! In rust-analyzer, a tail call acts as the call that it is.

mod server;

use serde_json::{Value, json};
use server::Server;
use std::collections::BTreeSet;

const SOURCE: &str = include_str!("../programs/edited.rs");

const FUNCTIONS: &str = "ackermann last ping pong is_odd is_even apply dispatch decrement height";

/// A line and a column, from zero.
type Position = (usize, usize);

#[test]
#[ignore = "`.ci/editor` installs rust-analyzer, and makes the package"]
fn each_mention_of_a_function_is_that_function() {
    let variable = |name| std::env::var(name).expect(name);
    let package = format!("file://{}", variable("TAILCALL_PACKAGE"));
    let server = Server::start(&variable("TAILCALL_ANALYZER"), &package);
    let mut editor = Editor { server, file: format!("{package}/src/main.rs") };

    let mut faults = Vec::new();
    for name in FUNCTIONS.split(' ') {
        assert!(mentions(name).len() > 1, "the program calls `{name}`");
        for at in mentions(name) {
            let checks = [
                ("rename", editor.rename(name, at)),
                ("definition", editor.definition(name, at)),
                ("hover", editor.hover(name, at)),
                ("completion", editor.completion(name, at)),
            ];
            faults.extend(checks.into_iter().filter_map(|(request, outcome)| {
                Some(format!("{request} of `{name}` on line {}: {}", at.0 + 1, outcome.err()?))
            }));
        }
    }
    let diagnostics = editor.ask("diagnostic", (0, 0));
    faults.extend(diagnostics["items"].as_array().unwrap().iter().map(Value::to_string));
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

/// Each check's error is what the editor offered.
struct Editor {
    server: Server,
    file: String,
}

impl Editor {
    fn rename(&mut self, name: &str, at: Position) -> Result<(), String> {
        let answer = self.ask("rename", at);
        let edited: BTreeSet<_> =
            list(&answer["documentChanges"][0]["edits"]).iter().map(start).collect();
        if edited == mentions(name) { Ok(()) } else { Err(format!("{edited:?}")) }
    }

    fn definition(&mut self, name: &str, at: Position) -> Result<(), String> {
        let targets: Vec<_> = list(&self.ask("definition", at)).iter().map(start).collect();
        match targets[..] {
            [target] if mentions(name).contains(&target) && is_declaration(target) => Ok(()),
            _ => Err(format!("{targets:?}")),
        }
    }

    fn hover(&mut self, name: &str, at: Position) -> Result<(), String> {
        let text = self.ask("hover", at)["contents"].to_string();
        if text.contains(&format!("fn {name}(")) && !text.contains("__") {
            Ok(())
        } else {
            Err(text)
        }
    }

    fn completion(&mut self, name: &str, at: Position) -> Result<(), String> {
        if is_declaration(at) {
            return Ok(());
        }
        let answer = self.ask("completion", at);
        let labels = list(&answer["items"]).iter().filter_map(|item| item["filterText"].as_str());
        let found: Vec<_> = labels.filter(|label| *label == name || label.contains("__")).collect();
        if found == [name] { Ok(()) } else { Err(format!("{found:?}")) }
    }

    /// A request ignores the parameters that it does not take.
    fn ask(&mut self, request: &str, (line, character): Position) -> Value {
        let parameters = json!({
            "textDocument": { "uri": self.file },
            "position": { "line": line, "character": character },
            "newName": "renamed",
        });
        self.server.request(&format!("textDocument/{request}"), parameters)
    }
}

fn mentions(name: &str) -> BTreeSet<Position> {
    let lines = SOURCE.lines().enumerate();
    lines.flat_map(|(line, text)| text.match_indices(name).map(move |(at, _)| (line, at))).collect()
}

fn is_declaration((line, column): Position) -> bool {
    SOURCE.lines().nth(line).unwrap()[..column].ends_with("fn ")
}

/// Where an edit or a location starts.
fn start(located: &Value) -> Position {
    let number = |key| located["range"]["start"][key].as_u64().unwrap() as usize;
    (number("line"), number("character"))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
