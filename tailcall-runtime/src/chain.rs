//! The driver of a chain of open tail calls, and the type-erased slot in which a call waits.
//!
//! Three facts make the safe interface sound:
//!
//! 1. [`run`] chooses `'t`, so a [`Chain`] handle cannot outlive the frame that it points to.
//! 2. What a [`Deferred`] call holds outlives `'t`, and every slot is emptied before `'t` ends.
//! 3. A slot gives up its call before running or dropping it, so that happens once.

use crate::budget::Budget;
use crate::receiver::Never;
use core::cell::Cell;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ptr::{self, NonNull};

/// Every driver can park a call of this many bytes. Larger calls make room for themselves.
pub(crate) const PARKING_BYTES: usize = 128;

/// A callee with its evaluated arguments, whose result is the chain's result.
///
/// Other crates cannot name this trait, so its impls are the ones in this crate, whose values
/// hold only data that outlives `'t`. The bound `Self: 't` would also ask that of `R`.
pub trait Deferred<'t, R> {
    /// Makes the call.
    fn run(self, cx: Cx<'t, 't, R>);
}

/// A handle on the running chain, which lasts for `'t` and ends in an `R`.
///
/// `K` stands for whatever the current step has captured, and tells it that this outlives `'t`.
/// The handle only writes an `R`, so a callee may return a longer-lived one than its caller.
pub struct Chain<'t, K: 't, R: ?Sized> {
    header: NonNull<Header>,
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
    result: Cell<Option<R>>,
}

/// Runs the chain that `first` starts, and returns its result.
#[inline(always)]
pub fn run<'k, R>(first: impl for<'t> FnOnce(Cx<'t, 'k, R>)) -> R {
    let frame = Frame {
        header: Header { budget: Budget::new(), parked: Slot::new() },
        result: Cell::new(None),
    };
    let cx = Chain::at(NonNull::from(&frame).cast());
    cx.drive::<[u8; PARKING_BYTES]>(first);
    match frame.result.into_inner() {
        Some(result) => result,
        None => panic!("an open function neither returned nor made a tail call"),
    }
}

impl<'t, K, R> Chain<'t, K, R> {
    /// Callers pass the header of a `Frame` that outlives `'t` and can hold an `R`.
    #[inline(always)]
    fn at(header: NonNull<Header>) -> Self {
        Self { header, duration: PhantomData, captures: PhantomData, result: PhantomData }
    }

    #[inline(always)]
    fn header(self) -> &'t Header {
        // SAFETY: the frame outlives `'t`, and is only ever shared.
        unsafe { self.header.as_ref() }
    }

    /// The same chain, for a step with other captures.
    #[inline(always)]
    pub fn capturing<'k: 't>(self) -> Cx<'t, 'k, R> {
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
        let frame = self.header.cast::<Frame<R>>();
        // SAFETY: the frame is live and holds an `R` or a supertype, which has the same layout.
        // Nothing borrows the inside of the cell. An earlier result would be leaked, not read.
        unsafe { frame.as_ref().result.as_ptr().write(Some(result)) }
    }

    /// Makes a tail call: directly while the budget lasts, and otherwise from the driver.
    #[inline(always)]
    pub fn jump<C: Deferred<'t, R>>(self, call: C) {
        let header = self.header();
        if header.budget.spend() {
            return call.run(Chain::at(self.header));
        }
        unlikely();
        if const { size_of::<C>() <= PARKING_BYTES } || header.parked.fits::<C>() {
            // SAFETY: the call fits, since a driver never lends less than `PARKING_BYTES`. The
            // slot resumes it with this chain, before `'t` ends.
            unsafe { header.parked.put::<C, R>(call) }
        } else {
            self.drive_with_room_for(call);
        }
    }

    /// Room for two, so that the buffer at least doubles and drivers nest logarithmically.
    #[inline(never)]
    fn drive_with_room_for<C: Deferred<'t, R>>(self, call: C) {
        self.header().budget.refill();
        self.drive::<[C; 2]>(|cx| call.run(cx.capturing()));
    }

    /// Runs `first` and then each call that gets parked, in a buffer the size of `Room`.
    #[inline(always)]
    fn drive<Room>(self, first: impl FnOnce(Self)) {
        let Header { budget, parked } = self.header();
        parked.with_room::<Room>(|| {
            first(self);
            while parked.is_occupied() {
                unlikely();
                budget.refill();
                // SAFETY: only `jump` fills this slot, with calls of this chain.
                unsafe { parked.resume(self.header) }
            }
        });
    }
}

impl<K, R: ?Sized> Clone for Chain<'_, K, R> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<K, R: ?Sized> Copy for Chain<'_, K, R> {}

/// Holds a step's tail call while the step's locals are dropped, when the call's type is hidden
/// from the attribute by a macro.
pub struct Lane<'t, R> {
    slot: Slot,
    chain: Cx<'t, 't, R>,
    invariant: PhantomData<Cell<R>>,
}

