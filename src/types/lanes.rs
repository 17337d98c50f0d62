//! Sets of lanes as plain bits, and what a call knows about them.

use core::iter;

/// The lowest `count` lanes, for a `count` from 1 to 64.
#[inline(always)]
pub(crate) fn first(count: u32) -> u64 {
    (!0_u64).wrapping_shr(count.wrapping_neg())
}

/// The lanes of `mask`, lowest first.
#[inline(always)]
pub(crate) fn each(mut mask: u64) -> impl Iterator<Item = u32> + Clone {
    iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros())?;
        mask &= mask - 1;
        Some(lane)
    })
}

/// The lanes that really take part in a call, as a ballot of `true` gives them, and this lane among them.
#[derive(Clone, Copy)]
pub(crate) struct Members {
    pub(crate) mask: u64,
    pub(crate) lane: u32,
    /// The mask for their shuffles: `mask`, or the union of several groups that call at the same time.
    pub(crate) shuffle_mask: u64,
}

/// What is known about the lanes that make a call.
#[derive(Clone, Copy)]
pub(crate) enum Participants {
    /// They keep the mask contract with this mask.
    Named(u64),
    /// All lanes of the wave call. With `is_full`, each aligned group of the call's width is all running or all
    /// inactive. Otherwise the wave may be a block's short last one.
    All { is_full: bool },
}

impl Participants {
    #[inline(always)]
    pub(crate) fn mask(self) -> u64 {
        match self {
            Self::Named(mask) => mask,
            Self::All { .. } => !0,
        }
    }
}

/// The end of the wave that a scan starts from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    /// From the lowest lane up.
    Prefix,
    /// From the highest lane down.
    Suffix,
}
