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
