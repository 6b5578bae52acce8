//! Guaranteed tail calls on stable Rust, and a stack that grows for the recursion that is left.
//!
//! A *tail call* is a call that is the last thing its function does. To *mark* a function is to put
//! one of these attributes on it, or on its block.
//!
//! | Write | On | For |
//! |---|---|---|
//! | [`#[tail_recursive]`](tail_recursive) | a function | calls to itself |
//! | [`#[trampoline]`](trampoline#closed-groups) | an inline `mod` or an `impl` | calls among its functions |
//! | [`#[trampoline]`](trampoline#open-functions) | a free function | calls across modules and crates |
//! | [`#[trampoline(open)]`](trampoline#open-groups-and-traits) | a `mod`, an `impl` or a trait | both, and `dyn Trait` |
//! | [`#[trampoline]`](trampoline#function-values) | a type alias | tables and closures, with [`tail_fn!`] |
//! | `#[deep_recursive]`, with the `deep` feature | a function, a `mod`, an `impl` or a trait | any recursion, in tail position or not |
//! | `Deep<T>`, with the `deep` feature | a recursive field | `Drop` and derived traits |
//!
//! # The guarantee
//!
//! A marked function keeps its signature and computes what it computes unmarked. Under
//! `#[tail_recursive]` and `#[trampoline]`, its tail calls use bounded stack in every build
//! profile, and never allocate. Recursion that those can see and cannot guarantee is a compile
//! error:
//!
//! ```compile_fail
//! #[tailcall_runtime::tail_recursive]
//! fn length(items: &[u8]) -> usize {
//!     if items.is_empty() { 0 } else { 1 + length(&items[1..]) } // `+` still runs after it
//! }
//! ```
//!
//! Two markers cover the exceptions. [`tail!`] demands a tail call, and [`non_tail!`] asks for an
//! ordinary one. An attribute sees only its own item, so read `docs/limits.md` in the repository
//! for the recursion that it cannot see.
//!
//! # Tail positions
//!
//! - The last expression of the body, and the operand of `return`.
//! - Inside one of those: the branches of `if` and `match`, a block or `unsafe` block, parentheses,
//!   the right side of `&&` and `||`, and the operand of a `break` from a loop or labelled block.
//! - In a function that returns `()`, a statement `f(x);` that has nothing left to run after it.
//! - In an `async fn`, `f(x).await` and `Box::pin(f(x)).await`. The box is removed.
//! - The same inside a body that is only `Box::pin(async move { .. })`, in a self loop or a closed
//!   group.
//!
//! A closure, any other `async` block or a nested item is another body, and has no tail position
//! of the function around it.
//!
//! # Drop order
//!
//! This is the one difference from unmarked Rust, and it is the rule of the unstable `become`:
//!
//! 1. The callee and the arguments are evaluated, left to right.
//! 2. The caller's temporaries, locals and parameters are dropped, in their usual order.
//! 3. The callee runs.
//!
//! So an argument cannot borrow from a local, and a lock or span does not cover the callee. A
//! *guard* is a local whose name starts with one `_` and that may have a destructor, in any
//! pattern: `let _lock = ..`, or `Ok(_lock) =>`. While one is alive, a tail call is an error. Write
//! [`tail!`] to confirm that the guard is to go first:
//!
//! ```
//! use std::sync::Mutex;
//! use tailcall_runtime::{tail, tail_recursive};
//!
//! #[tail_recursive]
//! fn take_turns(lock: &Mutex<()>, turns: u32) {
//!     let _turn = lock.lock();
//!     if turns > 0 {
//!         tail!(take_turns(lock, turns - 1)); // Unmarked Rust would deadlock here.
//!     }
//! }
//!
//! take_turns(&Mutex::new(()), 1_000_000);
//! ```
//!
//! # In an editor
//!
//! rust-analyzer sees marked code as it was written, so rename, go-to-definition and hover treat a
//! tail call as any other call. The attributes' errors come from the `cargo check` that it runs.
//!
//! # A renamed dependency
//!
//! Expansions name this crate as `::tailcall_runtime`. Where it has another name, or comes through
//! a re-export, give each attribute its path:
//!
//! ```
//! use tailcall_runtime as tco;
//!
//! #[tco::tail_recursive(crate = tco)]
//! fn gcd(a: u64, b: u64) -> u64 {
//!     if b == 0 { a } else { gcd(b, a % b) }
//! }
//!
//! assert_eq!(gcd(12, 18), 6);
//! ```

#![no_std]
#![deny(unsafe_code)]

#[cfg(feature = "deep")]
extern crate std;

mod chain;
#[cfg(feature = "deep")]
mod deep;
mod markers;
mod proofs;
#[allow(unsafe_code)]
mod raw;

#[doc = include_str!("reference/tail_recursive.md")]
pub use tailcall_macros::tail_recursive;

#[doc = include_str!("reference/trampoline.md")]
pub use tailcall_macros::trampoline;

#[cfg(feature = "deep")]
pub use deep::{Deep, deep_recursive, set_deep_stack_limit};

/// What expansions name. Sound to use from safe code, but free to change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::chain::*;
    #[cfg(feature = "deep")]
    pub use crate::deep::internal as deep;
    pub use crate::proofs::*;
    pub use crate::{
        __tailcall_find_open as find_open, __tailcall_no_defaults as no_defaults,
        __tailcall_no_inherent_rival as no_inherent_rival, __tailcall_no_rival as no_rival,
        __tailcall_outside as outside,
    };
    pub use core;
    pub use core::marker::PhantomData;
    pub use core::mem::{ManuallyDrop, MaybeUninit};
    pub use tailcall_macros::{expand_non_tail, expand_tail, expand_tail_fn, expand_tail_site};
}
