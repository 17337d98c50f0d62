//! What the algorithms ask of a back end.

use core::hint::assert_unchecked;
use core::ptr;
use core::sync::atomic::{self, AtomicU32, AtomicUsize, Ordering};

use bytemuck::NoUninit;

use super::scratch::{Room, Scratch};
use crate::types::atomic::{Atom, Operation};
use crate::types::lanes::{self, Callers, Direction, Members};
use crate::types::words::map_words;
use crate::types::{Dim3, Element, Kind, Pattern, Real, Route, Scope, Width};

/// Shuffles by a distance are cheapest within this many lanes.
pub(crate) const ROW: u32 = 16;

/// A barrier that a kernel asks for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Barrier {
    Lanes,
    /// Of the block, for its shared memory.
    Shared,
    Block,
    /// Of the block, with a count.
    Vote,
}

/// An argument of a tile or block function that all its callers must agree on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Amount {
    /// How many values each thread has.
    Count(u32),
    /// The size of a value, in 32-bit words.
    Words(u32),
    /// The flat id of the thread that is read.
    Source(u32),
}

/// What a kernel does with an element of a buffer.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Use {
    Read,
    Write,
    /// It takes it as an atomic.
    Atomic,
}

/// A kind of device: the primitives that it must have, and the places where it may do better than
/// the plain way. It calls no algorithm.
///
/// A wave has a power of two of lanes, up to 64, and a mask is their bits. An `unsafe` function with
/// a mask needs the mask contract of [`crate::wave`]; the others say what they need.
pub(crate) trait Backend {
    // Primitives.

    fn thread_id() -> Dim3;
    fn block_id() -> Dim3;
    fn num_threads() -> Dim3;
    fn num_blocks() -> Dim3;
    fn num_lanes() -> u32;
    fn lane_id() -> u32;
    fn running() -> u64;
    unsafe fn ballot(mask: u64, condition: bool) -> u64;
    /// The word of `lane`, which is junk or lies in the same aligned run of `span` lanes as this one.
    unsafe fn read_lane(mask: u64, word: u32, lane: u32, span: u32) -> u32;
    unsafe fn sync_lanes(mask: u64);
    /// # Safety
    /// The block contract of [`crate::block`].
    unsafe fn sync_threads();
    fn with_scratch<R>(room: Room, work: impl FnOnce(Scratch) -> R) -> R;
    fn fence(scope: Scope);
    fn is_shared(pointer: *const u8) -> bool;
    fn is_private(pointer: *const u8) -> bool;
    fn clock() -> u64;
    fn steady_clock() -> u64;
    fn suspend();
    /// # Safety
    /// No destructor is owed.
    unsafe fn exit() -> !;
    fn trap() -> !;

    // Fast paths, which may decline. Some do so by handing their value to `decline`, perhaps at run
    // time, but alike in all lanes that call. To return that choice would cost a GPU a second branch.

    /// The pairwise tree over each aligned run of `width` lanes.
    ///
    /// # Safety
    /// `callers` is true.
    #[inline(always)]
    unsafe fn reduce<T: Element>(
        _: Callers,
        value: T,
        _: Kind,
        _width: u32,
        decline: impl FnOnce(T) -> T,
    ) -> T {
        decline(value)
    }

    /// # Safety
    /// `callers` is true.
    #[inline(always)]
    unsafe fn scan<T: Element>(
        _: Callers,
        value: T,
        _: Kind,
        _: Direction,
        _width: u32,
        decline: impl FnOnce(T) -> T,
    ) -> T {
        decline(value)
    }

    #[inline(always)]
    unsafe fn exclusive_float_sum<T: Element>(
        _mask: u64,
        value: T,
        _width: u32,
        decline: impl FnOnce(T) -> T,
    ) -> T {
        decline(value)
    }

    #[inline(always)]
    unsafe fn match_any<T: Element>(_mask: u64, _value: T) -> Option<u64> {
        None
    }

    #[inline(always)]
    unsafe fn match_all<T: Element>(_mask: u64, _value: T) -> Option<u64> {
        None
    }

    /// [`Self::sync_threads`], and the number of true conditions.
    ///
    /// # Safety
    /// The block contract.
    #[inline(always)]
    unsafe fn sync_threads_count(_condition: bool) -> Option<u32> {
        None
    }

    /// The number of true conditions, with no promise about memory.
    ///
    /// # Safety
    /// The block contract.
    #[inline(always)]
    unsafe fn count_in_block(_condition: bool) -> Option<u32> {
        None
    }

    /// `2^x` within 2 ulp, but 0 in place of a denormal.
    #[inline(always)]
    fn normal_exp2<F: Real>(_x: F) -> Option<F> {
        None
    }

    /// Within 1 ulp.
    #[inline(always)]
    fn log2<F: Real>(_x: F) -> Option<F> {
        None
    }

