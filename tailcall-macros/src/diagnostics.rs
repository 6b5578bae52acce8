//! Every message that the macros report. Those that need types are in the runtime's `rules`.

use crate::analysis::{Closed, MAX_OPEN_ARITY, Mismatch, Position, Work};
use crate::model::{Function, Group, Mark, Marker, syntax};
use proc_macro2::{Ident, Span};
use quote::ToTokens;
use syn::Error;

const USE_THE_STACK: &str = "wrap the call in `non_tail!(..)` to use the stack on purpose";

fn at(tokens: impl ToTokens, problem: &str, fix: &str) -> Error {
    Error::new_spanned(tokens, format!("{problem}\nhelp: {fix}"))
}

fn at_attribute(problem: &str, fix: &str) -> Error {
    Error::new(Span::call_site(), format!("{problem}\nhelp: {fix}"))
}

// The attribute and its item.

pub fn unknown_option(mark: Mark, option: &syn::Path) -> Error {
    let options = match mark {
        Mark::TailRecursive => "the only option is `crate = path`",
        Mark::Trampoline => "the options are `open` and `crate = path`",
    };
    at(option, &format!("`#[{}]` has no option `{}`", mark.name(), syntax::text(option)), options)
}

pub fn crate_needs_path(option: &syn::Path) -> Error {
    at(
        option,
        "`crate` needs the path of `tailcall-runtime`",
        "write it with no quotes, as in `crate = ::my_name`",
    )
}

pub fn wrong_item(mark: Mark) -> Error {
    match mark {
        Mark::TailRecursive => at_attribute(
            "`#[tail_recursive]` applies to a function with a body",
            "for functions that call each other, put `#[trampoline]` on their `mod` or `impl`",
        ),
        Mark::Trampoline => at_attribute(
            "`#[trampoline]` applies to a function with a body, an inline `mod`, an `impl`, a trait or a type alias",
            "move it to the `impl` or `mod` that holds the functions",
        ),
    }
}

pub fn module_in_a_file(module: &syn::ItemMod) -> Error {
    at(
        &module.ident,
        "`#[trampoline]` cannot see inside a module that is in another file",
        "write the module inline, as `mod name { .. }`, or mark each of its functions `#[trampoline]`",
    )
}

pub fn closed_trait() -> Error {
    at_attribute(
        "a trait cannot be a closed group, because its methods may be overridden",
        "write `#[trampoline(open)]` on the trait and on each of its impls",
    )
}

pub fn lone_method(function: &Function) -> Error {
    at(
        function.ident(),
        "`#[trampoline]` cannot make one function of an `impl` or a trait open",
        "put `#[trampoline(open)]` on the whole `impl`, or use `#[tail_recursive]` if it calls only itself",
    )
}

pub fn cannot_be_open(function: &Function, reason: Closed) -> Error {
    let what = match reason {
        Closed::Async => "be `async`".to_owned(),
        Closed::Const => "be `const`".to_owned(),
        Closed::OpaqueOutput => "return `impl Trait`".to_owned(),
        Closed::Attribute(name) => format!("have `#[{name}]`"),
        Closed::TooManyParameters => format!("have more than {MAX_OPEN_ARITY} parameters"),
    };
    at(
        function.ident(),
        &format!("an open function cannot {what}"),
        "use `#[tail_recursive]` if it calls only itself, or put the functions in a `mod` or an `impl` marked `#[trampoline]`",
    )
}

pub fn macro_in_open_impl(invocation: &syn::Macro) -> Error {
    at(
        &invocation.path,
        "`#[trampoline(open)]` cannot see the methods that this macro may add, so tail calls would miss them",
        "write the items out here, or have the macro generate the whole marked `impl`",
    )
}

pub fn capitalised_name(function: &Function) -> Error {
    at(
        function.ident(),
        "an open function's name cannot start with a capital, since a call of it would look like a constructor",
        "give it a lower-case name",
    )
}

