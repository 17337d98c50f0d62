//! Flags that work around compiler bugs in the user's own code, which the library cannot avoid from the inside.
//!
//! pkg-config does not know the clang, the GPU or the optimisation level, so each flag must be harmless everywhere.

/// The flags that work around one compiler bug.
pub struct Remedy {
    /// The last version of clang that needs it.
    pub clang: u32,
    pub flags: &'static [&'static str],
}

/// In C and C++, a call of the user's own function would be moved into branches, where its votes and shuffles see other
/// lanes. The header cannot detect the flag, so it checks for the macro.
pub const CONVERGENT_CALLS: Remedy = Remedy {
    clang: 19,
    flags: &["-fconvergent-functions", "-DGPUINTRIN_RS_CONVERGENT"],
};

/// For SPIR-V, a loop of `n & 3` iterations would get a 2-bit counter, which is then widened without a mask. That can
/// also hit the library's loops over a batch.
pub const NARROW_COUNTERS: Remedy = Remedy {
    clang: 22,
    flags: &["-mllvm=-disable-lsr"],
};

/// On gfx90a to gfx950, a lane that leaves a loop early would get a scalar register's value from the last iteration
/// (LLVM PR 203256). That value may be a ballot, a broadcast, or one of the user's counters.
pub const SCALARS_IN_LOOPS: Remedy = Remedy {
    clang: 22,
    flags: &["-mllvm=-disable-adv-copy-opt"],
};

/// At `-O0`, a vector register that holds spilled scalars would not be preserved between loop iterations
/// (LLVM PR 186348). This flag reserves a register for them. Spilling to memory would slow optimised code too.
pub const SPILLS_IN_LOOPS: Remedy = Remedy {
    clang: 22,
    flags: &["-mllvm=-amdgpu-prealloc-sgpr-spill-vgprs"],
};

/// On gfx11, some dual-issue pairs can read a stale register (LLVM PR 220348).
pub const DUAL_ISSUE: Remedy = Remedy {
    clang: 23,
    flags: &["-mllvm=-amdgpu-enable-vopd=0"],
};

/// On gfx11 and gfx12, `half << 16 | constant` would get the constant's low half twice (LLVM PR 220843).
pub const PACKED_HALVES: Remedy = Remedy {
    clang: 23,
    flags: &["-Xclang=-target-feature", "-Xclang=-real-true16"],
};

/// The flags that a separate step needs to assemble code that was compiled with [`PACKED_HALVES`]. The pkg-config and
/// CMake files cannot pass them, since older clangs refuse the option.
pub const PACKED_HALVES_ASSEMBLER: [&str; 2] =
    ["-Xclangas=-target-feature", "-Xclangas=-real-true16"];

/// Tells the header that the command has all of [`AMDGPU`].
const AMDGPU_MACRO: Remedy = Remedy {
    clang: 23,
    flags: &["-DGPUINTRIN_RS_AMDGPU_FLAGS"],
};

/// The workarounds that every language needs on AMDGPU.
pub const AMDGPU: [Remedy; 5] = [
    SCALARS_IN_LOOPS,
    SPILLS_IN_LOOPS,
    DUAL_ISSUE,
    PACKED_HALVES,
    AMDGPU_MACRO,
];

/// The GPUs that do not have the bug of [`DUAL_ISSUE`], as far as the affected clangs know their names.
const SOUND_DUAL_ISSUE: &str = "gfx1170 gfx1171 gfx1172 gfx11-7-generic gfx1200 gfx1201 gfx12-generic \
    gfx1250 gfx1251 gfx12-5-generic";

/// Whether the flag is for the step that generates code, which may be a link.
pub fn is_for_back_end(flag: &str) -> bool {
    flag.starts_with("-mllvm")
}

/// How a command that also compiles for the host gives a flag to AMDGPU.
#[derive(Clone, Copy)]
pub(crate) enum Offloading {
    Hip,
    OpenMp,
}

impl Offloading {
    pub fn config_path(self) -> &'static str {
        match self {
            Self::Hip => "lib/gpuintrin-rs/hip-remedies.cfg",
            Self::OpenMp => "lib/gpuintrin-rs/openmp-remedies.cfg",
        }
    }

    /// The text of a configuration file for compiling and linking. Clang does not warn about unused flags in such a
    /// file.
    pub fn config<'a>(self, flags: impl Iterator<Item = &'a str>) -> String {
        let lines = |flag: &str| match self {
            // The host would warn of the feature. `-Xarch_` refuses `-Xclang`, but `-Wp` reaches the same step.
            _ if flag.starts_with("-Xclang=") => {
                format!("-Xarch_amdgcn {}\n", flag.replace("-Xclang=", "-Wp,"))
            }
            // Dual issue is disabled for all GPUs and enabled again for some, which is safe even if a driver ignores
            // `-Xarch_`.
            Self::Hip if DUAL_ISSUE.flags.contains(&flag) => {
                let back_on = |gpu| format!("-Xarch_{gpu} {}\n", flag.replace("=0", "=1"));
                format!("{flag}\n") + &String::from_iter(SOUND_DUAL_ISSUE.split(' ').map(back_on))
            }
            // This reaches the link from clang 21 on. Earlier versions would warn about a plain `-mllvm` there for
            // every GPU, so the header asks for another option where they need the workaround.
            Self::OpenMp if is_for_back_end(flag) => format!("-Xarch_device {flag}\n"),
            _ => format!("{flag}\n"),
        };
        flags.map(lines).collect()
    }
}
