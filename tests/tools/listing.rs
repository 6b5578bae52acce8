//! Reads the x86-64 assembly of a release build.

use std::collections::BTreeSet;
use std::fs;
use tailcall_tests::package::RUNTIME;

pub struct Listing(Vec<Function>);

pub struct Function {
    symbol: String,
    /// Its instructions and labels.
    lines: Vec<String>,
}

impl Listing {
    /// Builds `source` as the package `name`, with `options` for cargo.
    pub fn of(name: &str, source: &str, options: &[&str]) -> Self {
        let package = crate::package(name, 2024, RUNTIME);
        let path = package.path("main.s");
        package.write("src/main.rs", source);
        let mut cargo = package.cargo("rustc");
        cargo.arg("--release").args(options).args(["--", "-Ccodegen-units=1"]);
        let output = cargo.arg(format!("--emit=asm={}", path.display())).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let text = fs::read_to_string(path).unwrap();
        Self(text.split(".cfi_endproc").filter_map(Function::parse).collect())
    }

    /// All that was made of the user's function `name`.
    pub fn named(&self, name: &str) -> Vec<&Function> {
        let found: Vec<_> = self.0.iter().filter(|each| each.symbol.contains(name)).collect();
        assert!(!found.is_empty(), "no symbol contains `{name}`");
        found
    }

    /// The lines of `function`, and of those that it leads to by the given instructions.
    pub fn lines_from<'a>(&'a self, function: &'a Function, by: &[&str]) -> Vec<&'a str> {
        let mut found = vec![function];
        let mut lines = Vec::new();
        let mut next = 0;
        while let Some(&function) = found.get(next) {
            for line in &function.lines {
                let follows = by.iter().any(|mnemonic| line.starts_with(mnemonic));
                let is_new = |to: &&Function| found.iter().all(|seen| seen.symbol != to.symbol);
                let target = self.target(line).filter(|_| follows).filter(is_new);
                found.extend(target);
                lines.push(line.as_str());
            }
            next += 1;
        }
        lines
    }

    /// The function that a direct call or jump names.
    pub fn target(&self, line: &str) -> Option<&Function> {
        self.0.iter().find(|function| function.symbol == operand(line))
    }
}

impl Function {
    fn parse(text: &str) -> Option<Self> {
        let (header, code) = text.split_once("\t.cfi_startproc")?;
        let mut labels = header.lines().filter_map(|line| line.strip_suffix(':'));
        let symbol = labels.rfind(|label| !label.starts_with('.'))?.to_owned();
        let is_code =
            |line: &&str| line.starts_with(".LBB") || line.starts_with(char::is_alphabetic);
        Some(Self {
            symbol,
            lines: code.lines().map(str::trim).filter(is_code).map(String::from).collect(),
        })
    }

    /// The lines that run on each round: those in a loop, or on the way to a handler's jump.
    pub fn round(&self) -> Vec<&str> {
        let goes_on = |&start: &usize| {
            let after = self.after(start);
            after.contains(&start) || after.iter().any(|&at| is_indirect(&self.lines[at], "jmp"))
        };
        (0..self.lines.len()).filter(goes_on).map(|at| self.lines[at].as_str()).collect()
    }

    /// The lines that can run after the one at `start`.
    fn after(&self, start: usize) -> BTreeSet<usize> {
        let (mut found, mut pending) = (BTreeSet::new(), vec![start]);
        while let Some(at) = pending.pop() {
            let line = &self.lines[at];
            let stops = line.starts_with("jmp") || line.starts_with("ret") || never_returns(line);
            let below = (!stops && at + 1 < self.lines.len()).then_some(at + 1);
            let label = format!("{}:", operand(line));
            let branch = self.lines.iter().position(|line| *line == label);
            pending.extend(below.into_iter().chain(branch).filter(|&next| found.insert(next)));
        }
        found
    }
}

fn operand(line: &str) -> &str {
    line.split_whitespace().nth(1).unwrap_or_default()
}

fn never_returns(line: &str) -> bool {
    line.starts_with("call") && (line.contains("panic") || line.contains("_Unwind_Resume"))
}

/// Whether this is a `call` or `jmp` through a pointer. A named function of another crate is
/// reached through the global offset table, and does not count.
pub fn is_indirect(line: &str, mnemonic: &str) -> bool {
    line.starts_with(mnemonic) && operand(line).starts_with('*') && !line.contains("@GOTPCREL")
}
