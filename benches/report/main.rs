mod tables;
mod timing;
use tailcall_benches::*;
fn main() {
    on_a_large_stack(|| {
        let t = timing::time(
            &workloads(if cfg!(debug_assertions) { 100_000 } else { 1 << 20 }),
            if cfg!(debug_assertions) { 5 } else { 12 },
        );
        println!("{}\n{}", tables::times(&t), tables::speedups(&t));
        println!("{}", tables::times(&timing::time(&short_chains(), 20)));
    });
}
