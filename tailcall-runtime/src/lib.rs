//! Guaranteed tail calls on stable Rust.

#![no_std]
#![deny(unsafe_code)]

mod body;
mod budget;
mod call;
#[allow(unsafe_code)]
mod chain;
mod check;
mod markers;
#[allow(unsafe_code)]
mod raw;
mod receiver;
mod value;

pub use tailcall_macros::{tail_recursive, trampoline};

/// What expansions name. Sound to use from safe code, but free to change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::__tailcall_outside as outside;
    pub use crate::body::*;
    pub use crate::call::*;
    pub use crate::chain::{Chain, Cx, Lanes, run, unlikely};
    pub use crate::check::*;
    pub use crate::receiver::*;
    pub use crate::value::*;
    pub use core;
    pub use core::marker::PhantomData;
    pub use core::mem::{ManuallyDrop, MaybeUninit};
    pub use tailcall_macros::{expand_non_tail, expand_tail, expand_tail_fn};
}
