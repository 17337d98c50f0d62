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

#[inline(always)]
pub(super) fn omits_a_running_lane(mask: u64) -> bool {
    match is_wave64() {
        true => running() & !mask != 0,
        false => running() as u32 & !(mask as u32) != 0,
    }
}

/// Whether the running lanes are one group. It folds to `true` for all ones.
#[inline(always)]
pub(super) fn is_one_group(mask: u64) -> bool {
    lanes_where(omits_a_running_lane(mask)) == 0
}
