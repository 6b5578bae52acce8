//! Inputs of each shape, built without deep recursion so that the stack stays untouched.

use super::Shape;

pub enum Expr {
    Number(i64),
    Add(Box<Expr>, Box<Expr>),
    Subtract(Box<Expr>, Box<Expr>),
}

impl Expr {
    /// Drops it without recursion.
    pub fn dismantle(self) {
        let mut rest = vec![self];
        while let Some(expr) = rest.pop() {
            if let Self::Add(left, right) | Self::Subtract(left, right) = expr {
                rest.extend([*left, *right]);
            }
        }
    }
}

/// A binary tree with so many forks. A chain leans left, where no call is in tail position.
pub fn join<T>(shape: Shape, forks: usize, leaf: fn(usize) -> T, fork: fn(T, T) -> T) -> T {
    match (shape, forks.checked_sub(1)) {
        (Shape::Chain, _) => (0..forks).map(leaf).fold(leaf(0), fork),
        (Shape::Balanced, None) => leaf(1),
        (Shape::Balanced, Some(rest)) => {
            fork(join(shape, rest / 2, leaf, fork), join(shape, rest - rest / 2, leaf, fork))
        }
    }
}

pub fn expression(shape: Shape, operators: usize) -> Expr {
    let fork = |left, right| match right {
        Expr::Number(1) | Expr::Add(..) => Expr::Subtract(Box::new(left), Box::new(right)),
        _ => Expr::Add(Box::new(left), Box::new(right)),
    };
    join(shape, operators, |index| Expr::Number(index as i64 % 4), fork)
}

/// Nested arrays of digits, such as `[[1,1],1]`.
pub fn arrays(shape: Shape, count: usize) -> Vec<u8> {
    let text = match shape {
        Shape::Chain => "[".repeat(count) + "1" + &",1]".repeat(count),
        Shape::Balanced => join(shape, count, |n| n.to_string(), |a, b| format!("[{a},{b}]")),
    };
    text.into_bytes()
}

/// Two edges from each node. Every node can be reached from the first.
pub fn graph(shape: Shape, nodes: usize) -> Vec<[usize; 2]> {
    let edges = |node: usize| match shape {
        Shape::Balanced => [2 * node + 1, 2 * node + 2],
        Shape::Chain => [node + 1, node / 2],
    };
    (0..nodes).map(|node| edges(node).map(|next| if next < nodes { next } else { 0 })).collect()
}

/// A buffer whose pages are all resident.
pub fn touched<T: Copy>(length: usize, value: T) -> Vec<T> {
    (0..length).map(|_| std::hint::black_box(value)).collect()
}

/// How many calls the textbook `fib` makes.
pub fn fib_calls(argument: u32) -> usize {
    (0..argument).fold((1, 1), |(this, next), _| (next, this + next + 1)).0
}

/// The least argument for which it makes at least so many.
pub fn fib_argument(calls: usize) -> u32 {
    (0..).take_while(|&argument| fib_calls(argument) < calls).count() as u32
}

/// A large request makes glibc merge its small free blocks. Without that, a tree's nodes would be
/// scattered in whatever order the last form freed its own.
pub fn tidy_the_heap() {
    std::hint::black_box(Vec::<u8>::with_capacity(32 << 10));
}

/// Runs `work` under a frame of 64 KiB.
#[inline(never)]
pub fn far_down_the_stack<T>(work: &dyn Fn() -> T) -> T {
    let mut frame = [0_u8; 64 << 10];
    std::hint::black_box(&mut frame);
    work()
}
