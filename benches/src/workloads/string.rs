//! States that append to a `String` which they own, and pass it on.

use crate::{Workload, inputs};
use std::hint::black_box;

free_functions! {
    fn key(text: &'a [u8], mut values: String) -> String {
        match text {
            [] => values,
            [b'=', rest @ ..] => tail!(value(rest, values)),
            [b'#', rest @ ..] => {
                values.push('#');
                tail!(key(rest, values))
            }
            [_, rest @ ..] => tail!(key(rest, values)),
        }
    }

    fn value(text: &'a [u8], mut values: String) -> String {
        match text {
            [] => values,
            [b'\n', rest @ ..] => tail!(key(rest, values)),
            [byte, rest @ ..] => {
                values.push(char::from(*byte));
                tail!(value(rest, values))
            }
        }
    }
}

fn by_hand(text: &[u8], mut values: String) -> String {
    let mut in_value = false;
    for &byte in text {
        match (in_value, byte) {
            (false, b'=') | (true, b'\n') => in_value = !in_value,
            (false, b'#') => values.push('#'),
            (false, _) => {}
            (true, _) => values.push(char::from(byte)),
        }
    }
    values
}

pub fn workload(size: usize) -> Workload {
    let text = inputs::settings(size);
    let room = || String::with_capacity(text.len());
    let digest = |values: String| super::digest(values.as_bytes());
    let forms = runs!(|form, finish| digest(finish(form::key(black_box(text), room()))));
    super::workload("owned `String`", text.len(), forms, move || {
        digest(by_hand(black_box(text), room()))
    })
}
