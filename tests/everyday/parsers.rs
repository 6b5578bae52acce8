//! Lexers, parsers and other readers of text.

use crate::N;
use std::collections::HashMap;
use std::io::{self, Read};
use std::iter::{Peekable, repeat_n};
use std::str::Chars;
use tailcall_runtime::{deep_recursive, non_tail, tail_recursive, trampoline};
use tailcall_tests::DEEP;

#[test]
fn skips_blanks_and_comments() {
    #[tail_recursive]
    fn skip(text: &str) -> &str {
        let text = text.trim_start();
        match text.strip_prefix('#') {
            Some(comment) => skip(comment.split_once('\n').map_or("", |(_, rest)| rest)),
            None => text,
        }
    }
    assert_eq!(skip(&("# note\n".repeat(N) + " code")), "code");
}

#[test]
fn decodes_a_varint() {
    #[tail_recursive]
    fn varint<R: Read>(reader: &mut R, shift: u32, value: u64) -> io::Result<u64> {
        let mut byte = [0];
        reader.read_exact(&mut byte)?;
        let value = value | u64::from(byte[0] & 0x7f).checked_shl(shift).unwrap_or(0);
        if byte[0] & 0x80 == 0 { Ok(value) } else { varint(reader, shift + 7, value) }
    }
    assert_eq!(varint(&mut &[0xac, 0x02][..], 0, 0).unwrap(), 300);
    assert!(varint(&mut io::repeat(0x80).take(DEEP), 0, 0).is_err());
}

#[test]
fn unescapes_a_string() {
    #[tail_recursive]
    fn unescape(mut chars: Chars, mut out: String) -> anyhow::Result<String> {
        match chars.next() {
            None => return Ok(out),
            Some('\\') => match chars.next() {
                Some('n') => out.push('\n'),
                other => anyhow::bail!("bad escape {other:?}"),
            },
            Some(c) => out.push(c),
        }
        unescape(chars, out)
    }
    assert_eq!(unescape(r"a\n".repeat(N).chars(), String::new()).unwrap(), "a\n".repeat(N));
    assert!(unescape(r"\q".chars(), String::new()).is_err());
}

#[test]
fn lexes_past_whitespace() {
    struct Lexer<'a>(Peekable<Chars<'a>>);
    #[trampoline]
    impl Lexer<'_> {
        fn token(&mut self) -> Option<String> {
            match self.0.next()? {
                ' ' | '\n' => self.token(),
                ';' => self.comment(),
                c => self.word(c.to_string()),
            }
        }
        fn comment(&mut self) -> Option<String> {
            if self.0.next()? == '\n' { self.token() } else { self.comment() }
        }
        fn word(&mut self, mut word: String) -> Option<String> {
            let Some(c) = self.0.next_if(|c| c.is_alphabetic()) else { return Some(word) };
            word.push(c);
            self.word(word)
        }
    }
    let text = "; x\n".repeat(N) + "let x";
    assert_eq!(Lexer(text.chars().peekable()).token().as_deref(), Some("let"));
}

#[test]
fn evaluates_by_recursive_descent() {
    struct Parser<'a>(Peekable<Chars<'a>>);
    #[deep_recursive]
    impl Parser<'_> {
        fn sum(&mut self) -> Result<i64, String> {
            let mut total = self.atom()?;
            while self.0.next_if_eq(&'+').is_some() {
                total += self.atom()?;
            }
            Ok(total)
        }
        fn atom(&mut self) -> Result<i64, String> {
            match self.0.next().ok_or("unexpected end")? {
                '-' => Ok(-self.atom()?),
                '(' => {
                    let value = self.sum()?;
                    self.0.next_if_eq(&')').ok_or("unclosed")?;
                    Ok(value)
                }
                c => c.to_digit(10).map(i64::from).ok_or_else(|| format!("unexpected {c}")),
            }
        }
    }
    let text = "(1+".repeat(N) + "-2" + &")".repeat(N);
    assert_eq!(Parser(text.chars().peekable()).sum(), Ok(N as i64 - 2));
}

