//! The bytes in which a call waits, with its type erased.

use super::handle::Handle;
use core::cell::UnsafeCell;
use core::mem::MaybeUninit;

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
        unsafe { *(&raw const self.0 as *const T) }
    }

    #[inline(always)]
    pub(crate) fn set(&self, value: T) {
        // SAFETY: as in `get`. An `UnsafeCell` is laid out as its contents, and lets them change.
        unsafe { *(&raw const self.0 as *mut T) = value }
    }
}

/// Moves a call out of the bytes, and makes it in the chain of the handle,
/// or drops it if there is none.
pub(crate) type Release = unsafe fn(*mut u8, Option<Handle>);

/// A call as it is stored.
#[repr(C, packed)]
pub(crate) struct Unaligned<T>(pub(crate) T);

/// At most one call, stored unaligned in a buffer that belongs to someone else.
pub(crate) struct Slot {
    bytes: Shared<*mut u8>,
    occupant: Shared<Option<Release>>,
}

impl Slot {
    /// # Safety
    ///
    /// The slot must not be used after `buffer` is.
    #[inline(always)]
    pub(crate) unsafe fn over<Room>(buffer: *mut MaybeUninit<Room>) -> Self {
        Self { bytes: Shared::new(buffer as *mut u8), occupant: Shared::new(None) }
    }

    #[inline(always)]
    pub(crate) fn is_occupied(&self) -> bool {
        matches!(self.occupant.get(), Some(_release))
    }

    /// The place for a call. Unoptimised, each function that the call passed through would copy it,
    /// so the caller writes it there. An earlier occupant is leaked.
    ///
    /// # Safety
    ///
    /// A `T` must fit, and be written there at once. `release` must be for a `T`, and whatever the
    /// call borrows must last for as long as it can be released.
    #[inline(always)]
    pub(crate) unsafe fn claim<T>(&self, release: Release) -> *mut Unaligned<T> {
        self.occupant.set(Some(release));
        self.bytes.get() as *mut Unaligned<T>
    }

    /// Leaks the occupant.
    #[inline(always)]
    pub(crate) fn forget(&self) {
        self.occupant.set(None);
    }

    /// Makes the call in `chain`, or drops it. An empty slot does nothing.
    ///
    /// # Safety
    ///
    /// `chain` must be what the call's [`Release`] expects.
    #[inline(always)]
    pub(crate) unsafe fn release(&self, chain: Option<Handle>) {
        if let Some(release) = self.occupant.get() {
            self.occupant.set(None);
            // SAFETY: the slot owned the call, which leaves the buffer before other code runs.
            unsafe { release(self.bytes.get(), chain) }
        }
    }
}

/// A slot whose buffer can give way to a larger one.
pub(crate) struct Parking {
    pub(crate) slot: Slot,
    room: Shared<usize>,
}

impl Parking {
    /// # Safety
    ///
    /// As for [`Slot::over`].
    #[inline(always)]
    pub(crate) unsafe fn over<Room>(buffer: *mut MaybeUninit<Room>) -> Self {
        // SAFETY: the caller vouches for it.
        Self { slot: unsafe { Slot::over(buffer) }, room: Shared::new(const { size_of::<Room>() }) }
    }

    pub(crate) fn fits<T>(&self) -> bool {
        (const { size_of::<T>() }) <= self.room.get()
    }

    /// Runs `work` with a larger buffer in place of the slot's own. An occupant is leaked.
    pub(crate) fn enlarged<Room>(&self, work: impl FnOnce()) {
        struct Restore<'s>(&'s Parking, *mut u8, usize);

        impl Drop for Restore<'_> {
            fn drop(&mut self) {
                let Self(parking @ Parking { slot, .. }, bytes, room) = *self;
                let (left_behind, large) = (slot.occupant.get(), slot.bytes.get());
                slot.forget();
                slot.bytes.set(bytes);
                parking.room.set(room);
                if let Some(release) = left_behind {
                    // SAFETY: a panic left this call in the large buffer, which is still live.
                    unsafe { release(large, None) }
                }
            }
        }

        assert!(!self.fits::<Room>());
        let mut buffer = MaybeUninit::<Room>::uninit();
        let _restore = Restore(self, self.slot.bytes.get(), self.room.get());
        self.slot.forget();
        self.slot.bytes.set(buffer.as_mut_ptr().cast());
        self.room.set(size_of::<Room>());
        work();
    }
}

#[test]
fn a_slot_takes_what_its_current_buffer_holds() {
    let mut buffer = MaybeUninit::<[u8; 8]>::uninit();
    // SAFETY: the slot ends before the buffer does.
    let slot = unsafe { Parking::over(&raw mut buffer) };
    slot.enlarged::<[u8; 9]>(|| assert!(slot.fits::<[u8; 9]>()));
    assert!(slot.fits::<[u8; 8]>() && !slot.fits::<[u8; 9]>());
}
