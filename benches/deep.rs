//! Times deep recursion in every form with criterion, and prints the memory that each takes.

use criterion::{Criterion, SamplingMode, Throughput};
use std::time::Duration;
use tailcall_benches::deep::memory::{DEPTHS, measure};
use tailcall_benches::deep::{FORMS, tasks};

fn main() {
    // Each sample starts a thread and builds its input, so a few have to do.
    let brief = Criterion::default()
        .warm_up_time(Duration::from_millis(50))
        .measurement_time(Duration::from_millis(400));
    let mut criterion = brief.sample_size(10).configure_from_args();
    for (name, task) in tasks(200_000) {
        let mut group = criterion.benchmark_group(name);
        group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(task.calls as u64));
        for form in FORMS {
            group.bench_function(form.name, |bencher| {
                bencher.iter_custom(|runs| (0..runs).map(|_| form.sample(task).time).sum());
            });
        }
        group.finish();
    }
    criterion.final_summary();

    println!("KiB at the bottom of the recursion / KiB after it, at depths {DEPTHS:?}");
    for form in FORMS {
        let memory = DEPTHS.iter().filter_map(|&depth| measure(&form, depth));
        let cells =
            memory.map(|it| format!("{:>10} /{:>7}", it.at_the_bottom >> 10, it.afterwards >> 10));
        println!("{:<16}{}", form.name, cells.collect::<String>());
    }
}
