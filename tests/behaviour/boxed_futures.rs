//! A body that is `Box::pin(async move { .. })` has the tail positions of an `async fn`.

use std::pin::Pin;
use tailcall_runtime::{tail, tail_recursive, trampoline};
use tailcall_tests::{DEEP, block_on, on_a_small_stack, yield_now};

type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

#[test]
fn behind_an_alias() {
    #[tail_recursive]
    fn parse(text: &str, n: u64) -> BoxFuture<'_, Result<u8, std::num::ParseIntError>> {
        Box::pin(async move {
            let number = text.parse::<u8>()?;
            if n == 0 { Ok(number) } else { parse(text, n - 1).await }
        })
    }
    #[tail_recursive]
    fn count(total: &mut u64, n: u64) -> BoxFuture<'_, ()> {
        Box::pin(async move {
            if n > 0 {
                *total += 1;
                count(total, n - 1).await;
            }
        })
    }
    let mut total = 0;
    on_a_small_stack(|| block_on(count(&mut total, DEEP)));
    assert_eq!((on_a_small_stack(|| block_on(parse("7", DEEP)).ok()), total), (Some(7), DEEP));
}

#[test]
fn in_a_group_with_and_without_an_async_fn() {
    struct Retries(u64);
    #[trampoline]
    impl Retries {
        fn ask(&mut self, n: u64) -> BoxFuture<'_, Option<()>> {
            Box::pin(async move { self.wait(n.checked_sub(1)?).await })
        }
        fn wait(&mut self, n: u64) -> BoxFuture<'_, Option<()>> {
            Box::pin(async move {
                self.0 += 1;
                self.ask(n).await
            })
        }
        fn read(&self, n: u64) -> BoxFuture<'_, u64> {
            Box::pin(async move { if n == 0 { self.0 } else { self.pause(n - 1).await } })
        }
        async fn pause(&self, n: u64) -> u64 {
            yield_now().await;
            self.read(n).await
        }
    }
    let mut retries = Retries(0);
    assert_eq!(on_a_small_stack(|| block_on(retries.ask(DEEP))), None);
    assert_eq!(on_a_small_stack(|| block_on(retries.read(DEEP))), DEEP);
}

#[test]
fn off_every_cycle_it_is_a_result_like_any_other() {
    struct Jobs;
    #[trampoline]
    impl Jobs {
        fn pick(n: u64) -> BoxFuture<'static, u64> {
            if n == 0 { tail!(Self::job(7)) } else { Self::pick(n - 1) }
        }
        fn job(n: u64) -> BoxFuture<'static, u64> {
            Box::pin(async move { n })
        }
        fn opaque() -> Pin<Box<dyn Future<Output = impl Into<u64>> + Send>> {
            Box::pin(async move { Self::pick(DEEP).await })
        }
    }
    assert_eq!(on_a_small_stack(|| block_on(Jobs::opaque()).into()), 7);
}
