//! Each poll of a marked future is checked, and so is its drop.

use async_trait::async_trait;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Waker};
use tailcall_runtime::deep_recursive;
use tailcall_tests::{block_on, on_a_small_stack, yield_now};

const DEPTH: u64 = 20_000;

type Boxed<'a> = Pin<Box<dyn Future<Output = u64> + Send + 'a>>;

#[deep_recursive]
async fn nested(n: u64, held: Arc<()>) -> u64 {
    if n == 0 {
        yield_now().await;
        return 0;
    }
    Box::pin(nested(n - 1, Arc::clone(&held))).await + 1
}

#[deep_recursive]
fn boxed(n: u64, held: Arc<()>) -> Boxed<'static> {
    if n == 0 {
        return Box::pin(nested(0, held));
    }
    Box::pin(async move { boxed(n - 1, Arc::clone(&held)).await + 1 })
}

#[test]
fn a_waiting_future_is_resumed_or_cancelled() {
    for start in [boxed, |n, held| Box::pin(nested(n, held)) as Boxed<'_>] {
        on_a_small_stack(|| {
            let held = Arc::new(());
            assert_eq!(block_on(start(DEPTH, Arc::clone(&held))), DEPTH);

            let mut waiting = start(DEPTH, Arc::clone(&held));
            assert!(waiting.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
            assert_eq!(Arc::strong_count(&held) as u64, DEPTH + 2);
            drop(waiting);
            assert_eq!(Arc::strong_count(&held), 1);
        });
    }
}

#[test]
fn under_async_trait() {
    #[async_trait]
    trait Walk: Sync {
        #[deep_recursive]
        async fn walk(&self, n: u64) -> u64 {
            if n == 0 { 0 } else { self.walk(n - 1).await + 1 }
        }
    }

    #[async_trait]
    impl Walk for () {}

    #[deep_recursive]
    #[async_trait]
    impl Walk for u8 {
        async fn walk(&self, n: u64) -> u64 {
            if n == 0 { 0 } else { self.walk(n - 1).await + 1 }
        }
    }

    #[async_trait]
    #[deep_recursive]
    impl Walk for u16 {
        async fn walk(&self, n: u64) -> u64 {
            if n == 0 { 0 } else { self.walk(n - 1).await + 1 }
        }
    }

    for walker in [&() as &dyn Walk, &0_u8, &0_u16] {
        assert_eq!(on_a_small_stack(|| block_on(walker.walk(DEPTH))), DEPTH);
    }
}

#[test]
fn on_tokios_worker_threads() {
    #[deep_recursive]
    async fn task(n: u64) -> u64 {
        if n % 5_000 == 0 {
            tokio::task::yield_now().await;
        }
        if n == 0 { 0 } else { Box::pin(task(n - 1)).await + 1 }
    }

    let mut builder = tokio::runtime::Builder::new_multi_thread();
    let runtime = builder.worker_threads(4).thread_stack_size(256 << 10).build().unwrap();
    let tasks: Vec<_> = (0..8).map(|_| runtime.spawn(task(DEPTH))).collect();
    for task in tasks {
        assert_eq!(runtime.block_on(task).unwrap(), DEPTH);
    }
}
