//! An interpreter whose nodes are trait objects, each of which hands on to another.
//!
//! `become` cannot express it, since caller and callee have different receiver types.

use crate::Workload;
use std::hint::black_box;

pub struct State {
    fuel: u64,
    value: u64,
}

/// The nodes, with attributes on the trait and its impls, and a wrapper around their result.
macro_rules! nodes {
    ($(#[$mark:meta])? $($lent:lifetime)? -> $output:ty, $finish:path) => {
        use $crate::workloads::tree::State;

        $(#[$mark])?
        pub trait Node {
            fn run<'a>(&'a self, state: &$($lent)? mut State, root: &'a dyn Node) -> $output;
        }

        struct Add(u64, Box<dyn Node>);
        struct Mix(Box<dyn Node>);
        struct Branch(u64, Box<dyn Node>, Box<dyn Node>);
        struct Repeat;

        $(#[$mark])?
        impl Node for Add {
            fn run<'a>(&'a self, state: &$($lent)? mut State, root: &'a dyn Node) -> $output {
                state.value = state.value.wrapping_add(self.0);
                tail!(self.1.run(state, root))
            }
        }

        $(#[$mark])?
        impl Node for Mix {
            fn run<'a>(&'a self, state: &$($lent)? mut State, root: &'a dyn Node) -> $output {
                state.value ^= state.value >> 3;
                tail!(self.0.run(state, root))
            }
        }

        $(#[$mark])?
        impl Node for Branch {
            fn run<'a>(&'a self, state: &$($lent)? mut State, root: &'a dyn Node) -> $output {
                if state.fuel & self.0 == 0 {
                    tail!(self.1.run(state, root))
                } else {
                    tail!(self.2.run(state, root))
                }
            }
        }

        $(#[$mark])?
        impl Node for Repeat {
            fn run<'a>(&'a self, state: &$($lent)? mut State, root: &'a dyn Node) -> $output {
                state.fuel -= 1;
                if state.fuel == 0 { $finish(state.value) } else { tail!(root.run(state, root)) }
            }
        }

        /// Each trip from the root passes `TRIP` nodes.
        pub fn program() -> Box<dyn Node> {
            let add = |amount, next| Box::new(Add(amount, next)) as Box<dyn Node>;
            let mix = || Box::new(Mix(Box::new(Repeat)));
            let arm = |amount| Box::new(Branch(2, add(amount, Box::new(Repeat)), mix()));
            add(1, Box::new(Branch(1, arm(3), arm(5))))
        }
    };
}

const TRIP: usize = 5;

#[allow(clippy::all)]
mod forms {
    pub mod open {
        markers!(ours);
        nodes!(#[trampoline(open)] -> u64, u64::from);
    }
    pub mod plain {
        markers!(plain);
        nodes!(-> u64, u64::from);
    }
    #[allow(unused_macros)]
    pub mod thunks {
        markers!(thunks);
        nodes!('a -> Step<'a, u64>, Step::value);
    }
    #[allow(unused_macros)]
    pub mod boxes {
        markers!(boxes);
        nodes!('a -> Step<'a, u64>, Step::Ret);
    }
    /// Each node returns the next one to a loop.
    #[allow(unused_variables)]
    pub mod by_hand {
        macro_rules! tail {
            ($this:ident . $child:tt . run $args:tt) => {
                Ok(&*$this.$child)
            };
            ($node:ident . run $args:tt) => {
                Ok($node)
            };
        }
        nodes!(-> Result<&'a dyn Node, u64>, Err);
    }
}

pub fn workload(size: usize) -> Workload {
    let start = move || State { fuel: (size / TRIP) as u64, value: 0 };
    let forms = runs!([Open Plain Thunks Tramp] |form, finish| {
        let (root, mut state) = (black_box(form::program()), start());
        finish(root.run(&mut state, &*root))
    });
    super::workload("`dyn` tree", size, forms, move || {
        let (root, mut state) = (black_box(forms::by_hand::program()), start());
        let mut node = &*root;
        loop {
            match node.run(&mut state, &*root) {
                Ok(next) => node = next,
                Err(value) => return value,
            }
        }
    })
}
