//! Runs a chain: a series of tail calls between open functions.
//!
//! The runtime is compiled in the user's profile. Unoptimised, each of the standard library's small
//! helpers is a real call, so the paths that every tail call takes do without them.

#[allow(unsafe_code)]
mod body;
mod budget;
#[allow(unsafe_code)]
mod call;
#[allow(unsafe_code)]
mod driver;
mod handle;
#[allow(unsafe_code)]
mod macro_exits;
#[allow(unsafe_code)]
mod slot;
mod value;

pub use body::*;
pub use call::*;
pub use driver::{Chain, Cx, Done, Driver, Frame, unlikely};
pub use macro_exits::*;
pub use value::*;
