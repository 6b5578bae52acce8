//! An evaluator in continuation-passing style, over a tree 1,000,000 deep.
//!
//! What is left to do at each level is a boxed closure that outlives the function that made it,
//! so the depth of the tree costs heap and no stack.

use tailcall_runtime::{tail, tail_fn, trampoline};

/// Children are indices into the tree, since dropping a deep chain of boxes would itself recurse.
enum Node {
    Number(i64),
    Add(usize, usize),
    Negate(usize),
    /// The second child if the first is zero, and otherwise the third.
    IfZero(usize, usize, usize),
}

#[trampoline]
type Then<'a> = dyn FnOnce(i64) -> i64 + 'a;

#[trampoline]
fn evaluate<'a>(tree: &'a [Node], at: usize, then: Box<Then<'a>>) -> i64 {
    match tree[at] {
        Node::Number(value) => tail!(then(value)),
        Node::Negate(operand) => {
            evaluate(tree, operand, Box::new(tail_fn!(move |value: i64| tail!(then(-value)))))
        }
        Node::Add(left, right) => {
            let with_left = tail_fn!(move |left: i64| -> i64 {
                evaluate(
                    tree,
                    right,
                    Box::new(tail_fn!(move |right: i64| tail!(then(left + right)))),
                )
            });
            evaluate(tree, left, Box::new(with_left))
        }
        Node::IfZero(test, zero, other) => {
            let choose = tail_fn!(move |test: i64| -> i64 {
                evaluate(tree, if test == 0 { zero } else { other }, then)
            });
            evaluate(tree, test, Box::new(choose))
        }
    }
}

fn value_of(tree: &[Node]) -> i64 {
    evaluate(tree, tree.len() - 1, Box::new(tail_fn!(|value| value)))
}

/// Each four levels take two from the value below them.
fn deep_tree(depth: usize) -> Vec<Node> {
    let level = |below: usize| match below % 4 {
        1 => Node::Add(below, 0),
        2 => Node::IfZero(0, 0, below),
        _ => Node::Negate(below),
    };
    [Node::Number(2)].into_iter().chain((0..depth).map(level)).collect()
}

fn main() {
    println!("a tree 1,000,000 deep evaluates to {}", value_of(&deep_tree(1_000_000)));
}

#[test]
fn each_kind_of_node() {
    use Node::*;
    assert_eq!(
        value_of(&[Number(0), Number(5), Negate(1), IfZero(0, 2, 1), IfZero(1, 0, 3), Add(4, 2)]),
        -10
    );
}

#[test]
fn a_million_levels_fit_in_a_small_stack() {
    let small_stack = std::thread::Builder::new().stack_size(64 << 10);
    let value = small_stack.spawn(|| value_of(&deep_tree(1_000_000))).unwrap().join().unwrap();
    assert_eq!(value, 2 - 1_000_000 / 2);
}
