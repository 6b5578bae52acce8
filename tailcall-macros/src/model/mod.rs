//! What the user wrote, in the terms that the rest of the crate works in.

pub mod boxed;
mod call;
pub mod cfg;
pub mod fragments;
mod function;
mod group;
mod options;
mod signature;
pub mod syntax;
pub mod types;

pub use call::{Call, Callee, Marker, with_callee};
pub use function::{Function, generic_idents};
pub use group::{Container, Group, Home, ImplHeader};
pub use options::{Mark, Options, runtime_path};
pub use signature::Types;
