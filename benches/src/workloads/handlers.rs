//! A machine of three opcodes, so small that passing its arguments is most of its work.

#[derive(Clone, Copy)]
pub enum Op {
    Add,
    Mix,
    /// Halts when the fuel has run out.
    Burn,
}

/// A program, which runs round and round.
pub type Code = [Op; 8];

pub const CODE: Code = [Op::Add, Op::Mix, Op::Add, Op::Add, Op::Mix, Op::Mix, Op::Add, Op::Burn];

#[inline(always)]
pub fn fetch(code: &Code, pc: usize) -> Op {
    code[pc % CODE.len()]
}

/// The fuel for about `size` steps, and the steps that it lasts for.
pub fn fuel(size: usize) -> (u64, usize) {
    let rounds = size / CODE.len();
    (rounds as u64, rounds * CODE.len())
}

/// A module for each form, with the handlers and a `TABLE` of them. They share their qualifiers,
/// such as `[unsafe]`, and their parameters.
macro_rules! handlers {
    ($qualifiers:tt fn $params:tt; $($name:ident $body:block)*) => {
        #[allow(clippy::all, improper_ctypes_definitions, unreachable_code)]
        mod forms {
            pub mod table {
                markers!(ours);
                handlers!(@form [#[trampoline]] $qualifiers $params u64, tail_fn $($name $body)*);
            }
            pub mod plain {
                markers!(plain);
                handlers!(@form [] $qualifiers $params u64, itself $($name $body)*);
            }
            #[cfg(with_become)]
            pub mod keyword {
                markers!(keyword);
                handlers!(@form [] $qualifiers $params u64, itself $($name $body)*);
            }
            pub mod thunks {
                markers!(thunks);
                handlers!(@steps $qualifiers $params $($name $body)*);
            }
            pub mod boxes {
                markers!(boxes);
                handlers!(@steps $qualifiers $params $($name $body)*);
            }
        }
    };
    (@steps $qualifiers:tt $params:tt $($name:ident $body:block)*) => {
        handlers!(@form [] $qualifiers $params Step<'a, u64>, itself $($name { finish!($body) })*);
    };
    (
        @form $mark:tt $qualifiers:tt $params:tt $output:ty,
        $value:ident $($name:ident $body:block)*
    ) => {
        use super::super::*;
        handlers!(@alias $mark $qualifiers $params $output);
        static TABLE: [Handler; 3] = [$($value!($name)),*];
        $(handlers!(@handler $mark $qualifiers $name $params $output, $body);)*
    };
    (@alias [$($mark:tt)*] [$($qualifier:tt)*] $params:tt $output:ty) => {
        $($mark)* type Handler = for<'a> $($qualifier)* fn $params -> $output;
    };
    (@handler [$($mark:tt)*] [$($qualifier:tt)*] $name:ident $params:tt $output:ty, $body:tt) => {
        $($mark)* pub $($qualifier)* fn $name<'a> $params -> $output $body
    };
}

/// A rival's `tail_fn!`.
macro_rules! itself {
    ($handler:ident) => {
        $handler
    };
}
