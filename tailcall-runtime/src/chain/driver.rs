//! The driver of a chain, and the handle through which each step reaches it.
//!
//! Three facts make the safe interface sound:
//!
//! 1. The [`Frame`] is borrowed for `'t`, so a [`Chain`] handle cannot outlive it.
//! 2. What a [`Pending`] call holds outlives `'t`, and a call is made or dropped only within `'t`.
//! 3. A call is made only in the chain that it was typed for.

use super::budget::Budget;
use super::handle::Handle;
use super::slot::{Parking, Unaligned};
use crate::proofs::Never;
use core::cell::Cell;
use core::marker::PhantomData;
use core::mem::{ManuallyDrop, MaybeUninit};
use core::ptr;

/// Every driver can park a call of this many bytes. Larger calls make room for themselves.
pub(super) const PARKING_BYTES: usize = 128;

/// A callee with its evaluated arguments, whose result is the chain's result.
///
/// Other crates cannot name this trait, so its impls are the ones in this crate, whose values
/// hold only data that outlives `'t`. The bound `Self: 't` would also ask that of `R`.
#[diagnostic::on_unimplemented(
    message = "this cannot be a tail call, because the two functions return different types",
    label = "this does not return `{R}`",
    note = "give both the same return type, or wrap the call in `non_tail!(..)`"
)]
pub trait Pending<'t, R> {
    /// Makes the call.
    fn run(self, cx: Cx<'t, 't, R>) -> Done;
}

/// What a step returns. Only ending the chain or going on with it gives one, so a closure or a
/// `return` that does neither cannot pass for a step.
#[repr(transparent)]
pub struct Done(pub(super) ());

/// A handle on the running chain, which lasts for `'t` and ends in an `R`.
///
/// `K` stands for whatever the current step has captured, and tells it that this outlives `'t`.
/// The handle only writes an `R`, so a callee may return a longer-lived one than its caller.
#[repr(transparent)]
pub struct Chain<'t, K: 't, R: ?Sized> {
    /// Leads to a `Frame` that outlives `'t` and can hold an `R`.
    pub(super) handle: Handle,
    duration: PhantomData<Cell<&'t ()>>,
    captures: PhantomData<K>,
    result: PhantomData<fn(&R)>,
}

/// A [`Chain`] for a step whose captures live for `'k`.
pub type Cx<'t, 'k, R> = Chain<'t, &'k (), R>;

#[repr(align(8))]
pub(super) struct Header {
    budget: Budget,
    parked: Parking,
}

impl Header {
    /// The place where a call waits for the driver.
    ///
    /// # Safety
    ///
    /// The call must be for this chain, must fit, and must be written there at once.
    #[inline(always)]
    pub(super) unsafe fn parking<'t, R, C: Pending<'t, R>>(&self) -> *mut Unaligned<C> {
        // SAFETY: a pending call outlives its chain.
        unsafe { self.parked.slot.claim(release::<C, R, false>) }
    }
}

/// What a chain keeps on the stack of the function that starts it.
#[repr(C)]
pub struct Frame<R> {
    /// First, so that a pointer to the frame is also one to the header.
    header: Header,
    result: Option<R>,
    buffer: MaybeUninit<[u8; PARKING_BYTES]>,
}

/// Owns what is in a frame. After a panic it drops the parked call or the result.
pub struct Driver<'t, R>(*mut Frame<R>, PhantomData<Cell<&'t mut Frame<R>>>);

impl<'t, R> Driver<'t, R> {
    /// Starts a chain in `frame`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new(frame: &'t mut MaybeUninit<Frame<R>>) -> Self {
        let frame = &raw mut *frame as *mut Frame<R>;
        // SAFETY: the frame is ours for `'t`, and the slot is used for no longer.
        unsafe {
            let parked = Parking::over(&raw mut (*frame).buffer);
            (&raw mut (*frame).header).write(Header { budget: Budget::new(), parked });
            (&raw mut (*frame).result).write(None);
        }
        Self(frame, PhantomData)
    }

    /// The handle for the first step.
    #[inline(always)]
    pub fn chain(&self) -> Cx<'t, 't, R> {
        Chain::at(Handle::new(self.0 as *const ()))
    }

    /// Goes on from where the first step stopped, and returns the chain's result.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn finish(self, _first_step: Done) -> R {
        if self.header().parked.slot.is_occupied() {
            // SAFETY: the frame is ours.
            unsafe { drain(self.0 as *const ()) }
        }
        let result = self.take_result();
        let _empty = ManuallyDrop::new(self);
        match result {
            Some(result) => result,
            None => panic!("an open function waited at an `.await`, which only a macro can hide"),
        }
    }

    #[inline(always)]
    fn header(&self) -> &Header {
        // SAFETY: `new` wrote it, and it is only ever shared.
        unsafe { &(*self.0).header }
    }

    #[inline(always)]
    fn take_result(&self) -> Option<R> {
        // SAFETY: `new` wrote the field, and nothing borrows it.
        unsafe { (&raw mut (*self.0).result).replace(None) }
    }
}

impl<R> Drop for Driver<'_, R> {
    fn drop(&mut self) {
        let _result = self.take_result();
        // SAFETY: dropping a call needs no chain.
        unsafe { self.header().parked.slot.release(None) }
    }
}

