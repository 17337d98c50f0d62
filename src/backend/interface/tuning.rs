//! Each back end's choices among algorithms that give the same results.

use crate::types::lanes::Direction;

pub(crate) struct Tuning {
    /// Start a reduction or scan as a butterfly, without waiting for the ballot that finds exited lanes.
    pub(crate) overlaps_ballot: bool,
    /// Use the butterfly for tiles, which then need no ballot at all.
    pub(crate) tiles_use_butterfly: bool,
    /// Use a transposed reduction for batches: more selects, fewer shuffles.
    pub(crate) transposes_batches: bool,
    /// Merge a row's keys across lanes by a transposition in shared memory, where that replaces several shuffles.
    pub(crate) transposes_merges: bool,
    /// Let top-k compare floats as floats. [`mark_if_at_least`](super::Codegen::mark_if_at_least) must then be exact
    /// under fast math.
    pub(crate) compares_floats: bool,
    /// Before a scatter, sum a wave's values of equal keys, unless they are 32-bit integers. Atomic additions of other
    /// types are compare-and-swap loops in shared memory.
    pub(crate) sums_equal_keys: bool,
    /// Use raking for block functions once the kernel has assumed its block size.
    pub(crate) rakes: bool,
    /// In a block of unknown size that is one row of whole waves, let every wave reduce the waves' totals.
    pub(crate) reduces_in_every_wave: bool,
    /// Up to this many waves, 4 or 8, every thread of a block scan combines the waves' totals itself.
    pub(crate) few_waves: u32,
    /// Keep the code for blocks that have more waves than a wave has lanes. Only a back end whose waves
    /// have at least 32 lanes may turn this off.
    pub(crate) has_narrow_waves: bool,
    /// The direction in which [`last_of_sibling`](super::Derived::last_of_sibling) is cheaper.
    pub(crate) cheaper_direction: Direction,
}

#[allow(dead_code, reason = "a build has only one back end")]
impl Tuning {
    pub(crate) const DEFAULT: Self = Self {
        overlaps_ballot: false,
        tiles_use_butterfly: false,
        transposes_batches: false,
        transposes_merges: false,
        compares_floats: false,
        sums_equal_keys: false,
        rakes: false,
        reduces_in_every_wave: false,
        few_waves: 8,
        has_narrow_waves: true,
        cheaper_direction: Direction::Prefix,
    };

    pub(crate) const AMDGPU: Self = Self {
        reduces_in_every_wave: true,
        few_waves: 4,
        has_narrow_waves: false,
        cheaper_direction: Direction::Suffix,
        ..Self::DEFAULT
    };

    pub(crate) const NVPTX: Self = Self {
        overlaps_ballot: true,
        transposes_batches: true,
        transposes_merges: true,
        compares_floats: true,
        sums_equal_keys: true,
        rakes: true,
        has_narrow_waves: false,
        ..Self::DEFAULT
    };

    pub(crate) const SPIRV: Self = Self {
        tiles_use_butterfly: true,
        ..Self::DEFAULT
    };

    /// Lets tests on the CPU, at any wave size, run the algorithms that otherwise only NVPTX uses.
    pub(crate) const CPU_LIKE_A_GPU: Self = Self {
        has_narrow_waves: true,
        ..Self::NVPTX
    };
}
