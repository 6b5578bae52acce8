//! What we know by name about the standard library and a few well-known macros.

/// Standard macros whose arguments are expressions, evaluated where the macro is called.
pub const EXPRESSION_MACROS: &[&str] = &[
    "assert",
    "assert_eq",
    "assert_ne",
    "dbg",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "eprint",
    "eprintln",
    "format",
    "format_args",
    "matches",
    "panic",
    "pin",
    "print",
    "println",
    "todo",
    "unimplemented",
    "unreachable",
    "vec",
    "write",
    "writeln",
];

/// Macros that run none of their arguments as part of this function.
pub const INERT_MACROS: &[&str] = &[
    "cfg",
    "column",
    "compile_error",
    "concat",
    "env",
    "file",
    "include_bytes",
    "include_str",
    "line",
    "module_path",
    "option_env",
    "stringify",
    "tail_fn",
    "thread_local",
];

/// Error and logging macros, which are common at the end of a function and seldom hide a jump.
pub const REPORTING_MACROS: &[&str] =
    &["anyhow", "bail", "debug", "ensure", "error", "info", "log", "trace", "warn"];

/// Functions of the standard library that programs call through an import, by their module.
const FUNCTIONS: &[(&str, &str, &str)] = &[
    (
        "core",
        "mem",
        "align_of align_of_val discriminant drop forget needs_drop replace size_of size_of_val swap take transmute transmute_copy zeroed",
    ),
    ("core", "cmp", "max max_by max_by_key min min_by min_by_key"),
    ("core", "convert", "identity"),
    ("core", "hint", "black_box spin_loop unreachable_unchecked"),
    ("core", "str", "from_utf8 from_utf8_mut from_utf8_unchecked"),
    ("core", "char", "from_digit from_u32"),
    ("core", "iter", "empty from_fn once repeat repeat_n repeat_with successors zip"),
    ("core", "array", "from_fn from_mut from_ref"),
    ("core", "slice", "from_mut from_raw_parts from_raw_parts_mut from_ref"),
    (
        "core",
        "ptr",
        "copy copy_nonoverlapping eq null null_mut read read_unaligned replace swap write",
    ),
    ("core", "any", "type_name type_name_of_val"),
    (
        "std",
        "fs",
        "canonicalize copy create_dir_all metadata read read_dir read_to_string remove_file rename write",
    ),
    ("std", "io", "copy read_to_string stderr stdin stdout"),
    ("std", "env", "args current_dir var var_os"),
    ("std", "process", "abort exit"),
    ("std", "thread", "sleep spawn yield_now"),
    ("std", "panic", "catch_unwind panic_any resume_unwind"),
];

/// The crate and module of a standard function that `module::name`, or a bare `name`, may be.
pub fn std_function(module: Option<&str>, name: &str) -> Option<(&'static str, &'static str)> {
    FUNCTIONS
        .iter()
        .find(|(_, home, names)| {
            module.is_none_or(|module| module == *home)
                && names.split(' ').any(|known| known == name)
        })
        .map(|&(root, home, _)| (root, home))
}

pub fn is_std_root(name: &str) -> bool {
    matches!(name, "std" | "core" | "alloc")
}
