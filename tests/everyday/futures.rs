//! Retries, sessions and `poll`.

use crate::N;
use std::collections::{HashMap, VecDeque};
use std::future::ready;
use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};
use tailcall_runtime::{Deep, deep_recursive, non_tail, tail_recursive, trampoline};
use tailcall_tests::{DEEP, block_on, yield_now};

#[test]
fn retries_with_a_pause() {
    #[tail_recursive]
    async fn retry<F, Fut, T, E>(mut operation: F, attempts: u64) -> Result<T, E>
    where
        F: FnMut() -> Fut,
        Fut: Future<Output = Result<T, E>>,
    {
        match operation().await {
            Err(_) if attempts > 1 => {
                yield_now().await;
                Box::pin(retry(operation, attempts - 1)).await
            }
            outcome => outcome,
        }
    }
    let mut calls = 0..;
    let outcome = block_on(retry(|| ready(Err::<(), _>(calls.next())), DEEP));
    assert_eq!(outcome, Err(Some(DEEP - 1)));
}

#[test]
fn follows_redirects_in_a_boxed_future() {
    #[tail_recursive]
    fn fetch(page: usize) -> Pin<Box<dyn Future<Output = String> + Send>> {
        Box::pin(async move {
            let redirect = ready(page.checked_sub(1)).await;
            match redirect {
                Some(next) => fetch(next).await,
                None => "home".to_string(),
            }
        })
    }
    assert_eq!(block_on(fetch(N)), "home");
}

#[test]
fn collects_pages() {
    struct Client(usize);
    impl Client {
        async fn page(&self, at: usize) -> io::Result<(Vec<usize>, Option<String>)> {
            Ok((vec![at], (at + 1 < self.0).then(|| (at + 1).to_string())))
        }
        // A tail call cannot borrow from its caller, so the cursor is passed by value.
        #[tail_recursive]
        async fn all(&self, cursor: String, mut items: Vec<usize>) -> anyhow::Result<Vec<usize>> {
            let (page, next) = self.page(cursor.parse()?).await?;
            items.extend(page);
            match next {
                Some(cursor) => self.all(cursor, items).await,
                None => Ok(items),
            }
        }
    }
    assert!(block_on(Client(N).all("0".into(), Vec::new())).unwrap().into_iter().eq(0..N));
}

#[test]
fn reconnects_a_session() {
    struct Session {
        drops: usize,
        connections: usize,
    }
    #[trampoline]
    impl Session {
        async fn connect(mut self) -> io::Result<usize> {
            self.connections += 1;
            yield_now().await;
            self.serve().await
        }
        async fn serve(mut self) -> io::Result<usize> {
            if self.drops == 0 {
                return Ok(self.connections);
            }
            self.drops -= 1;
            self.connect().await
        }
    }
    assert_eq!(block_on(Session { drops: N, connections: 0 }.connect()).unwrap(), N + 1);
}

#[test]
fn walks_directories() {
    struct Dir(u64, Vec<Deep<Dir>>);
    #[deep_recursive]
    fn size(dir: &Dir) -> Pin<Box<dyn Future<Output = io::Result<u64>> + Send + '_>> {
        Box::pin(async move {
            let mut total = dir.0;
            for child in &dir.1 {
                total += size(child).await?;
            }
            Ok(total)
        })
    }
    let root = (1..N).fold(Dir(1, vec![]), |child, _| Dir(1, vec![child.into()]));
    assert_eq!(block_on(size(&root)).unwrap(), DEEP);
}

#[test]
fn resolves_under_async_trait() {
    #[async_trait::async_trait]
    trait Resolver: Sync {
        async fn resolve(&self, name: String) -> String;
    }
    struct Aliases(HashMap<String, String>);
    #[async_trait::async_trait]
    impl Resolver for Aliases {
        #[tail_recursive]
        async fn resolve(&self, name: String) -> String {
            match self.0.get(&name) {
                Some(target) => self.resolve(target.clone()).await,
                None => name,
            }
        }
    }
    let aliases = Aliases((0..N).map(|i| (i.to_string(), (i + 1).to_string())).collect());
    assert_eq!(block_on((&aliases as &dyn Resolver).resolve("0".into())), N.to_string());
}

#[test]
fn polls_again_after_a_change_of_state() {
    struct Countdown(usize);
    impl Future for Countdown {
        type Output = &'static str;
        #[tail_recursive]
        fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
            if self.0 == 0 {
                return Poll::Ready("done");
            }
            self.0 -= 1;
            self.poll(cx)
        }
    }
    assert_eq!(block_on(Countdown(N)), "done");
}

#[test]
fn polls_an_inner_future() {
    struct Sequence<F>(Vec<F>);
    impl<F: Future<Output = ()> + Unpin> Future for Sequence<F> {
        type Output = ();
        #[tail_recursive]
        fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
            match self.0.as_mut_slice() {
                [] => Poll::Ready(()),
                [only] => non_tail!(Pin::new(only).poll(cx)),
                [.., last] => {
                    std::task::ready!(Pin::new(last).poll(cx));
                    self.0.pop();
                    self.poll(cx)
                }
            }
        }
    }
    let mut sequence = Sequence(vec![ready(()); N]);
    block_on(&mut sequence);
    assert_eq!(sequence.0.len(), 1);
}

#[test]
fn skips_messages_in_a_traced_function() {
    #[tail_recursive]
    #[tracing::instrument(skip(inbox))]
    async fn wait_for(inbox: &mut VecDeque<usize>, id: usize) -> Option<usize> {
        let message = ready(inbox.pop_front()).await?;
        if message == id { Some(inbox.len()) } else { wait_for(inbox, id).await }
    }
    assert_eq!(block_on(wait_for(&mut (0..N + 3).collect(), N)), Some(2));
}
