//! The driver of a chain, and the handle through which each step reaches it.
//!
//! Three facts make the safe interface sound:
//!
//! 1. The [`Frame`] is borrowed for `'t`, so a [`Chain`] handle cannot outlive it.
//! 2. What a [`Pending`] call holds outlives `'t`, and a call is made or dropped only within `'t`.
//! 3. A call is made only in the chain that it was typed for.

use super::budget::Budget;
use super::slot::{Shared, Slot, read};
use crate::proofs::Never;
use core::cell::Cell;
use core::marker::PhantomData;
use core::mem::{ManuallyDrop, MaybeUninit};

/// Every driver can park a call of this many bytes. Larger calls make room for themselves.
const PARKING_BYTES: usize = 128;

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
pub struct Done(());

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
    parked: Slot,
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
            let parked = Slot::over(&raw mut (*frame).buffer);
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
        unsafe { self.chain().header().parked.release(None) }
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
            // SAFETY: the slot never has less room than this, and the call outlives `'t`.
            unsafe { self.header().parked.put(call, release::<C, R, false>) }
        }
        Done(())
    }

    /// A large call always goes back to a driver, so that its copies do not pile up on the stack.
    /// If it does not fit, a nested driver has room for two, so that these nest logarithmically.
    #[inline(never)]
    fn park_large<C: Pending<'t, R>>(self, call: &mut Option<C>) {
        let parked = &self.header().parked;
        // SAFETY: the call fits by then, and outlives `'t`.
        let mut park = || unsafe { parked.put_from(call, release::<C, R, false>) };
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
        while parked.is_occupied() {
            unlikely();
            budget.refill();
            // SAFETY: only this chain's handles fill its slot.
            unsafe { parked.release(Some(self.header as *const ())) }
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
unsafe fn release<'t, C: Pending<'t, R>, R, const JUMP: bool>(
    bytes: *mut u8,
    header: Option<*const ()>,
) {
    // SAFETY: the caller vouches for the bytes.
    let call: C = unsafe { read(bytes) };
    // LLVM drops the prologue of a function whose page-aligned local is used only in a branch.
    if const { align_of::<C>() >= 4096 } {
        core::hint::black_box(&raw const call);
    }
    if let Some(header) = header {
        let cx = Chain::at(header as *const Header);
        let _done = if JUMP { cx.jump(call) } else { call.run(cx) };
    }
}

/// Where a `tail!` from inside a macro waits while its step's locals are dropped. The step cannot
/// name the call's type, but the optimiser recovers it if all the calls here have the same one.
pub struct MacroExit<'b, 't, Room> {
    slot: Slot,
    header: Shared<*const Header>,
    has_destructor: Shared<bool>,
    borrows: PhantomData<(&'b mut Room, Cell<&'t ()>)>,
}

impl<'b, 't, Room> MacroExit<'b, 't, Room> {
    /// An exit with no call in it.
    #[inline(always)]
    pub fn new(buffer: &'b mut MaybeUninit<Room>) -> Self {
        Self {
            // SAFETY: the exit keeps the buffer borrowed.
            slot: unsafe { Slot::over(buffer) },
            header: Shared::new(const { core::ptr::null() }),
            has_destructor: Shared::new(false),
            borrows: PhantomData,
        }
    }

    /// Leaves `call` to be made in the chain of `cx`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn hold<K, R, C: Pending<'t, R>>(&self, cx: Chain<'t, K, R>, call: C) {
        const {
            assert!(
                size_of::<C>() <= size_of::<Room>(),
                "a `tail!` inside a macro can pass at most 256 bytes more than its caller's \
                 parameters take: write it in the function's body, or put the value in a `Box`"
            );
        }
        self.header.set(cx.header);
        self.has_destructor.set(const { core::mem::needs_drop::<C>() });
        // SAFETY: the call fits and outlives `'t`, and each way to release it borrows `self`.
        unsafe { self.slot.put(call, release::<C, R, true>) };
    }

    /// Whether a call waits here.
    #[inline(always)]
    pub fn is_taken(&self) -> bool {
        self.slot.is_occupied()
    }

    /// Makes the call, if there is one.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn resume(&self) -> Done {
        // SAFETY: `hold` stored the header with the call that was typed for it.
        unsafe { self.slot.release(Some(self.header.get() as *const ())) };
        Done(())
    }

    /// Drops the call. For most types this is no code at all, which keeps the buffer in registers.
    #[inline(always)]
    pub(super) fn abandon(&self) {
        if self.has_destructor.get() {
            // SAFETY: dropping a call needs no chain.
            unsafe { self.slot.release(None) }
        }
    }
}

/// Tells the optimiser that the calling branch is rare.
#[cold]
#[inline(always)]
pub const fn unlikely() {}