pub fn nothing_to_guarantee(group: &Group) -> Error {
    if group.home.is_lone() {
        at_attribute(
            &format!(
                "`#[tail_recursive]` found no tail call of `{}` to itself",
                group.members[0].ident()
            ),
            "in an `impl`, write a self-call as `self.name(..)` or `Self::name(..)`; otherwise remove the attribute",
        )
    } else {
        at_attribute(
            "`#[trampoline]` found no cycle of calls among these functions",
            "write `tail!(..)` around a call on another receiver, or `#[trampoline(open)]` if the cycle goes through other code",
        )
    }
}

// Calls.

pub fn not_in_tail_position(
    call: impl ToTokens,
    callee: &Function,
    position: Position,
    recursive: bool,
) -> Error {
    const ACCUMULATE: &str = "pass the partial result down in an accumulator parameter";
    const MAKE_LAST: &str = "make the call the last thing that the function does";
    let (after, fix) = match position {
        Position::Before(Work::Operator(operator)) => {
            (format!("`{}` still runs after it", syntax::text(&operator)), ACCUMULATE)
        }
        Position::Before(Work::Try) => (
            "`?` still runs after it".into(),
            "return the call's result as it is: `f(x)`, not `Ok(f(x)?)`",
        ),
        Position::Before(Work::Method) => {
            ("a method is still called on its result".into(), ACCUMULATE)
        }
        Position::Before(Work::Argument) => {
            ("its result is still passed to another call".into(), ACCUMULATE)
        }
        Position::Before(Work::Macro) => {
            ("its result is still passed to a macro".into(), ACCUMULATE)
        }
        Position::Before(Work::Expression) => {
            ("the expression around it still runs".into(), ACCUMULATE)
        }
        Position::Before(Work::Binding) => {
            ("its result is still stored".into(), "return the call itself")
        }
        Position::Before(Work::Branch) => {
            ("a branch still depends on its result".into(), MAKE_LAST)
        }
        Position::Before(Work::Statements) => {
            ("more of the function still runs after it".into(), "write `return` before it")
        }
        Position::Before(Work::Await) => {
            ("the function goes on after the `.await`".into(), MAKE_LAST)
        }
        Position::Before(Work::OtherBody(body)) => (
            format!("it is inside {body}, which returns to its own caller"),
            "move it out, with `match` or `?` in place of a combinator",
        ),
        Position::Tail(_) if callee.is_async() => {
            ("its future is not awaited here".into(), "end the function with `.await` on the call")
        }
        Position::Tail(_) => {
            ("its result is still dropped or awaited".into(), "return the call's result as it is")
        }
    };
    let kind = if recursive { "recursive call to" } else { "call to the open function" };
    at(
        call,
        &format!("this {kind} `{}` is not in tail position: {after}", callee.ident()),
        &format!("{fix}, or {USE_THE_STACK}"),
    )
}

pub fn used_as_value(path: impl ToTokens, callee: &Function) -> Error {
    at(
        path,
        &format!(
            "`{}` is passed as a value here, so the calls to it would use the stack",
            callee.ident()
        ),
        "call it directly in tail position, or write `|x| non_tail!(f(x))` to use the stack on purpose",
    )
}

pub fn under_guard(call: impl ToTokens, guard: &Ident) -> Error {
    at(
        call,
        &format!(
            "`{guard}` would be dropped before this tail call starts, and would no longer cover it"
        ),
        &format!("write `tail!(..)` around the call if that is meant, or {USE_THE_STACK}"),
    )
}

pub fn other_generics(call: impl ToTokens, callee: &Function) -> Error {
    at(
        call,
        &format!(
            "this calls `{}` with other generic arguments, which is another function and cannot be a jump",
            callee.ident()
        ),
        &format!("make it open with `#[trampoline]` or `#[trampoline(open)]`, or {USE_THE_STACK}"),
    )
}

