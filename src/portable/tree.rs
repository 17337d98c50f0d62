//! Reductions and scans for any set of lanes, with one shuffle for each level of the pairwise tree.
//!
//! At each level the wave is cut into aligned runs of `size` lanes, paired off as siblings. A lane
//! reads straight from a member of its group in the sibling run, so no absent lane has to relay
//! anything, and groups that run at once cannot disturb each other.

use bytemuck::NoUninit;

use super::Direction;
use super::step::Step;
use crate::arch;
use crate::number::Native;
use crate::op::Kind;
use crate::words::{map_uninit_words, map_words};

/// The end of a run whose member is the cheaper to find.
const ANY_END: Direction = match cfg!(target_arch = "amdgpu") {
    true => Direction::Suffix,
    false => Direction::Prefix,
};

/// The lanes that really take part, which is what a ballot of `true` gives, seen from one of them.
#[derive(Clone, Copy)]
pub(crate) struct Members {
    pub(crate) mask: u64,
    pub(crate) lane: u32,
}

impl From<u64> for Members {
    #[inline(always)]
    fn from(mask: u64) -> Self {
        let lane = arch::lane_id();
        Self { mask, lane }
    }
}

/// What one lane reads at one level.
#[derive(Clone, Copy)]
struct Source {
    members: Members,
    /// Junk unless it `exists`.
    lane: u32,
    exists: bool,
    is_below: bool,
    /// The size of the two runs together.
    span: u32,
}

impl Source {
    /// The member of the sibling run that a scan in `direction` reaches last.
    #[inline(always)]
    fn in_sibling(members: Members, size: u32, direction: Direction) -> Self {
        let (lane, exists) = last_of_sibling(members, size, direction);
        Self {
            members,
            lane,
            exists,
            is_below: members.lane & size != 0,
            span: 2 * size,
        }
    }

    /// # Safety
    /// All members call.
    #[inline(always)]
    unsafe fn read(self, word: u32) -> u32 {
        // SAFETY: all members call.
        unsafe { arch::read_lane(self.members.mask, word, self.lane, self.span) }
    }

    /// # Safety
    /// All members call.
    #[inline(always)]
    unsafe fn fetch<T: Native>(mut self, own: T, kind: Kind) -> Step<T> {
        if Step::<T>::reads_own_lane(kind) && !self.exists {
            self.lane = self.members.lane;
        }
        Step {
            own,
            // SAFETY: all members call, and any bits are a number.
            fetched: unsafe { map_words(own, |word| self.read(word)) },
            has_source: self.exists,
        }
    }
}

#[cfg(target_arch = "amdgpu")]
use arch::last_of_sibling;

/// [`Source::in_sibling`]'s lane, and whether there is one.
#[cfg(not(target_arch = "amdgpu"))]
#[inline(always)]
fn last_of_sibling(members: Members, size: u32, direction: Direction) -> (u32, bool) {
    let start = arch::start_of_sibling(members.lane, size);
    // A run lies within one half of the wave, so 32 bits of the mask will do.
    let half = (members.lane ^ size) & 32;
    let run = (!0_u32 >> (32 - size)).wrapping_shl(start);
    let candidates = (members.mask >> half) as u32 & run;
    let lane = match direction {
        Direction::Prefix => arch::highest_bit(candidates),
        Direction::Suffix => arch::lowest_bit(candidates),
    };
    (half | lane, candidates != 0)
}

/// # Safety
/// All of `members`, and only they, call with that mask.
#[inline(always)]
pub(crate) unsafe fn reduce<T: Native>(
    members: impl Into<Members>,
    value: T,
    kind: Kind,
) -> Step<T> {
    let members = members.into();
    Step::last(
        value,
        kind,
        #[inline(always)]
        // SAFETY: the caller owes the same.
        |total, size| unsafe { reduce_level(members, total, kind, size) },
    )
}

/// Joins the `total`s of sibling runs of `size` lanes.
///
/// # Safety
/// All of `members`, and only they, call with that mask.
#[inline(always)]
pub(crate) unsafe fn reduce_level<T: Native>(
    members: Members,
    total: T,
    kind: Kind,
    size: u32,
) -> Step<T> {
    // Every member of a run holds the run's total, so any of them can be read.
    let source = Source::in_sibling(members, size, ANY_END);
    // SAFETY: all members call.
    unsafe { source.fetch(total, kind) }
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
    let members = unsafe { arch::ballot(mask, true) }.into();
    let mut total = value;
    for level in 0..arch::num_lanes().ilog2() {
        let source = Source::in_sibling(members, 1 << level, Direction::Prefix);
        // SAFETY: all members call.
        let other = map_uninit_words(total, |word| unsafe { source.read(word) });
        if source.exists {
            // SAFETY: the words came from a member.
            let other = unsafe { other.assume_init() };
            let (lower, upper) = if source.is_below {
                (other, total)
            } else {
                (total, other)
            };
            total = combine(lower, upper);
        }
    }
    total
}

/// # Safety
/// All of `members`, and only they, call with that mask.
#[inline(always)]
pub(crate) unsafe fn scan<T: Native>(
    members: impl Into<Members>,
    value: T,
    kind: Kind,
    direction: Direction,
) -> Step<T> {
    let members = members.into();
    Step::last(
        value,
        kind,
        #[inline(always)]
        // SAFETY: the caller owes the same.
        |scanned, size| unsafe { scan_level(members, scanned, kind, direction, size) },
    )
}

/// Joins sibling runs of `size` lanes, each `scanned` already.
///
/// # Safety
/// All of `members`, and only they, call with that mask.
#[inline(always)]
pub(crate) unsafe fn scan_level<T: Native>(
    members: Members,
    scanned: T,
    kind: Kind,
    direction: Direction,
    size: u32,
) -> Step<T> {
    // A run's total is in the member that the scan reaches last.
    let mut source = Source::in_sibling(members, size, direction);
    source.exists &= source.is_below == (direction == Direction::Prefix);
    // SAFETY: all members call.
    unsafe { source.fetch(scanned, kind) }
}

/// The `value` of the nearest member below, or 0. This makes an inclusive sum exclusive.
///
/// # Safety
/// All of `members`, and only they, call with that mask.
#[inline(always)]
pub(crate) unsafe fn from_previous<T: Native>(members: u64, value: T) -> T {
    let below = members & crate::LaneMask::below().bits();
    let previous = match arch::num_lanes() {
        64 => (below | 1).ilog2(),
        _ => arch::highest_bit(below as u32),
    };
    // SAFETY: all members call, and any bits are a number.
    let fetched = unsafe { map_words(value, |word| arch::read_lane(members, word, previous, 64)) };
    if below != 0 { fetched } else { T::zeroed() }
}
