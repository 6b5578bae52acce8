//! The ways to lay out and mark the two members of a ring.

/// Where the callee is defined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Home {
    Module,
    InherentImpl,
    TraitImpl,
    /// A trait impl that is reached through `dyn`.
    TraitObject,
    TraitDefault,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    SelfLoop,
    ClosedGroup,
    OpenGroup,
    /// Each member is in an open `mod` or `impl` of its own.
    OpenBlocks,
    OpenFunctions,
    /// Open functions, with the callee in a table.
    FunctionValues,
}

#[derive(Clone, Copy, Debug)]
pub struct Form {
    pub home: Home,
    pub mark: Mark,
}

pub const TAIL_RECURSIVE: &str = "#[tailcall_runtime::tail_recursive]";
pub const TRAMPOLINE: &str = "#[tailcall_runtime::trampoline]";
pub const OPEN: &str = "#[tailcall_runtime::trampoline(open)]";

impl Form {
    pub fn all() -> impl Iterator<Item = Self> {
        use {Home::*, Mark::*};
        let crossed = [Module, InherentImpl, TraitImpl].into_iter().flat_map(|home| {
            [SelfLoop, ClosedGroup, OpenGroup, OpenBlocks].map(|mark| (home, mark))
        });
        let others = [
            (Module, OpenFunctions),
            (Module, FunctionValues),
            (TraitObject, OpenBlocks),
            (TraitDefault, OpenBlocks),
        ];
        crossed.chain(others).map(|(home, mark)| Self { home, mark })
    }

    pub fn has_methods(self) -> bool {
        self.home != Home::Module
    }

    pub fn has_trait(self) -> bool {
        matches!(self.home, Home::TraitImpl | Home::TraitObject | Home::TraitDefault)
    }

    /// Whether a call picks its callee by a value: a receiver or a function value.
    pub fn has_table(self) -> bool {
        self.has_methods() || self.mark == Mark::FunctionValues
    }

    /// Whether the members are in two modules, so that no attribute sees both.
    pub fn is_split(self) -> bool {
        matches!(self.mark, Mark::OpenBlocks | Mark::OpenFunctions | Mark::FunctionValues)
    }

    pub fn on_block(self) -> &'static str {
        match self.mark {
            Mark::ClosedGroup => TRAMPOLINE,
            Mark::OpenGroup | Mark::OpenBlocks => OPEN,
            Mark::SelfLoop | Mark::OpenFunctions | Mark::FunctionValues => "",
        }
    }

    pub fn on_trait(self) -> &'static str {
        if self.on_block() == OPEN { OPEN } else { "" }
    }

    pub fn on_function(self) -> &'static str {
        match self.mark {
            Mark::SelfLoop => TAIL_RECURSIVE,
            Mark::OpenFunctions | Mark::FunctionValues => TRAMPOLINE,
            Mark::ClosedGroup | Mark::OpenGroup | Mark::OpenBlocks => "",
        }
    }
}
