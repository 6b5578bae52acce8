//! The outline of a random program: its form, its cycles and its signatures.

use crate::body::Writer;
use fastrand::Rng;
use std::ops::Range;

/// Ends the line of the call that must be refused.
pub const MISPLACED: &str = "// not a tail call";

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Plain,
    Marked,
    Become,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    TailRecursive,
    ClosedGroup,
    OpenGroup,
    OpenFunctions,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    Number,
    Bool,
    Unit,
    Result,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Parameter {
    /// The number of calls left, which every member has once.
    Fuel,
    Number,
    Reference,
    Token,
    Pair,
}

pub struct Program {
    pub seed: u64,
    pub form: Form,
    /// Whether the members are methods.
    pub in_impl: bool,
    pub output: Output,
    pub members: Vec<Vec<Parameter>>,
    /// The members before this are one cycle, and may call any from here on, which are another.
    split: usize,
    /// Each rendering starts from a copy, and so makes the same choices.
    rng: Rng,
}

impl Program {
    pub fn new(seed: u64) -> Self {
        // In turn, so that even a short run has them all.
        const KINDS: [(Form, bool); 7] = [
            (Form::TailRecursive, false),
            (Form::TailRecursive, true),
            (Form::ClosedGroup, false),
            (Form::ClosedGroup, true),
            (Form::OpenGroup, false),
            (Form::OpenGroup, true),
            (Form::OpenFunctions, false),
        ];
        let (form, in_impl) = KINDS[(seed % KINDS.len() as u64) as usize];
        let mut rng = Rng::with_seed(seed);
        let count = if form == Form::TailRecursive { 1 } else { rng.usize(2..=5) };
        let members = if rng.bool() {
            vec![parameters(&mut rng); count]
        } else {
            (0..count).map(|_| parameters(&mut rng)).collect()
        };
        let split = if rng.bool() { count } else { rng.usize(1..=count) };
        let output = rng.choice([Output::Number, Output::Bool, Output::Unit, Output::Result]);
        Self { seed, form, in_impl, output: output.unwrap(), members, split, rng }
    }

    /// `become` needs that.
    pub fn has_one_signature(&self) -> bool {
        self.members.iter().all(|member| *member == self.members[0])
    }

    pub fn is_open(&self) -> bool {
        matches!(self.form, Form::OpenGroup | Form::OpenFunctions)
    }

    pub fn cycle_of(&self, member: usize) -> Range<usize> {
        if member < self.split { 0..self.split } else { self.split..self.members.len() }
    }

    /// A module named for the dialect and the seed, with a function `run`.
    pub fn render(&self, dialect: Dialect) -> String {
        self.module(&mut Writer::new(self, dialect, self.rng.clone(), None))
    }

    pub fn render_with_misplaced_call(&self) -> String {
        let mut counter = Writer::new(self, Dialect::Marked, self.rng.clone(), None);
        self.module(&mut counter);
        let misplaced = Rng::with_seed(!self.seed).usize(..counter.calls);
        self.module(&mut Writer::new(self, Dialect::Marked, self.rng.clone(), Some(misplaced)))
    }

    fn module(&self, writer: &mut Writer<'_>) -> String {
        const MARKERS: &str = "use tailcall_runtime::{non_tail, tail};\n";
        let (name, leave) = match writer.dialect {
            Dialect::Plain => ("plain", "return $($call)*"),
            Dialect::Marked => ("marked", "tailcall_runtime::tail!($($call)*)"),
            Dialect::Become => ("become", "become $($call)*"),
        };
        let (on_group, on_function) = match self.form {
            _ if writer.dialect != Dialect::Marked => ("", ""),
            Form::TailRecursive => ("", "#[tailcall_runtime::tail_recursive]\n"),
            Form::ClosedGroup => ("#[tailcall_runtime::trampoline]\n", ""),
            Form::OpenGroup => ("#[tailcall_runtime::trampoline(open)]\n", ""),
            Form::OpenFunctions => ("", "#[tailcall_runtime::trampoline]\n"),
        };
        let count = self.members.len();
        let functions: String =
            (0..count).map(|member| on_function.to_owned() + &writer.function(member)).collect();
        let (group, path) = if self.in_impl {
            let machine = "struct Machine(u64);\n\
                           static MACHINES: [Machine; 2] = [Machine(0), Machine(1)];\n";
            (format!("{MARKERS}{machine}{on_group}impl Machine {{\n{functions}}}"), "MACHINES[0].")
        } else {
            (format!("{on_group}mod group {{\nuse crate::*;\n{MARKERS}{functions}}}"), "group::")
        };
        let entries: String = (0..count)
            .map(|member| format!("{member} => {path}f{member}({}),\n", writer.entry(member)))
            .collect();
        format!(
            "mod {name}_{seed} {{\nuse crate::*;\n\
             macro_rules! jump {{ ($($call:tt)*) => {{ {leave} }} }}\n{group}\n\
             pub fn run(start: u64, n: u64) -> String {{\n\
             format!(\"{{:?}}\", match start % {count} {{\n{entries}_ => unreachable!(),\n}})\n}}\n}}\n",
            seed = self.seed
        )
    }
}

fn parameters(rng: &mut Rng) -> Vec<Parameter> {
    use Parameter::{Fuel, Number, Pair, Reference, Token};
    let mut list: Vec<Parameter> = (0..rng.usize(0..=4))
        .map(|_| rng.choice([Number, Number, Reference, Token, Token, Pair]).unwrap())
        .collect();
    list.insert(rng.usize(..=list.len()), Fuel);
    list
}
