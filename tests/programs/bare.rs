//! Every form as a WebAssembly module. It has no allocator, so it links only if nothing needs one.

#![no_std]

#[path = "main.rs"]
mod every_form;

#[unsafe(no_mangle)]
extern "C" fn run() {
    every_form::main();
}

#[panic_handler]
fn trap(_: &core::panic::PanicInfo<'_>) -> ! {
    core::arch::wasm32::unreachable()
}
