//! The workloads, each in every form that can express it.
//!
//! `become` joins in under `RUSTC_BOOTSTRAP=1 RUSTFLAGS="--cfg with_become"`.

#![cfg_attr(with_become, feature(explicit_tail_calls), allow(incomplete_features))]

pub mod deep;
#[macro_use]
mod forms;
mod inputs;
pub mod stack;
mod workloads;

pub use workloads::{short_chains, workloads};

/// One way to write a workload.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Form {
    SelfLoop,
    Group,
    OpenGroup,
    Open,
    Table,
    ByHand,
    Plain,
    Become,
    /// The `tailcall` crate's attribute.
    Tailcall,
    /// The same crate's `Thunk`, used by hand.
    Thunks,
    Tramp,
}

impl Form {
    pub const OURS: [Self; 5] =
        [Self::SelfLoop, Self::Group, Self::OpenGroup, Self::Open, Self::Table];
    pub const RIVALS: [Self; 6] =
        [Self::ByHand, Self::Plain, Self::Become, Self::Tailcall, Self::Thunks, Self::Tramp];
    /// The rivals that also bound the stack without allocating.
    pub const PEERS: [Self; 3] = [Self::ByHand, Self::Become, Self::Tailcall];

    pub fn name(self) -> &'static str {
        match self {
            Self::SelfLoop => "self loop",
            Self::Group => "closed group",
            Self::OpenGroup => "open group",
            Self::Open => "open functions",
            Self::Table => "handler table",
            Self::ByHand => "by hand",
            Self::Plain => "plain recursion",
            Self::Become => "become",
            Self::Tailcall => "tailcall",
            Self::Thunks => "Thunk",
            Self::Tramp => "tramp",
        }
    }
}

/// Runs a workload once, and returns a digest of its result.
pub type Run = Box<dyn Fn() -> u64>;

pub struct Workload {
    pub name: String,
    /// The bytes, calls or instructions in one run.
    pub steps: usize,
    pub forms: Vec<(Form, Run)>,
}

/// Runs `work` where plain recursion has room, should the optimiser leave its calls as calls.
pub fn on_a_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(1 << 30).spawn_scoped(scope, work);
        thread.expect("a thread with a 1 GiB stack").join().expect("the work does not panic")
    })
}

#[test]
fn every_form_of_a_workload_gives_the_same_result() {
    on_a_large_stack(|| {
        for workload in workloads(2_000).into_iter().chain(short_chains()) {
            let expected = workload.forms[0].1();
            for (form, run) in &workload.forms {
                assert_eq!(run(), expected, "{} as {form:?}", workload.name);
            }
        }
    });
}
