//! Recursive functions from ordinary programs, each under the attribute that the README points to.
//!
//! Long chains of plain boxes are leaked, since dropping one would overflow the stack.

#![deny(warnings)]

mod environments;
mod futures;
mod generics;
mod parsers;
mod walkers;

/// More calls than a test's thread has stack for.
const N: usize = tailcall_tests::DEEP as usize;
