//! Iterators, closures, trait objects and calls across modules.

use crate::N;
use std::cmp::Ordering;
use std::collections::HashMap;
use std::error::Error;
use std::fmt::{self, Display, Formatter};
use std::io::{self, Write};
use std::iter::repeat_n;
use std::mem::ManuallyDrop;
use tailcall_runtime::{Deep, deep_recursive, tail, tail_fn, tail_recursive, trampoline};
use tailcall_tests::DEEP;

#[test]
fn filters_in_next() {
    struct Dedup<I: Iterator>(I, Option<I::Item>);
    impl<I: Iterator<Item: Clone + PartialEq>> Iterator for Dedup<I> {
        type Item = I::Item;
        #[tail_recursive]
        fn next(&mut self) -> Option<Self::Item> {
            let item = self.0.next()?;
            if self.1.replace(item.clone()).as_ref() == Some(&item) {
                self.next()
            } else {
                Some(item)
            }
        }
    }
    assert!(Dedup(repeat_n(1, N).chain([2]), None).eq([1, 2]));
}

#[test]
fn flattens_in_next() {
    struct Pages<T>(std::vec::IntoIter<T>, Vec<Vec<T>>);
    impl<T> Iterator for Pages<T> {
        type Item = T;
        #[tail_recursive]
        fn next(&mut self) -> Option<T> {
            if let Some(item) = self.0.next() {
                return Some(item);
            }
            self.0 = self.1.pop()?.into_iter();
            self.next()
        }
    }
    let pages = [vec![1, 2]].into_iter().chain(repeat_n(vec![], N)).collect();
    assert!(Pages(vec![0].into_iter(), pages).eq([0, 1, 2]));
}

#[test]
fn searches_by_halves() {
    #[tail_recursive]
    fn search<T, K>(items: &[T], key: &K, offset: usize) -> Result<usize, usize>
    where
        T: std::borrow::Borrow<K>,
        K: Ord + ?Sized,
    {
        let middle = items.len() / 2;
        match items.get(middle).ok_or(offset)?.borrow().cmp(key) {
            Ordering::Equal => Ok(offset + middle),
            Ordering::Greater => search(&items[..middle], key, offset),
            Ordering::Less => search(&items[middle + 1..], key, offset + middle + 1),
        }
    }
    let words = ["a", "c", "e", "g"].map(String::from);
    assert_eq!([search(&words, "g", 0), search(&words, "b", 0)], [Ok(3), Err(1)]);
}

#[test]
fn retries_a_closure() {
    #[tail_recursive]
    fn retry<T, E>(attempts: u64, mut operation: impl FnMut() -> Result<T, E>) -> Result<T, E> {
        match operation() {
            Err(_) if attempts > 1 => retry(attempts - 1, operation),
            outcome => outcome,
        }
    }
    let mut calls = 0..;
    assert_eq!(retry(DEEP, || Err::<(), _>(calls.next())), Err(Some(DEEP - 1)));
}

#[test]
fn writes_all_of_a_buffer() {
    #[tail_recursive]
    fn send(out: &mut dyn Write, bytes: &[u8]) -> io::Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        match out.write(&bytes[..1]) {
            Ok(0) => Err(io::ErrorKind::WriteZero.into()),
            Ok(written) => send(out, &bytes[written..]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => send(out, bytes),
            Err(error) => Err(error),
        }
    }
    let mut out = Vec::new();
    send(&mut out, &vec![7; N]).unwrap();
    assert_eq!(out, vec![7; N]);
}

#[test]
fn finds_the_root_cause() {
    #[derive(Debug)]
    struct Failure(usize, Option<Box<dyn Error>>);
    impl Display for Failure {
        fn fmt(&self, f: &mut Formatter) -> fmt::Result {
            write!(f, "failure {}", self.0)
        }
    }
    impl Error for Failure {
        fn source(&self) -> Option<&(dyn Error + 'static)> {
            self.1.as_deref()
        }
    }
    #[tail_recursive]
    fn root_cause(error: &dyn Error) -> &dyn Error {
        match error.source() {
            Some(cause) => root_cause(cause),
            None => error,
        }
    }
    let error = (1..N).fold(Failure(0, None), |cause, n| Failure(n, Some(Box::new(cause))));
    assert_eq!(root_cause(&*ManuallyDrop::new(error)).to_string(), "failure 0");
}

