//! `#[deep_recursive]` as cargo, rustc and Clippy see it.

use crate::{RUNTIME, package};
use tailcall_tests::package::Package;

fn deep_package(name: &str, edition: u32, more: &str) -> Package {
    package(name, edition, &format!("{RUNTIME}\ntailcall-runtime.features = ['deep']\n{more}"))
}

/// Where each message of a cargo command points, and its first line.
fn messages(package: &Package, subcommand: &str, source: &str) -> Vec<(usize, String)> {
    let build = package.build_with(&mut package.cargo(subcommand), source);
    let mut all: Vec<_> = build.messages.into_iter().map(|it| (it.lines[0], it.headline)).collect();
    all.sort();
    all
}

/// Before 2024, the temporaries of a body's last expression outlive its variables.
#[test]
fn drop_order_is_that_of_the_edition() {
    let instruments = concat!("tailcall-tests.path = '", env!("CARGO_MANIFEST_DIR"), "'");
    let main = "fn main() {
        plain::run();
        let expected = tailcall_tests::take_log();
        marked::run();
        assert_eq!(tailcall_tests::take_log(), expected);
    }";
    let source = [include_str!("../programs/drop_order.rs"), main].concat();
    for edition in [2018, 2021] {
        let package = deep_package(&format!("deep{edition}"), edition, instruments);
        assert!(package.build(&source).program().status().unwrap().success());
    }
}

#[test]
fn the_mark_neither_adds_nor_hides_a_warning() {
    let source = "#![warn(clippy::pedantic, unused_results, single_use_lifetimes)]
        MARK fn sloppy(unused: u8, mut items: Vec<u8>, text: &String, Bad: u8, mut n: u8) -> Option<usize> {
            n = Bad;
            items.first().ok_or(n);
            return Some(text.len());
            unreachable!()
        }
        MARK async fn idle(mut flag: bool, (left, right): (u8, u8)) -> bool { flag && left > 0 }
        MARK fn dead() {}
        struct Unit;
        MARK impl Unit {
            fn ignores(mut self, other: Box<u8>) -> impl Future<Output = u8> { async move { *other } }
            #[track_caller]
            fn tracked(&self, spare: u8) { let local = 0; }
        }
        fn main() {
            drop((sloppy(0, Vec::new(), &String::new(), 0, 0), idle(true, (0, 0))));
            drop(Unit.ignores(Box::new(0)));
            Unit.tracked(0);
        }";
    let package = deep_package("deep_warnings", 2024, "");
    // Clippy is an optional part of a toolchain.
    let has_clippy = package.cargo("clippy").arg("--help").output().unwrap().status.success();
    for subcommand in ["check"].into_iter().chain(has_clippy.then_some("clippy")) {
        let [plain, marked] = ["", "#[tailcall_runtime::deep_recursive]"]
            .map(|mark| messages(&package, subcommand, &source.replace("MARK", mark)));
        assert!(plain.len() > 10, "{plain:?}");
        assert_eq!(marked, plain, "cargo {subcommand}");
    }
}

#[test]
fn rustc_reports_a_mistake_in_the_body_as_it_does_unmarked() {
    let source = "MARK fn wrong_type(n: u8) -> u8 {
            if n == 0 { return \"zero\"; }
            wrong_type(n - 1) + 1
        }
        MARK fn dangling(_: &u8) -> &u8 {
            let local = 0;
            &local
        }
        MARK fn moved(text: String) {
            drop(text);
            drop(text);
        }
        fn main() {}";
    let package = deep_package("deep_mistakes", 2024, "");
    let [plain, marked] = ["", "#[tailcall_runtime::deep_recursive]"]
        .map(|mark| messages(&package, "check", &source.replace("MARK", mark)));
    assert_eq!((plain.len(), &marked), (3, &plain));
}

#[test]
fn a_renamed_dependency_and_no_prelude() {
    let dependency = RUNTIME.replacen("tailcall-runtime", "tco", 1)
        + "\ntco.package = 'tailcall-runtime'\ntco.features = ['deep']";
    let source = "#[tco::deep_recursive(crate = ::tco)]
        #[no_implicit_prelude]
        mod bare {
            pub fn depth(n: u64) -> u64 { if n == 0 { 0 } else { 1 + depth(n - 1) } }
            pub async fn later() {}
        }
        fn main() { drop(bare::later()); assert_eq!(bare::depth(1_000_000), 1_000_000); }";
    let build = package("deep_renamed", 2024, &dependency).build(source);
    assert!(build.program().status().unwrap().success());
}

#[test]
fn without_the_feature_the_error_names_it() {
    let source = "use tailcall_runtime::deep_recursive;\nfn main() {}";
    let build = package("not_deep", 2024, RUNTIME).build(source);
    assert!(build.messages[0].text.contains("`deep` feature"), "{:?}", build.messages);
}
