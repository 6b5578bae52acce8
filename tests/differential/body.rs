//! Writes random functions. No random choice depends on the dialect, so all dialects match.

use crate::program::{Dialect, Form, MISPLACED, Output, Parameter, Program};
use fastrand::Rng;

const MAX_NESTING: usize = 4;

/// What the code at some point may use. Each branch gets a copy.
#[derive(Clone, Default)]
struct Scope {
    numbers: Vec<String>,
    /// The places whose token has not been moved.
    tokens: Vec<String>,
    /// The members whose names a local hides.
    shadowed: Vec<usize>,
    /// Under a guard, only `tail!` may make a tail call.
    guarded: bool,
    nesting: usize,
}

pub struct Writer<'a> {
    pub dialect: Dialect,
    /// How many recursive calls have been written.
    pub calls: usize,
    program: &'a Program,
    rng: Rng,
    /// The number of the call to move out of tail position.
    misplaced: Option<usize>,
    caller: usize,
    /// The callee that the function still has to call, in plain sight, to close its cycle.
    owed: Option<usize>,
    names: usize,
}

impl<'a> Writer<'a> {
    pub fn new(program: &'a Program, dialect: Dialect, rng: Rng, misplaced: Option<usize>) -> Self {
        Self { dialect, calls: 0, program, rng, misplaced, caller: 0, owed: None, names: 0 }
    }

    pub fn function(&mut self, member: usize) -> String {
        let program = self.program;
        let cycle = program.cycle_of(member);
        self.caller = member;
        self.owed = Some(if member + 1 == cycle.end { cycle.start } else { member + 1 });
        let (mut scope, mut inputs) = (Scope::default(), Vec::new());
        if program.in_impl {
            inputs.push("&self".to_owned());
            scope.numbers.push("self.0".to_owned());
        }
        inputs.extend(program.members[member].iter().map(|&kind| self.parameter(kind, &mut scope)));
        let output = match program.output {
            Output::Number => " -> u64",
            Output::Bool => " -> bool",
            Output::Unit => "",
            Output::Result => " -> Result<u64, u32>",
        };
        // Logging all that came in shows an argument in the wrong slot at once.
        let ids = scope.tokens.iter().map(|token| format!("{token}.id()"));
        let notes: String =
            ids.chain(scope.numbers.clone()).map(|value| format!("Log::note({value}); ")).collect();
        format!(
            "pub fn f{member}({}){output} {{\n{notes}Log::note({member});\n\
             if n == 0 {{ return {}; }}\n{}\n}}\n",
            inputs.join(", "),
            self.result(&scope),
            self.tail(&scope),
        )
    }

    /// The arguments with which ordinary code calls a member.
    pub fn entry(&mut self, member: usize) -> String {
        self.arguments(member, "n", &Scope::default(), false)
    }

    fn parameter(&mut self, kind: Parameter, scope: &mut Scope) -> String {
        let name = self.name("v");
        match kind {
            Parameter::Fuel => "n: u64".to_owned(),
            Parameter::Number => {
                scope.numbers.push(name.clone());
                format!("{}{name}: u64", self.pick(&["", "mut "]))
            }
            Parameter::Reference => {
                let (pattern, value) = self.pick(&[("", "*"), ("&", "")]);
                scope.numbers.push(format!("{value}{name}"));
                format!("{pattern}{name}: &u64")
            }
            Parameter::Token => format!("{}: Token", self.token_pattern(scope)),
            Parameter::Pair if self.one_in(4) => {
                scope.tokens.extend([format!("{name}.0"), format!("{name}.1")]);
                format!("{name}: (Token, Token)")
            }
            Parameter::Pair => {
                let (left, right) = (self.token_pattern(scope), self.token_pattern(scope));
                format!("({left}, {right}): (Token, Token)")
            }
        }
    }

    fn token_pattern(&mut self, scope: &mut Scope) -> String {
        let name = self.name("t");
        match self.rng.u8(..6) {
            0 | 1 => "_".to_owned(),
            2 => {
                scope.numbers.push(format!("{name}.id()"));
                format!("ref {name}")
            }
            _ => {
                scope.tokens.push(name.clone());
                format!("{}{name}", self.pick(&["", "mut "]))
            }
        }
    }