#[test]
fn passes_a_request_down_handlers() {
    #[trampoline(open)]
    trait Handler {
        fn handle(&self, request: usize) -> String;
    }
    struct Count(Box<dyn Handler>);
    struct Reply;
    #[trampoline(open)]
    impl Handler for Count {
        fn handle(&self, request: usize) -> String {
            tail!(self.0.handle(request + 1))
        }
    }
    #[trampoline(open)]
    impl Handler for Reply {
        fn handle(&self, request: usize) -> String {
            format!("after {request}")
        }
    }
    let chain = (0..N).fold(Box::new(Reply) as Box<dyn Handler>, |next, _| Box::new(Count(next)));
    assert_eq!(Box::leak(chain).handle(0), format!("after {N}"));
}

#[test]
fn runs_boxed_states() {
    #[trampoline(open)]
    trait State {
        fn run(self: Box<Self>, coins: usize) -> usize;
    }
    struct Locked(usize);
    struct Unlocked(usize);
    #[trampoline(open)]
    impl State for Locked {
        fn run(self: Box<Self>, coins: usize) -> usize {
            if coins == 0 { self.0 } else { tail!(Box::new(Unlocked(self.0)).run(coins - 1)) }
        }
    }
    #[trampoline(open)]
    impl State for Unlocked {
        fn run(self: Box<Self>, coins: usize) -> usize {
            let next: Box<dyn State> = Box::new(Locked(self.0 + 1));
            tail!(next.run(coins))
        }
    }
    assert_eq!(Box::new(Locked(0)).run(N), N);
}

#[test]
fn climbs_in_a_method_of_a_trait_object() {
    trait Widget {
        fn parent(&self) -> Option<&dyn Widget>;
    }
    struct Panel(Option<Box<Panel>>);
    impl Widget for Panel {
        fn parent(&self) -> Option<&dyn Widget> {
            Some(self.0.as_deref()?)
        }
    }
    impl dyn Widget + '_ {
        #[tail_recursive]
        fn depth(&self, below: usize) -> usize {
            match self.parent() {
                Some(parent) => parent.depth(below + 1),
                None => below,
            }
        }
    }
    let panel = ManuallyDrop::new((0..N).fold(Panel(None), |up, _| Panel(Some(Box::new(up)))));
    assert_eq!(<dyn Widget>::depth(&*panel, 0), N);
}

#[test]
fn visits_through_default_methods() {
    struct Tree(Vec<Deep<Tree>>);
    #[deep_recursive]
    trait Visitor {
        fn enter(&mut self);
        fn visit(&mut self, tree: &Tree) {
            self.enter();
            tree.0.iter().for_each(|child| self.visit(child));
        }
    }
    impl Visitor for usize {
        fn enter(&mut self) {
            *self += 1;
        }
    }
    let mut count = 0;
    count.visit(&(1..N).fold(Tree(vec![]), |child, _| Tree(vec![child.into()])));
    assert_eq!(count, N);
}

mod server {
    #[tailcall_runtime::trampoline]
    pub fn serve<W: std::fmt::Write>(log: &mut W, left: usize) -> std::fmt::Result {
        log.write_char('s')?;
        super::client::ask(log, left - 1)
    }
}

mod client {
    #[tailcall_runtime::trampoline]
    pub fn ask<W: std::fmt::Write>(log: &mut W, left: usize) -> std::fmt::Result {
        if left == 0 { write!(log, ".") } else { super::server::serve(log, left) }
    }
}

#[test]
fn plays_across_modules() {
    let mut log = String::new();
    client::ask(&mut log, N).unwrap();
    assert_eq!(log, "s".repeat(N) + ".");
}

#[test]
fn dispatches_commands_from_a_map() {
    #[trampoline]
    type Command = fn(&Shell, &[&str], i64) -> Result<i64, String>;
    struct Shell(HashMap<&'static str, Command>);
    #[trampoline]
    fn dispatch(shell: &Shell, words: &[&str], value: i64) -> Result<i64, String> {
        let Some((word, rest)) = words.split_first() else { return Ok(value) };
        let command = shell.0.get(word).ok_or_else(|| format!("no command {word}"))?;
        tail!(command(shell, rest, value))
    }
    #[trampoline]
    fn increment(shell: &Shell, words: &[&str], value: i64) -> Result<i64, String> {
        dispatch(shell, words, value + 1)
    }
    let mut shell = Shell(HashMap::new());
    shell.0.insert("inc", tail_fn!(increment));
    shell.0.insert("neg", tail_fn!(|shell, words, value| dispatch(shell, words, -value)));
    assert_eq!(dispatch(&shell, &[vec!["inc"; N], vec!["neg"]].concat(), 0), Ok(-(N as i64)));
}