impl<'t, R> Lane<'t, R> {
    /// A lane that leads to `cx`, with no room yet.
    #[inline(always)]
    pub fn new<K>(cx: Chain<'t, K, R>) -> Self {
        Self { slot: Slot::new(), chain: cx.capturing(), invariant: PhantomData }
    }

    /// Runs `body` with room for a call the size of `Room`.
    #[inline(always)]
    pub(crate) fn with_room<Room>(&self, body: impl FnOnce()) {
        self.slot.with_room::<Room>(body);
    }

    #[inline(always)]
    pub(crate) fn is_occupied(&self) -> bool {
        self.slot.is_occupied()
    }

    /// Makes the call that was left here.
    #[inline(always)]
    pub(crate) fn resume(&self) {
        // SAFETY: only `hold` fills this slot, with calls of this chain.
        unsafe { self.slot.resume(self.chain.header) }
    }

    #[inline(always)]
    pub(crate) fn hold<C: Deferred<'t, R>>(&self, call: C) {
        assert!(self.slot.fits::<Budgeted<C>>(), "`tail!` ran outside its open function");
        // SAFETY: the call fits. The slot resumes it with `self.chain`, which is valid for `'t`.
        unsafe { self.slot.put::<_, R>(Budgeted(call)) }
    }
}

/// A call that has yet to consult the budget.
struct Budgeted<C>(C);

impl<'t, R, C: Deferred<'t, R>> Deferred<'t, R> for Budgeted<C> {
    #[inline(always)]
    fn run(self, cx: Cx<'t, 't, R>) {
        cx.jump(self.0);
    }
}

/// Moves the call out of the bytes, and runs it on the given chain or else drops it.
type Release = unsafe fn(*mut u8, Option<NonNull<Header>>);

/// At most one call, stored unaligned in a buffer that a caller's frame lends.
struct Slot {
    /// `None` while no buffer is lent.
    room: Cell<Option<NonNull<[u8]>>>,
    occupant: Cell<Option<Release>>,
}

impl Slot {
    #[inline(always)]
    fn new() -> Self {
        Self { room: Cell::new(None), occupant: Cell::new(None) }
    }

    #[inline(always)]
    fn is_occupied(&self) -> bool {
        self.occupant.get().is_some()
    }

    #[inline(always)]
    fn fits<C>(&self) -> bool {
        matches!(self.room.get(), Some(room) if size_of::<C>() <= room.len())
    }

    #[inline(always)]
    fn bytes(&self) -> *mut u8 {
        match self.room.get() {
            Some(room) => room.as_ptr().cast(),
            None => ptr::null_mut(),
        }
    }

    /// Lends a buffer while `body` runs. A call still in it afterwards, as on a panic, is dropped.
    #[inline(always)]
    fn with_room<Room>(&self, body: impl FnOnce()) {
        let mut buffer = MaybeUninit::<Room>::uninit();
        let room =
            NonNull::slice_from_raw_parts(NonNull::from(&mut buffer).cast(), size_of::<Room>());
        let _restore = Restore {
            slot: self,
            room: self.room.replace(Some(room)),
            occupant: self.occupant.take(),
        };
        let _discard = Discard(self);
        body();
    }

    /// # Safety
    ///
    /// The call must fit, and must be resumed only within `'t`, with a chain that takes an `R`.
    #[inline(always)]
    unsafe fn put<'t, C: Deferred<'t, R>, R>(&self, call: C) {
        #[inline(always)]
        unsafe fn release<'t, C: Deferred<'t, R>, R>(
            bytes: *mut u8,
            chain: Option<NonNull<Header>>,
        ) {
            // SAFETY: `put` wrote a `C` here, and the slot calls this once for each write.
            let call = unsafe { bytes.cast::<C>().read_unaligned() };
            if let Some(header) = chain {
                call.run(Chain::at(header));
            }
        }
        // SAFETY: the buffer is live while it is lent, and the caller vouches for its size.
        unsafe { self.bytes().cast::<C>().write_unaligned(call) };
        self.occupant.set(Some(release::<C, R>));
    }

    /// Runs the waiting call, if there is one.
    ///
    /// # Safety
    ///
    /// `chain` must be the one that the call was put here for.
    #[inline(always)]
    unsafe fn resume(&self, chain: NonNull<Header>) {
        if let Some(release) = self.occupant.take() {
            // SAFETY: an occupant lives in the current buffer, and has just been taken out.
            unsafe { release(self.bytes(), Some(chain)) }
        }
    }
}

struct Discard<'s>(&'s Slot);

impl Drop for Discard<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(release) = self.0.occupant.take() {
            // SAFETY: as in `resume`.
            unsafe { release(self.0.bytes(), None) }
        }
    }
}

/// Apart from [`Discard`], so that the slot lets go of the buffer even if that destructor panics.
struct Restore<'s> {
    slot: &'s Slot,
    room: Option<NonNull<[u8]>>,
    occupant: Option<Release>,
}

impl Drop for Restore<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.slot.room.set(self.room);
        self.slot.occupant.set(self.occupant);
    }
}

/// Tells the optimiser that the calling branch is rare.
#[cold]
#[inline]
pub const fn unlikely() {}
