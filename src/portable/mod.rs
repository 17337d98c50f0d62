//! The algorithms, written once over the back ends' primitives.

pub(crate) mod across_waves;
#[cfg(gpu)]
pub(crate) mod by_words;
mod tree;

#[cfg(target_arch = "nvptx64")]
pub(crate) use tree::Members;
#[cfg_attr(not(gpu), allow(unused_imports))]
pub(crate) use tree::{exclusive_sum, reduce, reduce_in_order, scan};

/// The end of the wave that a scan starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    /// From the lowest lane up.
    Prefix,
    /// From the highest lane down.
    Suffix,
}

#[cfg(target_arch = "nvptx64")]
use crate::arch::combine_if;

/// `left.combine(kind, right)` if `condition` holds, else `left`.
#[cfg(not(target_arch = "nvptx64"))]
#[inline(always)]
fn combine_if<T: crate::number::Native>(
    condition: bool,
    left: T,
    kind: crate::op::Kind,
    right: T,
) -> T {
    let combined = left.combine(kind, right);
    if condition { combined } else { left }
}
