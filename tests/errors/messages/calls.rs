use tailcall_runtime::{tail, tail_recursive, trampoline};

#[tail_recursive]
fn guarded(lock: &std::sync::Mutex<Vec<u8>>, n: u64) {
    let _held = lock.lock().unwrap();
    if _held[0] == 0 {
        drop(_held);
    }
    guarded(lock, n - 1)
}

#[tail_recursive]
fn swapped<A, B>(n: u64) -> usize {
    if n == 0 { size_of::<A>() } else { swapped::<B, A>(n - 1) }
}

#[tail_recursive]
fn leaves(n: u64) -> u64 {
    let _ = || tail!(leaves(n));
    if n == 0 { tail!(double(n)) } else { leaves(n - 1) }
}

#[tail_recursive]
fn double(n: u64) -> u64 {
    n * 2
}

#[trampoline]
fn standard(n: u64) -> u64 {
    tail!(std::cmp::max(n, 1))
}

#[trampoline]
fn waits() -> u64 {
    waits_for(async { 1 }.await)
}

#[trampoline]
fn waits_for(n: u64) -> u64 {
    n
}

fn main() {}
