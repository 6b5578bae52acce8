//! The driver of a chain of open tail calls.
//!
//! Three facts make the safe interface sound:
//!
//! 1. [`run`] chooses `'t`, so a [`Chain`] handle cannot outlive the frame that it points to.
//! 2. What a [`Deferred`] call holds outlives `'t`, and a call is run or dropped only within `'t`.
//! 3. A call is resumed only with the chain that it was typed for.

use crate::body::{Left, left};
use crate::budget::Budget;
use crate::raw::{Slot, Taken, read};
use crate::receiver::Never;
use core::cell::{Cell, UnsafeCell};
use core::marker::PhantomData;
use core::mem::MaybeUninit;

/// Every driver can park a call of this many bytes. Larger calls make room for themselves.
pub(crate) const PARKING_BYTES: usize = 128;

/// A callee with its evaluated arguments, whose result is the chain's result.
///
/// Other crates cannot name this trait, so its impls are the ones in this crate, whose values
/// hold only data that outlives `'t`. The bound `Self: 't` would also ask that of `R`.
#[diagnostic::on_unimplemented(
    message = "this cannot be a tail call, because the two functions return different types",
    label = "this does not return `{R}`",
    note = "give both the same return type, or wrap the call in `non_tail!(..)`"
)]
pub trait Deferred<'t, R> {
    /// Makes the call.
    fn run(self, cx: Cx<'t, 't, R>);
}

/// A handle on the running chain, which lasts for `'t` and ends in an `R`.
///
/// `K` stands for whatever the current step has captured, and tells it that this outlives `'t`.
/// The handle only writes an `R`, so a callee may return a longer-lived one than its caller.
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

/// `repr(C)`, so that a pointer to the frame is also one to its header.
#[repr(C)]
struct Frame<R> {
    header: Header,
    result: UnsafeCell<Option<R>>,
}

/// Runs the chain that `first` starts, and returns its result.
#[inline(always)]
pub fn run<'k, R, First: for<'t> FnOnce(Cx<'t, 'k, R>)>(first: First) -> R {
    // A large argument is usually passed on, so there is room for the first ones too.
    let mut buffer = MaybeUninit::<(First, [u8; PARKING_BYTES])>::uninit();
    let mut no_room = MaybeUninit::<()>::uninit();
    // SAFETY: the frame, and so the slot, ends before the buffers do.
    let header = Header { budget: Budget::new(), parked: unsafe { Slot::over(&mut no_room) } };
    let frame = Frame { header, result: UnsafeCell::new(None) };
    let cx = Chain::at(&raw const frame as *const Header);
    {
        // SAFETY: the loan ends with this block.
        let _loan = unsafe { frame.header.parked.lend(&mut buffer) };
        first(cx);
        cx.drain();
    }
    match frame.result.into_inner() {
        Some(result) => result,
        None => panic!("an open function neither returned nor made a tail call"),
    }
}

impl<'t, K, R> Chain<'t, K, R> {
    #[inline(always)]
    fn at(header: *const Header) -> Self {
        Self { header, duration: PhantomData, captures: PhantomData, result: PhantomData }
    }

    #[inline(always)]
    fn header(self) -> &'t Header {
        // SAFETY: the frame outlives `'t`, and is only ever shared.
        unsafe { &*self.header }
    }

    /// The same chain, for a step with other captures.
    #[inline(always)]
    pub(crate) fn capturing<'k: 't>(self) -> Cx<'t, 'k, R> {
        Chain::at(self.header)
    }

    /// The same chain, for a callee that never returns and so never writes a result.
    #[inline(always)]
    pub fn diverging(self) -> Chain<'t, K, Never> {
        Chain::at(self.header)
    }

    /// Has the next tail call return to the driver first.
    #[inline(always)]
    pub(crate) fn exhaust_budget(self) {
        self.header().budget.exhaust();
    }

    /// Ends the chain with `result`.
    #[inline(always)]
    pub fn finish(self, result: R) {
        let frame = self.header as *const Frame<R>;
        // SAFETY: the frame is live and holds an `R` or a supertype, which has the same layout.
        // Nothing borrows the inside of the cell. An earlier result would be leaked, not read.
        unsafe { (*frame).result.get().write(Some(result)) }
    }

    /// Makes a tail call: directly while the budget lasts, and otherwise from the driver.
    ///
    /// Unoptimised, each inlined copy would add its locals to the frame of a step with many exits.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn jump<C: Deferred<'t, R>>(self, call: C) {
        if const { size_of::<C>() > PARKING_BYTES } {
            self.park_large(call);
        } else if self.header().budget.spend() {
            call.run(Chain::at(self.header));
        } else {
            unlikely();
            // The buffer is missing only while a panic drops a call that holds this handle.
            if self.header().parked.fits::<C>() {
                // SAFETY: the call fits, and outlives `'t`.
                unsafe { self.header().parked.put(call, release::<C, R, false>) }
            }
        }
    }

    /// A large call always goes back to a driver, so that its copies do not pile up on the stack.
    #[inline(never)]
    fn park_large<C: Deferred<'t, R>>(self, call: C) {
        let parked = &self.header().parked;
        if parked.fits::<C>() {
            // SAFETY: the call fits, and outlives `'t`.
            unsafe { parked.put(call, release::<C, R, false>) }
        } else {
            self.drive_with_room_for(call);
        }
    }

    /// Room for two, so that the buffer at least doubles and drivers nest logarithmically.
    #[inline(never)]
    fn drive_with_room_for<C: Deferred<'t, R>>(self, call: C) {
        let mut buffer = MaybeUninit::<[C; 2]>::uninit();
        // SAFETY: the loan ends with this function.
        let _loan = unsafe { self.header().parked.lend(&mut buffer) };
        self.park_large(call);
        self.drain();
    }

    /// Runs each call that gets parked, until one ends the chain.
    #[inline(always)]
    fn drain(self) {
        let Header { budget, parked } = self.header();
        // SAFETY: the call leaves the buffer at once.
        while let Some(call) = unsafe { parked.take() } {
            unlikely();
            budget.refill();
            // SAFETY: only this chain's handles fill its slot.
            unsafe { call.resume(self.header as *const ()) }
        }
    }
}

