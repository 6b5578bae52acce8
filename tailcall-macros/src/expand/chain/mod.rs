//! The back end for open functions, whose tail calls go through the runtime's *chain*.
//!
//! An open function's body moves to its `step`, which takes the chain as one more argument. A site
//! makes its call `pending` and takes an `exit`, and the step makes the call once the body is over.
//!
//! ```text
//! fn f(n: u64) -> bool { body }
//!
//! fn f(n: u64) -> bool { /* start a chain at the step, and return its result */ }
//! mod f { pub struct Open_; }
//! impl f::Open_ { fn __f_step(n: Arg<u64>, cx: Cx<bool>) -> Done { body } }
//! ```

pub mod alias;
mod exit;
mod method;
mod pending;
mod pointer;
pub mod step;
mod surroundings;

pub use exit::Exits;
pub use pending::{Pending, associated_step};
pub use surroundings::{leaf, left_closed, open_function, trait_markers};
