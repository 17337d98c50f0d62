//! Operations that follow from the primitives. A back end overrides those that its device has an instruction for.

use core::hint::assert_unchecked;

use bytemuck::NoUninit;

use super::Primitives;
use crate::types::lanes::{self, Direction, Members};
use crate::types::words::map_words;
use crate::types::{Dim3, Element, Pattern, Route};

/// The lanes in one of AMD's DPP rows. A shuffle by a fixed distance is cheapest within a row.
pub(crate) const ROW: u32 = 16;

pub(crate) trait Derived: Primitives {
    /// [`Primitives::num_threads`], or less in a partial block at the edge of the grid.
    #[inline(always)]
    fn this_block_size() -> Dim3 {
        Self::num_threads()
    }

    #[inline(always)]
    fn threads_in_block() -> u32 {
        let size = Self::this_block_size();
        size.x * size.y * size.z
    }

    #[inline(always)]
    fn flat_thread_id() -> u32 {
        let (thread, size) = (Self::thread_id(), Self::this_block_size());
        (thread.z * size.y + thread.y) * size.x + thread.x
    }

    /// Whether every block of the launch has one dimension, and consists of whole waves.
    #[inline(always)]
    fn is_row_of_whole_waves() -> bool {
        false
    }

    /// This wave's number and the block's number of waves, on a device whose driver assigns threads to waves.
    #[inline(always)]
    fn wave_and_waves() -> Option<(u32, u32)> {
        None
    }

    /// Returns a `value` that all lanes agree on, in the cheapest kind of register.
    #[inline(always)]
    fn same_in_wave(value: u32) -> u32 {
        value
    }

    #[inline(always)]
    fn wave_id() -> u32 {
        match Self::wave_and_waves() {
            Some((wave, _)) => wave,
            None => Self::same_in_wave(Self::flat_thread_id() / Self::num_lanes()),
        }
    }

    #[inline(always)]
    fn num_waves() -> u32 {
        match Self::wave_and_waves() {
            Some((_, waves)) => waves,
            // A block has at least one thread, which `div_ceil` would have to check.
            None => (Self::threads_in_block() - 1) / Self::num_lanes() + 1,
        }
    }

    /// Whether the driver has assigned this block's threads to waves in another order than by flat id.
    /// A back end where that can happen must size its scratch memory for waves of 4 lanes.
    ///
    /// # Safety
    /// The block contract.
    #[inline(always)]
    unsafe fn waves_are_out_of_order() -> bool {
        false
    }

    /// # Safety
    /// All blocks of the launch have this size.
    #[inline(always)]
    unsafe fn assume_block_size(size: Dim3) {
        // SAFETY: all blocks have this size, by this function's contract.
        unsafe { assume_sizes::<Self>(size) }
    }

    /// Removes from `mask` the lanes that are known, without a ballot, to take no part.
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

    /// `mask` must lie within the wave. The result is undefined if it is empty.
    #[inline(always)]
    fn lowest_lane(mask: u64) -> u32 {
        mask.trailing_zeros()
    }

    /// `mask` must lie within the wave. The result is undefined if it is empty.
    #[inline(always)]
    fn highest_lane(mask: u64) -> u32 {
        (mask | 1).ilog2()
    }

    /// The sibling is the other half of this lane's aligned group of `2 * size` lanes. Returns the member of
    /// the sibling that a scan in `direction` reaches last, and whether the sibling has any member.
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
        // SAFETY: all lanes of `mask` call, by the mask contract.
        unsafe { Self::ballot(mask, condition) != 0 }
    }

    /// Returns the `value` of the lowest lane that takes part.
    #[inline(always)]
    unsafe fn broadcast<T: NoUninit>(mask: u64, value: T) -> T {
        // SAFETY: all lanes of `mask` call, by the mask contract, and all words come from one valid value.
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
        // SAFETY: all lanes of `mask` call and the result is valid, by this function's contract.
        unsafe {
            map_words(value, |word| {
                Self::read_lane(mask, word, source, route.width)
            })
        }
    }

    /// A [`Self::shuffle`] of the whole wave. If any lane reads an exited one, all must discard the result.
    ///
    /// # Safety
    /// Every lane that has not exited calls.
    #[inline(always)]
    unsafe fn shuffle_among_all<T: Element>(value: T, route: Route) -> T {
        // SAFETY: all lanes call, and any bits are a valid number.
        unsafe { Self::shuffle(!0, value, route) }
    }

    /// Returns the `value` of lane `lane_id ^ n`. `n` and `width` are constants, with `n < width`.
    ///
    /// # Safety
    /// Every lane that has not exited calls. A lane whose partner has exited must discard the result.
    #[inline(always)]
    unsafe fn partner<T: Element>(value: T, n: u32, width: u32) -> T {
        let pattern = Pattern::Xor;
        // SAFETY: every lane that has not exited calls, by this function's contract.
        unsafe { Self::shuffle_among_all(value, Route { pattern, n, width }) }
    }

    /// Returns the `word` of the first lane in the lower or upper half of this lane's aligned group of `width`
    /// lanes. `width` is a constant, and at least 2.
    ///
    /// # Safety
    /// Every lane that has not exited calls, and lanes have exited only in whole groups.
    #[inline(always)]
    unsafe fn first_of_half(word: u32, is_upper: bool, width: u32) -> u32 {
        let (pattern, n) = (Pattern::Index, if is_upper { width / 2 } else { 0 });
        // SAFETY: every lane that has not exited calls, by this function's contract.
        unsafe { Self::shuffle_among_all(word, Route { pattern, n, width }) }
    }

    /// The shuffle of a scan's step at the constant distance `size`. Below [`ROW`], a lane reads the one
    /// `size` below it in its row. From there on, the upper half of each aligned group of `2 * size` lanes
    /// reads the last lane of the lower half. Other lanes get an undefined value.
    ///
    /// # Safety
    /// Every lane that has not exited calls.
    #[inline(always)]
    unsafe fn scan_source(word: u32, size: u32) -> u32 {
        let (pattern, n, width) = match size < ROW {
            true => (Pattern::Up, size, Self::num_lanes().min(ROW)),
            false => (Pattern::Index, size - 1, 2 * size),
        };
        // SAFETY: every lane that has not exited calls, by this function's contract.
        unsafe { Self::shuffle_among_all(word, Route { pattern, n, width }) }
    }

    /// A block barrier that has to order only shared memory.
    ///
    /// # Safety
    /// The block contract.
    #[inline(always)]
    unsafe fn sync_threads_shared() {
        // SAFETY: all threads of the block call, by the block contract.
        unsafe { Self::sync_threads() }
    }
}

/// Tells the optimiser the block's size, and the range of the thread ids.
///
/// # Safety
/// All blocks of the launch have this size.
#[inline(always)]
pub(in crate::backend) unsafe fn assume_sizes<B: Primitives + ?Sized>(size: Dim3) {
    let (real, id) = (B::num_threads(), B::thread_id());
    // SAFETY: all blocks have this size, by this function's contract.
    let along = |size: u32, real: u32, id: u32| unsafe {
        assert_unchecked(real == size);
        assert_unchecked(id < size);
    };
    along(size.x, real.x, id.x);
    along(size.y, real.y, id.y);
    along(size.z, real.z, id.z);
}
