//! Lays generated programs out in one file.

use crate::settings::with_become;
use std::ops::Range;

/// A `main.rs` that says which lines each addition got.
#[derive(Default)]
pub struct Source {
    lines: Vec<String>,
}

impl Source {
    pub fn new() -> Self {
        let mut source = Self::default();
        if with_become() {
            source.push("#![feature(explicit_tail_calls)]");
        }
        source.push("#![allow(warnings)]\nmod harness;\nuse harness::*;");
        source
    }

    pub fn push_main(&mut self, body: &str) {
        self.push(&format!("fn main() {{\n{body}\n}}"));
    }

    pub fn lines_with(&self, text: &str) -> Vec<usize> {
        (1..=self.lines.len()).filter(|line| self.lines[line - 1].contains(text)).collect()
    }

    pub fn text(&self) -> String {
        self.lines.join("\n")
    }

    /// Indents by braces, for whoever has to read a failure.
    pub fn push(&mut self, code: &str) -> Range<usize> {
        let first = self.lines.len() + 1;
        let mut depth = 0;
        for line in code.lines() {
            let indent = "    ".repeat(depth - usize::from(line.starts_with('}')));
            self.lines.push(indent + line);
            depth = depth + line.matches('{').count() - line.matches('}').count();
        }
        first..self.lines.len() + 1
    }
}
