//! Reads the stack pointer.

/// Whether [`stack_pointer`] gives one.
pub(crate) const HAS_STACK_POINTER: bool = cfg!(all(
    any(target_arch = "x86_64", target_arch = "aarch64"),
    target_pointer_width = "64",
    not(any(miri, feature = "count-calls"))
));

/// The stack pointer, on the targets where we can read it.
///
/// The address of a local would do as well, but it escapes, and LLVM then keeps a call a call.
#[inline(always)]
pub(crate) fn stack_pointer() -> Option<usize> {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    if HAS_STACK_POINTER {
        let address: u64;
        // SAFETY: the instruction copies one register to another, as its options declare.
        unsafe {
            #[cfg(target_arch = "x86_64")]
            core::arch::asm!("mov {}, rsp", out(reg) address, options(nomem, nostack, preserves_flags));
            #[cfg(target_arch = "aarch64")]
            core::arch::asm!("mov {}, sp", out(reg) address, options(nomem, nostack, preserves_flags));
        }
        return Some(address as usize);
    }
    None
}
