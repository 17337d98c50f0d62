//! Arithmetic on masks, in 32 bits and without a `not`.

use super::guards::hidden;
use crate::types::lanes::{Direction, Members};

#[inline(always)]
pub(super) fn lowest(mask: u32) -> u32 {
    (mask ^ mask.wrapping_sub(1)).count_ones().wrapping_sub(1)
}

#[inline(always)]
pub(super) fn highest(mask: u32) -> u32 {
    31_u32.wrapping_sub(mask.leading_zeros())
}

#[inline(always)]
pub(super) fn last_of_sibling(members: Members, size: u32, direction: Direction) -> (u32, bool) {
    let start = (members.lane ^ size) & hidden(32_u32.wrapping_sub(size));
    let segment = (!0_u32).wrapping_shr(size.wrapping_neg());
    let candidates = members.mask as u32 & segment.wrapping_shl(start);
    let lane = match direction {
        Direction::Prefix => highest(candidates),
        Direction::Suffix => lowest(candidates),
    };
    (lane, candidates != 0)
}
