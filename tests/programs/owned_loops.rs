//! A self loop that passes on a `Vec`, and a group that passes on a `String`.

use std::hint::black_box;
use tailcall_runtime::{tail_recursive, trampoline};

#[tail_recursive]
#[inline(never)]
fn count_down(n: u32, mut numbers: Vec<u32>) -> Vec<u32> {
    if n == 0 {
        return numbers;
    }
    numbers.push(n);
    count_down(n - 1, numbers)
}

#[trampoline]
mod squeeze {
    pub fn gap(text: &[u8], mut kept: String) -> String {
        match text {
            [] => kept,
            [b' ', rest @ ..] => gap(rest, kept),
            [_, rest @ ..] => {
                kept.push('^');
                word(rest, kept)
            }
        }
    }

    fn word(text: &[u8], mut kept: String) -> String {
        match text {
            [] => kept,
            [b' ', rest @ ..] => gap(rest, kept),
            [_, rest @ ..] => {
                kept.push('-');
                word(rest, kept)
            }
        }
    }
}

/// The group's loop is either inlined here or named after its module.
#[inline(never)]
fn squeeze(text: &[u8], kept: String) -> String {
    squeeze::gap(text, kept)
}

fn main() {
    black_box(count_down(black_box(9), black_box(Vec::new())));
    black_box(squeeze(black_box(b"a  b"), black_box(String::new())));
}
