//! Very large programs must build in bounded memory, and give the right result.
//!
//! They are slow, so they run only with `cargo test --test limits -- --ignored`.

#![cfg(target_os = "linux")]

mod build;

use build::{assert_prints, build};
use tailcall_tests::package::Build;

#[test]
#[ignore = "slow"]
fn an_open_function_has_2000_exits() {
    let arms = repeat(2000, |exit| format!("{exit} => add(n - 1, total, {exit}),\n"));
    let source = format!(
        "#[trampoline] fn pick(n: u64, total: u64) -> u64 {{
            if n == 0 {{ return total; }}
            match n % 2000 {{ {arms} _ => unreachable!() }}
        }}
        #[trampoline] fn add(n: u64, total: u64, more: u64) -> u64 {{ pick(n, total + more) }}"
    );
    assert_prints(&build("exits", &source, "pick(200_000, 0)"), 100 * (0..2000).sum::<u64>());
}

#[test]
#[ignore = "slow"]
fn a_ring_has_4000_open_functions() {
    let source = repeat(4000, |index| {
        let next = (index + 1) % 4000;
        format!(
            "#[trampoline] fn f{index}(n: u64) -> u64 {{
                if n == 0 {{ {index} }} else {{ f{next}(n - 1) }}
            }}\n"
        )
    });
    assert_prints(&build("ring", &source, "f0(203_999)"), 3999);
}

#[test]
#[ignore = "slow"]
fn namesakes_nest_20_deep_as_receivers() {
    let nested = format!("sum{}", ".add(0, Sum(1))".repeat(20));
    assert_namesakes_add_20("receivers", &nested);
}

#[test]
#[ignore = "slow"]
fn namesakes_nest_20_deep_inside_places() {
    let nested = format!("{}sum{}", "(".repeat(20), ",).0.add(0, Sum(1))".repeat(20));
    assert_namesakes_add_20("places", &nested);
}

#[test]
#[ignore = "slow"]
fn namesakes_nest_20_deep_as_arguments() {
    let nested = format!("{}sum{}", "Sum(1).add(0, ".repeat(20), ")".repeat(20));
    assert_namesakes_add_20("arguments", &nested);
}

#[test]
#[ignore = "slow"]
fn an_item_has_300_cfgs_or_is_told_the_limit() {
    let statements = repeat(150, |index| {
        format!("#[cfg(not(on_{index}))] {{ sum += 1; }} #[cfg(off_{index})] {{ sum = 0; }}\n")
    });
    let source = format!(
        "#[tail_recursive] fn count(n: u64, mut sum: u64) -> u64 {{
            if n == 0 {{ return sum; }}
            {statements}
            count(n - 1, sum)
        }}"
    );
    assert_prints_or_states_limit(&build("cfgs", &source, "count(200_000, 0)"), 30_000_000, "cfg");
}

#[test]
#[ignore = "slow"]
fn ifs_nest_500_deep_or_are_told_the_limit() {
    let opened = repeat(500, |level| format!("if n > {level} {{\n"));
    let closed = "} else { n }\n".repeat(500);
    let source =
        format!("#[tail_recursive] fn down(n: u64) -> u64 {{ {opened} down(n - 1) {closed} }}");
    assert_prints_or_states_limit(&build("ifs", &source, "down(200_000)"), 499, "nest");
}

/// `nested` adds 20 to `sum` by a method of another type that has the marked method's name.
fn assert_namesakes_add_20(name: &str, nested: &str) {
    let marks = [("lone", "", "#[tail_recursive]"), ("group", "#[trampoline]", "")];
    for (form, on_impl, on_method) in marks {
        let source = format!(
            "struct Sum(u64);
            impl Sum {{ fn add(&self, _: u64, other: Sum) -> Sum {{ Sum(self.0 + other.0) }} }}
            struct Adder;
            {on_impl} impl Adder {{
                {on_method} fn add(&self, n: u64, sum: Sum) -> Sum {{
                    if n == 0 {{ sum }} else {{ self.add(n - 1, {nested}) }}
                }}
            }}"
        );
        let built = build(&format!("{form}_{name}"), &source, "Adder.add(200_000, Sum(0)).0");
        assert_prints(&built, 4_000_000);
    }
}

/// A refusal has to say what there is too much of, and give a number.
fn assert_prints_or_states_limit(build: &Build, expected: u64, subject: &str) {
    if build.messages.is_empty() {
        assert_prints(build, expected);
    }
    for error in &build.messages {
        let has_number = error.headline.contains(|letter: char| letter.is_ascii_digit());
        assert!(has_number && error.headline.contains(subject), "{}", error.headline);
    }
}

fn repeat(count: u64, code: impl Fn(u64) -> String) -> String {
    (0..count).map(code).collect()
}
