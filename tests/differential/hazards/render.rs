//! Writes a ring out as a module with a function `run`.

use super::form::{Home, Mark, OPEN, TAIL_RECURSIVE, TRAMPOLINE};
use super::ring::{Extras, Holes, Ring};

/// Line for line the same program, with `tail!` as `return`.
pub fn unmarked(marked: &str) -> String {
    let marks = [TAIL_RECURSIVE, TRAMPOLINE, OPEN];
    let bare = marks.iter().fold(marked.to_owned(), |code, mark| code.replace(mark, ""));
    bare.replace("tailcall_runtime::", "crate::unmarked::")
}

impl Ring {
    /// The module's contents.
    pub fn render(&self) -> String {
        let Holes { outside, above, below, extras, .. } = &self.holes;
        let (caller, callee) = (self.caller(), self.callee());
        let modules = if self.form.is_split() {
            let callee = if self.form.home == Home::TraitDefault { "" } else { &callee };
            let above = format!("use super::callee::*;\n{above}");
            self.module("callee", "", self.impl_header(), callee, "")
                + &self.module("caller", &above, "impl Machine", &caller, below)
        } else {
            self.module("caller", above, self.impl_header(), &(caller + &callee), below)
        };
        let name = self.caller_name();
        let entry = match self.form.home {
            Home::Module => format!("caller::{name}("),
            Home::TraitImpl if !self.form.is_split() => format!("Run::{name}(&FIRST, "),
            _ => format!("Machine::{name}(&FIRST, "),
        };
        format!(
            "use crate::*;\nuse tailcall_runtime::{{tail, tail_fn}};\n\
             macro_rules! jump {{ ($($call:tt)*) => {{ tailcall_runtime::tail!($($call)*) }} }}\n\
             pub fn run(x: u64, n: u64) -> String {{\nLog::outcome(|| {entry}n, x{}))\n}}\n\
             {}{}{outside}\n{modules}",
            extras.at_entry,
            self.table(),
            self.trait_definition(),
        )
    }

    fn table(&self) -> String {
        const MACHINE: &str = "#[derive(Clone, Copy)]\npub struct Machine(u64);\n\
            impl Numbered for Machine { fn number(&self) -> u64 { self.0 } }\n\
            static FIRST: Machine = Machine(0);\n";
        let (types, entries) = match (self.form.home, self.form.mark) {
            (Home::Module, Mark::FunctionValues) => (
                format!("{TRAMPOLINE}\ntype Entry = fn(u64, u64) -> Option<u64>;"),
                "tail_fn!(callee::step), tail_fn!(|n, x| callee::step(n, x ^ 1))",
            ),
            (Home::Module, _) => return String::new(),
            (Home::TraitObject, _) => {
                (format!("{MACHINE}type Entry = &'static dyn Run;"), "&Machine(1), &Machine(2)")
            }
            _ => (format!("{MACHINE}type Entry = Machine;"), "Machine(1), Machine(2)"),
        };
        format!("{types}\nstatic TABLE: [Entry; 2] = [{entries}];\n")
    }

    fn trait_definition(&self) -> String {
        let (generics, x) = if self.holes.has_generic_trait { ("<X>", "X") } else { ("", "u64") };
        let declare =
            |name| format!("{} {};\n", self.holes.on_declarations, self.signature(name, x));
        let members = match self.form.home {
            Home::Module | Home::InherentImpl => return String::new(),
            Home::TraitDefault => self.callee(),
            _ => self.trait_members().iter().copied().map(declare).collect(),
        };
        format!("{}\npub trait Run{generics}: Numbered {{\n{members}}}\n", self.form.on_trait())
    }

    pub fn trait_members(&self) -> &'static [&'static str] {
        let is_alone = self.form.is_split() || self.form.mark == Mark::SelfLoop;
        if is_alone { &["step"] } else { &["walk", "step"] }
    }

    fn impl_header(&self) -> &'static str {
        match (self.form.has_trait(), self.holes.has_generic_trait) {
            (false, _) => "impl Machine",
            (true, false) => "impl Run for Machine",
            (true, true) => "impl Run<u64> for Machine",
        }
    }

    fn module(&self, name: &str, above: &str, header: &str, members: &str, below: &str) -> String {
        let mark = self.form.on_block();
        let (on_module, members) = if self.form.has_methods() {
            ("", format!("{mark}\n{header} {{\n{members}}}"))
        } else {
            (mark, members.to_owned())
        };
        format!("{on_module}\npub mod {name} {{\nuse super::*;\n{above}\n{members}\n{below}\n}}\n")
    }

    fn caller_name(&self) -> &'static str {
        if self.form.mark == Mark::SelfLoop { "step" } else { "walk" }
    }

    fn caller(&self) -> String {
        let x = format!("x{}", self.holes.extras.passed_on);
        let mut call = self.call(self.plainest_callee(), &x);
        if self.holes.has_unsafe_callee {
            call = format!("unsafe {{ {call} }}");
        }
        // A group needs a cycle in plain sight, whatever the site hides.
        let closes_cycle = if self.form.is_split() {
            String::new()
        } else {
            format!("if n % 3 == 0 {{ return {call}; }}")
        };
        let body = format!("if n == 0 {{ return Some(x); }}\n{closes_cycle}\n{}", self.holes.site);
        let visibility = if self.form.has_trait() && !self.form.is_split() { "" } else { "pub " };
        self.member(visibility, self.caller_name(), &body)
    }

    fn callee(&self) -> String {
        if self.form.mark == Mark::SelfLoop {
            return String::new();
        }
        let arguments = format!("n, x{}", self.holes.extras.passed_on);
        let body = match (self.form.has_methods(), self.form.is_split()) {
            (false, false) => format!("walk({arguments})"),
            (false, true) => format!("caller::walk({arguments})"),
            (true, false) => format!("self.walk({arguments})"),
            (true, true) => format!("tail!(FIRST.walk({arguments}))"),
        };
        let is_private = self.form.has_trait() || self.holes.has_private_callee;
        self.member(if is_private { "" } else { "pub " }, "step", &body)
    }

    fn member(&self, visibility: &str, name: &str, body: &str) -> String {
        let Holes { on_members, prologue, is_const, .. } = &self.holes;
        let notes = match (is_const, self.form.has_methods()) {
            (true, _) => "",
            (false, true) => "Log::note(self.number()); Log::note(n); Log::note(x);",
            (false, false) => "Log::note(n); Log::note(x);",
        };
        let (mark, signature) = (self.form.on_function(), self.signature(name, "u64"));
        format!(
            "{mark}\n{on_members} {visibility}{signature} {{\n{notes}\n{prologue}\n{body}\n}}\n"
        )
    }

    fn signature(&self, name: &str, x: &str) -> String {
        let Extras { generics, declared, .. } = self.holes.extras;
        let constness = if self.holes.is_const { "const " } else { "" };
        let safety = if self.holes.has_unsafe_callee && name == "step" { "unsafe " } else { "" };
        let receiver = if self.form.has_methods() { "&self, " } else { "" };
        format!(
            "{constness}{safety}fn {name}{generics}({receiver}n: u64, x: {x}{declared}) -> Option<u64>"
        )
    }
}