    /// Within 2 ulp.
    #[inline(always)]
    fn rsqrt<F: Real>(_x: F) -> Option<F> {
        None
    }

    // For a device that need not fill its waves in order where a block has several rows.

    /// It then has the next function too, and a scratch with room for waves of 4 lanes.
    const CHOOSES_ITS_WAVES: bool = false;

    /// This wave's number, and how many the block has.
    #[inline(always)]
    fn wave_and_waves() -> Option<(u32, u32)> {
        None
    }

    // What only kernels in Rust use.

    /// Its start, aligned to 16, and its size in bytes.
    #[inline(always)]
    fn dynamic_shared() -> (*mut u8, usize) {
        (ptr::dangling_mut::<u128>().cast(), 0)
    }

    /// A relaxed operation. It gives the value from before, unless it is a store.
    ///
    /// # Safety
    /// `at` is valid and aligned, has 4 bytes or a pointer's, and is accessed only atomically.
    #[inline(always)]
    #[track_caller]
    unsafe fn atomic<T: Atom>(at: *mut T, operation: Operation<T>, _: Scope) -> T {
        macro_rules! update {
            ($atomic:ty) => {{
                let result = |old| Some(operation.result(T::from_word(old as u64))?.to_word() as _);
                // SAFETY: the caller owes the same.
                let atomic = unsafe { <$atomic>::from_ptr(at.cast()) };
                let (Ok(old) | Err(old)) =
                    atomic.try_update(Ordering::Relaxed, Ordering::Relaxed, result);
                T::from_word(old as u64)
            }};
        }
        match size_of::<T>() {
            4 => update!(AtomicU32),
            _ => update!(AtomicUsize),
        }
    }

    /// `Acquire`, `Release` or `SeqCst`.
    #[inline(always)]
    fn atomic_fence(ordering: Ordering, _: Scope) {
        atomic::fence(ordering);
    }

    /// Whether it has the next two.
    const MOVES_16_BYTES: bool = false;

    /// Copies 16 bytes in one access, which is like a relaxed atomic one for each word.
    ///
    /// # Safety
    /// Both are valid, `from` is aligned to 16, and `to` is this thread's own.
    #[inline(always)]
    unsafe fn load_16(_from: *const u8, _to: *mut u8) {
        unreachable!()
    }

    /// # Safety
    /// As for [`Self::load_16`], the other way round.
    #[inline(always)]
    unsafe fn store_16(_to: *mut u8, _from: *const u8) {
        unreachable!()
    }

    /// Asks for the loop in whose header it stands to be unrolled, and with 0 in full.
    #[inline(always)]
    fn unroll<const FACTOR: u32>() {}

    // Primitives that follow from the others, but that a device may have an instruction for.

    /// [`Self::num_threads`], or less in a partial block.
    #[inline(always)]
    fn this_block_size() -> Dim3 {
        Self::num_threads()
    }

    /// # Safety
    /// All blocks of the launch have this size.
    #[inline(always)]
    unsafe fn assume_block_size(size: Dim3) {
        // SAFETY: the caller owes the same.
        unsafe { assume_sizes::<Self>(size) }
    }

    /// `mask` less the lanes that are known, without asking them, to take no part.
    #[inline(always)]
    fn eligible(mask: u64) -> u64 {
        mask & lanes::first(Self::num_lanes())
    }

    #[inline(always)]
    fn lanes_below() -> u64 {
        !(!0_u64).wrapping_shl(Self::lane_id())
    }

    #[inline(always)]
    fn count_below(mask: u64) -> u32 {
        (mask & Self::lanes_below()).count_ones()
    }

    /// Junk if `mask`, which lies within the wave, is empty.
    #[inline(always)]
    fn lowest_lane(mask: u64) -> u32 {
        mask.trailing_zeros()
    }

    /// Junk if `mask`, which lies within the wave, is empty.
    #[inline(always)]
    fn highest_lane(mask: u64) -> u32 {
        (mask | 1).ilog2()
    }

    /// Of the aligned run of `size` lanes that is paired with this lane's, the member that a scan in
    /// `direction` reaches last, and whether there is one.
    #[inline(always)]
    fn last_of_sibling(members: Members, size: u32, direction: Direction) -> (u32, bool) {
        let start = (members.lane ^ size) & size.wrapping_neg();
        let candidates = members.mask & lanes::first(size).wrapping_shl(start);
        let lane = match direction {
            Direction::Prefix => Self::highest_lane(candidates),
            Direction::Suffix => Self::lowest_lane(candidates),
        };
        (lane, candidates != 0)
    }

    #[inline(always)]
    unsafe fn any(mask: u64, condition: bool) -> bool {
        // SAFETY: the caller owes the same.
        unsafe { Self::ballot(mask, condition) != 0 }
    }

