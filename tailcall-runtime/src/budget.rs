//! How far a chain may go by direct calls before it has to return to its driver.

pub(crate) use measure::Budget;

#[cfg(all(
    any(target_arch = "x86_64", target_arch = "aarch64"),
    target_pointer_width = "64",
    not(any(miri, feature = "count-calls"))
))]
mod measure {
    use core::arch::asm;
    use core::cell::Cell;

    const BYTES: usize = 4096;

    /// The lowest stack address from which a direct call is still allowed.
    pub(crate) struct Budget(Cell<usize>);

    impl Budget {
        #[inline(always)]
        pub(crate) fn new() -> Self {
            // Should this wrap, no direct call is ever allowed, which is slow but still bounded.
            Self(Cell::new(stack_pointer().wrapping_sub(BYTES)))
        }

        #[inline(always)]
        pub(crate) fn refill(&self) {
            self.0.set(Self::new().0.get());
        }

        #[inline(always)]
        pub(crate) fn exhaust(&self) {
            self.0.set(usize::MAX);
        }

        #[inline(always)]
        pub(crate) fn spend(&self) -> bool {
            stack_pointer() > self.0.get()
        }
    }

    /// The address of a local would do as well, but it escapes, and LLVM then keeps the call a call.
    #[inline(always)]
    fn stack_pointer() -> usize {
        let address;
        // SAFETY: the instruction copies one register to another, as its options declare.
        unsafe {
            #[cfg(target_arch = "x86_64")]
            asm!("mov {}, rsp", out(reg) address, options(nomem, nostack, preserves_flags));
            #[cfg(target_arch = "aarch64")]
            asm!("mov {}, sp", out(reg) address, options(nomem, nostack, preserves_flags));
        }
        address
    }
}

#[cfg(not(all(
    any(target_arch = "x86_64", target_arch = "aarch64"),
    target_pointer_width = "64",
    not(any(miri, feature = "count-calls"))
)))]
mod measure {
    use core::cell::Cell;

    /// Few enough for a microcontroller's stack, and enough to spread the cost of parking.
    const CALLS: usize = 8;

    /// The number of direct calls that are still allowed.
    pub(crate) struct Budget(Cell<usize>);

    impl Budget {
        #[inline(always)]
        pub(crate) fn new() -> Self {
            Self(Cell::new(CALLS))
        }

        #[inline(always)]
        pub(crate) fn refill(&self) {
            self.0.set(CALLS);
        }

        #[inline(always)]
        pub(crate) fn exhaust(&self) {
            self.0.set(0);
        }

        #[inline(always)]
        pub(crate) fn spend(&self) -> bool {
            let left = self.0.get();
            if left > 0 {
                self.0.set(left - 1);
            }
            left > 0
        }
    }
}
