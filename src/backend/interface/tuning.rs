//! Each back end's choices among algorithms that give the same results.

use crate::types::lanes::Direction;

pub(crate) struct Tuning {
    /// Start a reduction or scan as a butterfly, without waiting for the ballot that finds exited lanes.
    pub(crate) overlaps_ballot: bool,
    /// Use the butterfly for tiles, which then need no ballot at all.
    pub(crate) tiles_use_butterfly: bool,
    /// Use a transposed reduction for batches: more selects, fewer shuffles.
    pub(crate) transposes_batches: bool,
    /// Use raking for block functions once the kernel has assumed its block size.
    pub(crate) rakes: bool,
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
        rakes: false,
        few_waves: 8,
        has_narrow_waves: true,
        cheaper_direction: Direction::Prefix,
    };

    pub(crate) const AMDGPU: Self = Self {
        few_waves: 4,
        has_narrow_waves: false,
        cheaper_direction: Direction::Suffix,
        ..Self::DEFAULT
    };

    pub(crate) const NVPTX: Self = Self {
        overlaps_ballot: true,
        transposes_batches: true,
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
