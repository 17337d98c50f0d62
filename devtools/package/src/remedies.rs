//! Flags for the faults of one clang that lie in the user's own code, where no library can reach.

pub struct Remedy {
    /// The version that needs it. Others ignore it or do the same anyway.
    pub clang: u32,
    pub flags: &'static [&'static str],
}

/// In C and C++, a call of the user's own function would be moved into branches, where the votes and
/// shuffles in it see other lanes. The header cannot see the flag, and warns without the macro.
pub const CONVERGENT_CALLS: Remedy = Remedy {
    clang: 19,
    flags: &["-fconvergent-functions", "-DGPUINTRIN_RS_CONVERGENT"],
};

/// On gfx90a to gfx950, a lane that leaves a loop early would get the last round's value of a scalar
/// register (LLVM PR 203256). That may be a ballot, a broadcast, or a counter of the user's own.
pub const SCALARS_IN_LOOPS: Remedy = Remedy {
    clang: 22,
    flags: &["-mllvm=-disable-adv-copy-opt"],
};
