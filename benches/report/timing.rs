//! Times the forms of a workload against each other on a noisy machine.

use std::hint::black_box;
use std::time::Instant;
use tailcall_benches::{Form, Workload};

/// Nanoseconds for each step, in each form.
pub struct Timing {
    pub name: String,
    pub forms: Vec<(Form, f64)>,
}

impl Timing {
    pub fn of(&self, wanted: Form) -> Option<f64> {
        self.forms.iter().find(|(form, _)| *form == wanted).map(|&(_, time)| time)
    }
}

/// Takes turns, so that noise falls on every form alike, and keeps each one's best round.
pub fn time(workloads: &[Workload], rounds: usize) -> Vec<Timing> {
    const STEPS_PER_SAMPLE: usize = 100_000;
    let untimed = |workload: &Workload| Timing {
        name: workload.name.clone(),
        forms: workload.forms.iter().map(|(form, _)| (*form, f64::INFINITY)).collect(),
    };
    let mut timings: Vec<Timing> = workloads.iter().map(untimed).collect();
    for _ in 0..rounds {
        for (workload, timing) in workloads.iter().zip(&mut timings) {
            let repeats = STEPS_PER_SAMPLE.div_ceil(workload.steps);
            for ((_, run), (_, best)) in workload.forms.iter().zip(&mut timing.forms) {
                let start = Instant::now();
                (0..repeats).for_each(|_| _ = black_box(run()));
                *best = best
                    .min(start.elapsed().as_secs_f64() * 1e9 / (repeats * workload.steps) as f64);
            }
        }
    }
    timings
}

/// How many times faster `ours` is than `rival`: the geometric mean over workloads with both.
pub fn speedup(timings: &[Timing], ours: Form, rival: Form) -> Option<f64> {
    let logs: Vec<f64> = timings
        .iter()
        .filter_map(|timing| Some((timing.of(rival)? / timing.of(ours)?).ln()))
        .collect();
    (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
}
