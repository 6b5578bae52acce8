//! The figures as Markdown.

use crate::timing::{Speedup, Timing, speedup};
use tailcall_benches::Form;

pub fn table(
    header: impl IntoIterator<Item = String>,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let header: Vec<String> = header.into_iter().collect();
    let rule = (0..header.len())
        .map(|column| if column == 0 { "---" } else { "--:" }.to_owned())
        .collect();
    [header, rule]
        .into_iter()
        .chain(rows)
        .map(|cells| format!("| {} |\n", cells.join(" | ")))
        .collect()
}

fn header(corner: &str, forms: &[Form]) -> Vec<String> {
    let name = |form: &Form| match form {
        Form::Become | Form::Tailcall | Form::Thunks | Form::Tramp => format!("`{}`", form.name()),
        _ => form.name().to_owned(),
    };
    [corner.to_owned()].into_iter().chain(forms.iter().map(name)).collect()
}

fn present(timings: &[Timing], forms: &[Form]) -> Vec<Form> {
    forms
        .iter()
        .copied()
        .filter(|&form| timings.iter().any(|timing| timing.of(form).is_some()))
        .collect()
}

fn row(name: &str, cells: impl Iterator<Item = Option<String>>) -> Vec<String> {
    [name.to_owned()].into_iter().chain(cells.map(Option::unwrap_or_default)).collect()
}

pub fn times(timings: &[Timing]) -> String {
    let forms = present(timings, &[&Form::OURS[..], &Form::RIVALS].concat());
    let rows = timings.iter().map(|timing| {
        row(
            &timing.name,
            forms.iter().map(|&form| timing.of(form).map(|time| format!("{time:.2}"))),
        )
    });
    table(header("ns per step", &forms), rows)
}

pub fn speedups(timings: &[Timing], rivals: &[Form]) -> String {
    let cell = |ours, rival| {
        let Speedup { geometric_mean, worst, worst_workload } = speedup(timings, ours, rival)?;
        Some(format!("**{geometric_mean:.2}x** ({worst:.2}x on {worst_workload})"))
    };
    let rows = present(timings, &Form::OURS)
        .into_iter()
        .map(|ours| row(ours.name(), rivals.iter().map(|&rival| cell(ours, rival))));
    table(header("mean (and worst) speed against", rivals), rows)
}
