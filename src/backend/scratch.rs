//! The shared memory that a back end lends to the block algorithms.

/// The most threads in a block.
pub(super) const MAX_THREADS: u32 = 1024;

/// The most waves in a block, where they have at least 32 lanes.
pub(super) const USUAL_WAVES: usize = max_waves(32) as usize;

/// The waves for which a [`Scratch`] has room. All sizes from 32 lanes on get the same.
pub(super) const fn max_waves(lanes: u32) -> u32 {
    MAX_THREADS / if lanes < 32 { lanes } else { 32 }
}

/// A wave's share of a [`Scratch`]: room for two of the largest element.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub(crate) struct SlotPair([u64; 2]);

/// The shared memory of all block collectives, whatever their type. It always holds some bits.
#[derive(Clone, Copy)]
pub(crate) struct Scratch {
    pub(crate) start: *mut SlotPair,
    /// A power of two that is at least 8, and at least the block's waves.
    pub(crate) waves: u32,
}

impl Scratch {
    #[inline(always)]
    pub(super) fn new(start: *mut SlotPair, waves: usize) -> Self {
        let waves = waves as u32;
        Self { start, waves }
    }
}
