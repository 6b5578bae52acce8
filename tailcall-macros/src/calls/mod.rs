//! Turns each body into a table of numbered sites, in one walk. A *site* is a call, or a function's
//! name used as a value, with its position, its scope and what its name means.

mod body;
pub mod known;
mod position;
mod resolve;
mod scope;
pub mod std_macros;
mod walk;

pub use body::{Body, Hole, Site};
pub use position::Position;
pub use resolve::{Kind, Resolver, Target, Through};
pub use scope::{Binding, Origin, Scope};
pub use walk::walk;
