//! A settings parser whose states are methods on a struct, and fail with `?`.

use crate::{Workload, inputs};
use std::hint::black_box;

#[derive(Debug)]
pub enum Malformed {
    Truncated,
    Overflow,
}

/// The parser, with attributes on its states and a wrapper around their result.
macro_rules! parser {
    (
        $module:ident: $markers:ident $(#[$mark:meta])? $(each #[$each:meta])?
        -> $output:ty, $finish:path
    ) => {
        #[allow(clippy::all, dead_code, unreachable_code)]
        pub mod $module {
            markers!($markers);
            use super::super::Malformed;
            parser!(@struct);

            $(#[$mark])?
            impl Parser {
                $(#[$each])?
                pub fn line<'a>(&'a mut self) -> $output {
                    match self.text.get(self.at) {
                        None => $finish(Ok(self.total)),
                        Some(b'#') => tail!(self.comment()),
                        Some(_) => tail!(self.key()),
                    }
                }

                $(#[$each])?
                fn comment<'a>(&'a mut self) -> $output {
                    if attempt!(self.bump()) == b'\n' {
                        tail!(self.line())
                    } else {
                        tail!(self.comment())
                    }
                }

                $(#[$each])?
                fn key<'a>(&'a mut self) -> $output {
                    if attempt!(self.bump()) == b'=' {
                        tail!(self.digits())
                    } else {
                        tail!(self.key())
                    }
                }

                $(#[$each])?
                fn digits<'a>(&'a mut self) -> $output {
                    let byte = attempt!(self.bump());
                    if attempt!(self.digit(byte)) {
                        tail!(self.digits())
                    } else {
                        tail!(self.line())
                    }
                }
            }
        }
    };
    (@struct) => {
        pub struct Parser {
            text: &'static [u8],
            at: usize,
            value: u32,
            total: u64,
        }

        impl Parser {
            pub fn new(text: &'static [u8]) -> Self {
                Self { text, at: 0, value: 0, total: 0 }
            }

            fn bump(&mut self) -> Result<u8, Malformed> {
                let byte = *self.text.get(self.at).ok_or(Malformed::Truncated)?;
                self.at += 1;
                Ok(byte)
            }

            /// Whether the number goes on.
            fn digit(&mut self, byte: u8) -> Result<bool, Malformed> {
                if byte.is_ascii_digit() {
                    let tens = self.value.checked_mul(10).ok_or(Malformed::Overflow)?;
                    self.value = tens + u32::from(byte - b'0');
                } else {
                    self.total += u64::from(std::mem::take(&mut self.value));
                }
                Ok(byte.is_ascii_digit())
            }
        }
    };
}

mod forms {
    parser!(group: ours #[trampoline] -> Result<u64, Malformed>, Result::from);
    parser!(open_group: ours #[trampoline(open)] -> Result<u64, Malformed>, Result::from);
    parser!(plain: plain -> Result<u64, Malformed>, Result::from);
    #[cfg(with_become)]
    parser!(keyword: keyword -> Result<u64, Malformed>, Result::from);
    parser! {
        attribute: attribute each #[tailcall::tailcall] -> Result<u64, Malformed>, Result::from
    }
    parser!(thunks: thunks -> Step<'a, Result<u64, Malformed>>, Step::value);
    parser!(boxes: boxes -> Step<'a, Result<u64, Malformed>>, Step::Ret);
}

parser!(@struct);

impl Parser {
    fn by_hand(&mut self) -> Result<u64, Malformed> {
        enum State {
            Line,
            Comment,
            Key,
            Digits,
        }
        let mut state = State::Line;
        loop {
            state = match state {
                State::Line => match self.text.get(self.at) {
                    None => return Ok(self.total),
                    Some(b'#') => State::Comment,
                    Some(_) => State::Key,
                },
                State::Comment if self.bump()? == b'\n' => State::Line,
                State::Key if self.bump()? == b'=' => State::Digits,
                State::Comment | State::Key => state,
                State::Digits => {
                    let byte = self.bump()?;
                    if self.digit(byte)? { State::Digits } else { State::Line }
                }
            };
        }
    }
}

pub fn workload(size: usize) -> Workload {
    let text = inputs::settings(size);
    let forms = runs!([Group OpenGroup Plain Become Tailcall Thunks Tramp] |form, finish| {
        let mut parser = form::Parser::new(black_box(text));
        finish(parser.line()).unwrap()
    });
    super::workload("methods with `?`", text.len(), forms, move || {
        Parser::new(black_box(text)).by_hand().unwrap()
    })
}