    /// An expression for a tail position. It recurses, unless the chain is near its end.
    fn tail(&mut self, outer: &Scope) -> String {
        if self.rng.usize(1..=MAX_NESTING) <= outer.nesting {
            return self.recursive_call(outer, false);
        }
        let scope = &Scope { nesting: outer.nesting + 1, ..outer.clone() };
        let (name, label) = (self.name("t"), self.name("'l"));
        let mut with_token = scope.clone();
        with_token.tokens.push(name.clone());
        // In a shape, `@` is another tail position, and `#` one that also sees the token `NAME`.
        let own_shapes: &[&str] = match self.program.output {
            Output::Bool => &["Log::stop(n) || @", "!Log::stop(n) && @"],
            Output::Unit => &["{\n@;\n}", "{\nif Log::coin() {\n@;\nreturn;\n}\n@;\n}"],
            Output::Result => &["{\nlet NAME = Token::new();\nLog::check(n)?;\n#\n}"],
            Output::Number => &["(@)"],
        };
        let shape = match self.rng.u8(..10) {
            0..=2 => return self.after_statement(scope.clone()),
            3 => return self.way_out(scope),
            4 | 5 => self.pick(own_shapes),
            _ => self.pick(&[
                "(@)",
                "return @",
                "if Log::coin() {\n@\n} else {\n@\n}",
                "if let Some(NAME) = Token::maybe() {\n#\n} else {\n@\n}",
                "match Token::new().id() % 3 {\n0 if Log::coin() => @,\n_ => @,\n}",
                "match Token::maybe() {\nSome(NAME) => #,\nNone => @,\n}",
                "{\nif Log::coin() {\nreturn @;\n}\n@\n}",
                "{\nlet Some(NAME) = Token::maybe() else {\nreturn @;\n};\n#\n}",
                "{\nfor NAME in Token::maybe() {\nreturn #;\n}\n@\n}",
                "loop {\nlet NAME = Token::new();\nif Log::coin() {\nbreak #;\n}\n}",
                "(LABEL: loop {\nwhile Log::coin() {\nbreak LABEL @;\n}\n})",
                "(LABEL: {\nlet NAME = Token::new();\nif Log::coin() {\nbreak LABEL #;\n}\n#\n})",
            ]),
        };
        let shape = shape.replace("NAME", &name).replace("LABEL", &label);
        let fill = |symbol| match symbol {
            '@' => self.tail(scope),
            '#' => self.tail(&with_token),
            other => other.to_string(),
        };
        shape.chars().map(fill).collect()
    }

    fn after_statement(&mut self, mut scope: Scope) -> String {
        let name = self.name("t");
        let member = self.rng.usize(self.program.cycle_of(self.caller));
        let statement = match self.rng.u8(..7) {
            0 => format!("if Log::coin() {{ Some({}); }}", self.token(&mut scope)),
            1 => {
                scope.guarded = true;
                format!("let _{name} = Token::new();")
            }
            2 => {
                let call = self.recursive_call(&scope, true);
                format!(
                    "Log::note(Token::new().id() ^ if Log::coin() {{\n{call}\n}} else {{ 0 }});"
                )
            }
            3 => {
                // It moves no token, since the code after it may still use them.
                let lent = Scope { tokens: Vec::new(), ..scope.clone() };
                let call = self.call(member, "0", &lent, false);
                match self.dialect {
                    Dialect::Marked => format!("let _ = non_tail!({call});"),
                    _ => format!("let _ = {call};"),
                }
            }
            // A lone function has no other name by which to call itself.
            4 if self.program.form == Form::TailRecursive => {
                format!("{{ let f{member} = |x: u64| x / 2; Log::note(f{member}(n)); }}")
            }
            4 => {
                scope.shadowed.push(member);
                format!("let f{member} = |x: u64| x / 2;\nLog::note(f{member}(n));")
            }
            _ => {
                let value = self.token(&mut scope);
                scope.tokens.push(name.clone());
                format!("let {name} = {value};")
            }
        };
        format!("{{\n{statement}\n{}\n}}", self.tail(&scope))
    }

    /// A branch that may leave the cycle.
    fn way_out(&mut self, scope: &Scope) -> String {
        let program = self.program;
        let cycle = program.cycle_of(self.caller);
        let (condition, exit) = match self.rng.choice(cycle.end..program.members.len()) {
            Some(callee) if !scope.guarded => {
                let call = self.call(callee, "n - 1", scope, false);
                // In a closed group this stays an ordinary call.
                let is_tail_call = self.dialect == Dialect::Become && program.is_open();
                let exit = if is_tail_call { format!("become {call}") } else { call };
                ("Log::stop(n)".to_owned(), exit)
            }
            _ if self.rng.bool() => ("Log::stop(n)".to_owned(), self.result(scope)),
            _ => {
                let name = format!("f{}", self.rng.usize(cycle));
                let closure = format!("|n: u64| {}", self.result(&Scope::default()));
                (format!("let Some({name}) = Log::stop(n).then_some({closure})"), name + "(n)")
            }
        };
        format!("if {condition} {{\n{exit}\n}} else {{\n{}\n}}", self.tail(scope))
    }

