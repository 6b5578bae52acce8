//! Prints the bytes of stack that each form uses at each depth.

use tailcall_benches::stack::{DEPTHS, measure};

fn main() {
    let row = |name: &str, cells: [String; 6]| {
        println!("{name:<18}{}", cells.map(|cell| format!("{cell:>10}")).concat())
    };
    row("stack bytes at", DEPTHS.map(|depth| depth.to_string()));
    for (form, bytes) in measure() {
        row(form.name(), bytes.map(|bytes| bytes.to_string()));
    }
}
