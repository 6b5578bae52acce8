//! Builds one program with a cap on rustc's memory, and runs it on a small stack.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::sync::{Mutex, PoisonError};
use tailcall_tests::package::{Build, Package, RUNTIME};

/// 3 GiB. A limit on data leaves out the address space that the allocator only reserves.
const WITH_CAPPED_MEMORY: &str = "#!/bin/sh\nulimit -d 3145728 && exec \"$@\"\n";

/// A thread that starts a process while another writes the script would keep the script busy.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

/// A debug build of a program that has `items`, and prints `expression`.
pub fn build(name: &str, items: &str, expression: &str) -> Build {
    let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    let package =
        Package::new(concat!(env!("CARGO_TARGET_TMPDIR"), "/limits"), name, 2024, RUNTIME);
    package.write("capped", WITH_CAPPED_MEMORY);
    fs::set_permissions(package.path("capped"), Permissions::from_mode(0o755)).unwrap();
    let source = format!(
        "#![allow(warnings)]
        use tailcall_runtime::{{tail_recursive, trampoline}};
        {items}
        fn main() {{
            let thread = std::thread::Builder::new().stack_size(1 << 20).spawn(|| {expression});
            print!(\"{{}}\", thread.unwrap().join().unwrap());
        }}"
    );
    let mut cargo = package.cargo("build");
    package.build_with(cargo.env("RUSTC_WORKSPACE_WRAPPER", package.path("capped")), &source)
}

pub fn assert_prints(build: &Build, expected: u64) {
    let run = build.program().output().unwrap();
    assert!(run.status.success(), "{}\n{}", run.status, String::from_utf8_lossy(&run.stderr));
    assert_eq!(String::from_utf8_lossy(&run.stdout), expected.to_string());
}
