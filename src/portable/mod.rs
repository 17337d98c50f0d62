//! The algorithms, written once over the back ends' primitives.

pub(crate) mod across_waves;
#[cfg(gpu)]
pub(crate) mod by_words;
mod step;
#[allow(dead_code, reason = "each back end takes another part")]
mod tree;

#[allow(unused_imports, reason = "each back end takes another part")]
pub(crate) use {step::Step, tree::*};

/// The end of the wave that a scan starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    /// From the lowest lane up.
    Prefix,
    /// From the highest lane down.
    Suffix,
}
