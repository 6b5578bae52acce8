//! Decides what becomes of each call, and which members share a loop. It writes no code.
//!
//! `survey` walks each body and resolves its names. `cycles` finds the loops, `decide` gives each
//! site its action or its error, and `units` says what each piece of the expansion must contain.

mod cycles;
mod decide;
mod graph;
mod hidden;
pub mod known;
mod position;
mod resolve;
mod scope;
mod sharing;
mod slots;
mod std_macros;
mod survey;
mod units;
mod walk;

pub use decide::{Action, Check};
pub use position::{Position, Tail, Work};
pub use resolve::{Kind, Through};
pub use scope::{Binding, Origin, Scope};
pub use sharing::{Closed, MAX_OPEN_ARITY, Mismatch, why_closed};
pub use slots::Slots;
pub use units::{Runs, TYPED_EXITS, Unit};
pub use walk::{Site, Visitor, walk};

use crate::diagnostics;
use crate::model::{Group, Home, syntax};
use cycles::Cycles;
use resolve::Resolver;
use sharing::Needs;
use survey::Survey;

pub struct Plan {
    /// For each member, the action at each site, in the order of the walk.
    pub actions: Vec<Vec<Action>>,
    /// For each member, whether other functions can tail-call it through the runtime.
    pub open: Vec<bool>,
    /// For each member, whether it invokes a macro that may expand to a marker.
    pub has_macros: Vec<bool>,
    pub units: Vec<Unit>,
    /// Only a macro's expansion can still show that this function calls itself.
    pub needs_hidden_jump: bool,
    pub errors: Vec<syn::Error>,
}

/// What is known before any decision is made.
struct Facts<'a> {
    group: &'a Group,
    surveys: Vec<Survey>,
    needs: Vec<Needs>,
    open: Vec<bool>,
}

pub fn plan(group: &Group) -> Plan {
    let mut errors = item_errors(group);
    let can_be_open = group.open && !matches!(group.home, Home::Associated);
    let open =
        group.members.iter().map(|member| can_be_open && why_closed(member).is_none()).collect();
    let resolver = Resolver::new(group);
    let mut facts = Facts {
        group,
        surveys: group
            .members
            .iter()
            .map(|member| survey::survey(group, &resolver, member))
            .collect(),
        needs: group.members.iter().map(Needs::of).collect(),
        open,
    };
    cycles::settle_namesakes(&mut facts);
    let cycles = Cycles::find(&facts);
    let (actions, call_errors) = decide::actions(&facts, &cycles);
    if errors.is_empty() {
        errors = call_errors;
    }
    let units = units::units(&facts, &cycles, &actions);
    // A step runs its body as an `async` block, where the compiler would accept these.
    let in_steps = units.iter().filter(|unit| unit.leaves).flat_map(|unit| &unit.members);
    errors.extend(
        in_steps
            .flat_map(|&member| &facts.surveys[member].awaits)
            .map(|&keyword| diagnostics::await_in_open_function(keyword)),
    );
    let has_macros: Vec<bool> = facts.surveys.iter().map(|survey| survey.has_macros).collect();

    let is_idle = !group.open
        && errors.is_empty()
        && !cycles.any
        && !facts.surveys.iter().any(|survey| survey.malformed);
    let needs_hidden_jump = is_idle && group.home.is_lone() && has_macros[0];
    if is_idle && !needs_hidden_jump {
        errors.push(diagnostics::nothing_to_guarantee(group));
    }
    Plan { actions, open: facts.open, has_macros, units, needs_hidden_jump, errors }
}

/// What keeps the item from being open, whatever its bodies do.
fn item_errors(group: &Group) -> Vec<syn::Error> {
    let members = group.members.iter();
    let mut errors: Vec<_> = match &group.home {
        _ if !group.open => return Vec::new(),
        Home::Associated => members.clone().map(diagnostics::lone_method).collect(),
        Home::Free | Home::Closure => (members.clone())
            .filter_map(|member| Some(diagnostics::cannot_be_open(member, why_closed(member)?)))
            .collect(),
        Home::Impl(header) if header.trait_path.is_some() => {
            header.invocations.iter().map(diagnostics::macro_in_open_impl).collect()
        }
        _ => Vec::new(),
    };
    let capitalised = members.filter(|member| syntax::is_capitalised(member.ident()));
    errors.extend(
        capitalised.filter(|_| group.home.has_free_members()).map(diagnostics::capitalised_name),
    );
    errors
}
