//! The steps of a reduction or scan that shuffles once for each level.

use crate::arch;
use crate::number::{Class, Native};
use crate::op::Kind;

#[cfg(target_arch = "nvptx64")]
pub(super) use crate::arch::{combine_if, combine_unless_own};

/// `left.combine(kind, right)` if `condition` holds, else `left`.
#[cfg(not(target_arch = "nvptx64"))]
#[inline(always)]
pub(super) fn combine_if<T: Native>(condition: bool, left: T, kind: Kind, right: T) -> T {
    let combined = left.combine(kind, right);
    if condition { combined } else { left }
}

#[cfg(not(target_arch = "nvptx64"))]
#[inline(always)]
fn combine_unless_own<T: Native>(is_other: bool, own: T, kind: Kind, fetched: T) -> T {
    combine_if(is_other || kind.is_idempotent(), own, kind, fetched)
}

/// A step whose shuffle has been issued. Until it is finished, the wave can do other work for free.
#[derive(Clone, Copy)]
pub(crate) struct Step<T> {
    pub(crate) own: T,
    /// Where there is no source, this is `own` if the step [`Self::reads_own_lane`], else junk.
    pub(crate) fetched: T,
    pub(crate) has_source: bool,
}

impl<T: Native> Step<T> {
    /// Whether a lane without a source must fetch from itself. That choice is not in the chain of
    /// steps, whereas choosing between two results would be.
    #[inline(always)]
    pub(super) fn reads_own_lane(kind: Kind) -> bool {
        kind.is_idempotent() || cfg!(target_arch = "nvptx64") && T::CLASS == Class::Float
    }

    #[inline(always)]
    pub(crate) fn finish(self, kind: Kind) -> T {
        combine_unless_own(self.has_source, self.own, kind, self.fetched)
    }

    /// Takes `value` through `step` at each distance from 1 to half the wave.
    #[inline(always)]
    pub(crate) fn last(value: T, kind: Kind, step: impl Fn(T, u32) -> Self) -> Self {
        let mut last = step(value, 1);
        // A constant count unrolls, whereas the wave size is not known until the GPU is.
        for level in 1..5 {
            last = step(last.finish(kind), 1 << level);
        }
        if arch::num_lanes() == 64 {
            last = step(last.finish(kind), 32);
        }
        last
    }
}
