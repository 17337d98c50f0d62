//! The shared memory that a back end lends to the block algorithms.

/// The most threads in a block.
pub(crate) const MAX_THREADS: u32 = 1024;

/// The most waves in a block, where they have at least 32 lanes.
#[cfg(not(gpu))]
pub(super) const USUAL_WAVES: u32 = max_waves(32);

/// The most bytes in a value that a block function moves.
pub(crate) const MAX_VALUE: usize = 32;

/// The waves for which a [`Scratch`] has room. All sizes from 32 lanes on get the same.
pub(super) const fn max_waves(lanes: u32) -> u32 {
    MAX_THREADS / if lanes < 32 { lanes } else { 32 }
}

/// The separate pieces of that memory. A kernel pays only for those that it uses.
#[derive(Clone, Copy)]
pub(crate) enum Room {
    /// Two of the largest element for each wave.
    Elements,
    /// Two values of [`MAX_VALUE`] bytes for each wave.
    Values,
    /// A word for each thread.
    Threads,
}

impl Room {
    #[inline(always)]
    pub(crate) const fn units(self, waves: u32) -> usize {
        let bytes = match self {
            Self::Elements => 2 * size_of::<u64>() * waves as usize,
            Self::Values => 2 * MAX_VALUE * waves as usize,
            Self::Threads => size_of::<u32>() * MAX_THREADS as usize,
        };
        bytes / size_of::<Unit>()
    }
}

/// As much as one instruction loads.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub(crate) struct Unit([u64; 2]);

/// One [`Room`], which block collectives of all types share. It always holds some bits.
#[derive(Clone, Copy)]
pub(crate) struct Scratch {
    pub(crate) start: *mut Unit,
    pub(crate) room: Room,
    /// A power of two that is at least 8, and at least the block's waves.
    pub(crate) waves: u32,
}
