//! An operand that a jump leaves in place still counts as moved or borrowed.
#![allow(dead_code)]
use tailcall_runtime::tail_recursive;

#[tail_recursive]
fn moved_while_borrowed(list: Vec<u8>, n: usize) -> usize {
    let view = &list;
    if n == 0 { 0 } else { moved_while_borrowed(list, view.len()) } //~ because it is borrowed
}

struct Counter(u32);

impl Counter {
    #[tail_recursive]
    fn changed_by_an_argument(&mut self, n: u32) -> u32 {
        let count = &mut self.0;
        if n == 0 { 0 } else { self.changed_by_an_argument(std::mem::take(count)) } //~ also borrowed as mutable
    }
}

fn main() {}
