//! Times every workload in every form with criterion.

use criterion::{Criterion, Throughput};
use std::time::Duration;
use tailcall_benches::{on_a_large_stack, short_chains, workloads};

fn main() {
    on_a_large_stack(|| {
        let brief = Criterion::default()
            .warm_up_time(Duration::from_millis(200))
            .measurement_time(Duration::from_millis(700));
        let mut criterion = brief.sample_size(20).configure_from_args();
        for workload in workloads(100_000).into_iter().chain(short_chains()) {
            let mut group = criterion.benchmark_group(&workload.name);
            group.throughput(Throughput::Elements(workload.steps as u64));
            for (form, run) in &workload.forms {
                group.bench_function(form.name(), |bencher| bencher.iter(run));
            }
            group.finish();
        }
        criterion.final_summary();
    });
}
