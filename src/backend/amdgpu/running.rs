//! The running lanes, and this one's place among them.

use super::exchange::lanes_where;
use super::family::is_wave64;
use super::llvm;
use crate::types::words::split;

#[inline(always)]
pub(super) fn count_below(mask: u64) -> u32 {
    let (low, high) = split(mask);
    llvm::mbcnt_hi(high, llvm::mbcnt_lo(low, 0))
}

#[inline(always)]
pub(super) fn lane_id() -> u32 {
    count_below(!0)
}

#[inline(always)]
pub(super) fn running() -> u64 {
    lanes_where(true)
}

/// Whether the running lanes are one group. It folds to `true` for all ones.
#[inline(always)]
pub(super) fn is_one_group(mask: u64) -> bool {
    let misses_a_lane = if is_wave64() {
        running() & !mask != 0
    } else {
        running() as u32 & !(mask as u32) != 0
    };
    lanes_where(misses_a_lane) == 0
}
