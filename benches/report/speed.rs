//! The tables and charts on tail calls, for each profile.

use crate::page::Page;
use crate::timing::{Timing, time};
use crate::{Outcome, charts, tables, thunks};
use tailcall_benches::{Form, Workload, on_a_large_stack, short_chains, stack, workloads};

const LARGE: usize = 1 << 20;
const DEBUG_SIZE: usize = 100_000;
const DEBUG_ROUNDS: usize = 10;

fn measure(page: &Page, rounds: usize, all: impl FnOnce() -> Vec<Workload> + Send) -> Vec<Timing> {
    on_a_large_stack(|| {
        let wanted: Vec<_> = all().into_iter().filter(|each| page.wants(&each.name)).collect();
        time(&wanted, rounds)
    })
}

pub fn release(page: &Page) -> Outcome {
    let large = measure(page, 30, || workloads(LARGE));
    page.table("large inputs", &tables::times(&large))?;
    page.table("ratios", &tables::speedups(&large, &Form::PEERS))?;
    page.table("other ratios", &tables::speedups(&large, &[Form::Plain, Form::Tramp]))?;
    page.table(
        "small inputs",
        &tables::speedups(&measure(page, 30, || workloads(256)), &Form::PEERS),
    )?;
    page.table("short chains", &tables::times(&measure(page, 100, short_chains)))?;
    page.chart("speed.svg", |path| charts::speed(&large, path))
}

pub fn with_assertions(page: &Page) -> Outcome {
    let timings = measure(page, 15, || workloads(LARGE));
    page.table("debug assertions", &tables::speedups(&timings, &Form::PEERS))
}

pub fn smaller_thunks(page: &Page) -> Outcome {
    thunks::print(&measure(page, DEBUG_ROUNDS, || thunks::that_fit(workloads(DEBUG_SIZE))));
    Ok(())
}

pub fn debug(page: &Page) -> Outcome {
    let mut timings = measure(page, DEBUG_ROUNDS, || workloads(DEBUG_SIZE));
    thunks::merge(&mut timings);
    page.table("debug times", &tables::times(&timings))?;
    page.table("debug builds", &tables::speedups(&timings, &Form::PEERS))?;
    page.chart("stack.svg", |path| charts::stack(&stack::measure(), path))
}
