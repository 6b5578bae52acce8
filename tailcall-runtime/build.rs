//! Tells the runtime whether it is optimised, which `debug_assertions` does not.
//!
//! A tail call becomes a jump only if the driver's code is inlined. With no optimiser it never
//! does, and a copy of that code at each call would only slow the build.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(unoptimised)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level == "0") {
        println!("cargo::rustc-cfg=unoptimised");
    }
}