    /// The lowest member's value.
    #[inline(always)]
    unsafe fn broadcast<T: NoUninit>(mask: u64, value: T) -> T {
        // SAFETY: the caller owes the mask contract, and all words come from one valid value.
        unsafe {
            // The lowest lane of the mask may have exited.
            let first = Self::lowest_lane(Self::ballot(mask, true));
            map_words(value, |word| Self::read_lane(mask, word, first, 64))
        }
    }

    /// # Safety
    /// The mask contract, and the result is a valid `T`.
    #[inline(always)]
    unsafe fn shuffle<T: NoUninit>(mask: u64, value: T, route: Route) -> T {
        let source = route.source(Self::lane_id());
        // SAFETY: the caller owes the same.
        unsafe {
            map_words(value, |word| {
                Self::read_lane(mask, word, source, route.width)
            })
        }
    }

    /// A [`Self::shuffle`] whose result is dropped in all lanes if any has read an absent one.
    ///
    /// # Safety
    /// All lanes call that have not exited.
    #[inline(always)]
    unsafe fn shuffle_among_all<T: Element>(value: T, route: Route) -> T {
        // SAFETY: all lanes call, and any bits are a number.
        unsafe { Self::shuffle(!0, value, route) }
    }

    /// The value of lane `lane_id ^ n`, where `n` and `width`, which is above it, are constants.
    ///
    /// # Safety
    /// All lanes call that have not exited. One whose source is absent gets junk, and must drop it.
    #[inline(always)]
    unsafe fn partner<T: Element>(value: T, n: u32, width: u32) -> T {
        let pattern = Pattern::Xor;
        // SAFETY: the caller owes the same.
        unsafe { Self::shuffle_among_all(value, Route { pattern, n, width }) }
    }

    /// The word of the first lane in the lower or the upper half of this lane's run of `width`, which
    /// is a constant from 2 on.
    ///
    /// # Safety
    /// All lanes call that have not exited, and they are absent only by whole runs of `width`.
    #[inline(always)]
    unsafe fn first_of_half(word: u32, is_upper: bool, width: u32) -> u32 {
        let (pattern, n) = (Pattern::Index, if is_upper { width / 2 } else { 0 });
        // SAFETY: the caller owes the same.
        unsafe { Self::shuffle_among_all(word, Route { pattern, n, width }) }
    }

    /// What a scan's step of a constant `size` fetches. Within a [`ROW`] that is the word so many lanes
    /// below. Beyond, the upper of two runs gets that of the other's last lane. All else is junk.
    ///
    /// # Safety
    /// All lanes call that have not exited.
    #[inline(always)]
    unsafe fn scan_source(word: u32, size: u32) -> u32 {
        let (pattern, n, width) = match size < ROW {
            true => (Pattern::Up, size, Self::num_lanes().min(ROW)),
            false => (Pattern::Index, size - 1, 2 * size),
        };
        // SAFETY: the caller owes the same.
        unsafe { Self::shuffle_among_all(word, Route { pattern, n, width }) }
    }

    /// [`Self::sync_threads`] that need order only shared memory.
    ///
    /// # Safety
    /// The block contract.
    #[inline(always)]
    unsafe fn sync_threads_shared() {
        // SAFETY: the caller owes the same.
        unsafe { Self::sync_threads() }
    }

    // Choices that change only the speed.

    /// Whether a reduction or scan should start before the vote on who takes part is in.
    const VOTES_ARE_SLOW: bool = false;

    /// Whether a tile should do without that vote, even where it is fast.
    const TILES_TAKE_LADDER: bool = false;

    /// Whether a batch should pay with choices between its values for fewer shuffles.
    const SHARES_SHUFFLES: bool = false;

    /// Whether a few waves should do a block's work through shared memory, once its size is known.
    const RAKES: bool = false;

    /// The most waves, 4 or 8, whose totals every thread of a scan should combine itself.
    const FEW_WAVES: u32 = 8;

    /// Whether a wave can have fewer than 32 lanes, and so a block more waves than that.
    const HAS_NARROW_WAVES: bool = true;

    /// Whether this call comes after [`Self::assume_block_size`]. Only one that [rakes](Self::RAKES) asks.
    #[inline(always)]
    fn has_assumed_size() -> bool {
        false
    }

    /// Whether [`Self::reduce`] takes a whole wave in one step.
    #[inline(always)]
    fn reduces_at_once<T: Element>(_: Kind) -> bool {
        false
    }

    /// Takes `step` through the indices below `count`. A constant one of up to `MOST`, which is at
    /// most 16, should leave no loop.
    #[inline(always)]
    fn repeat<const MOST: u32>(count: u32, mut step: impl FnMut(u32)) {
        for index in 0..count {
            step(index);
        }
    }

