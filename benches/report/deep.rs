//! The tables on deep recursion.

use crate::Outcome;
use crate::page::Page;
use crate::tables::table;
use tailcall_benches::deep::memory::{DEPTHS, measure};
use tailcall_benches::deep::{FORMS, Form, tasks};

const DEPTH: usize = 500_000;
const ROUNDS: usize = 15;

/// A task's name, and its nanoseconds for each call in each of [`FORMS`].
type Timing = (String, [f64; FORMS.len()]);

pub fn report(page: &Page) -> Outcome {
    if page.wants("memory") {
        page.table("deep memory", &memory().ok_or("measuring memory needs Linux")?)?;
    }
    let timings = time(page);
    page.table("deep times", &times(&timings))?;
    // The means are of named sets of rows, which a filter would leave incomplete.
    if page.filter.is_some() { Ok(()) } else { page.table("deep ratios", &ratios(&timings)) }
}

/// The forms take turns, and each keeps its best round.
fn time(page: &Page) -> Vec<Timing> {
    let tasks: Vec<_> = tasks(DEPTH).into_iter().filter(|(name, _)| page.wants(name)).collect();
    let mut best = vec![[f64::INFINITY; FORMS.len()]; tasks.len()];
    for _ in 0..ROUNDS {
        for ((_, task), best) in tasks.iter().zip(&mut best) {
            for (form, best) in FORMS.iter().zip(best) {
                *best = best.min(form.sample(*task).time.as_secs_f64() * 1e9 / task.calls as f64);
            }
        }
    }
    tasks.into_iter().map(|(name, _)| name).zip(best).collect()
}

fn row(name: &str, cells: impl IntoIterator<Item = String>) -> Vec<String> {
    [name.to_owned()].into_iter().chain(cells).collect()
}

fn header(corner: &str, forms: &[Form]) -> Vec<String> {
    let name = |form: &Form| match form.name {
        "plain" => "plain recursion".to_owned(),
        name => format!("`{name}`"),
    };
    row(corner, forms.iter().map(name))
}

fn times(timings: &[Timing]) -> String {
    let rows =
        timings.iter().map(|(name, times)| row(name, times.map(|time| format!("{time:.2}"))));
    table(header("ns per call", &FORMS), rows)
}

fn ratios(timings: &[Timing]) -> String {
    let means = |name: &str, includes: fn(&str) -> bool| {
        let included: Vec<_> = timings.iter().filter(|(task, _)| includes(task)).collect();
        let mean = |rival: usize| {
            let logs = included.iter().map(|(_, times)| (times[rival] / times[0]).ln());
            format!("{:.2}x", (logs.sum::<f64>() / included.len() as f64).exp())
        };
        row(name, (1..FORMS.len()).map(mean))
    };
    let rows = [
        means("all workloads", |_| true),
        means("all but the loop at the edge", |task| !task.contains("edge")),
        means("tiny calls and shallow inputs", |task| {
            !task.contains(", deep") && !task.contains("edge")
        }),
        means("deep inputs", |task| task.ends_with(", deep")),
        means("deep inputs again", |task| task.ends_with(", deep again")),
    ];
    table(header("speed against", &FORMS[1..]), rows)
}

fn memory() -> Option<String> {
    let mebibytes = |bytes| bytes as f64 / f64::from(1 << 20);
    let cell = |form, depth| {
        let memory = measure(form, depth)?;
        Some(format!(
            "{:.1} / {:.1}",
            mebibytes(memory.at_the_bottom),
            mebibytes(memory.afterwards)
        ))
    };
    let forms = &FORMS;
    let rows = DEPTHS.map(|depth| {
        let cells: Option<Vec<_>> = forms.iter().map(|form| cell(form, depth)).collect();
        Some(row(&depth.to_string(), cells?))
    });
    Some(table(header("MiB at depth", forms), rows.into_iter().collect::<Option<Vec<_>>>()?))
}
