//! Decides what becomes of each site and each function, and makes every refusal. It writes no code.
//!
//! `cycles` finds the loops in the call graph, `decide` gives each site its action or its error,
//! and `forms` says what each function becomes.

mod cycles;
mod decide;
mod facts;
mod forms;
mod graph;
mod items;
mod macros;
mod operands;
mod residents;
mod sharing;
mod slots;

pub use decide::{Action, Check};
pub use forms::{Form, Loop, Runs, TYPED_EXITS, Unit};
pub use operands::Unmoved;
pub use residents::Stay;
pub use sharing::{MAX_OPEN_ARITY, why_closed};

use crate::calls::{Body, Scope};
use crate::diagnostics;
use crate::model::Group;
use cycles::Cycles;
use facts::Facts;

pub struct Plan {
    pub bodies: Vec<Body>,
    /// For each member, the action at each of its sites.
    pub actions: Vec<Vec<Action>>,
    /// For each member, whether other functions can tail-call it through the chain.
    pub open: Vec<bool>,
    pub units: Vec<Unit>,
    /// This function has no visible jump. The compiler is to say so, unless a macro expands to one
    /// or a check finds the cause.
    pub needs_macro_jump: bool,
    pub errors: Vec<syn::Error>,
}

impl Plan {
    /// Whether a member of the unit invokes a macro that may expand to a marker.
    pub fn has_unread_macros(&self, unit: &Unit) -> bool {
        unit.members.iter().any(|&member| self.bodies[member].has_unread_macros())
    }
}

pub fn plan(group: &Group) -> Plan {
    let facts = Facts::gather(group, &Scope::default());
    let cycles = Cycles::find(&facts);
    let (actions, call_errors) = decide::actions(&facts, &cycles);
    let units = forms::units(&facts, &cycles, &actions);

    let mut errors = items::cannot_be_open(group);
    if errors.is_empty() {
        errors = call_errors;
        errors.extend(items::hidden_recursion(&facts, &cycles.certain));
        errors.extend(units.iter().flat_map(|unit| forms::refusals(&facts, unit)));
    }
    let is_idle = !group.open && errors.is_empty() && !cycles.any && !facts.is_malformed();
    let has_checks = actions.iter().flatten().any(|action| matches!(action, Action::Check(_)));
    let needs_macro_jump =
        is_idle && group.home.is_lone() && (facts.bodies[0].has_unread_macros() || has_checks);
    match (is_idle && !needs_macro_jump, group.home.is_lone()) {
        (true, true) => errors.push(diagnostics::no_self_call(group.members[0].ident())),
        (true, false) => errors.push(diagnostics::no_cycle()),
        (false, _) => {}
    }
    Plan { bodies: facts.bodies, actions, open: facts.open, units, needs_macro_jump, errors }
}

/// The plan for a `tail!` from inside a macro. The group holds its caller, with the marker for a
/// body, and any member that it names. `in_one_loop` is what the whole group's plan said of them.
pub fn plan_in_macro(group: &Group, in_one_loop: bool) -> Plan {
    let facts = Facts::gather(group, &Scope::in_macro());
    let (actions, errors) = decide::actions(&facts, &Cycles::of_pair(in_one_loop));
    let Facts { bodies, open, .. } = facts;
    Plan { bodies, actions, open, units: Vec::new(), needs_macro_jump: false, errors }
}
