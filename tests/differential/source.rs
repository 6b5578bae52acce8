//! Lays generated programs out in one file.

use tailcall_tests::package::Package;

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

    pub fn text(&self) -> String {
        self.lines.join("\n")
    }

    pub fn fail(&self, package: &Package, seed: u64, problem: &str) -> ! {
        let (_, line) = self.first_lines.iter().find(|(other, _)| *other == seed).unwrap();
        panic!(
            "{problem}\nsource: {}:{line}\nrepeat it with TAILCALL_SEED={seed} TAILCALL_PROGRAMS=1",
            package.path("src/main.rs").display()
        )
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
