//! The shared memory that a back end lends to the block algorithms.

/// The most threads in a block.
pub(crate) const MAX_THREADS: u32 = 1024;

/// The most waves in a block, where they have at least 32 lanes.
pub(crate) const USUAL_WAVES: u32 = max_waves(32);

/// The most bytes in a value that a block function moves.
pub(crate) const MAX_VALUE: usize = 32;

/// How many waves a [`Scratch`] has slots for. Wave sizes of 32 and 64 get the same number.
pub(crate) const fn max_waves(lanes: u32) -> u32 {
    MAX_THREADS / if lanes < 32 { lanes } else { 32 }
}

/// Each size is a separate allocation, so that a kernel pays only for those that it uses.
#[derive(Clone, Copy)]
pub(crate) enum ScratchSize {
    /// Two of the largest element for each wave.
    Elements,
    /// Two values of [`MAX_VALUE`] bytes for each wave.
    Values,
    /// A word for each thread.
    Threads,
}

impl ScratchSize {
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

/// The widest load of one instruction.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub(crate) struct Unit([u64; 2]);

/// The allocation of one [`ScratchSize`], which block functions of all types share. Reading it is never
/// undefined behaviour, even before it is written.
#[derive(Clone, Copy)]
pub(crate) struct Scratch {
    pub(crate) start: *mut Unit,
    pub(crate) size: ScratchSize,
    /// A power of two that is at least 8, and at least the block's waves.
    pub(crate) waves: u32,
}
