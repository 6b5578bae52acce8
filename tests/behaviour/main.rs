//! What marked programs do. Any warning that the marks add fails the build.

#![forbid(unsafe_op_in_unsafe_fn)]
#![deny(warnings)]

mod abis;
mod boxed_futures;
mod drops;
mod groups;
mod harmless_checks;
mod in_macros;
mod interop;
mod large_group;
mod lints;
mod names;
mod open;
mod open_methods;
mod positions;
mod receivers;
mod residents;
mod signatures;
mod stack;
mod subtypes;
mod values;
