//! The algorithms, written once over the back ends' primitives.

pub(crate) mod across_waves;
#[cfg(gpu)]
pub(crate) mod by_words;
#[cfg_attr(not(gpu), allow(dead_code))]
mod step;
mod tree;

#[cfg_attr(not(gpu), allow(unused_imports))]
pub(crate) use tree::{from_previous, reduce, reduce_in_order, scan};
#[cfg(target_arch = "nvptx64")]
pub(crate) use {step::Step, tree::Members};

/// The end of the wave that a scan starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    /// From the lowest lane up.
    Prefix,
    /// From the highest lane down.
    Suffix,
}