#[test]
fn matches_a_glob() {
    #[tail_recursive]
    fn glob(pattern: &[u8], text: &[u8]) -> bool {
        match (pattern, text) {
            ([], _) => text.is_empty(),
            ([b'*', rest @ ..], _) => {
                non_tail!(glob(rest, text)) || (!text.is_empty() && glob(pattern, &text[1..]))
            }
            ([p, pattern @ ..], [t, text @ ..]) => p == t && glob(pattern, text),
            _ => false,
        }
    }
    let name = "a".repeat(N) + ".rs";
    assert!(glob(b"*.rs", name.as_bytes()));
    assert!(!glob(b"*.c", name.as_bytes()));
}

#[test]
fn reads_command_line_flags() {
    #[derive(Default)]
    struct Options {
        verbosity: usize,
        output: Option<String>,
    }
    #[tail_recursive]
    fn flags(mut args: impl Iterator<Item = String>, options: Options) -> Result<Options, String> {
        match args.next().as_deref() {
            None => Ok(options),
            Some("-v") => flags(args, Options { verbosity: options.verbosity + 1, ..options }),
            Some("-o") => {
                let output = args.next();
                flags(args, Options { output, ..options })
            }
            Some(other) => Err(format!("unknown flag {other}")),
        }
    }
    let args = repeat_n("-v", N).chain(["-o", "out"]).map(String::from);
    let options = flags(args, Options::default()).unwrap();
    assert_eq!((options.verbosity, options.output.as_deref()), (N, Some("out")));
}

#[test]
fn expands_variables_until_none_is_left() {
    // A tail call cannot borrow from its caller, so the text is passed by value.
    #[tail_recursive]
    fn expand(text: String, vars: &HashMap<String, String>) -> String {
        match text.split_once('$').and_then(|(head, name)| Some((head, vars.get(name)?))) {
            Some((head, value)) => expand(format!("{head}{value}"), vars),
            None => text,
        }
    }
    let vars = (0..N).map(|i| (i.to_string(), format!("${}", i + 1))).collect();
    assert_eq!(expand("x=$0".into(), &vars), format!("x=${N}"));
}

#[test]
fn repeats_a_combinator() {
    #[tail_recursive]
    fn many<'a, T>(
        parser: impl Fn(&'a str) -> Option<(T, &'a str)>,
        input: &'a str,
        mut items: Vec<T>,
    ) -> (Vec<T>, &'a str) {
        if let Some((item, rest)) = parser(input) {
            items.push(item);
            return many(parser, rest, items);
        }
        (items, input)
    }
    let text = "ab".repeat(N) + "!";
    assert_eq!(many(|s| Some((1, s.strip_prefix("ab")?)), &text, vec![]), (vec![1; N], "!"));
}

#[test]
fn splits_quoted_fields() {
    #[trampoline]
    mod csv {
        pub fn plain(line: &[u8], fields: &mut Vec<Vec<u8>>) {
            let Some((&byte, rest)) = line.split_first() else { return };
            match byte {
                b'"' => return quoted(rest, fields),
                b',' => fields.push(Vec::new()),
                _ => fields.last_mut().unwrap().push(byte),
            }
            plain(rest, fields);
        }
        fn quoted(line: &[u8], fields: &mut Vec<Vec<u8>>) {
            match line {
                [] => {}
                [b'"', rest @ ..] => plain(rest, fields),
                [byte, rest @ ..] => {
                    fields.last_mut().unwrap().push(*byte);
                    quoted(rest, fields);
                }
            }
        }
    }
    let mut fields = vec![Vec::new()];
    csv::plain(r#","a,b""#.repeat(N).as_bytes(), &mut fields);
    assert_eq!(fields[1..], vec![b"a,b"; N]);
}
