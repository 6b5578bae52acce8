//! The driver of a chain, and the handle through which each step reaches it.
//!
//! Three facts make the safe interface sound:
//!
//! 1. The [`Frame`] is borrowed for `'t`, so a [`Chain`] handle cannot outlive it.
//! 2. What a [`Pending`] call holds outlives `'t`, and a call is made or dropped only within `'t`.
//! 3. A call is made only in the chain that it was typed for.

use super::budget::Budget;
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
    /// The start of a `Frame` that outlives `'t` and can hold an `R`.
    header: *const Header,
    duration: PhantomData<Cell<&'t ()>>,
    captures: PhantomData<K>,
    result: PhantomData<fn(&R)>,
}

/// A [`Chain`] for a step whose captures live for `'k`.
pub type Cx<'t, 'k, R> = Chain<'t, &'k (), R>;

struct Header {
    budget: Budget,
    parked: Parking,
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
        Chain::at(self.0 as *const Header)
    }

    /// Goes on from where the first step stopped, and returns the chain's result.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn finish(self, _first_step: Done) -> R {
        self.chain().drain();
        let result = self.take_result();
        let _empty = ManuallyDrop::new(self);
        match result {
            Some(result) => result,
            None => panic!("an open function waited at an `.await`, which only a macro can hide"),
        }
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
        unsafe { self.chain().header().parked.slot.release(None) }
    }
}

impl<'t, K, R> Chain<'t, K, R> {
    #[inline(always)]
    fn at(header: *const Header) -> Self {
        Self { header, duration: PhantomData, captures: PhantomData, result: PhantomData }
    }

    #[inline(always)]
    fn header(self) -> &'t Header {
        // SAFETY: the frame outlives `'t`, and its header is only ever shared.
        unsafe { &*self.header }
    }

    /// The same chain, for a step with other captures.
    #[inline(always)]
    pub(super) fn capturing<'k: 't>(self) -> Cx<'t, 'k, R> {
        Chain::at(self.header)
    }

    /// The same chain, for a callee that never returns and so never writes a result.
    #[inline(always)]
    pub fn diverging(self) -> Chain<'t, K, Never> {
        Chain::at(self.header)
    }

    /// Has the next tail call return to the driver first.
    #[inline(always)]
    pub(super) fn exhaust_budget(self) {
        self.header().budget.exhaust();
    }

    /// Ends the chain with `result`.
    #[inline(always)]
    pub fn finish(self, result: R) -> Done {
        let frame = self.header as *mut Frame<R>;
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
        } else if self.header().budget.spend() {
            return call.run(Chain::at(self.header));
        } else {
            unlikely();
            // SAFETY: the slot never has less room than this.
            unsafe { ptr::write(self.parking(), Unaligned(call)) }
        }
        Done(())
    }

    /// The place where a call waits for the driver.
    ///
    /// # Safety
    ///
    /// The call must fit, and be written there at once.
    #[inline(always)]
    pub(super) unsafe fn parking<C: Pending<'t, R>>(self) -> *mut Unaligned<C> {
        // SAFETY: a pending call outlives `'t`.
        unsafe { self.header().parked.slot.claim(release::<C, R, false>) }
    }

    /// The chain, as a [`release`] takes it.
    #[inline(always)]
    pub(super) fn erased(self) -> *const () {
        self.header as *const ()
    }

    /// A large call always goes back to a driver, so that its copies do not pile up on the stack.
    /// If it does not fit, a nested driver has room for two, so that these nest logarithmically.
    #[inline(never)]
    fn park_large<C: Pending<'t, R>>(self, call: &mut Option<C>) {
        let parked = &self.header().parked;
        let mut park = || {
            let Some(source) = call else { return };
            // SAFETY: the call fits by then. The original is overwritten without being dropped, so
            // the slot alone owns it. A move would be one more copy in a debug build.
            unsafe {
                self.parking::<C>().copy_from_nonoverlapping((&raw const *source).cast(), 1);
                ptr::write(call, None);
            }
        };
        if parked.fits::<C>() {
            park();
        } else {
            parked.enlarged::<[C; 2]>(|| {
                park();
                self.drain();
            });
        }
    }

    /// Runs `step` and the rest of the chain from here, which may be on another stack.
    #[cfg(feature = "deep")]
    pub fn finish_here(self, step: impl FnOnce() -> Done) -> Done {
        self.header().budget.refill();
        let done = step();
        self.drain();
        done
    }

    /// Makes each call that gets parked, until one ends the chain.
    #[inline(always)]
    fn drain(self) {
        let Header { budget, parked } = self.header();
        while parked.slot.is_occupied() {
            unlikely();
            budget.refill();
            // SAFETY: only this chain's handles fill its slot.
            unsafe { parked.slot.release(Some(self.erased())) }
        }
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
/// `bytes` must hold a `C`, and `header` must be that of the chain that it was typed for.
#[inline(always)]
pub(super) unsafe fn release<'t, C: Pending<'t, R>, R, const JUMP: bool>(
    bytes: *mut u8,
    header: Option<*const ()>,
) {
    // SAFETY: the caller vouches for the bytes.
    let call = unsafe { ptr::read(bytes as *const Unaligned<C>) };
    // LLVM drops the prologue of a function whose page-aligned locals are used only in a branch.
    if const { align_of::<C>() >= 4096 } {
        core::hint::black_box(&mut MaybeUninit::<C>::uninit());
    }
    if let Some(header) = header {
        let cx = Chain::at(header as *const Header);
        let _done = if JUMP { cx.jump(call.0) } else { call.0.run(cx) };
    }
}

/// Tells the optimiser that the calling branch is rare.
#[cold]
#[inline(always)]
pub const fn unlikely() {}
