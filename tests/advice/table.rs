//! Reads the tables of cases. A blank line ends a case, and each line's start says what it is:
//!
//! ```text
//! error: words of the message that refuses the program
//! fn f(n: u64) -> u64 { .. }      the program, on any number of lines
//! run: f(3)                       the expression that gives its result
//! help: words of the same message that give one piece of advice
//!   old text ~> new text          the edit that they describe, on any number of lines
//! ```

pub struct Case {
    pub error: &'static str,
    /// Items, among which `result` returns something to print.
    pub program: String,
    pub fixes: Vec<Fix>,
}

pub struct Fix {
    pub help: &'static str,
    pub program: String,
}

pub fn cases() -> Vec<Case> {
    let tables = [
        include_str!("positions.txt"),
        include_str!("groups.txt"),
        include_str!("receivers.txt"),
        include_str!("open.txt"),
        include_str!("items.txt"),
    ];
    tables.into_iter().flat_map(|table| table.split("\n\n")).map(Case::read).collect()
}

impl Case {
    fn read(text: &'static str) -> Self {
        let (error, rest) = text.strip_prefix("error: ").unwrap().split_once('\n').unwrap();
        let (items, rest) = rest.split_once("\nrun: ").expect(error);
        let (call, fixes) = rest.split_once("\nhelp: ").expect(error);
        let program = format!("{items}\npub fn result() -> impl std::fmt::Debug {{ {call} }}");
        let fixes = fixes.split("\nhelp: ").map(|fix| Fix::read(fix, &program)).collect();
        Self { error, program, fixes }
    }

    /// The program with no attributes. Its markers are left for macros that do nothing.
    pub fn unmarked(&self) -> String {
        let marks =
            ["#[tail_recursive]", "#[trampoline]", "#[trampoline(open)]", "#[deep_recursive]"];
        let plain = marks.iter().fold(self.program.clone(), |text, mark| text.replace(mark, ""));
        format!(
            "macro_rules! tail {{ ($call:expr) => {{ return $call }} }}
             macro_rules! non_tail {{ ($call:expr) => {{ $call }} }}
             macro_rules! tail_fn {{ ($function:expr) => {{ $function }} }}
             {plain}"
        )
    }
}

impl Fix {
    fn read(text: &'static str, original: &str) -> Self {
        let (help, edits) = text.split_once('\n').expect(text);
        let program = edits.lines().fold(original.to_owned(), |program, edit| {
            let (old, new) = edit.split_once("~>").expect(edit);
            assert!(program.contains(old.trim()), "`{edit}` does not apply to\n{program}");
            program.replace(old.trim(), new.trim())
        });
        Self { help, program }
    }
}
