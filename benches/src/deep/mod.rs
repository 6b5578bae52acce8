//! Recursion that is not in tail position, under `#[deep_recursive]` and its rivals.

mod forms;
mod inputs;
pub mod memory;

use std::hint::black_box;
use std::time::{Duration, Instant};

/// One way to keep recursion from overflowing.
pub struct Form {
    pub name: &'static str,
    /// The stack of the thread that it runs on.
    stack: usize,
    run: fn(Task) -> Sample,
    /// Calls a function under so many levels of recursion.
    descend: fn(usize, &mut dyn FnMut()),
}

/// Ours is first, and plain recursion second.
pub const FORMS: [Form; 5] = [
    forms::ours::FORM,
    forms::plain::FORM,
    forms::with_recursive::FORM,
    forms::with_stacksafe::FORM,
    forms::with_stacker::FORM,
];

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Balanced,
    /// As deep as it is large.
    Chain,
}

/// Something to time, which makes about so many guarded calls.
#[derive(Clone, Copy, Debug)]
pub struct Task {
    pub work: Work,
    pub calls: usize,
    /// Whether the thread has done the same once before, and so has touched the stack for it.
    pub is_repeated: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Work {
    Fib,
    ShortRecursions,
    /// Started far below an earlier guarded call, which is the worst case for ours.
    ShortRecursionsFarDown,
    LoopAtTheEdge,
    Evaluate(Shape),
    Parse(Shape),
    Search(Shape),
    Clone(Shape),
    Compare(Shape),
    Drop(Shape),
}

pub struct Sample {
    pub time: Duration,
    /// What the work computed.
    pub digest: u64,
}

/// Each task, and its name. The deep inputs have this depth.
pub fn tasks(depth: usize) -> Vec<(String, Task)> {
    // The others fit in the cache, so that waiting for memory does not hide the cost of a check.
    let few = depth / 100;
    let task = |work, calls, is_repeated| Task { work, calls, is_repeated };
    let fib_calls = inputs::fib_calls(inputs::fib_argument(depth));
    let mut tasks = vec![
        ("fib".to_owned(), task(Work::Fib, fib_calls, true)),
        ("recursions 4 deep".to_owned(), task(Work::ShortRecursions, depth, true)),
        ("the same, 64 KiB down".to_owned(), task(Work::ShortRecursionsFarDown, depth, true)),
        ("loop at the edge".to_owned(), task(Work::LoopAtTheEdge, few, true)),
    ];
    let shaped = [
        ("evaluate", Work::Evaluate as fn(Shape) -> Work),
        ("parse", Work::Parse),
        ("graph search", Work::Search),
        ("clone", Work::Clone),
        ("compare", Work::Compare),
        ("drop", Work::Drop),
    ];
    for (input, shape, calls, is_repeated) in [
        ("shallow", Shape::Balanced, few, true),
        ("deep", Shape::Chain, depth, false),
        ("deep again", Shape::Chain, depth, true),
    ] {
        for (name, work) in shaped {
            tasks.push((format!("{name}, {input}"), task(work(shape), calls, is_repeated)));
        }
    }
    tasks
}

impl Form {
    /// Times the task on a new thread. Neither its input nor the thread is part of the time.
    pub fn sample(&self, task: Task) -> Sample {
        self.on_a_new_thread(|| (self.run)(task))
    }

    fn on_a_new_thread<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(self.stack);
            thread.spawn_scoped(scope, work).expect("a thread").join().expect("no panic")
        })
    }
}

impl Task {
    /// Times `work` on what `input` makes, and then digests its result.
    fn time<I, O>(
        self,
        input: impl Fn() -> I,
        work: impl Fn(I) -> O,
        digest: impl Fn(O) -> u64,
    ) -> Sample {
        let once = || {
            inputs::tidy_the_heap();
            let input = black_box(input());
            let start = Instant::now();
            let output = black_box(work(input));
            Sample { time: start.elapsed(), digest: digest(output) }
        };
        if self.is_repeated {
            once();
        }
        once()
    }
}

#[test]
fn every_form_gives_the_same_result() {
    for (name, task) in tasks(2_000) {
        let digests = FORMS.map(|form| form.sample(task).digest);
        assert_eq!(digests, [digests[0]; 5], "{name}");
    }
}