    /// A call within the cycle. One that `must_leave` does so from any position.
    fn recursive_call(&mut self, scope: &Scope, must_leave: bool) -> String {
        let owed = self.owed.take();
        let callee = owed.unwrap_or_else(|| self.rng.usize(self.program.cycle_of(self.caller)));
        self.calls += 1;
        if self.misplaced == Some(self.calls - 1) {
            let call = self.misplaced_call(callee, scope);
            return if must_leave { format!("return {call}") } else { call };
        }
        let in_macro = owed.is_none() && self.one_in(5);
        let marked = in_macro || must_leave || scope.guarded || self.one_in(5);
        let mut scope = scope.clone();
        if in_macro && self.program.form == Form::OpenFunctions {
            // There, a bare name would be taken for a function value.
            scope.shadowed.push(callee);
        }
        let call = self.call(callee, "n - 1", &scope, marked);
        match self.dialect {
            _ if in_macro => format!("jump!({call})"),
            Dialect::Become => format!("(become {call})"),
            Dialect::Marked if marked => format!("tail!({call})"),
            Dialect::Plain if marked => format!("(return {call})"),
            _ => call,
        }
    }

    fn misplaced_call(&mut self, callee: usize, scope: &Scope) -> String {
        // These would pass a tail position on, if they were in one.
        let inner = self.pick(&[
            "@",
            "if Log::coin() { @ } else { panic!() }",
            "match n { _ => @ }",
            "loop { break @ }",
            "'inner: { break 'inner @ }",
        ]);
        let own_shapes: &[&str] = match self.program.output {
            Output::Number => &["(1 ^ (@))", "((@) as u64)"],
            Output::Bool => &["((@) && Log::coin())", "((@) || Log::coin())", "!(@)"],
            Output::Unit => &["{ @; Log::note(n); }", "for _ in 0..2 { @; }"],
            Output::Result => &["Ok((@)?)", "(@).map(|x| x)"],
        };
        let outer = match self.rng.u8(..8) {
            0..=2 => self.pick(own_shapes),
            // A closure is ordinary code, which may call an open function.
            3 if !self.program.is_open() => "(|| @)()",
            _ => self.pick(&[
                "{ let result = @; result }",
                "{ @; Log::note(n); panic!() }",
                "match (@) { result => result }",
                "std::convert::identity(@)",
                "(@,).0",
            ]),
        };
        let call = self.call(callee, "n - 1", scope, false);
        outer.replace('@', inner).replace('@', &format!("\n{call} {MISPLACED}\n"))
    }

    fn call(&mut self, callee: usize, fuel: &str, scope: &Scope, marked: bool) -> String {
        let program = self.program;
        let is_lone = program.form == Form::TailRecursive;
        let start = match (program.in_impl, self.rng.u8(..4)) {
            (true, 0) => format!("Self::f{callee}(self, "),
            (true, 1) if marked || is_lone => format!("MACHINES[n as usize % 2].f{callee}("),
            (true, _) => format!("self.f{callee}("),
            (false, choice) if scope.shadowed.contains(&callee) || (choice == 0 && !is_lone) => {
                format!("self::f{callee}(")
            }
            (false, _) => format!("f{callee}("),
        };
        format!("{start}{})", self.arguments(callee, fuel, scope, program.output == Output::Result))
    }

    fn arguments(&mut self, callee: usize, fuel: &str, scope: &Scope, may_fail: bool) -> String {
        let (program, scope) = (self.program, &mut scope.clone());
        let argument = |kind: &Parameter| match kind {
            Parameter::Fuel => fuel.to_owned(),
            // The arguments before it must then be dropped, and the call not made.
            Parameter::Number if may_fail && self.one_in(3) => "Log::check(n)?".to_owned(),
            Parameter::Number => self.number(scope),
            Parameter::Reference => format!("&{}", self.rng.u8(..)),
            Parameter::Token => self.token(scope),
            Parameter::Pair => format!("({}, {})", self.token(scope), self.token(scope)),
        };
        program.members[callee].iter().map(argument).collect::<Vec<_>>().join(", ")
    }

    fn result(&mut self, scope: &Scope) -> String {
        let number = self.number(scope);
        match self.program.output {
            Output::Number => format!("Log::mix({number})"),
            Output::Bool => format!("Log::mix({number}) % 2 == 0"),
            Output::Unit => format!("Log::note({number})"),
            Output::Result => format!("Ok(Log::mix({number}))"),
        }
    }

    fn number(&mut self, scope: &Scope) -> String {
        let variable = self.rng.choice(&scope.numbers).map_or("n", String::as_str);
        match (self.rng.u8(..5), self.rng.choice(&scope.tokens)) {
            (0, Some(token)) => format!("{token}.id()"),
            (1, _) => "Token::new().id()".to_owned(),
            (2, _) => format!("Log::mix({variable})"),
            _ => variable.to_owned(),
        }
    }

    fn token(&mut self, scope: &mut Scope) -> String {
        match self.rng.choice(0..scope.tokens.len()) {
            Some(index) if !self.one_in(3) => scope.tokens.remove(index),
            _ => "Token::new()".to_owned(),
        }
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }
}
