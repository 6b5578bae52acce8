//! Walks over lists, trees, graphs and paths.

use crate::N;
use std::cmp::Ordering;
use std::collections::{BTreeMap, HashSet};
use std::fmt::{self, Display, Formatter};
use std::iter::repeat_n;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use tailcall_runtime::{Deep, deep_recursive, non_tail, tail_recursive};

#[test]
fn inserts_into_a_search_tree() {
    struct Node {
        key: usize,
        left: Option<Box<Node>>,
        right: Option<Box<Node>>,
    }
    impl Node {
        #[tail_recursive]
        fn insert(&mut self, key: usize) -> bool {
            let child = match key.cmp(&self.key) {
                Ordering::Equal => return false,
                Ordering::Less => &mut self.left,
                Ordering::Greater => &mut self.right,
            };
            match child {
                Some(node) => node.insert(key),
                None => {
                    *child = Some(Box::new(Node { key, left: None, right: None }));
                    true
                }
            }
        }
    }
    let tree = (1..N).fold(None, |left, key| Some(Box::new(Node { key, left, right: None })));
    let root = Box::leak(tree.unwrap());
    assert_eq!([root.insert(0), root.insert(0)], [true, false]);
}

#[test]
fn looks_a_word_up_in_a_trie() {
    #[derive(Default)]
    struct Trie {
        ends: bool,
        children: BTreeMap<u8, Trie>,
    }
    impl Trie {
        #[tail_recursive]
        fn insert(&mut self, word: &[u8]) {
            match word.split_first() {
                None => self.ends = true,
                Some((first, rest)) => self.children.entry(*first).or_default().insert(rest),
            }
        }
        #[tail_recursive]
        fn contains(&self, word: &[u8]) -> bool {
            let Some((first, rest)) = word.split_first() else { return self.ends };
            let Some(child) = self.children.get(first) else { return false };
            child.contains(rest)
        }
    }
    let (mut trie, word) = (ManuallyDrop::new(Trie::default()), vec![b'a'; N]);
    trie.insert(&word);
    assert_eq!([trie.contains(&word), trie.contains(&word[1..])], [true, false]);
}

#[test]
fn reverses_a_list() {
    struct Node<T>(T, Link<T>);
    type Link<T> = Option<Box<Node<T>>>;
    #[tail_recursive]
    fn reverse<T>(list: Link<T>, done: Link<T>) -> Link<T> {
        let Some(mut node) = list else { return done };
        let rest = std::mem::replace(&mut node.1, done);
        reverse(rest, Some(node))
    }
    let list = (0..N).fold(None, |next, i| Some(Box::new(Node(i, next))));
    assert_eq!(Box::leak(reverse(list, None).unwrap()).0, 0);
}

#[test]
fn prints_a_list() {
    struct List(u8, Option<Box<List>>);
    impl Display for List {
        #[tail_recursive]
        fn fmt(&self, f: &mut Formatter) -> fmt::Result {
            write!(f, "{} ", self.0)?;
            if let Some(next) = &self.1 { next.fmt(f) } else { Ok(()) }
        }
    }
    let list = (0..N).fold(None, |next, _| Some(Box::new(List(7, next))));
    assert_eq!(Box::leak(list.unwrap()).to_string(), "7 ".repeat(N));
}

#[test]
fn prints_an_expression() {
    enum Expr {
        Name(char),
        Not(Box<Expr>),
    }
    impl Display for Expr {
        #[deep_recursive]
        fn fmt(&self, f: &mut Formatter) -> fmt::Result {
            match self {
                Expr::Name(name) => write!(f, "{name}"),
                Expr::Not(inner) => write!(f, "!{inner}"),
            }
        }
    }
    let expr = (0..N).fold(Expr::Name('p'), |inner, _| Expr::Not(Box::new(inner)));
    assert_eq!(ManuallyDrop::new(expr).to_string(), "!".repeat(N) + "p");
}

#[test]
fn searches_a_graph() {
    #[deep_recursive]
    fn visit(edges: &[Vec<usize>], node: usize, seen: &mut HashSet<usize>) {
        if seen.insert(node) {
            for &next in &edges[node] {
                visit(edges, next, seen);
            }
        }
    }
    let edges: Vec<_> = (0..N).map(|node| vec![0, (node + 1) % N]).collect();
    let mut seen = HashSet::new();
    visit(&edges, 0, &mut seen);
    assert_eq!(seen.len(), N);
}

#[test]
fn fills_a_region() {
    #[deep_recursive]
    #[tail_recursive]
    fn fill(row: &mut [u8], at: usize) {
        if row.get(at) != Some(&b'.') {
            return;
        }
        row[at] = b'#';
        non_tail!(fill(row, at.wrapping_sub(1)));
        fill(row, at + 1);
    }
    let mut row = vec![b'.'; 2 * N];
    fill(&mut row, N);
    assert!(!row.contains(&b'.'));
}

#[test]
fn compresses_a_path_to_its_root() {
    struct Sets(Vec<usize>);
    impl Sets {
        #[deep_recursive]
        fn find(&mut self, x: usize) -> usize {
            if self.0[x] != x {
                self.0[x] = self.find(self.0[x]);
            }
            self.0[x]
        }
    }
    let mut sets = Sets((0..=N).map(|x| x.saturating_sub(1)).collect());
    assert_eq!((sets.find(N), sets.0[N / 2]), (0, 0));
}

#[test]
fn follows_a_json_pointer() {
    use serde_json::{Value, json};
    #[tail_recursive]
    fn select<'a>(value: &'a mut Value, path: &[&str]) -> Option<&'a mut Value> {
        let Some((step, rest)) = path.split_first() else { return Some(value) };
        match value {
            Value::Object(map) => select(map.get_mut(*step)?, rest),
            Value::Array(items) => select(items.get_mut(step.parse::<usize>().ok()?)?, rest),
            _ => None,
        }
    }
    let mut value = ManuallyDrop::new((0..N).fold(json!({"a": 1}), |v, _| Value::Array(vec![v])));
    let path: Vec<_> = repeat_n("0", N).chain(["a"]).collect();
    assert_eq!(select(&mut value, &path), Some(&mut json!(1)));
}

#[test]
fn finds_the_nearest_manifest() {
    // A loop has one type for each parameter, so this cannot take any `P: AsRef<Path>`.
    #[tail_recursive]
    fn find_up(dir: &Path, roots: &[&Path]) -> Option<PathBuf> {
        if roots.contains(&dir) {
            Some(dir.join("Cargo.toml"))
        } else {
            find_up(dir.parent()?, roots)
        }
    }
    let dir = "a/".repeat(N);
    assert_eq!(find_up(dir.as_ref(), &[Path::new("a")]), Some("a/Cargo.toml".into()));
}

#[test]
fn lists_leaves_as_an_iterator() {
    struct Dir(Vec<u32>, Vec<Deep<Dir>>);
    // Collected here, since a lazy iterator would recurse after the marked function has returned.
    #[deep_recursive]
    fn sizes(dir: &Dir) -> Vec<u32> {
        dir.0.iter().copied().chain(dir.1.iter().flat_map(|child| sizes(child))).collect()
    }
    let root = (0..N).fold(Dir(vec![5], vec![]), |child, _| Dir(vec![], vec![child.into()]));
    assert_eq!(sizes(&root), [5]);
}
