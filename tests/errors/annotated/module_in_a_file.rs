//! The first message is rustc's own, which it gives for any attribute on such a module.
#[tailcall_runtime::trampoline]
mod elsewhere; //~ in proc macro input //~ cannot see inside a module

fn main() {}
