//! Recursion that is not in tail position: a check on entry, and more stack when it fails.
//!
//! `window` is the check, `stack` decides what to do when it fails, and `segment` is the memory.

mod limit;
#[allow(unsafe_code)]
mod wrapper;
mod wrapper_traits;

pub use limit::set_deep_stack_limit;
pub use wrapper::Deep;

/// Keeps the first items where the predicate holds, and the others where it does not.
macro_rules! select {
    (if $predicate:meta { $($then:item)* } else { $($otherwise:item)* }) => {
        $(#[cfg($predicate)] $then)*
        $(#[cfg(not($predicate))] $otherwise)*
    };
}

select! {
    // The targets whose stacks can be switched. `Cargo.toml` has the same list.
    if any(
        all(any(unix, windows), any(target_arch = "x86", target_arch = "x86_64")),
        all(unix, any(
            target_arch = "aarch64",
            target_arch = "riscv32",
            target_arch = "riscv64",
            target_arch = "loongarch64",
            all(target_arch = "arm", not(target_vendor = "apple")),
        )),
    ) {
        #[allow(unsafe_code)]
        mod segment;
        mod stack;
        mod window;

        #[doc = include_str!("../reference/deep_recursive.md")]
        pub use tailcall_macros::deep_recursive;
    } else {
        /// `Deep` only forwards here, so that a type needs no second definition for this target.
        mod stack {
            /// Runs `work`.
            pub fn checked<R>(work: impl FnOnce() -> R) -> R {
                work()
            }

            pub use checked as checked_without_limit;
        }

        /// A compile error, since this target cannot switch stacks.
        pub use tailcall_macros::deep_recursive_unsupported as deep_recursive;
    }
}

/// What expansions name.
pub mod internal {
    pub use super::stack::*;
    pub use super::wrapper::CheckedFuture;
    pub use core::ops::FnOnce;
    pub use core::option::Option::{None, Some};
    pub use tailcall_macros::unchanged;
}
