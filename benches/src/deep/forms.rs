//! Each form: what it puts on a function, and around the recursive field of a type.
//!
//! They all include one program, so that they do the same work.

/// Puts an attribute on a function.
macro_rules! marked_by {
    ($(#[$mark:meta])?) => {
        macro_rules! guarded {
            ($function:item) => { $(#[$mark])? $function };
        }
    };
}

/// A `Link<T>` for the crates that have no wrapper of their own.
macro_rules! link_by_hand {
    () => {
        use std::mem::ManuallyDrop;

        struct Link<T>(ManuallyDrop<T>);

        impl<T> From<T> for Link<T> {
            fn from(value: T) -> Self {
                Self(ManuallyDrop::new(value))
            }
        }

        impl<T: Clone> Clone for Link<T> {
            guarded! { fn clone(&self) -> Self { Self(self.0.clone()) } }
        }

        impl<T: PartialEq> PartialEq for Link<T> {
            guarded! { fn eq(&self, other: &Self) -> bool { self.0 == other.0 } }
        }

        impl<T> Drop for Link<T> {
            // SAFETY: nothing uses the field after this destructor.
            guarded! { fn drop(&mut self) { unsafe { ManuallyDrop::drop(&mut self.0) } } }
        }
    };
}

/// The standard library's default for a new thread.
const ORDINARY_STACK: usize = 2 << 20;

pub mod ours {
    marked_by!(#[tailcall_runtime::deep_recursive]);
    type Link<T> = tailcall_runtime::Deep<T>;
    pub const FORM: Form = form("deep_recursive", super::ORDINARY_STACK);
    include!("program.rs");
}

pub mod plain {
    marked_by!();
    type Link<T> = T;
    pub const FORM: Form = form("plain", 1 << 30);
    include!("program.rs");
}

pub mod with_recursive {
    marked_by!(#[recursive::recursive]);
    link_by_hand!();
    pub const FORM: Form = form("recursive", super::ORDINARY_STACK);
    include!("program.rs");
}

pub mod with_stacksafe {
    marked_by!(#[stacksafe::stacksafe]);
    type Link<T> = stacksafe::StackSafe<T>;
    pub const FORM: Form = form("stacksafe", super::ORDINARY_STACK);
    include!("program.rs");
}

pub mod with_stacker {
    // Constants in place of the other two crates' settings, and segments as large as ours.
    macro_rules! guarded {
        (fn $name:ident $parameters:tt $(-> $result:ty)? $body:block) => {
            fn $name $parameters $(-> $result)? {
                stacker::maybe_grow(128 << 10, 8 << 20, move || $body)
            }
        };
    }
    link_by_hand!();
    pub const FORM: Form = form("stacker", super::ORDINARY_STACK);
    include!("program.rs");
}
