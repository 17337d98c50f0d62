//! Reductions and scans for any set of lanes, with one shuffle for each level of the pairwise tree.
//!
//! At each level the wave is cut into aligned runs of `size` lanes, paired off as siblings. A lane
//! reads straight from a member of its group in the sibling run, so no absent lane has to relay
//! anything, and groups that run at once cannot disturb each other.
//!
//! `members` are the lanes that really take part: what a ballot of `true` gives.

use core::mem::MaybeUninit;

use bytemuck::NoUninit;

use super::Direction;
use crate::arch;
use crate::number::Native;
use crate::op::Kind;
use crate::words::{map_uninit_words, map_words};

/// The members in the run that is paired with this lane's.
#[derive(Clone, Copy)]
struct Sibling {
    /// The members in the same half of the wave as the run, less those outside it.
    members: u32,
    /// The first lane of that half.
    half: u32,
    is_lower: bool,
    /// The size of the two runs together.
    span: u32,
}

impl Sibling {
    #[inline(always)]
    fn of_this_lane(members: u64, size: u32) -> Self {
        let lane = arch::lane_id();
        let start = (lane ^ size) & !(size - 1);
        let half = (lane ^ size) & 32;
        let run = (!0_u32 >> (32 - size)).wrapping_shl(start);
        Self {
            members: (members >> half) as u32 & run,
            half,
            is_lower: lane & size != 0,
            span: 2 * size,
        }
    }

    /// A word from the lowest member, or junk if there is none.
    #[inline(always)]
    unsafe fn read_lowest(self, members: u64, word: u32) -> u32 {
        let lane = self.half | arch::lowest_bit(self.members);
        // SAFETY: all members call.
        unsafe { arch::read_lane(members, word, lane, self.span) }
    }

    /// A word from the highest member, or junk if there is none.
    #[inline(always)]
    unsafe fn read_highest(self, members: u64, word: u32) -> u32 {
        let lane = self.half | arch::highest_bit(self.members);
        // SAFETY: all members call.
        unsafe { arch::read_lane(members, word, lane, self.span) }
    }
}

/// Folds `value` through `step` for each run size, from 1 to half the wave.
#[inline(always)]
fn each_level<T>(mut value: T, step: impl Fn(T, u32) -> T) -> T {
    // A constant count unrolls, whereas the wave size is not known until the GPU is.
    for level in 0..5 {
        value = step(value, 1 << level);
    }
    if arch::num_lanes() == 64 {
        value = step(value, 32);
    }
    value
}

/// # Safety
/// All of `members`, and only they, call with that mask.
#[cfg_attr(not(gpu), allow(dead_code))]
#[inline(always)]
pub(crate) unsafe fn reduce<T: Native>(members: u64, value: T, kind: Kind) -> T {
    // Every member of a run holds the run's total, so any of them can be read.
    each_level(value, |total, size| {
        let sibling = Sibling::of_this_lane(members, size);
        // SAFETY: all members call, and any bits are a number.
        let other = unsafe { map_words(total, |word| sibling.read_highest(members, word)) };
        let combined = total.combine(kind, other);
        if sibling.members != 0 {
            combined
        } else {
            total
        }
    })
}

/// [`reduce`] for an operator that may not commute, and a type of which not all bits are valid.
///
/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn reduce_in_order<T: NoUninit>(
    mask: u64,
    value: T,
    combine: impl Fn(T, T) -> T,
) -> T {
    // SAFETY: the caller owes the mask contract.
    let members = unsafe { arch::ballot(mask, true) };
    each_level(value, |total, size| {
        let sibling = Sibling::of_this_lane(members, size);
        // SAFETY: all members call.
        let other: MaybeUninit<T> =
            map_uninit_words(total, |word| unsafe { sibling.read_highest(members, word) });
        if sibling.members == 0 {
            return total;
        }
        // SAFETY: the words came from a member.
        let other = unsafe { other.assume_init() };
        let (lower, upper) = if sibling.is_lower {
            (other, total)
        } else {
            (total, other)
        };
        combine(lower, upper)
    })
}

/// # Safety
/// All of `members`, and only they, call with that mask.
#[cfg_attr(not(gpu), allow(dead_code))]
#[inline(always)]
pub(crate) unsafe fn scan<T: Native>(
    members: u64,
    value: T,
    kind: Kind,
    direction: Direction,
) -> T {
    // Each run is scanned already, so its total is in the member nearest to its far end.
    each_level(value, |scanned, size| {
        let sibling = Sibling::of_this_lane(members, size);
        // SAFETY: all members call, and any bits are a number.
        let other = unsafe {
            map_words(scanned, |word| match direction {
                Direction::Prefix => sibling.read_highest(members, word),
                Direction::Suffix => sibling.read_lowest(members, word),
            })
        };
        let comes_first = sibling.is_lower == (direction == Direction::Prefix);
        let combined = scanned.combine(kind, other);
        if comes_first & (sibling.members != 0) {
            combined
        } else {
            scanned
        }
    })
}

/// The inclusive sum of the nearest member below, or 0.
///
/// # Safety
/// All of `members`, and only they, call with that mask.
#[cfg_attr(not(gpu), allow(dead_code))]
#[inline(always)]
pub(crate) unsafe fn exclusive_sum<T: Native>(members: u64, value: T) -> T {
    let below = members & crate::LaneMask::below().bits();
    let previous = (below | 1).ilog2();
    // SAFETY: all members call, and any bits are a number.
    let sum = unsafe {
        let inclusive = scan(members, value, Kind::Add, Direction::Prefix);
        map_words(inclusive, |word| {
            arch::read_lane(members, word, previous, 64)
        })
    };
    if below != 0 { sum } else { T::zeroed() }
}