impl<K, R: ?Sized> Clone for Chain<'_, K, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K, R: ?Sized> Copy for Chain<'_, K, R> {}

/// Runs or drops a call that was put in a slot. One from a lane has yet to consult the budget.
///
/// # Safety
///
/// `bytes` must hold a `C`, and `header` must be that of the chain that it was typed for.
#[inline(always)]
unsafe fn release<'t, C: Deferred<'t, R>, R, const FROM_LANE: bool>(
    bytes: *mut u8,
    header: Option<*const ()>,
) {
    // SAFETY: the caller vouches for the bytes.
    let call: C = unsafe { read(bytes) };
    if let Some(header) = header {
        let cx = Chain::at(header as *const Header);
        if FROM_LANE { cx.jump(call) } else { call.run(cx) }
    }
}

/// Where a step's tail call waits while its locals are dropped, when a macro hides the call's type.
///
/// The optimiser sees through a slot whose calls all have one type, so the calls of function
/// values, such as a table's, have a slot of their own. It could not if the lanes had a
/// destructor, since the code that runs one during a panic is not inlined.
pub struct Lanes<'b, 't, R> {
    values: Slot,
    others: Slot,
    chain: Cx<'t, 't, R>,
    borrows: PhantomData<(&'b mut (), Cell<R>)>,
}

/// The buffers of [`Lanes`], the second as large as a `Room`.
type Buffers<'b, Room> = (&'b mut MaybeUninit<[u8; PARKING_BYTES]>, &'b mut MaybeUninit<Room>);

impl<'b, 't, R> Lanes<'b, 't, R> {
    /// Lanes that lead to `cx`, and the type of their room, for inference.
    #[inline(always)]
    pub fn new<K, Room>(
        cx: Chain<'t, K, R>,
        (small, large): Buffers<'b, Room>,
    ) -> (Self, PhantomData<Room>) {
        // SAFETY: the lanes keep both buffers borrowed.
        let (values, others) = unsafe { (Slot::over(small), Slot::over(large)) };
        (Self { values, others, chain: cx.capturing(), borrows: PhantomData }, PhantomData)
    }

    /// Leaves `call` to be made once the body that awaits the result has been dropped.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn hold<C: Deferred<'t, R>>(&self, is_value: bool, call: C) -> Left<C> {
        let is_small = const { size_of::<C>() <= PARKING_BYTES };
        let lane = if is_value && is_small { &self.values } else { &self.others };
        assert!(lane.fits::<C>(), "`tail!` ran outside its open function");
        // SAFETY: the call fits, and outlives `'t` and so `self`.
        unsafe { lane.put(call, release::<C, R, true>) };
        left()
    }

    /// Closes one lane, and returns its call. An enum of the two would let the optimiser merge
    /// their calls, and then it could see through neither.
    #[inline(always)]
    #[allow(clippy::manual_map, reason = "`map` is a call in a debug build")]
    pub(crate) fn close(&self, is_value: bool) -> Option<Held<'_>> {
        let lane = if is_value { &self.values } else { &self.others };
        // SAFETY: `Held` keeps the lanes, and so their buffers, borrowed.
        match unsafe { lane.close() } {
            Some(call) => Some(Held { call, header: self.chain.header }),
            None => None,
        }
    }
}

/// The call that was left in a lane. It borrows the lanes, and so outlives neither them nor `'t`.
pub struct Held<'b> {
    call: Taken<'b>,
    header: *const Header,
}

impl Held<'_> {
    /// Makes the call.
    #[inline(always)]
    pub fn resume(self) {
        // SAFETY: `Lanes::hold` took the call for this chain.
        unsafe { self.call.resume(self.header as *const ()) }
    }
}

/// Tells the optimiser that the calling branch is rare.
#[cold]
#[inline]
pub const fn unlikely() {}
