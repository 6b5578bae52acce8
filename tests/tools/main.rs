//! The library as cargo, rustdoc and the optimiser see it.

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod assembly;
mod deep;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod listing;

use std::fs;
use tailcall_tests::package::{Package, RUNTIME};

/// A program that uses every form, in the syntax that all editions share.
const EVERY_FORM: &str = include_str!("../programs/every_form.rs");

fn package(name: &str, edition: u32, dependencies: &str) -> Package {
    Package::new(concat!(env!("CARGO_TARGET_TMPDIR"), "/users"), name, edition, dependencies)
}

#[test]
fn every_edition() {
    for edition in [2018, 2021, 2024] {
        let build = package(&format!("edition{edition}"), edition, RUNTIME).build(EVERY_FORM);
        assert!(build.program().status().unwrap().success());
    }
}

#[test]
fn an_optimised_call_passes_an_argument_that_is_aligned_to_a_page() {
    let source = include_str!("../programs/page_aligned.rs");
    let package = package("page_aligned", 2024, RUNTIME);
    let build = package.build_with(package.cargo("build").arg("--release"), source);
    assert!(build.program().status().unwrap().success());
}

#[test]
fn a_renamed_dependency() {
    let dependency = format!(
        "{}\ntco.package = 'tailcall-runtime'",
        RUNTIME.replacen("tailcall-runtime", "tco", 1)
    );
    let source = EVERY_FORM
        .replace("tailcall_runtime", "tco")
        .replace("#[trampoline(open)]", "#[trampoline(open, crate = tco)]")
        .replace("#[trampoline]", "#[trampoline(crate = ::tco)]")
        .replace("#[tail_recursive]", "#[tail_recursive(crate = tco)]");
    assert!(
        package("renamed", 2024, &dependency).build(&source).program().status().unwrap().success()
    );
}

#[test]
fn a_method_that_a_later_attribute_adds_is_open() {
    let adder = package("adder", 2024, "[lib]\nproc-macro = true");
    adder.write(
        "src/lib.rs",
        r#"use proc_macro::TokenStream;
        #[proc_macro_attribute]
        pub fn add(method: TokenStream, item: TokenStream) -> TokenStream {
            item.to_string().replacen('{', &format!("{{ {method}"), 1).parse().unwrap()
        }"#,
    );
    let source = "use tailcall_runtime::{tail, trampoline};
        #[trampoline]
        fn run(stage: &dyn Stage, n: u32) -> u32 { tail!(stage.step(n)) }
        #[trampoline(open)]
        trait Stage { fn step(&self, n: u32) -> u32 { run(&(), n) } }
        #[trampoline(open)]
        impl Stage for () { fn step(&self, _: u32) -> u32 { 0 } }
        #[trampoline(open)]
        #[adder::add(fn step(&self, n: u32) -> u32 { if n == 0 { 7 } else { run(self, n - 1) } })]
        impl Stage for u8 {}
        fn main() { assert_eq!(run(&0_u8, 1_000_000), 7); }";
    let user = package("added_to", 2024, &format!("{RUNTIME}\nadder.path = '../adder'"));
    assert!(user.build(source).program().status().unwrap().success());
}

#[test]
fn a_panic_and_its_backtrace_show_the_users_line_and_function() {
    let source = "#[tailcall_runtime::trampoline]
        fn ping(n: u32) -> u32 { pong(n) }
        #[tailcall_runtime::trampoline]
        fn pong(n: u32) -> u32 { assert!(n > 0); ping(n - 1) }
        fn main() { ping(10_000); }";
    let run = package("panics", 2024, RUNTIME)
        .build(source)
        .program()
        .env("RUST_BACKTRACE", "1")
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&run.stderr).replace('\\', "/");
    assert!(report.contains("panicked at src/main.rs:4:34"), "{report}");
    assert!(report.contains("::__pong_step\n"), "{report}");
}

#[test]
fn rustdoc_shows_signatures_as_written_and_nothing_hidden() {
    let package = package("documented", 2024, RUNTIME);
    package.write("src/lib.rs", EVERY_FORM);
    assert!(package.cargo("doc").args(["--no-deps", "--quiet"]).status().unwrap().success());
    let page = |name: &str| {
        let html = fs::read_to_string(package.path("../target/doc/documented").join(name)).unwrap();
        html.split('<')
            .filter_map(|part| Some(part.split_once('>')?.1))
            .collect::<String>()
            .replace("&amp;", "&")
    };
    assert!(page("fn.sum.html").contains("pub fn sum(n: u64, (total, _): (u64, u8))"));
    assert!(page("struct.Counter.html").contains("pub fn count(&mut self, n: u64)"));
    assert!(page("fn.dispatch.html").contains("pub fn dispatch(n: u64, stage: &dyn Stage)"));
    assert!(page("type.Handler.html").contains("type Handler = fn(u64, &dyn Stage)"));
    for name in
        ["index.html", "all.html", "struct.Counter.html", "trait.Stage.html", "parity/index.html"]
    {
        // An alias quotes the attribute that the user wrote.
        let text = page(name).to_lowercase().replace("written #[trampoline] type", "");
        assert!(!text.contains("tailcall") && !text.contains("trampoline"), "{name}: {text}");
    }
}
