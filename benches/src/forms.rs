//! Writes one set of mutually recursive functions in every form, so that all do the same work.
//!
//! A body says `tail!(f(x))` for a tail call and `attempt!(r)` for `r?`, which thunks cannot use.

pub use std::convert::identity;
pub use tramp::tramp;

pub fn call_thunk<T>(thunk: tailcall::runtime::Thunk<'_, T>) -> T {
    thunk.call()
}

/// Defines the markers for a rival, as Rust's own control flow or as a thunk.
macro_rules! markers {
    (ours) => {
        #[allow(unused_imports)]
        use tailcall_runtime::{tail, tail_fn, trampoline};
        markers!(@question_mark);
    };
    (plain) => {
        macro_rules! tail { ($call:expr) => { return $call }; }
        markers!(@question_mark);
    };
    (keyword) => {
        macro_rules! tail { ($call:expr) => { become $call }; }
        markers!(@question_mark);
    };
    (thunks) => {
        use tailcall::runtime::Thunk as Step;
        macro_rules! tail { ($call:expr) => { return Step::bounce(move || $call) }; }
        markers!(@finishing Step::value);
    };
    // `#[tailcall]` leaves other macros alone, so these spell out what it makes of a call and of a
    // `return`. They are not for a function that calls only itself, of which it would make a loop.
    (attribute) => {
        macro_rules! tail {
            // `call!` writes a `self` of its own, which hygiene would hide from here.
            ($this:ident . $method:ident ()) => { return tailcall::call! { Self::$method($this) } };
            ($call:expr) => { return tailcall::call! { $call } };
        }
        markers!(@finishing tailcall::runtime::Thunk::value);
    };
    (boxes) => {
        use tramp::BorrowRec as Step;
        macro_rules! tail {
            ($call:expr) => { return Step::Call(tramp::Thunk::new(move || $call)) };
        }
        markers!(@finishing Step::Ret);
    };
    (@question_mark) => {
        #[allow(unused_macros)]
        macro_rules! attempt { ($result:expr) => { $result? }; }
    };
    (@finishing $finish:path) => {
        #[allow(unused_macros)]
        macro_rules! finish { ($value:expr) => { $finish($value) }; }
        #[allow(unused_macros)]
        macro_rules! attempt {
            ($result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(error) => return finish!(Err(error)),
                }
            };
        }
    };
}

/// A module for each form. Parameters name their lifetime `'a`, as a thunk needs.
macro_rules! free_functions {
    ($(fn $name:ident $params:tt -> $output:ty $body:block)*) => {
        #[allow(clippy::all, dead_code, unused_imports)]
        mod forms {
            pub mod group {
                markers!(ours);
                pub use states::*;
                #[trampoline]
                mod states {
                    use super::{super::super::*, tail};
                    $(pub fn $name<'a> $params -> $output $body)*
                }
            }
            pub mod open_group {
                markers!(ours);
                pub use states::*;
                #[trampoline(open)]
                mod states {
                    use super::{super::super::*, tail};
                    $(pub fn $name<'a> $params -> $output $body)*
                }
            }
            pub mod open {
                markers!(ours);
                use super::super::*;
                $(#[trampoline] pub fn $name<'a> $params -> $output $body)*
            }
            pub mod plain {
                markers!(plain);
                use super::super::*;
                $(pub fn $name<'a> $params -> $output $body)*
            }
            #[cfg(with_become)]
            pub mod keyword {
                markers!(keyword);
                use super::super::*;
                $(pub fn $name<'a> $params -> $output $body)*
            }
            #[allow(unused_mut)]
            pub mod attribute {
                markers!(attribute);
                use super::super::*;
                $(#[tailcall::tailcall] pub fn $name<'a> $params -> $output $body)*
            }
            #[allow(unreachable_code)]
            pub mod thunks {
                markers!(thunks);
                use super::super::*;
                $(pub fn $name<'a> $params -> Step<'a, $output> { finish!($body) })*
            }
            #[allow(unreachable_code)]
            pub mod boxes {
                markers!(boxes);
                use super::super::*;
                $(pub fn $name<'a> $params -> Step<'a, $output> { finish!($body) })*
            }
        }
    };
}

/// Boxes a call of each listed form. `$form` names its module, and `$finish` runs it to its end.
macro_rules! runs {
    ([$($kind:ident)*] |$form:ident, $finish:ident| $run:expr) => {{
        let mut runs: Vec<($crate::Form, $crate::Run)> = Vec::new();
        $(runs!(@kind $kind runs $form $finish $run);)*
        runs
    }};
    (@kind Group $($rest:tt)*) => { runs!(@push Group group identity; $($rest)*) };
    (@kind OpenGroup $($rest:tt)*) => { runs!(@push OpenGroup open_group identity; $($rest)*) };
    (@kind Open $($rest:tt)*) => { runs!(@push Open open identity; $($rest)*) };
    (@kind Table $($rest:tt)*) => { runs!(@push Table table identity; $($rest)*) };
    (@kind Plain $($rest:tt)*) => { runs!(@push Plain plain identity; $($rest)*) };
    (@kind Become $($rest:tt)*) => {
        #[cfg(with_become)]
        runs!(@push Become keyword identity; $($rest)*);
    };
    (@kind Tailcall $($rest:tt)*) => { runs!(@push Tailcall attribute identity; $($rest)*) };
    (@kind Thunks $($rest:tt)*) => { runs!(@push Thunks thunks call_thunk; $($rest)*) };
    (@kind Tramp $($rest:tt)*) => { runs!(@push Tramp boxes tramp; $($rest)*) };
    (@push $kind:ident $module:ident $finisher:ident; $runs:ident $form:ident $finish:ident $run:expr) => {{
        use forms::$module as $form;
        use $crate::forms::$finisher as $finish;
        $runs.push(($crate::Form::$kind, Box::new(move || $run)));
    }};
    (|$form:ident, $finish:ident| $run:expr) => {
        runs!([Group OpenGroup Open Plain Become Tailcall Thunks Tramp] |$form, $finish| $run)
    };
}
