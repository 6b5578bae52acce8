//! One test's package, and the programs that have failed in it.

use crate::settings::with_become;
use crate::source::Source;
use std::collections::BTreeMap;
use std::fs;
use tailcall_tests::package::{Build, Package, RUNTIME};

pub struct Bench {
    package: Package,
    /// A line for each failed program, by kind.
    failures: BTreeMap<String, Vec<String>>,
}

impl Bench {
    pub fn new(name: &str) -> Self {
        let parent = concat!(env!("CARGO_TARGET_TMPDIR"), "/differential");
        let package = Package::new(parent, name, 2024, RUNTIME);
        package.write("src/harness.rs", include_str!("harness.rs"));
        // It is only there after a run that failed.
        fs::remove_dir_all(package.path("failed")).ok();
        Self { package, failures: BTreeMap::new() }
    }

    pub fn build(&self, source: &Source) -> Build {
        let mut cargo = self.package.cargo("build");
        cargo.envs(with_become().then_some(("RUSTC_BOOTSTRAP", "1")));
        self.package.build_with(&mut cargo, &source.text())
    }

    /// Saves the program, with the whole of `problem`. The list shows only its first line.
    pub fn fail(&mut self, kind: &str, seed: u64, code: &str, problem: &str) {
        let mut source = Source::default();
        source.push(code);
        let file = format!("failed/{seed} {kind}.txt");
        self.package.write(&file, &format!("{problem}\n\n{}\n", source.text()));
        let line = format!("  seed {seed}: {}\n", problem.lines().next().unwrap_or_default());
        self.failures.entry(kind.to_owned()).or_default().push(line);
    }

    pub fn assert_no_failures(&self) {
        let section = |(kind, lines): (_, &Vec<String>)| {
            format!("{kind}: {} failed\n{}", lines.len(), lines.concat())
        };
        assert!(
            self.failures.is_empty(),
            "\n{}sources: {}\nrepeat one with TAILCALL_SEED=<seed> TAILCALL_PROGRAMS=1",
            self.failures.iter().map(section).collect::<String>(),
            self.package.path("failed").display(),
        );
    }
}
