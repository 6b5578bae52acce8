//! The machine-level parts of a chain: the stack pointer, and the bytes in which a call waits.
//!
//! The runtime is compiled in the user's profile. In a debug build each of the standard library's
//! small helpers is a real call, so the paths that every tail call takes do without them.

use core::cell::UnsafeCell;
use core::marker::PhantomData;
use core::mem::{ManuallyDrop, MaybeUninit};

/// The stack pointer, on the targets where we can read it.
///
/// The address of a local would do as well, but it escapes, and LLVM then keeps a call a call.
#[inline(always)]
pub(crate) fn stack_pointer() -> Option<usize> {
    #[cfg(all(
        any(target_arch = "x86_64", target_arch = "aarch64"),
        target_pointer_width = "64",
        not(any(miri, feature = "count-calls"))
    ))]
    let address = {
        let address;
        // SAFETY: the instruction copies one register to another, as its options declare.
        unsafe {
            #[cfg(target_arch = "x86_64")]
            core::arch::asm!("mov {}, rsp", out(reg) address, options(nomem, nostack, preserves_flags));
            #[cfg(target_arch = "aarch64")]
            core::arch::asm!("mov {}, sp", out(reg) address, options(nomem, nostack, preserves_flags));
        }
        Some(address)
    };
    #[cfg(not(all(
        any(target_arch = "x86_64", target_arch = "aarch64"),
        target_pointer_width = "64",
        not(any(miri, feature = "count-calls"))
    )))]
    let address = None;
    address
}

/// A `Cell` whose methods are always inlined.
pub(crate) struct Shared<T>(UnsafeCell<T>);

impl<T: Copy> Shared<T> {
    #[inline(always)]
    pub(crate) const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    #[inline(always)]
    pub(crate) fn get(&self) -> T {
        // SAFETY: the type is not `Sync`, and never lends its contents.
        unsafe { *self.0.get() }
    }

    #[inline(always)]
    pub(crate) fn set(&self, value: T) {
        // SAFETY: as in `get`.
        unsafe { *self.0.get() = value }
    }
}

/// Moves a value out of the bytes with [`read`], and resumes it with the context, or else drops it.
pub(crate) type Release = unsafe fn(*mut u8, Option<*const ()>);

/// # Safety
///
/// Only for the [`Release`] of a `T`, which is called once for each [`Slot::put`].
#[inline(always)]
pub(crate) unsafe fn read<T>(bytes: *mut u8) -> T {
    // SAFETY: `put` wrote a `T` here, and nothing else will read it.
    unsafe { core::ptr::read(bytes as *const Unaligned<T>).0 }
}

/// At most one value, stored unaligned in a buffer that a caller's frame lends.
pub(crate) struct Slot {
    bytes: Shared<*mut u8>,
    /// One more than the size of the buffer, so that nothing at all fits once it is zero.
    limit: Shared<usize>,
    occupant: Shared<Option<Release>>,
}

#[repr(C, packed)]
struct Unaligned<T>(T);

impl Slot {
    /// # Safety
    ///
    /// The slot must not be used after the borrow of `buffer` ends.
    #[inline(always)]
    pub(crate) unsafe fn over<Room>(buffer: &mut MaybeUninit<Room>) -> Self {
        Self {
            bytes: Shared::new(&raw mut *buffer as *mut u8),
            limit: Shared::new(const { size_of::<Room>() + 1 }),
            occupant: Shared::new(None),
        }
    }

    /// Takes the value, and never holds another.
    ///
    /// # Safety
    ///
    /// The result must not outlive the buffer.
    #[inline(always)]
    pub(crate) unsafe fn close(&self) -> Option<Taken<'_>> {
        self.limit.set(0);
        // SAFETY: nothing fits any more, so the buffer will not be written again.
        unsafe { self.take() }
    }

    #[inline(always)]
    pub(crate) fn fits<T>(&self) -> bool {
        (const { size_of::<T>() }) < self.limit.get()
    }

    /// # Safety
    ///
    /// The loan must be dropped, and before any earlier loan to this slot is.
    #[inline(always)]
    pub(crate) unsafe fn lend<'b, Room>(&'b self, buffer: &'b mut MaybeUninit<Room>) -> Loan<'b> {
        let loan = Loan {
            slot: self,
            bytes: self.bytes.get(),
            limit: self.limit.get(),
            occupant: self.occupant.get(),
        };
        self.bytes.set(&raw mut *buffer as *mut u8);
        self.limit.set(const { size_of::<Room>() + 1 });
        self.occupant.set(None);
        loan
    }

    /// An earlier occupant is leaked.
    ///
    /// # Safety
    ///
    /// The value must fit, `release` must be for a `T`, and whatever the value borrows must
    /// outlive the slot's use of the current buffer.
    #[inline(always)]
    pub(crate) unsafe fn put<T>(&self, value: T, release: Release) {
        // SAFETY: the buffer is live while it is lent, and the caller vouches for its size.
        unsafe { (self.bytes.get() as *mut Unaligned<T>).write(Unaligned(value)) };
        self.occupant.set(Some(release));
    }

    /// # Safety
    ///
    /// The result must be resumed or dropped before the buffer is written again or freed.
    #[inline(always)]
    #[allow(clippy::question_mark, reason = "`?` is a call in a debug build")]
    pub(crate) unsafe fn take(&self) -> Option<Taken<'_>> {
        let Some(release) = self.occupant.get() else { return None };
        self.occupant.set(None);
        Some(Taken { release, bytes: self.bytes.get(), slot: PhantomData })
    }
}

/// Owns a value that is still in a slot's buffer.
pub(crate) struct Taken<'slot> {
    release: Release,
    bytes: *mut u8,
    /// On the type that has the destructor, so that the borrow has to last until that runs.
    slot: PhantomData<&'slot Slot>,
}

impl Taken<'_> {
    /// # Safety
    ///
    /// `context` must be what the value's [`Release`] expects.
    #[inline(always)]
    pub(crate) unsafe fn resume(self, context: *const ()) {
        let Self { release, bytes, .. } = self;
        let _released = ManuallyDrop::new(self);
        // SAFETY: `self` owned the value, and will not drop it.
        unsafe { release(bytes, Some(context)) }
    }
}

impl Drop for Taken<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: `self` owns the value.
        unsafe { (self.release)(self.bytes, None) }
    }
}

/// Gives a slot its earlier buffer back, and drops any value left in this one, as after a panic.
pub(crate) struct Loan<'b> {
    slot: &'b Slot,
    bytes: *mut u8,
    limit: usize,
    occupant: Option<Release>,
}

impl Drop for Loan<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        let Self { slot, bytes, limit, occupant } = *self;
        // SAFETY: the value is dropped below, while the buffer is still borrowed.
        let left_behind = unsafe { slot.take() };
        slot.bytes.set(bytes);
        slot.limit.set(limit);
        slot.occupant.set(occupant);
        if let Some(value) = left_behind {
            drop(value);
        }
    }
}

#[test]
fn a_slot_takes_no_more_than_its_buffer_holds_and_nothing_once_closed() {
    let mut buffer = MaybeUninit::<[u8; 8]>::uninit();
    // SAFETY: the slot ends before the buffer does.
    let slot = unsafe { Slot::over(&mut buffer) };
    assert!(slot.fits::<[u8; 8]>() && !slot.fits::<[u8; 9]>());
    // SAFETY: there is no value to outlive the buffer.
    assert!(unsafe { slot.close() }.is_none());
    assert!(!slot.fits::<()>());
}
