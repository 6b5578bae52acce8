//! What we know by name about the standard library and a few well-known macros.

use crate::model::{syntax, types};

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
    ("core", "mem", "align_of align_of_val discriminant drop forget needs_drop replace"),
    ("core", "mem", "size_of size_of_val swap take transmute transmute_copy zeroed"),
    ("core", "cmp", "max max_by max_by_key min min_by min_by_key"),
    ("core", "convert", "identity"),
    ("core", "hint", "black_box spin_loop unreachable_unchecked"),
    ("core", "str", "from_utf8 from_utf8_mut from_utf8_unchecked"),
    ("core", "iter", "empty from_fn once once_with repeat repeat_n repeat_with successors zip"),
    ("core", "array", "from_fn from_mut from_ref"),
    ("core", "slice", "from_mut from_raw_parts from_raw_parts_mut from_ref"),
    ("core", "char", "decode_utf16 from_digit from_u32"),
    ("core", "any", "type_name type_name_of_val"),
    ("core", "future", "pending poll_fn ready"),
    ("std", "fs", "canonicalize copy create_dir create_dir_all exists hard_link metadata read"),
    ("std", "fs", "read_dir read_link read_to_string remove_dir remove_dir_all remove_file"),
    ("std", "fs", "rename set_permissions symlink_metadata write"),
    ("std", "io", "copy empty read_to_string repeat sink stderr stdin stdout"),
    ("std", "env", "args args_os current_dir current_exe set_current_dir temp_dir var var_os vars"),
    ("std", "process", "abort exit id"),
    ("std", "thread", "available_parallelism current panicking park scope sleep spawn yield_now"),
    ("std", "panic", "catch_unwind panic_any resume_unwind"),
    ("std", "fmt", "format write"),
    ("core", "ptr", "addr_eq copy copy_nonoverlapping drop_in_place eq null null_mut read"),
    ("core", "ptr", "read_unaligned read_volatile replace swap write write_bytes"),
    ("core", "ptr", "write_unaligned write_volatile"),
];

/// The crate and module of a standard function that `module::name`, or a bare `name`, may be.
pub fn std_function(path: &syn::Path) -> Option<(&'static str, &'static str)> {
    let names = syntax::segment_names(path);
    let (module, name) = match &names[..] {
        [name] => (None, name),
        [module, name] => (Some(module), name),
        _ => return None,
    };
    FUNCTIONS
        .iter()
        .find(|(_, home, names)| {
            module.is_none_or(|module| module == home)
                && names.split(' ').any(|known| known == name)
        })
        .map(|&(root, home, _)| (root, home))
}

/// Whether a path is spelled from the root of `std`, `core` or `alloc`. A user's module may be
/// called `alloc` too, but the real one has its functions in these submodules.
pub fn is_std_path(names: &[String]) -> bool {
    match names {
        [root, module, _, ..] if root == "alloc" => {
            "alloc borrow boxed collections ffi fmt rc slice str string sync vec"
                .split(' ')
                .any(|known| known == module)
        }
        [root, _, _, ..] => root == "std" || root == "core",
        _ => false,
    }
}

/// A type that would pass for a module in `name::function(..)`.
pub fn is_lower_case_type(name: &str) -> bool {
    let c_types =
        "char schar uchar short ushort int uint long ulong longlong ulonglong float double";
    types::is_primitive_name(name)
        || name.strip_prefix("c_").is_some_and(|rest| c_types.split(' ').any(|known| known == rest))
}

/// Whether importing `name` alone would also find a type, crate, tool or attribute, and fail.
pub fn is_built_in(name: &str) -> bool {
    let others = "f16 f128 core std clippy diagnostic miri rust_analyzer rustfmt bench cfg";
    types::is_primitive_name(name) || others.split(' ').any(|known| known == name)
}
