//! Every message that the macros report. Those that need types are in the runtime's `proofs`.
//!
//! A fix is offered only where following it keeps the program's meaning.

use proc_macro2::{Ident, Span};
use quote::ToTokens;
use syn::{BinOp, Error};

const USE_THE_STACK: &str = "wrap the call in `non_tail!(..)` to use the stack on purpose";

const GO_DEEP: &str = "use `#[deep_recursive]` in place of this attribute, and any recursion can go \
    deep; if there are tail calls too, keep both and wrap this call in `non_tail!(..)`";

/// What still runs after an expression.
#[derive(Clone, Copy)]
pub enum Work {
    Operator(BinOp),
    Try,
    /// Only an `Ok(..)` or a `Some(..)`.
    Wrapping,
    /// A `?`, and then only an `Ok(..)` or a `Some(..)` that undoes it.
    Rewrapping,
    Method,
    Argument,
    Binding,
    Branch,
    Statements,
    Loop,
    Macro,
    Await,
    Expression,
    /// The expression belongs to a closure, an `async` block or a nested item.
    OtherBody(&'static str),
}

/// Why two members cannot be one function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mismatch {
    Async,
    Const,
    Generics,
    Output,
    TargetFeatures,
    TrackCaller,
}

/// Why a function cannot be open.
#[derive(Clone, Copy)]
pub enum Closed {
    Async,
    Const,
    OpaqueOutput,
    Attribute(&'static str),
    MoreParametersThan(usize),
}

pub fn at(tokens: impl ToTokens, problem: &str, fix: &str) -> Error {
    Error::new_spanned(tokens, format!("{problem}\nhelp: {fix}"))
}

pub fn at_attribute(problem: &str, fix: &str) -> Error {
    Error::new(Span::call_site(), format!("{problem}\nhelp: {fix}"))
}

// The attribute and its item.

pub fn unknown_option(mark: &str, option: &syn::Path) -> Error {
    let options = match mark {
        "trampoline" => "the options are `open` and `crate = path`",
        _ => "the only option is `crate = path`",
    };
    at(option, &format!("`#[{mark}]` has no option `{}`", option.to_token_stream()), options)
}

pub fn crate_needs_path(option: &syn::Path) -> Error {
    at(
        option,
        "`crate` needs the path of `tailcall-runtime`",
        "write it with no quotes, as in `crate = ::my_name`",
    )
}

pub fn not_a_function() -> Error {
    at_attribute(
        "`#[tail_recursive]` applies to a function with a body",
        "for functions that call each other, put `#[trampoline]` on their `mod` or `impl`",
    )
}

pub fn wrong_item() -> Error {
    at_attribute(
        "`#[trampoline]` applies to a function with a body, an inline `mod`, an `impl`, a trait or a type alias",
        "move it to the `impl` or `mod` that holds the functions",
    )
}

pub fn too_deep(limit: usize) -> Error {
    at_attribute(
        &format!("brackets cannot nest more than {limit} deep under this attribute"),
        "move the inner part to a function of its own",
    )
}

pub fn module_in_a_file(module: &Ident) -> Error {
    at(
        module,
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

pub fn lone_method(function: &Ident) -> Error {
    at(
        function,
        "`#[trampoline]` cannot make one function of an `impl` or a trait open",
        "put `#[trampoline(open)]` on the whole `impl`, or use `#[tail_recursive]` if it calls only itself",
    )
}

pub fn cannot_be_open(function: &Ident, reason: Closed) -> Error {
    let what = match reason {
        Closed::Async => "be `async`".to_owned(),
        Closed::Const => "be `const`".to_owned(),
        Closed::OpaqueOutput => "return `impl Trait`".to_owned(),
        Closed::Attribute(name) => format!("have `#[{name}]`"),
        Closed::MoreParametersThan(limit) => format!("have more than {limit} parameters"),
    };
    at(
        function,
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

pub fn capitalised_name(function: &Ident) -> Error {
    at(
        function,
        "an open function's name cannot start with a capital, since a call of it would look like a constructor",
        "give it a lower-case name",
    )
}

pub fn no_self_call(function: &Ident) -> Error {
    at_attribute(
        &format!("`#[tail_recursive]` found no tail call of `{function}` to itself"),
        "in an `impl`, write a self-call as `self.name(..)` or `Self::name(..)`; for recursion that is not in tail position, use `#[deep_recursive]` in place of this attribute",
    )
}

pub fn no_cycle() -> Error {
    at_attribute(
        "`#[trampoline]` found no cycle of calls among these functions",
        "write `tail!(..)` around a call on another receiver, or `#[trampoline(open)]` if the cycle goes through other code",
    )
}

pub fn macro_among_members(name: &Ident, user: &Ident) -> Error {
    at(
        name,
        &format!(
            "`{user}` would see this `{name}!`, because it shares a loop with a function below"
        ),
        "give this macro another name",
    )
}

pub fn location_in_shared_loop(member: &Ident) -> Error {
    at(
        member,
        "`Location::caller()` would not see a `#[track_caller]` of the trait, because this method shares a loop",
        "pass a `&'static Location` as a parameter",
    )
}

// Calls.

pub fn not_in_tail_position(
    call: impl ToTokens,
    callee: &Ident,
    work: Work,
    recursive: bool,
) -> Error {
    let after = match work {
        Work::Operator(operator) => {
            &format!("`{}` still runs after it", operator.to_token_stream())
        }
        Work::Try | Work::Rewrapping => "`?` still runs after it",
        Work::Method => "a method is still called on its result",
        Work::Argument => "its result is still passed to another call",
        Work::Macro => "its result is still passed to a macro",
        Work::Expression => "the expression around it still runs",
        Work::Binding => "its result is still stored",
        Work::Branch => "a branch still depends on its result",
        Work::Statements | Work::Wrapping => "more of the function still runs after it",
        Work::Loop => "the loop around it goes on",
        Work::Await => "the function goes on after the `.await`",
        Work::OtherBody(body) => &format!("it is inside {body}, which returns to its own caller"),
    };
    let fix = match work {
        Work::Rewrapping => {
            "only `Ok(..)` or `Some(..)` follows, so write `return f(x)` for `f(x)?`; or "
        }
        Work::OtherBody("a closure") => {
            "write a `match` in place of a combinator such as `map_or` or `is_some_and`; or "
        }
        _ => "",
    };
    let (kind, otherwise) = if recursive {
        ("recursive call to", GO_DEEP)
    } else {
        ("call to the open function", USE_THE_STACK)
    };
    at(
        call,
        &format!("this {kind} `{callee}` is not in tail position: {after}"),
        &format!("{fix}{otherwise}"),
    )
}

pub fn not_awaited(call: impl ToTokens, callee: &Ident) -> Error {
    at(
        call,
        &format!(
            "this recursive call to `{callee}` is not in tail position: its future is not awaited here"
        ),
        "make the caller `async`, and end it with `.await` on the call",
    )
}

pub fn tail_as_operand(call: impl ToTokens) -> Error {
    at(
        call,
        "`tail!` leaves the function, so the expression around it would never run",
        "remove that expression if it is not needed, or make an ordinary call under `#[deep_recursive]`",
    )
}

pub fn used_as_value(path: impl ToTokens, callee: &Ident) -> Error {
    at(
        path,
        &format!("`{callee}` is passed as a value here, so the calls to it would use the stack"),
        "write a `match` in place of a combinator, or use `#[deep_recursive]` in place of this attribute; if there are tail calls too, keep both and pass `|x| non_tail!(f(x))`",
    )
}

pub fn through_item(item: &Ident, callee: &Ident) -> Error {
    at(
        item,
        &format!(
            "`{item}` may lead back here through `{callee}`, which an item of this module names, and that would use the stack"
        ),
        &format!(
            "call `{callee}` by its name, make the table one of `tail_fn!` values, or {USE_THE_STACK}"
        ),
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

pub fn other_generics(call: impl ToTokens, callee: &Ident) -> Error {
    at(
        call,
        &format!(
            "this calls `{callee}` with other generic arguments, which is another function and cannot be a jump"
        ),
        &format!("make it open with `#[trampoline]` or `#[trampoline(open)]`, or {USE_THE_STACK}"),
    )
}

pub fn cannot_share(
    call: impl ToTokens,
    caller: &Ident,
    callee: &Ident,
    mismatch: Mismatch,
) -> Error {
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
        Mismatch::TrackCaller => ("one of them is `#[track_caller]`", "remove that attribute"),
    };
    at(call, &format!("`{caller}` and `{callee}` cannot share a loop: {why}"), fix)
}

pub fn tracks_caller(attribute: impl ToTokens) -> Error {
    at(
        attribute,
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

pub fn macro_jump_refused(call: impl ToTokens) -> Error {
    at(
        call,
        "this `tail!` is inside a macro, and its callee is not in the loop of the function that uses the macro",
        "give the macro the callee's name as an argument and make every call on the cycle a tail call, or make the functions open and name the callee by a path",
    )
}

pub fn tail_to_std(call: impl ToTokens) -> Error {
    at(
        call,
        "`tail!` cannot guarantee a call to the standard library, which is not open",
        "write `return` for an ordinary call",
    )
}

pub fn too_many_arguments(call: impl ToTokens, limit: usize) -> Error {
    at(
        call,
        &format!("an open tail call cannot have more than {limit} arguments"),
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

pub fn marker_needs_call(name: &str, contents: impl ToTokens) -> Error {
    at(
        contents,
        &format!("`{name}!` takes exactly one call"),
        &format!("put it directly around the call, as in `{name}!(f(x))`"),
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
        "`#[trampoline]` on a type alias needs a `fn(..)`, `dyn Fn(..)`, `dyn FnMut(..)` or `dyn FnOnce(..)`",
        "write the function type out in this alias, or put the attribute on the alias that does",
    )
}

pub fn unsupported_abi(ty: impl ToTokens) -> Error {
    at(
        ty,
        "an open function value cannot have this ABI with these parameters",
        "use `C`, `C-unwind`, `system`, `sysv64` or `win64` with at most 16 parameters and no `...`, or remove `extern`",
    )
}
