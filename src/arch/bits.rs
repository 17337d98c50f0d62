//! Arithmetic on lanes and masks, in the plain form that all but NVPTX use.

/// Junk if `mask` is empty.
#[inline(always)]
pub(crate) fn lowest_lane(mask: u64) -> u32 {
    mask.trailing_zeros()
}

#[inline(always)]
pub(crate) fn lanes_below() -> u64 {
    !(!0_u64).wrapping_shl(super::lane_id())
}

/// The first lane of the aligned run of `size` lanes that is paired with `lane`'s.
#[cfg(not(gpu))]
#[inline(always)]
pub(crate) fn start_of_sibling(lane: u32, size: u32) -> u32 {
    (lane ^ size) & !(size - 1)
}
