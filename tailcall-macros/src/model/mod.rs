//! What the user wrote, in the terms that the rest of the crate works in.

mod async_trait;
mod call;
pub mod cfg;
pub mod fragments;
mod function;
mod group;
mod options;
pub mod syntax;
pub mod types;

pub use call::{Call, Callee, Marker};
pub use function::{Function, Types, generic_idents};
pub use group::{Container, Group, Home, ImplHeader};
pub use options::{Mark, Options};