pub fn cannot_share(
    call: impl ToTokens,
    caller: &Function,
    callee: &Function,
    mismatch: Mismatch,
) -> Error {
    const OPEN: &str = "write `#[trampoline(open)]`, whose members may differ";
    let (why, fix) = match mismatch {
        Mismatch::Async => (
            "only one of them is `async`",
            "make both `async`, or neither, as `#[trampoline(open)]` needs",
        ),
        Mismatch::Const => (
            "only one of them is `const`",
            "make both `const`, or neither, as `#[trampoline(open)]` needs",
        ),
        Mismatch::Generics => (
            "their type and const parameters differ",
            "give both the same ones by the same names, or write `#[trampoline(open)]`",
        ),
        Mismatch::Output => ("they return different types", "give both the same return type"),
        Mismatch::TargetFeatures => {
            ("their `#[target_feature]` attributes differ", "give both the same ones")
        }
        Mismatch::TrackCaller => ("one of them is `#[track_caller]`", OPEN),
    };
    at(
        call,
        &format!("`{}` and `{}` cannot share a loop: {why}", caller.ident(), callee.ident()),
        fix,
    )
}

pub fn tracks_caller(caller: &Function, callee: &Function) -> Error {
    at(
        [caller, callee]
            .into_iter()
            .find_map(|member| member.attrs_named(&["track_caller"]).next()),
        "`#[track_caller]` cannot be on a member of a cycle, whose calls become jumps with no call site",
        "remove it, or pass a `&'static Location` as a parameter",
    )
}

pub fn tail_in_other_body(call: impl ToTokens, body: &str) -> Error {
    at(
        call,
        &format!("`tail!` cannot leave the function from inside {body}"),
        "move the call out of it; a closure can make tail calls of its own inside `tail_fn!(..)`",
    )
}

pub fn leaves_closed_group(call: impl ToTokens, lone: bool) -> Error {
    if lone {
        at(
            call,
            "`tail!` in a `#[tail_recursive]` function can only call that function",
            "mark both functions `#[trampoline]`, or write `return` for an ordinary call",
        )
    } else {
        at(
            call,
            "`tail!` in a closed group can only call a member of the group",
            "write `#[trampoline(open)]` to reach other open functions, or `return` for an ordinary call",
        )
    }
}

pub fn hidden_jump_refused(call: impl ToTokens) -> Error {
    at(
        call,
        "this `tail!` is inside a macro, and its callee is not in the loop of the function that uses the macro",
        "give the macro the callee's name as an argument and make every call on the cycle a tail call, or make the functions open",
    )
}

pub fn tail_to_std(call: impl ToTokens) -> Error {
    at(
        call,
        "`tail!` cannot guarantee a call to the standard library, which is not open",
        "write `return` for an ordinary call",
    )
}

pub fn too_many_arguments(call: impl ToTokens) -> Error {
    at(
        call,
        &format!("an open tail call cannot have more than {MAX_OPEN_ARITY} arguments"),
        "group some of them in a struct",
    )
}

pub fn await_in_open_function(keyword: Span) -> Error {
    at(
        Ident::new("await", keyword),
        "`.await` needs an `async` function, and an open function cannot be one",
        "use `#[tail_recursive]` or a closed group",
    )
}

pub fn unknown_type(call: impl ToTokens) -> Error {
    at(
        call,
        "this may be a recursive call, and an `impl Trait` parameter keeps the compiler from telling",
        "write `Self::name(..)` if it is one, or wrap it in `non_tail!(..)` if it is not",
    )
}

// Markers and function values.

pub fn marker_needs_call(marker: Marker, contents: impl ToTokens) -> Error {
    let name = marker.name();
    at(
        contents,
        &format!("`{name}!` takes exactly one call"),
        &format!(
            "put it directly around the call, as in `{name}!(f(x))`, with any `?` or operator outside"
        ),
    )
}

pub fn tail_outside_marked_function(call: impl ToTokens) -> Error {
    at(
        call,
        "`tail!` works only in a marked function",
        "add `#[tail_recursive]` or `#[trampoline]` to the function, or write `return`",
    )
}

pub fn bad_function_value(contents: impl ToTokens) -> Error {
    at(
        contents,
        "`tail_fn!` takes the path of an open function, or a closure that is not `async`",
        "write `tail_fn!(name)` or `tail_fn!(move |x: u64| -> u64 { .. })`",
    )
}

pub fn bad_alias(ty: impl ToTokens) -> Error {
    at(
        ty,
        "`#[trampoline]` on a type alias needs a safe `fn(..)`, `dyn Fn(..)`, `dyn FnMut(..)` or `dyn FnOnce(..)`",
        "write the function type out in this alias, or put the attribute on the alias that does",
    )
}
