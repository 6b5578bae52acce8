//! The macros that users write inside function bodies. Each passes `$crate` on, so that they work
//! when the dependency is renamed.

/// Leaves a marked function by a tail call, or is a compile error.
///
/// Like `return`, it works in any statement or branch. It cannot be a whole operand, as in
/// `Some(tail!(f(x)))` or `let y = tail!(f(x));`, since the code around it would never run.
///
/// A call in [tail position](crate#tail-positions) does not need it, unless the call is:
///
/// - through a function value;
/// - to an open method or `Type::function` outside the marked block;
/// - in a group, to a method on another receiver than `self`;
/// - in the scope of a [guard](crate#drop-order);
/// - inside a macro, where the attribute cannot see it.
///
/// ```
/// use tailcall_runtime::{tail, tail_recursive};
///
/// macro_rules! or_skip {
///     ($parsed:expr, $rest:expr) => {
///         match $parsed {
///             Ok(number) => number,
///             Err(_) => tail!(first_number($rest)),
///         }
///     };
/// }
///
/// #[tail_recursive]
/// fn first_number(words: &[&str]) -> Option<u32> {
///     let (word, rest) = words.split_first()?;
///     Some(or_skip!(word.parse(), rest))
/// }
///
/// assert_eq!(first_number(&["route", "66"]), Some(66));
/// ```
///
/// Inside a macro or a [`tail_fn!`](crate::tail_fn) closure, a bare name is taken for a member of
/// the group or a function value. Name any other open function by a path: `tail!(self::trap(vm))`.
#[macro_export]
macro_rules! tail {
    (@ $expanded:expr) => { $expanded };
    ($($call:tt)*) => { $crate::internal::expand_tail! { $crate; $($call)* } };
}

/// Makes an ordinary call, on the stack, where a marked function would refuse one.
///
/// The call is no part of any cycle, and may borrow the caller's locals. Outside a marked function
/// the marker does nothing.
///
/// ```
/// use tailcall_runtime::{non_tail, tail_recursive};
///
/// #[tail_recursive]
/// fn ackermann(m: u64, n: u64) -> u64 {
///     match (m, n) {
///         (0, _) => n + 1,
///         (_, 0) => ackermann(m - 1, 1),
///         _ => ackermann(m - 1, non_tail!(ackermann(m, n - 1))),
///     }
/// }
///
/// assert_eq!(ackermann(2, 3), 9);
/// ```
#[macro_export]
macro_rules! non_tail {
    (@ $expanded:expr) => { $expanded };
    ($($call:tt)*) => { $crate::internal::expand_non_tail! { $crate; $($call)* } };
}

/// Makes a [function value](crate::trampoline#function-values) of an open function or a closure.
///
/// A path may have generic arguments, as in `tail_fn!(push::<1>)`. The value is `unsafe` or
/// `extern` if the function is, and its alias has to say the same.
///
/// A closure captures as any closure does, and its body follows the rules of an
/// [open function](crate::trampoline#open-functions). It cannot tell a captured name from a
/// function's, so call a captured function value with [`tail!`], and a captured ordinary closure
/// with [`non_tail!`].
///
/// ```
/// use tailcall_runtime::{tail, tail_fn, trampoline};
///
/// #[trampoline]
/// type Then = dyn FnOnce(u64) -> u64;
///
/// #[trampoline]
/// fn sum_to(n: u64, then: Box<Then>) -> u64 {
///     if n == 0 {
///         tail!(then(0))
///     } else {
///         sum_to(n - 1, Box::new(tail_fn!(move |sum| tail!(then(sum + n)))))
///     }
/// }
///
/// assert_eq!(sum_to(100_000, Box::new(tail_fn!(|sum| sum))), 5_000_050_000);
/// ```
#[macro_export]
macro_rules! tail_fn {
    ($($function:tt)*) => { $crate::internal::expand_tail_fn! { $crate; $($function)* } };
}

/// Receives a marker that no marked function does.
#[doc(hidden)]
#[macro_export]
macro_rules! __tailcall_outside {
    (non_tail $name:tt $($call:tt)*) => { $($call)* };
    (tail $name:tt $call:tt $error:tt) => { $error };
}
