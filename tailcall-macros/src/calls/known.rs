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
    "thread_local",
];

/// Error and logging macros, which are common at the end of a function and seldom hide a jump.
pub const REPORTING_MACROS: &[&str] =
    &["anyhow", "bail", "debug", "ensure", "error", "info", "log", "trace", "warn"];

/// The functions of the standard library, by module. An import hides where a name comes from.
const FUNCTIONS: &[(&str, &str)] = &[
    ("core::mem", "align_of align_of_val discriminant drop forget needs_drop replace size_of"),
    ("core::mem", "size_of_val swap take transmute transmute_copy zeroed"),
    ("core::cmp", "max max_by max_by_key min min_by min_by_key"),
    ("core::convert", "identity"),
    ("core::hint", "assert_unchecked black_box cold_path select_unpredictable spin_loop"),
    ("core::hint", "unreachable_unchecked"),
    ("core::str", "from_utf8 from_utf8_mut from_utf8_unchecked from_utf8_unchecked_mut"),
    ("core::iter", "chain empty from_fn once once_with repeat repeat_n repeat_with successors zip"),
    ("core::array", "from_fn from_mut from_ref repeat"),
    ("core::slice", "from_mut from_raw_parts from_raw_parts_mut from_ref"),
    ("core::char", "decode_utf16 from_digit from_u32 from_u32_unchecked"),
    ("core::ascii", "escape_default"),
    ("core::any", "type_name type_name_of_val"),
    ("core::future", "pending poll_fn ready"),
    ("core::sync::atomic", "compiler_fence fence"),
    ("std::alloc", "alloc alloc_zeroed dealloc handle_alloc_error realloc"),
    ("std::fs", "canonicalize copy create_dir create_dir_all exists hard_link metadata read"),
    ("std::fs", "read_dir read_link read_to_string remove_dir remove_dir_all remove_file rename"),
    ("std::fs", "set_permissions symlink_metadata write"),
    ("std::io", "copy empty pipe read_to_string repeat sink stderr stdin stdout"),
    ("std::env", "args args_os current_dir current_exe home_dir join_paths remove_var"),
    ("std::env", "set_current_dir set_var split_paths temp_dir var var_os vars vars_os"),
    ("std::path", "absolute is_separator"),
    ("std::process", "abort exit id"),
    ("std::thread", "available_parallelism current panicking park park_timeout scope sleep spawn"),
    ("std::thread", "yield_now"),
    ("std::panic", "catch_unwind panic_any resume_unwind set_hook take_hook"),
    ("std::fmt", "format write"),
    ("std::str", "from_boxed_utf8_unchecked"),
    ("std::sync::mpsc", "channel sync_channel"),
    ("std::os::unix::fs", "chown chroot fchown lchown symlink"),
    ("core::ptr", "addr_eq copy copy_nonoverlapping dangling dangling_mut drop_in_place eq"),
    ("core::ptr", "fn_addr_eq from_mut from_ref hash null null_mut read read_unaligned"),
    ("core::ptr", "read_volatile replace slice_from_raw_parts slice_from_raw_parts_mut swap"),
    ("core::ptr", "swap_nonoverlapping with_exposed_provenance with_exposed_provenance_mut"),
    ("core::ptr", "without_provenance without_provenance_mut write write_bytes write_unaligned"),
    ("core::ptr", "write_volatile"),
];

/// The module of a standard function that `module::name`, or a bare `name`, may be.
pub fn std_module(path: &syn::Path) -> Option<&'static str> {
    let names = syntax::segment_names(path);
    let (module, name) = match &names[..] {
        [name] => (String::new(), name),
        [module, name] => (format!("::{module}"), name),
        _ => return None,
    };
    let mut homes = FUNCTIONS.iter().filter(|(home, _)| home.ends_with(&module));
    homes.find(|(_, names)| has_word(names, name)).map(|&(home, _)| home)
}

/// Whether a path is spelled as if from the root of `std`, `core` or `alloc`.
pub fn is_std_path(path: &syn::Path) -> bool {
    path.segments.len() > 2 && has_word("std core alloc", &syntax::name(&path.segments[0].ident))
}

/// The standard traits with a method of this name, which `&` or `Box` passes on to what it holds.
pub fn forwarding_traits(method: &str) -> Option<&'static str> {
    let traits = [
        ("Debug Display", "fmt"),
        ("Iterator", "next nth size_hint"),
        ("DoubleEndedIterator", "next_back nth_back"),
        ("PartialEq", "eq ne"),
        ("PartialOrd", "partial_cmp"),
        ("Ord", "cmp"),
        ("Hash", "hash"),
    ];
    traits.into_iter().find(|(_, methods)| has_word(methods, method)).map(|(name, _)| name)
}

fn has_word(words: &str, wanted: &str) -> bool {
    words.split(' ').any(|word| word == wanted)
}

/// A type that would pass for a module in `name::function(..)`.
pub fn is_lower_case_type(name: &str) -> bool {
    let c_types =
        "char schar uchar short ushort int uint long ulong longlong ulonglong float double";
    types::is_primitive_name(name)
        || name.strip_prefix("c_").is_some_and(|rest| has_word(c_types, rest))
}

/// Whether importing `name` alone would also find a type, crate, tool or attribute, and fail.
pub fn is_built_in(name: &str) -> bool {
    let others = "f16 f128 core std clippy diagnostic miri rust_analyzer rustfmt bench cfg";
    types::is_primitive_name(name) || has_word(others, name)
}