impl<'t, K, R> Chain<'t, K, R> {
    #[inline(always)]
    fn at(handle: Handle) -> Self {
        Self { handle, duration: PhantomData, captures: PhantomData, result: PhantomData }
    }

    #[inline(always)]
    pub(super) fn header(self) -> &'t Header {
        // SAFETY: the frame outlives `'t`, and its header is only ever shared.
        unsafe { &*(self.handle.frame() as *const Header) }
    }

    /// The same chain, for a step with other captures.
    #[inline(always)]
    pub(super) fn capturing<'k: 't>(self) -> Cx<'t, 'k, R> {
        Chain::at(self.handle)
    }

    /// The same chain, for a callee that never returns and so never writes a result.
    #[inline(always)]
    pub fn diverging(self) -> Chain<'t, K, Never> {
        Chain::at(self.handle)
    }

    /// The same chain, whose next tail call returns to the driver first.
    #[inline(always)]
    pub(super) fn exhausted(self) -> Self {
        self.header().budget.exhaust();
        Chain::at(Handle::far(self.handle.frame()))
    }

    /// Ends the chain with `result`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn finish(self, result: R) -> Done {
        let frame = self.handle.frame() as *mut Frame<R>;
        // SAFETY: the frame is live and holds an `R` or a supertype, which has the same layout.
        // Nothing borrows the field. An earlier result would be leaked, not read.
        unsafe { (&raw mut (*frame).result).write(Some(result)) };
        Done(())
    }

    /// Makes a tail call: directly while the budget lasts, and otherwise from the driver.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn jump<C: Pending<'t, R>>(self, call: C) -> Done {
        if const { size_of::<C>() > PARKING_BYTES } {
            self.park_large(&mut Some(call));
            return Done(());
        }
        if !self.handle.has_room() {
            let header = self.header();
            if !header.budget.spend() {
                unlikely();
                // SAFETY: the header is this chain's, and never has less room than this.
                unsafe { ptr::write(header.parking::<R, C>(), Unaligned(call)) };
                return Done(());
            }
        }
        call.run(Chain::at(self.handle))
    }

    /// A large call always goes back to a driver, so that its copies do not pile up on the stack.
    /// If it does not fit, a nested driver has room for two, so that these nest logarithmically.
    #[inline(never)]
    fn park_large<C: Pending<'t, R>>(self, call: &mut Option<C>) {
        let header @ Header { parked, .. } = self.header();
        let mut park = || {
            let Some(source) = call else { return };
            // SAFETY: the call fits by then. The original is overwritten without being dropped, so
            // the slot alone owns it. A move would be one more copy in a debug build.
            unsafe {
                header.parking::<R, C>().copy_from_nonoverlapping((&raw const *source).cast(), 1);
                ptr::write(call, None);
            }
        };
        if parked.fits::<C>() {
            park();
        } else {
            parked.enlarged::<[C; 2]>(|| {
                park();
                // SAFETY: the chain lasts for `'t`.
                unsafe { drain(self.handle.frame()) }
            });
        }
    }

    /// Runs `step` and the rest of the chain from here, which may be on another stack.
    #[cfg(feature = "deep")]
    pub fn finish_here(self, step: impl FnOnce(Self) -> Done) -> Done {
        self.header().budget.refill();
        let done = step(Chain::at(Handle::new(self.handle.frame())));
        // SAFETY: the chain lasts for `'t`.
        unsafe { drain(self.handle.frame()) };
        done
    }
}

/// Makes each call that gets parked, until one ends the chain. Most short chains park none, so one
/// copy of this serves them all.
///
/// # Safety
///
/// `frame` must be that of a running chain.
#[cold]
#[inline(never)]
unsafe fn drain(frame: *const ()) {
    // SAFETY: the frame is live, and its header is only ever shared.
    let Header { budget, parked } = unsafe { &*(frame as *const Header) };
    let handle = Handle::new(frame);
    while parked.slot.is_occupied() {
        budget.refill();
        // SAFETY: only this chain's handles fill its slot.
        unsafe { parked.slot.release(Some(handle)) }
    }
}

impl<K, R: ?Sized> Clone for Chain<'_, K, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K, R: ?Sized> Copy for Chain<'_, K, R> {}

/// Makes or drops a call that was put in a slot. A `JUMP` has yet to consult the budget.
///
/// # Safety
///
/// `bytes` must hold a `C`, and `chain` must be the one that it was typed for.
#[inline(always)]
pub(super) unsafe fn release<'t, C: Pending<'t, R>, R, const JUMP: bool>(
    bytes: *mut u8,
    chain: Option<Handle>,
) {
    // SAFETY: the caller vouches for the bytes.
    let call = unsafe { ptr::read(bytes as *const Unaligned<C>) };
    // LLVM drops the prologue of a function whose page-aligned locals are used only in a branch.
    if const { align_of::<C>() >= 4096 } {
        core::hint::black_box(&mut MaybeUninit::<C>::uninit());
    }
    if let Some(handle) = chain {
        let cx = Chain::at(handle);
        let _done = if JUMP { cx.jump(call.0) } else { call.0.run(cx) };
    }
}

/// Tells the optimiser that the calling branch is rare.
#[cold]
#[inline(always)]
pub const fn unlikely() {}
