//! Two states, one with the name of a standard function. The other lends a local to a helper.

use super::lent::pick;
use crate::{Form, Workload, inputs};
use std::hint::black_box;

free_functions! {
    fn read(text: &'a [u8], hash: u64) -> u64 {
        match text {
            [] => hash,
            [byte, rest @ ..] => tail!(absorb(rest, hash ^ u64::from(*byte))),
        }
    }

    fn absorb(text: &'a [u8], hash: u64) -> u64 {
        let left = text.len() as u64;
        let mut choices = [left, left >> 1, !left];
        let hash = hash.wrapping_add(pick(&mut choices, left));
        tail!(read(text, hash))
    }
}

/// The same with no `tail!`, so that the attribute has only the name to go by.
mod unmarked_calls {
    use super::pick;
    use tailcall_runtime::trampoline;

    #[trampoline]
    pub fn read(text: &[u8], hash: u64) -> u64 {
        match text {
            [] => hash,
            [byte, rest @ ..] => absorb(rest, hash ^ u64::from(*byte)),
        }
    }

    #[trampoline]
    fn absorb(text: &[u8], hash: u64) -> u64 {
        let left = text.len() as u64;
        let mut choices = [left, left >> 1, !left];
        let hash = hash.wrapping_add(pick(&mut choices, left));
        read(text, hash)
    }
}

fn by_hand(mut text: &[u8], mut hash: u64) -> u64 {
    while let [byte, rest @ ..] = text {
        let left = rest.len() as u64;
        let mut choices = [left, left >> 1, !left];
        hash = (hash ^ u64::from(*byte)).wrapping_add(pick(&mut choices, left));
        text = rest;
    }
    hash
}

pub fn workload(size: usize) -> Workload {
    let text = inputs::prose(size / 2);
    let mut forms = runs!([Group OpenGroup Plain Become Tailcall Thunks Tramp] |form, finish| {
        finish(form::read(black_box(text), 0))
    });
    forms.push((Form::Open, Box::new(move || unmarked_calls::read(black_box(text), 0))));
    super::workload("named `read`", text.len() * 2, forms, move || by_hand(black_box(text), 0))
}
