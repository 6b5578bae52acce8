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

    /// The same, but `tailcall` is the faster of its attribute and its thunks.
    pub fn best_of(&self, rival: Form) -> Option<f64> {
        let thunks = self.of(Form::Thunks).filter(|_| rival == Form::Tailcall);
        self.of(rival).into_iter().chain(thunks).reduce(f64::min)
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
    for round in 0..rounds {
        for (workload, timing) in workloads.iter().zip(&mut timings) {
            let repeats = STEPS_PER_SAMPLE.div_ceil(workload.steps);
            // Whichever goes first finds the caches cold and the heap's pages given back.
            for turn in round..round + workload.forms.len() {
                let form = turn % workload.forms.len();
                let (run, best) = (&workload.forms[form].1, &mut timing.forms[form].1);
                let start = Instant::now();
                (0..repeats).for_each(|_| _ = black_box(run()));
                *best = best
                    .min(start.elapsed().as_secs_f64() * 1e9 / (repeats * workload.steps) as f64);
            }
        }
    }
    timings
}

/// How many times faster one form is than another, over the workloads that have both.
pub struct Speedup<'a> {
    pub geometric_mean: f64,
    pub worst: f64,
    pub worst_workload: &'a str,
}

pub fn speedup(timings: &[Timing], ours: Form, rival: Form) -> Option<Speedup<'_>> {
    let ratios: Vec<(f64, &str)> = timings
        .iter()
        .filter_map(|timing| Some((timing.best_of(rival)? / timing.of(ours)?, &*timing.name)))
        .collect();
    let &(worst, worst_workload) = ratios.iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
    let logs: f64 = ratios.iter().map(|(ratio, _)| ratio.ln()).sum();
    Some(Speedup { geometric_mean: (logs / ratios.len() as f64).exp(), worst, worst_workload })
}
