//! What marked programs do. Any warning that the marks add fails the build.

#![forbid(unsafe_op_in_unsafe_fn)]
#![deny(warnings)]

mod drops;
mod groups;
mod in_macros;
mod interop;
mod large_group;
mod lints;
mod names;
mod open;
mod open_methods;
mod positions;
mod receivers;
mod signatures;
mod stack;
mod values;
