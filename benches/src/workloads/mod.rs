//! Programs of several shapes. Each module returns its workloads for a given size.

#[macro_use]
mod handlers;
#[macro_use]
mod scanner;

mod accumulators;
mod continuations;
mod foreign;
mod lent;
mod machine;
mod methods;
mod named_read;
mod owned;
mod parity;
mod scanners;
mod six;
mod string;
mod tree;
mod wide;

use crate::{Form, Run, Workload};
use scanners::{json, tangle, utf8, words};

/// Every workload, at about `size` steps.
pub fn workloads(size: usize) -> Vec<Workload> {
    let groups =
        [parity::workload, words::workload, json::workload, utf8::workload, tangle::workload];
    let shapes = [
        methods::workload,
        owned::workload,
        string::workload,
        named_read::workload,
        wide::workload,
        tree::workload,
        continuations::workload,
    ];
    let mut all = accumulators::workloads(size);
    all.extend(groups.into_iter().chain(shapes).map(|workload| workload(size)));
    all.extend(machine::workloads(size));
    all.push(six::workload(size));
    all.extend(lent::workloads(size));
    all.push(foreign::workload(size));
    all
}

/// Chains of 0, 1 and 10 calls, where entering is most of the cost. A step is one whole chain.
pub fn short_chains() -> Vec<Workload> {
    [0, 1, 10]
        .into_iter()
        .flat_map(|calls| [accumulators::short(calls), parity::short(calls)])
        .collect()
}

/// How many short chains make one run.
const CHAINS: usize = 1_000;

fn workload(
    name: &str,
    steps: usize,
    mut forms: Vec<(Form, Run)>,
    by_hand: impl Fn() -> u64 + 'static,
) -> Workload {
    forms.push((Form::ByHand, Box::new(by_hand)));
    Workload { name: name.to_owned(), steps, forms }
}

/// The length and the last bytes, since reading them all would be timed too.
fn digest(bytes: &[u8]) -> u64 {
    bytes.len() as u64 ^ bytes.last_chunk().map_or(0, |&last| u64::from_le_bytes(last))
}
