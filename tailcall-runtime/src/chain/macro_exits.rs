//! Where a `tail!` from inside a macro waits while its step's locals are dropped.
//!
//! The step cannot name the call's type, but the optimiser recovers it if all the calls in one slot
//! have the same one. So calls with as many arguments as their caller have a slot to themselves.

use super::body::poll_once;
use super::driver::{Chain, Done, PARKING_BYTES, Pending, release};
use super::handle::Handle;
use super::slot::{Shared, Slot, Unaligned};
use core::cell::Cell;
use core::marker::PhantomData;
use core::mem::{ManuallyDrop, MaybeUninit};

/// Never called: sizes a buffer for these parameters and 256 bytes more. It nests as a call does,
/// so that it has as much padding.
pub fn has_room_for<Parameters>(_: &MaybeUninit<(Parameters, [u8; 256])>, _: Parameters) {}

/// The two slots of one step.
pub struct MacroExits<'b, 't, Room> {
    alike: Slot,
    other: Slot,
    chain: Shared<Option<Handle>>,
    has_destructor: Shared<bool>,
    borrows: PhantomData<(&'b mut Room, Cell<&'t ()>)>,
}

impl<'b, 't, Room> MacroExits<'b, 't, Room> {
    /// Exits with no call in them. One buffer for both would leave the registers if either did.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new(alike: &'b mut MaybeUninit<Room>, other: &'b mut MaybeUninit<Room>) -> Self {
        Self {
            // SAFETY: the exits keep the buffer borrowed.
            alike: unsafe { Slot::over(alike) },
            // SAFETY: the same.
            other: unsafe { Slot::over(other) },
            chain: Shared::new(None),
            has_destructor: Shared::new(false),
            borrows: PhantomData,
        }
    }

    /// Leaves `call` to be made in the chain of `cx`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn hold<K, R, C: Pending<'t, R>>(&self, is_alike: bool, cx: Chain<'t, K, R>, call: C) {
        const {
            assert!(
                size_of::<C>() <= size_of::<Room>(),
                "a tail call inside a macro, or after its function's 64th, can pass at most 256 \
                 bytes more than its caller's parameters take: write it in the function's body, \
                 among the first 64, or put the value in a `Box`"
            );
        }
        // With no optimiser there is no jump to gain, and this spares the call several copies.
        let place = if const { cfg!(unoptimised) && size_of::<C>() <= PARKING_BYTES } {
            // SAFETY: the call fits, and is written below.
            unsafe { cx.header().parking::<R, C>() }
        } else {
            let (slot, unused) =
                if is_alike { (&self.alike, &self.other) } else { (&self.other, &self.alike) };
            // An earlier call may be for another chain.
            unused.forget();
            self.chain.set(Some(cx.handle));
            self.has_destructor.set(const { core::mem::needs_drop::<C>() });
            // SAFETY: the same. The call outlives `'t`, and each way to release it borrows `self`.
            unsafe { slot.claim(release::<C, R, true>) }
        };
        // SAFETY: the place was claimed for this call.
        unsafe { core::ptr::write(place, Unaligned(call)) }
    }

    /// [`run_body`](super::run_body), and drops a waiting call if a destructor of the body panics.
    #[inline(always)]
    pub fn run_body<K, R>(
        &self,
        cx: Chain<'_, K, R>,
        mut body: impl Future<Output = R>,
    ) -> Option<Done> {
        let alike = DropOnPanic(&self.alike, &self.has_destructor);
        let other = DropOnPanic(&self.other, &self.has_destructor);
        // SAFETY: the body is dropped where it is.
        let done = unsafe { poll_once(cx, &mut body) };
        alike.disarm();
        other.disarm();
        done
    }

    /// Makes the call, if there is one.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn resume(&self) -> Done {
        // SAFETY: `hold` stored the chain with the call that was typed for it.
        unsafe {
            if self.alike.is_occupied() {
                self.alike.release(self.chain.get());
            } else if self.other.is_occupied() {
                self.other.release(self.chain.get());
            }
        }
        Done(())
    }
}

/// For most calls this has to come to no code at all, or the buffer would escape and the jump be
/// lost. It runs on a cold path, where a guard for both slots is too large to be inlined.
struct DropOnPanic<'a>(&'a Slot, &'a Shared<bool>);

impl DropOnPanic<'_> {
    /// The body is over.
    #[inline(always)]
    fn disarm(self) {
        let _disarmed = ManuallyDrop::new(self);
    }
}

impl Drop for DropOnPanic<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        let Self(slot, has_destructor) = self;
        if has_destructor.get() {
            // SAFETY: dropping a call needs no chain.
            unsafe { slot.release(None) }
        }
    }
}
