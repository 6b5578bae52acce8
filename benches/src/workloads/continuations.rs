//! A sum in continuation-passing style, with a boxed closure for each level.

use crate::Workload;
use std::hint::black_box;

mod forms {
    pub mod open {
        use tailcall_runtime::{tail, tail_fn, trampoline};

        #[trampoline]
        type Then = dyn FnOnce(u64) -> u64;

        #[trampoline]
        fn sum(n: u64, then: Box<Then>) -> u64 {
            if n == 0 {
                tail!(then(0))
            }
            sum(n - 1, Box::new(tail_fn!(move |below: u64| -> u64 { tail!(then(below + n)) })))
        }

        pub fn start(n: u64) -> u64 {
            sum(n, Box::new(tail_fn!(|total: u64| -> u64 { total })))
        }
    }

    /// The same with a rival's `tail!`, whose functions return `$output`.
    macro_rules! continuations {
        ($markers:ident -> $output:ty, $finish:path) => {
            markers!($markers);

            fn sum(n: u64, then: Box<dyn FnOnce(u64) -> $output>) -> $output {
                if n == 0 {
                    tail!(then(0))
                }
                tail!(sum(n - 1, Box::new(move |below| tail!(then(below + n)))))
            }

            pub fn start(n: u64) -> $output {
                sum(n, Box::new($finish))
            }
        };
    }

    #[allow(clippy::needless_return)]
    pub mod plain {
        continuations!(plain -> u64, u64::from);
    }
    #[allow(unused_macros, clippy::needless_return)]
    pub mod thunks {
        continuations!(thunks -> Step<'static, u64>, Step::value);
    }
    #[allow(unused_macros, clippy::needless_return)]
    pub mod boxes {
        continuations!(boxes -> Step<'static, u64>, Step::Ret);
    }
}

/// Each closure returns the next one to a loop.
fn by_hand(n: u64) -> u64 {
    struct Then(Box<dyn FnOnce(u64) -> (u64, Option<Then>)>);
    let mut then = Then(Box::new(|total| (total, None)));
    for n in (1..=n).rev() {
        then = Then(Box::new(move |below| (below + n, Some(then))));
    }
    let mut step = (0, Some(then));
    while let (value, Some(then)) = step {
        step = then.0(value);
    }
    step.0
}

pub fn workload(size: usize) -> Workload {
    let n = size as u64 / 2;
    let forms = runs!([Open Plain Thunks Tramp] |form, finish| finish(form::start(black_box(n))));
    super::workload("boxed continuations", size, forms, move || by_hand(black_box(n)))
}
