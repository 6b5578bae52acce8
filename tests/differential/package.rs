//! Lays generated programs out in a file, and compiles it as a user's package.

use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A `main.rs` that knows which of its lines belong to which program.
#[derive(Default)]
pub struct Source {
    lines: Vec<String>,
    first_lines: Vec<(u64, usize)>,
}

impl Source {
    pub fn new(with_become: bool) -> Self {
        let mut source = Self::default();
        if with_become {
            source.push("#![feature(explicit_tail_calls)]");
        }
        source.push("#![allow(warnings)]\nmod harness;\nuse harness::*;");
        source
    }

    pub fn push_program(&mut self, seed: u64, code: &str) {
        self.first_lines.push((seed, self.lines.len() + 1));
        self.push(code);
    }

    pub fn push_main(&mut self, body: &str) {
        self.push(&format!("fn main() {{\n{body}\n}}"));
    }

    pub fn seed_at(&self, line: usize) -> Option<u64> {
        self.first_lines.iter().rfind(|(_, first)| *first <= line).map(|(seed, _)| *seed)
    }

    pub fn lines_with(&self, text: &str) -> Vec<usize> {
        (1..=self.lines.len()).filter(|line| self.lines[line - 1].contains(text)).collect()
    }

    /// Indents by braces, for whoever has to read a failure.
    fn push(&mut self, code: &str) {
        let mut depth = 0;
        for line in code.lines() {
            let indent = "    ".repeat(depth - usize::from(line.starts_with('}')));
            self.lines.push(indent + line);
            depth = depth + line.matches('{').count() - line.matches('}').count();
        }
    }
}

pub struct Package {
    directory: PathBuf,
    unstable: bool,
}

pub struct Build {
    pub errors: Vec<Error>,
    pub executable: Option<PathBuf>,
}

pub struct Error {
    pub text: String,
    /// The message, labels and notes, with none of the source that `text` quotes.
    pub advice: String,
    /// Where it points in `main.rs`, directly or through the macros that were expanded there.
    pub lines: Vec<usize>,
}

impl Package {
    pub fn new(name: &str, unstable: bool) -> Self {
        let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        let runtime = workspace.join("tailcall-runtime");
        let manifest = format!(
            "[package]\nname = {name:?}\nedition = \"2024\"\n\n[workspace]\n\n\
             [dependencies]\ntailcall-runtime.path = {runtime:?}\n\n\
             [profile.dev]\ndebug = false\nincremental = false\n"
        );
        let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("differential").join(name);
        fs::create_dir_all(directory.join("src")).unwrap();
        fs::write(directory.join("Cargo.toml"), manifest).unwrap();
        fs::write(directory.join("src/harness.rs"), include_str!("harness.rs")).unwrap();
        // The workspace's versions are the ones that are sure to be there offline.
        fs::copy(workspace.join("Cargo.lock"), directory.join("Cargo.lock")).unwrap();
        Self { directory, unstable }
    }

    pub fn build(&self, source: &Source) -> Build {
        fs::write(self.main(), source.lines.join("\n")).unwrap();
        // The packages share a target directory, so that the macros are built once.
        let output = Command::new(env!("CARGO"))
            .args(["build", "--offline", "--message-format=json", "--target-dir=../target"])
            .envs(self.unstable.then_some(("RUSTC_BOOTSTRAP", "1")))
            .current_dir(&self.directory)
            .output()
            .unwrap();
        let records: Vec<Value> = String::from_utf8_lossy(&output.stdout)
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok())
            .collect();
        let messages = records.iter().map(|record| &record["message"]);
        let errors: Vec<Error> =
            messages.filter(|message| message["level"] == "error").map(Error::new).collect();
        assert!(
            output.status.success() || errors.iter().any(|error| !error.lines.is_empty()),
            "cargo failed on {}, with no error in that file:\n{}{}",
            self.main().display(),
            errors.first().map_or("", |error| &error.text),
            String::from_utf8_lossy(&output.stderr),
        );
        let executable = records.iter().find_map(|record| record["executable"].as_str());
        Build { errors, executable: executable.map(|path| self.directory.join(path)) }
    }

    pub fn fail(&self, source: &Source, seed: u64, problem: &str) -> ! {
        let (_, line) = source.first_lines.iter().find(|(other, _)| *other == seed).unwrap();
        panic!(
            "{problem}\nsource: {}:{line}\nrepeat it with TAILCALL_SEED={seed} TAILCALL_PROGRAMS=1",
            self.main().display()
        )
    }

    fn main(&self) -> PathBuf {
        self.directory.join("src/main.rs")
    }
}

impl Error {
    fn new(message: &Value) -> Self {
        let list = |key: &str| message[key].as_array().into_iter().flatten();
        let labels = list("spans").map(|span| &span["label"]);
        let notes = list("children").map(|child| &child["message"]);
        let advice = [&message["message"]].into_iter().chain(labels).chain(notes);
        let lines = list("spans")
            .filter(|span| span["is_primary"] == true)
            .flat_map(|span| {
                std::iter::successors(Some(span), |span| span["expansion"].get("span"))
            })
            .filter(|span| span["file_name"].as_str().is_some_and(|file| file.ends_with("main.rs")))
            .filter_map(|span| span["line_start"].as_u64().map(|line| line as usize));
        Self {
            text: message["rendered"].as_str().unwrap_or_default().to_owned(),
            advice: advice.filter_map(Value::as_str).collect(),
            lines: lines.collect(),
        }
    }
}
