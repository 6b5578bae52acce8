//! Arguments with destructors, which the calling convention passes in memory.

use crate::{Workload, inputs};
use std::hint::black_box;

free_functions! {
    fn gap(text: &'a [u8], lengths: Vec<u32>) -> Vec<u32> {
        match text {
            [] => lengths,
            [b' ', rest @ ..] => tail!(gap(rest, lengths)),
            [_, rest @ ..] => tail!(word(rest, started(lengths))),
        }
    }

    fn word(text: &'a [u8], lengths: Vec<u32>) -> Vec<u32> {
        match text {
            [] => lengths,
            [b' ', rest @ ..] => tail!(gap(rest, lengths)),
            [_, rest @ ..] => tail!(word(rest, extended(lengths))),
        }
    }
}

fn started(mut lengths: Vec<u32>) -> Vec<u32> {
    lengths.push(1);
    lengths
}

fn extended(mut lengths: Vec<u32>) -> Vec<u32> {
    if let Some(last) = lengths.last_mut() {
        *last += 1;
    }
    lengths
}

fn by_hand(text: &[u8]) -> Vec<u32> {
    let (mut in_word, mut lengths) = (false, Vec::new());
    for &byte in text {
        (in_word, lengths) = match (in_word, byte) {
            (_, b' ') => (false, lengths),
            (false, _) => (true, started(lengths)),
            (true, _) => (true, extended(lengths)),
        };
    }
    lengths
}

pub fn workload(size: usize) -> Workload {
    let text = inputs::prose(size);
    let forms = runs!(|form, finish| finish(form::gap(black_box(text), Vec::new())).len() as u64);
    super::workload("owned `Vec`", text.len(), forms, move || by_hand(black_box(text)).len() as u64)
}