    /// The direction in which [`Self::last_of_sibling`] is the cheaper.
    const CHEAPER_END: Direction = Direction::Prefix;

    /// Takes `value` through `level` with the sizes 1, 2, 4 and so on below `width`. It may stop once
    /// all members lie within one aligned run of that size.
    #[inline(always)]
    fn climb<T: NoUninit>(_: Members, width: u32, mut value: T, level: impl Fn(T, u32) -> T) -> T {
        for height in 0..width.trailing_zeros() {
            value = level(value, 1 << height);
        }
        value
    }

    /// `left.combine(kind, right)` if `condition` holds, else `left`.
    #[inline(always)]
    fn combine_if<T: Element>(condition: bool, left: T, kind: Kind, right: T) -> T {
        let combined = left.combine(kind, right);
        if condition { combined } else { left }
    }

    /// Whether a lane with nobody to read should read itself, for [`Self::combine_fetched`]. That
    /// choice is not in the chain of steps, whereas choosing between two results would be.
    #[inline(always)]
    fn reads_own_lane<T: Element>(kind: Kind) -> bool {
        kind.is_idempotent()
    }

    /// [`Self::combine_if`] that may count on [`Self::reads_own_lane`].
    #[inline(always)]
    fn combine_fetched<T: Element>(has_source: bool, own: T, kind: Kind, fetched: T) -> T {
        Self::combine_if(has_source || kind.is_idempotent(), own, kind, fetched)
    }

    /// Tells the compiler that a branch has not split the wave.
    ///
    /// # Safety
    /// All lanes call that have not exited.
    #[inline(always)]
    unsafe fn note_whole_wave() {}

    /// Returns `value`, which all lanes agree on, in the cheapest kind of register.
    #[inline(always)]
    fn same_in_wave(value: u32) -> u32 {
        value
    }

    /// Returns the caller's `value` such that the compiler cannot merge the library's bit operations with
    /// those that made it. LLVM 23 miscompiles `half << 16 | constant` for AMDGPU (LLVM PR 220843).
    #[inline(always)]
    fn opaque<T: Element>(value: T) -> T {
        value
    }

    /// Returns `value`, which may be a part of the caller's, in a form that is safe to store.
    #[inline(always)]
    fn for_store<T: Element>(value: T) -> T {
        value
    }

    /// Copies a value of C's, of at most 64 bytes.
    ///
    /// # Safety
    /// Both have that `size`, and do not overlap.
    #[inline(always)]
    unsafe fn copy(from: *const u8, to: *mut u8, size: u32) {
        // SAFETY: the caller owes the same.
        unsafe { ptr::copy_nonoverlapping(from, to, size as usize) }
    }

    /// [`Self::lane_id`] for a rare path, of which nothing should be moved up into the usual one.
    #[inline(always)]
    fn cold_lane_id() -> u32 {
        Self::lane_id()
    }

    // For a back end that checks kernels.

    /// The caller's source line makes the calls that follow.
    #[inline(always)]
    fn note_caller() {}

    /// The calls that follow count on the tile contract, for tiles of this width.
    #[inline(always)]
    fn note_tiles(_: Width) {}

    /// The calls that follow are a shuffle of the kernel's own, in segments of this width.
    #[inline(always)]
    fn note_shuffle(_: Width) {}

    /// The tile or block function that is starting has this argument.
    #[inline(always)]
    fn note_amount(_: Amount) {}

    /// The next barrier is the kernel's own. Those within an algorithm promise it no order.
    #[inline(always)]
    fn note_barrier(_: Barrier) {}

    /// The caller's source line is about to use `element`.
    ///
    /// # Safety
    /// That is an element of a buffer.
    #[inline(always)]
    unsafe fn note_use<T>(_element: *const T, _: Use) {}

    /// [`Self::running`], among the lanes that go on to make a `Call`. One source line of a generic
    /// function can be several different calls.
    #[inline(always)]
    fn running_for<Call>() -> u64 {
        Self::running()
    }

    /// This block's copy of a `static` in shared memory. If that is made now, `spoil` fills it with a byte.
    #[inline(always)]
    fn shared_array<T>(original: *mut T, _spoil: impl FnOnce(*mut T, u8)) -> *mut T {
        original
    }
}

/// Tells the optimiser the sizes, and the ids' ranges.
///
/// # Safety
/// All blocks of the launch have this size.
#[inline(always)]
pub(super) unsafe fn assume_sizes<B: Backend + ?Sized>(size: Dim3) {
    let (real, id) = (B::num_threads(), B::thread_id());
    // SAFETY: the caller owes the same.
    let along = |size: u32, real: u32, id: u32| unsafe {
        assert_unchecked(real == size);
        assert_unchecked(id < size);
    };
    along(size.x, real.x, id.x);
    along(size.y, real.y, id.y);
    along(size.z, real.z, id.z);
}
