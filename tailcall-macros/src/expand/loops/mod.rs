//! The back end for calls within a unit: a `layout` of labelled blocks, and each `jump` among them.

mod destination;
mod jump;
mod layout;

pub use destination::Destination;
pub use jump::{Jump, jump};
pub use layout::{Layout, slot_local};
