//! Carries the times of `tailcall` from builds with smaller thunks to the build that reports.
//!
//! A build has one size of thunk, and with no optimisation a larger one is much slower.

use crate::timing::Timing;
use std::panic::{self, AssertUnwindSafe};
use tailcall_benches::{Form, Workload};

/// Where `run` puts what [`print`] printed.
const VARIABLE: &str = "SMALLER_THUNKS";

/// Leaves only the forms of `tailcall` whose arguments fit, which it tells by not panicking.
pub fn that_fit(mut workloads: Vec<Workload>) -> Vec<Workload> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    for workload in &mut workloads {
        workload.forms.retain(|(form, run)| {
            matches!(form, Form::Tailcall | Form::Thunks)
                && panic::catch_unwind(AssertUnwindSafe(run)).is_ok()
        });
    }
    panic::set_hook(hook);
    workloads
}

fn key(workload: &str, form: Form) -> String {
    format!("{workload} as {form:?}: ")
}

pub fn print(timings: &[Timing]) {
    for Timing { name, forms } in timings {
        for &(form, time) in forms {
            println!("{}{time}", key(name, form));
        }
    }
}

/// Replaces each time that a smaller thunk has beaten.
pub fn merge(timings: &mut [Timing]) {
    let printed = std::env::var(VARIABLE).expect("`run` measures the smaller thunks first");
    for Timing { name, forms } in timings {
        for (form, time) in forms {
            let key = key(name, *form);
            let others = printed.lines().filter_map(|line| line.strip_prefix(&key)?.parse().ok());
            *time = others.fold(*time, f64::min);
        }
    }
}
