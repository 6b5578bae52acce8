//! What the library costs in build time.

use crate::Outcome;
use crate::page::Page;
use crate::tables::table;
use std::time::Instant;
use tailcall_tests::package::{Package, RUNTIME};

#[derive(Clone, Copy)]
struct Shape {
    states: usize,
    statements: usize,
    nesting: usize,
}

/// The attributes on the module and on each function.
const FORMS: [(&str, &str, &str); 3] = [
    ("unmarked", "", ""),
    ("closed group", "#[tailcall_runtime::trampoline]", ""),
    ("open functions", "", "#[tailcall_runtime::trampoline]"),
];

/// A scanner in which each state can go on to three others.
fn program(Shape { states, statements, nesting }: Shape, on_module: &str, on_each: &str) -> String {
    let state = |index: usize| {
        let call = |step: usize| format!("s{}(rest, count + {step})", (index * step + 1) % states);
        let work: String = (0..statements)
            .map(|line| format!("let count = count.rotate_left(1) ^ {line};\n"))
            .collect();
        let last = (0..nesting).fold(call(1), |inner, depth| {
            format!("if count != {depth} {{ {inner} }} else {{ count }}")
        });
        let choice = format!(
            "match text {{ [] => count, [0, rest @ ..] => {}, [1, rest @ ..] => {}, [_, rest @ ..] => {last} }}",
            call(7),
            call(13)
        );
        format!("{on_each} pub fn s{index}(text: &[u8], count: u64) -> u64 {{ {work} {choice} }}\n")
    };
    let states: String = (0..states).map(state).collect();
    format!(
        "{on_module} mod states {{ {states} }}\nfn main() {{ assert_ne!(states::s0(&[2; 100], 1 << 40), 1); }}"
    )
}

fn package(dependency: &str) -> Package {
    Package::new(concat!(env!("CARGO_TARGET_TMPDIR"), "/builds"), "timed", 2024, dependency)
}

/// The seconds that a debug build takes.
fn build(package: &Package, source: &str) -> f64 {
    let mut cargo = package.cargo("build");
    // Build scripts look for it, and a user does not set it.
    cargo.env_remove("RUSTC_BOOTSTRAP");
    let start = Instant::now();
    package.build_with(&mut cargo, source).program();
    start.elapsed().as_secs_f64()
}

/// The best of three rounds for each of `rivals`, which take turns.
fn best<T, const N: usize>(rivals: [T; N], time: impl Fn(&T) -> f64) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..3 {
        for (rival, best) in rivals.iter().zip(&mut best) {
            *best = best.min(time(rival));
        }
    }
    best
}

pub fn report(page: &Page) -> Outcome {
    if page.wants("cold builds") {
        page.table("cold builds", &cold_builds())?;
    }
    page.table("scaling", &scaling(page))
}

fn cold_builds() -> String {
    const EMPTY: &str = "fn main() {}";
    let [ours, rival] = best([RUNTIME, "tailcall = '2'"], |dependency| {
        let package = package(dependency);
        package.write("src/main.rs", EMPTY);
        assert!(package.cargo("clean").output().unwrap().status.success());
        build(&package, EMPTY)
    });
    let row = |(name, seconds): (&str, f64)| vec![format!("`{name}`"), format!("{seconds:.1}")];
    table(
        ["cold build with", "seconds"].map(String::from),
        [("tailcall-runtime", ours), ("tailcall", rival)].map(row),
    )
}

fn scaling(page: &Page) -> String {
    let package = package(RUNTIME);
    let small = Shape { states: 10, statements: 0, nesting: 0 };
    let shapes = [
        ("100 states", Shape { states: 100, ..small }),
        ("1,000 states", Shape { states: 1_000, ..small }),
        ("10 states of 30 statements", Shape { statements: 30, ..small }),
        ("10 states of 300 statements", Shape { statements: 300, ..small }),
        ("10 states nested 20 deep", Shape { nesting: 20, ..small }),
        ("10 states nested 200 deep", Shape { nesting: 200, ..small }),
    ];
    let row = |(name, shape): (&str, Shape)| {
        let [unmarked, marked @ ..] = best(FORMS, |(_, on_module, on_each)| {
            build(&package, &program(shape, on_module, on_each))
        });
        let marked = marked.map(|seconds| format!("{seconds:.2} ({:.1}x)", seconds / unmarked));
        [name.to_owned(), format!("{unmarked:.2}")].into_iter().chain(marked).collect()
    };
    table(
        ["seconds to build"].into_iter().chain(FORMS.map(|(name, ..)| name)).map(String::from),
        shapes.into_iter().filter(|(name, _)| page.wants(name)).map(row),
    )
}
