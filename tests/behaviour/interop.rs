//! Beside other crates' macros.

use anyhow::{Result, bail, ensure};
use async_trait::async_trait;
use tailcall_runtime::{tail_recursive, trampoline};
use tailcall_tests::{DEEP, block_on, on_a_small_stack, yield_now};

#[tail_recursive]
#[tracing::instrument(skip(text), fields(length = text.len()))]
fn traced(n: u64, text: &str, (low, _): (u64, u8)) -> Result<u64> {
    ensure!(n >= low, "too low");
    if n == low {
        bail!("stopped at {n}");
    }
    traced(n - 1, text, (low, 0))
}

#[trampoline]
#[tracing::instrument]
fn opened(n: u64) -> Result<u64> {
    if n == 0 {
        bail!("stopped at {n}");
    }
    reopened(n - 1)
}

#[trampoline]
fn reopened(n: u64) -> Result<u64> {
    tracing::trace!(n);
    opened(n)
}

#[test]
fn instrument_and_bail() {
    assert_eq!(
        on_a_small_stack(|| traced(DEEP, "", (2, 0))).unwrap_err().to_string(),
        "stopped at 2"
    );
    assert_eq!(on_a_small_stack(|| opened(DEEP)).unwrap_err().to_string(), "stopped at 0");
}

#[async_trait]
trait Client {
    async fn retry(&mut self, left: u64, label: &str) -> Result<u64>;
    async fn back_off(&mut self, left: u64, label: &str) -> Result<u64>;
    async fn idle(&self, range: (u64, u64));
}

struct Lone(u64);
struct Group(u64);

#[async_trait]
impl Client for Lone {
    #[tail_recursive]
    async fn retry(&mut self, mut left: u64, label: &str) -> Result<u64> {
        yield_now().await;
        self.0 += label.parse::<u64>()?;
        left -= 1;
        if left == 0 { Ok(self.0) } else { self.retry(left, label).await }
    }

    async fn back_off(&mut self, left: u64, label: &str) -> Result<u64> {
        self.retry(left, label).await
    }

    #[tail_recursive]
    async fn idle(&self, (from, to): (u64, u64)) {
        if from < to {
            self.idle((from + 1, to)).await;
        }
    }
}

#[async_trait]
#[trampoline]
impl Client for Group {
    async fn retry(&mut self, left: u64, label: &str) -> Result<u64> {
        self.0 += label.parse::<u64>()?;
        if left == 1 { Ok(self.0) } else { self.back_off(left, label).await }
    }

    async fn back_off(&mut self, left: u64, label: &str) -> Result<u64> {
        yield_now().await;
        self.retry(left - 1, label).await
    }

    async fn idle(&self, _: (u64, u64)) {}
}

#[test]
fn async_trait() {
    for client in [&mut Lone(0) as &mut (dyn Client + Send), &mut Group(0)] {
        on_a_small_stack(move || {
            block_on(client.idle((0, DEEP)));
            assert_eq!(block_on(client.retry(DEEP, "2")).unwrap(), 2 * DEEP);
            assert!(block_on(client.back_off(2, "x")).is_err());
        });
    }
}

#[trampoline(open)]
#[async_trait]
trait Source {
    async fn fetch(&self) -> u64;
    fn count_down(&self, n: u64) -> u64;
}

#[trampoline(open)]
#[async_trait]
impl Source for Lone {
    async fn fetch(&self) -> u64 {
        self.0
    }

    fn count_down(&self, n: u64) -> u64 {
        let next: &dyn Source = self;
        if n == 0 { self.0 } else { tailcall_runtime::tail!(next.count_down(n - 1)) }
    }
}

#[test]
fn async_trait_below_an_open_trait() {
    assert_eq!(on_a_small_stack(|| Lone(3).count_down(DEEP) + block_on(Lone(4).fetch())), 7);
}
