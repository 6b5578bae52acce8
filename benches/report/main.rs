//! Measures one part of the performance page, and writes its tables and chart. `run` does all.

mod builds;
mod charts;
mod deep;
mod tables;
mod timing;

use std::error::Error;
use std::path::{Path, PathBuf};
use tailcall_benches::{on_a_large_stack, short_chains, stack, workloads};
use timing::time;

fn docs(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(file)
}

/// Prints a table, and puts it between its markers on the page.
fn publish(name: &str, table: &str) -> Result<(), Box<dyn Error>> {
    println!("{name}\n\n{table}");
    let (path, start) = (docs("performance.md"), format!("<!-- {name} -->\n"));
    let page = std::fs::read_to_string(&path)?;
    let (before, rest) = page.split_once(&start).ok_or("the page has no such table")?;
    let (_, after) = rest.split_once("<!-- end -->").ok_or("the table has no end")?;
    Ok(std::fs::write(path, format!("{before}{start}{table}<!-- end -->{after}"))?)
}

fn main() -> Result<(), Box<dyn Error>> {
    match std::env::args().nth(1).as_deref() {
        Some("release") => {
            let [large, small] =
                [1 << 20, 1 << 8].map(|size| on_a_large_stack(|| time(&workloads(size), 30)));
            publish("large inputs", &tables::times(&large))?;
            publish("ratios", &tables::speedups(&large))?;
            publish("small inputs", &tables::speedups(&small))?;
            publish("short chains", &tables::times(&time(&short_chains(), 100)))?;
            charts::speed(&large, &docs("speed.svg"))
        }
        Some("debug") => {
            publish(
                "debug builds",
                &tables::speedups(&on_a_large_stack(|| time(&workloads(100_000), 10))),
            )?;
            charts::stack(&stack::measure(), &docs("stack.svg"))
        }
        Some("builds") => {
            publish("cold builds", &builds::cold_builds())?;
            publish("scaling", &builds::scaling())
        }
        Some("deep") => deep::report(),
        _ => Err("name a part of the report: release, debug, builds or deep".into()),
    }
}
