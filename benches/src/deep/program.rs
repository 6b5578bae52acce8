// The recursive functions, and how each is timed. `forms` includes this once for each form.

use crate::deep::inputs::{self, Expr};
use crate::deep::{Form, Sample, Shape, Task, Work};
use std::hint::black_box;

const fn form(name: &'static str, stack: usize) -> Form {
    Form { name, stack, run, descend }
}

guarded! {
    fn fib(n: u32) -> u64 {
        if n < 2 { n.into() } else { fib(n - 1) + fib(n - 2) }
    }
}

guarded! {
    fn power(base: u64, exponent: u32) -> u64 {
        if exponent == 0 {
            return 1;
        }
        let half = power(base, exponent / 2);
        half.wrapping_mul(half).wrapping_mul(if exponent % 2 == 0 { 1 } else { base })
    }
}

guarded! {
    fn descend(depth: usize, leaf: &mut dyn FnMut()) {
        if depth == 0 { leaf() } else { descend(depth - 1, leaf) }
        black_box(depth);
    }
}

guarded! {
    fn evaluate(expr: &Expr) -> Option<i64> {
        match expr {
            Expr::Number(number) => Some(*number),
            Expr::Add(left, right) => evaluate(left)?.checked_add(evaluate(right)?),
            Expr::Subtract(left, right) => evaluate(left)?.checked_sub(evaluate(right)?),
        }
    }
}

struct Parser<'a> {
    text: &'a [u8],
    position: usize,
}

impl Parser<'_> {
    guarded! {
        fn value(&mut self) -> Result<u64, usize> {
            let start = self.position;
            self.position += 1;
            match self.text.get(start) {
                Some(b'[') => self.array(),
                Some(digit @ b'0'..=b'9') => Ok(u64::from(digit - b'0')),
                _ => Err(start),
            }
        }
    }

    fn array(&mut self) -> Result<u64, usize> {
        let mut total = 0;
        loop {
            total += self.value()?;
            self.position += 1;
            match self.text.get(self.position - 1) {
                Some(b',') => {}
                Some(b']') => return Ok(total),
                _ => return Err(self.position),
            }
        }
    }
}

guarded! {
    fn search(node: usize, edges: &[[usize; 2]], seen: &mut [bool], order: &mut Vec<usize>) {
        seen[node] = true;
        for next in edges[node] {
            if !seen[next] {
                search(next, edges, seen, order);
            }
        }
        order.push(node);
    }
}

#[derive(Clone, PartialEq)]
enum Tree {
    Leaf(usize),
    Fork(Link<Box<[Tree; 2]>>),
}

#[allow(clippy::useless_conversion, reason = "plain recursion has no wrapper")]
fn tree(shape: Shape, forks: usize) -> Tree {
    inputs::join(shape, forks, Tree::Leaf, |left, right| Tree::Fork(Box::new([left, right]).into()))
}

/// The least depth from which one more call lands on another stack, or 0 if there is none nearby.
fn edge(address_at: impl Fn(usize) -> usize) -> usize {
    let top = address_at(0);
    let frame = top.abs_diff(address_at(1));
    let is_near = |depth| top.abs_diff(address_at(depth)) <= frame * depth + 1024;
    let (mut near, mut far) = (0, 1 << 17);
    if is_near(far) {
        return 0;
    }
    while far - near > 1 {
        let middle = near.midpoint(far);
        *(if is_near(middle) { &mut near } else { &mut far }) = middle;
    }
    far
}

/// Makes `calls` small calls under `depth` others. Returns their time, and where the first ran.
#[inline(never)]
fn loop_at(depth: usize, calls: usize) -> (Sample, usize) {
    let (mut time, mut first, mut digest) = (Default::default(), 0, 0);
    descend(depth, &mut || {
        let start = std::time::Instant::now();
        for _ in 0..black_box(calls) {
            descend(black_box(0), &mut || {
                if digest == 0 {
                    let local = 0_u8;
                    first = black_box(&raw const local).addr();
                }
                digest += 1;
            });
        }
        time = start.elapsed();
    });
    (Sample { time, digest }, first)
}

fn short_recursions(task: Task) -> Sample {
    let powers = |count| (0..count).fold(0, |all, base| all ^ power(base, black_box(5)));
    task.time(|| task.calls as u64 / 4, powers, |all| all)
}

fn run(task: Task) -> Sample {
    let calls = task.calls;
    inputs::tidy_the_heap();
    match task.work {
        Work::Fib => task.time(|| inputs::fib_argument(calls), fib, |sum| sum),
        Work::ShortRecursions => short_recursions(task),
        Work::ShortRecursionsFarDown => {
            black_box(power(2, black_box(2)));
            inputs::far_down_the_stack(&|| short_recursions(task))
        }
        Work::LoopAtTheEdge => {
            let depth = edge(|depth| loop_at(depth, 1).1);
            loop_at(depth, calls).0
        }
        Work::Evaluate(shape) => {
            let expr = inputs::expression(shape, calls / 2);
            let sample = task.time(|| &expr, evaluate, |value| value.unwrap() as u64);
            expr.dismantle();
            sample
        }
        Work::Parse(shape) => {
            let text = inputs::arrays(shape, calls / 2);
            let parser = || Parser { text: &text, position: 0 };
            task.time(parser, |mut parser| parser.value(), Result::unwrap)
        }
        Work::Search(shape) => {
            let edges = inputs::graph(shape, calls);
            let buffers = || (inputs::touched(calls, false), inputs::touched(calls, 0));
            let visit_all = |(mut seen, mut order): (Vec<_>, Vec<_>)| {
                order.clear();
                search(0, &edges, &mut seen, &mut order);
                (seen, order)
            };
            task.time(buffers, visit_all, |(_, order)| (order.len() + order[0]) as u64)
        }
        Work::Clone(shape) => {
            let tree = tree(shape, calls);
            task.time(|| &tree, Tree::clone, |copy| u64::from(copy == tree))
        }
        Work::Compare(shape) => {
            let trees = [tree(shape, calls), tree(shape, calls)];
            task.time(|| &trees, |[left, right]| left == right, u64::from)
        }
        Work::Drop(shape) => task.time(|| tree(shape, calls), drop, |()| 0),
    }
}
