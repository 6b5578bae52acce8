//! A small cycle with holes for a hazard: `walk` calls `step`, which calls `walk`. In a self loop
//! `step` plays both parts. Each takes the calls left as `n`, and a number to pass on as `x`.

use super::form::{Form, Home, Mark};
use fastrand::Rng;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spelling {
    Visible,
    Marker,
    MarkerInMacro,
}

/// How a call names `step`.
#[derive(Clone, Copy)]
pub enum Callee<'a> {
    /// A method gets `self` as its first argument.
    Path(&'a str),
    /// A receiver, or a function value.
    Value(&'a str),
}

/// Parameters that both members take after `n` and `x`, each list with a leading comma.
#[derive(Default)]
pub struct Extras {
    pub generics: &'static str,
    pub declared: &'static str,
    pub passed_on: &'static str,
    pub at_entry: &'static str,
}

/// What a hazard may add to a ring.
#[derive(Default)]
pub struct Holes {
    /// The caller's last expression, with the call under test.
    pub site: String,
    /// Statements at the top of both members.
    pub prologue: String,
    /// Items that no attribute sees.
    pub outside: String,
    /// Items of the caller's module, above and below it.
    pub above: String,
    pub below: String,
    pub extras: Extras,
    pub on_members: &'static str,
    pub on_declarations: &'static str,
    pub is_const: bool,
    pub has_generic_trait: bool,
    pub has_private_callee: bool,
    pub has_unsafe_callee: bool,
}

pub struct Ring {
    pub form: Form,
    pub spelling: Spelling,
    /// False in the control. No random choice may depend on it, so that the two match otherwise.
    pub has_hazard: bool,
    pub holes: Holes,
    rng: Rng,
}

impl Ring {
    pub fn new(form: Form, seed: u64, has_hazard: bool) -> Self {
        let mut rng = Rng::with_seed(seed);
        let spelling = rng.choice([Spelling::Visible, Spelling::Marker, Spelling::MarkerInMacro]);
        Self { form, spelling: spelling.unwrap(), has_hazard, holes: Holes::default(), rng }
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    pub fn hazard_or<T>(&self, hazard: T, control: T) -> T {
        if self.has_hazard { hazard } else { control }
    }

    pub fn plainest_callee(&self) -> Callee<'static> {
        if self.form.has_methods() { Callee::Value("self") } else { Callee::Path("step") }
    }

    /// One of the documented ways to name `step`.
    pub fn any_callee(&mut self) -> Callee<'static> {
        use Callee::{Path, Value};
        match (self.form.home, self.form.mark) {
            (Home::TraitObject, _) | (_, Mark::FunctionValues) => Value("TABLE[1]"),
            (Home::Module, Mark::SelfLoop) => Path("step"),
            (Home::Module, _) => self.pick(&[Path("step"), Path("self::step")]),
            _ => self.pick(&[Value("self"), Value("TABLE[1]"), Path("Self::step")]),
        }
    }

    /// A call with no marker. `x` is what it passes after `n`.
    pub fn call(&self, callee: Callee<'_>, x: &str) -> String {
        match (callee, self.form.has_methods()) {
            (Callee::Path(path), true) => format!("{path}(self, n - 1, {x})"),
            (Callee::Value(receiver), true) => format!("{receiver}.step(n - 1, {x})"),
            (Callee::Path(function) | Callee::Value(function), false) => {
                format!("{function}(n - 1, {x})")
            }
        }
    }

    /// A tail call for a tail position, in the ring's spelling where the reference allows that.
    pub fn jump(&self, callee: Callee<'_>, x: &str) -> String {
        let call = self.call(callee, x);
        match self.spelling {
            Spelling::Visible if !self.needs_marker(callee) => call,
            Spelling::Visible | Spelling::Marker => format!("tail!({call})"),
            // In a macro, a bare name would be taken for a function value.
            _ if self.form.is_split() && matches!(callee, Callee::Path("step")) => {
                format!("jump!(self::{call})")
            }
            Spelling::MarkerInMacro => format!("jump!({call})"),
        }
    }

    /// [`Self::jump`] to [`Self::any_callee`].
    pub fn any_jump(&mut self, x: &str) -> String {
        let callee = self.any_callee();
        self.jump(callee, x)
    }

    /// A tail call for any position.
    pub fn leave(&self, callee: Callee<'_>, x: &str) -> String {
        let jump = self.jump(callee, x);
        if jump == self.call(callee, x) { format!("return {jump}") } else { jump }
    }

    fn needs_marker(&self, callee: Callee<'_>) -> bool {
        let is_other_value = matches!(callee, Callee::Value(value) if value != "self");
        let leaves_block = self.form.has_methods() && self.form.is_split();
        leaves_block || (is_other_value && self.form.mark != Mark::SelfLoop)
    }
}
