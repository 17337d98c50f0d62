//! The table of GPU families. The crate's `cfg`s, the header, the tools and the tests come from it.

use self::Capability::*;
use self::Member::*;
use crate::Vendor::{self, *};

/// GPUs that have the same cross-lane instructions, and so share one build of the library.
#[derive(Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Family {
    /// The suffix of its symbols in the bitcode.
    pub name: &'static str,
    pub vendor: Vendor,
    pub members: &'static [Member],
    /// The default comes first.
    pub wave_sizes: &'static [u32],
    pub capabilities: &'static [Capability],
    /// The members that the tests run on. The generic family is tested on those of all others.
    pub tested: &'static [&'static str],
    /// The members that the oldest supported clang does not know.
    pub newer_than_clang_19: &'static [Member],
}

/// A GPU belongs to the last family that has it, so a later row may take GPUs out of an earlier one.
#[rustfmt::skip]
pub const FAMILIES: &[Family] = &[
    // This family uses only instructions that all others have, and avoids the hazards of every one of them.
    Family { name: "generic", vendor: Amd, wave_sizes: &[32, 64], tested: &[],
        members: &[AnyAmd], newer_than_clang_19: &[],
        capabilities: &[SplitPermute, WaitAfterM0, WaitBeforeM0, WaitForScalarWrite] },
    Family { name: "gfx9", vendor: Amd, wave_sizes: &[64], tested: &["gfx900"],
        members: &[Generation(9)], newer_than_clang_19: &[],
        capabilities: &[WaveDpp, DppWaits, WaitAfterM0] },
    Family { name: "gfx90a", vendor: Amd, wave_sizes: &[64], tested: &["gfx90a", "gfx942"],
        members: &[Named("gfx90a"), Named("gfx940"), Named("gfx941"), Named("gfx942"), Named("gfx9-4-generic")], newer_than_clang_19: &[],
        capabilities: &[WaveDpp, DppWaits, WaitAfterM0, RowShare] },
    Family { name: "gfx950", vendor: Amd, wave_sizes: &[64], tested: &["gfx950"],
        members: &[Named("gfx950")], newer_than_clang_19: &[Named("gfx950")],
        capabilities: &[WaveDpp, DppWaits, WaitAfterM0, RowShare, Permlane32Swap] },
    Family { name: "gfx10", vendor: Amd, wave_sizes: &[32, 64], tested: &["gfx1030"],
        members: &[Generation(10)], newer_than_clang_19: &[],
        capabilities: &[RowShare, RowXor, ZeroFromIdleLanes, Permlane16, SplitPermute, WaitBeforeM0, SplitBlock] },
    Family { name: "gfx11", vendor: Amd, wave_sizes: &[32, 64], tested: &["gfx1100"],
        members: &[Generation(11)], newer_than_clang_19: &[Named("gfx1153")],
        capabilities: &[RowShare, RowXor, ZeroFromIdleLanes, Permlane16, Permlane64, SplitPermute, SplitBlock, ShortClock, DualIssueHazard] },
    Family { name: "gfx12", vendor: Amd, wave_sizes: &[32, 64], tested: &["gfx1201"],
        members: &[Generation(12)], newer_than_clang_19: &[Named("gfx1250"), Named("gfx1251")],
        capabilities: &[RowShare, RowXor, ZeroFromIdleLanes, Permlane16, Permlane64, WaitForScalarWrite, SplitBlock, ScalarSubwordLoads] },
    Family { name: "sm70", vendor: Nvidia, wave_sizes: &[32], tested: &["sm_70"],
        members: &[AnyNvidia, SmFrom(70)], newer_than_clang_19: &[],
        capabilities: &[] },
    Family { name: "sm80", vendor: Nvidia, wave_sizes: &[32], tested: &["sm_80", "sm_90"],
        members: &[SmFrom(80)], newer_than_clang_19: &[],
        capabilities: &[Redux] },
    Family { name: "spirv", vendor: Spirv, wave_sizes: &[16, 8, 32, 4, 64], tested: &["spirv64-intel"],
        members: &[AnySpirv], newer_than_clang_19: &[],
        capabilities: &[] },
];

/// These GPUs run their family's build of the library, but do not support wave64.
pub(crate) const WAVE32_ONLY: [&str; 3] = ["gfx1250", "gfx1251", "gfx12-5-generic"];

/// LLVM's generic processors, and the GPUs that load their code. Their names do not tell which those are.
#[rustfmt::skip]
pub(crate) const GENERIC_PROCESSORS: [(&str, &str); 8] = [
    ("gfx9-generic", "gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c"),
    ("gfx9-4-generic", "gfx942 gfx950"),
    ("gfx10-1-generic", "gfx1010 gfx1011 gfx1012 gfx1013"),
    ("gfx10-3-generic", "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036"),
    ("gfx11-generic", "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153 gfx1154"),
    ("gfx11-7-generic", "gfx1170 gfx1171 gfx1172"),
    ("gfx12-generic", "gfx1200 gfx1201"),
    ("gfx12-5-generic", "gfx1250 gfx1251"),
];

/// Some of a family's GPUs, by the names that LLVM gives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Member {
    Named(&'static str),
    /// AMD's GPUs of this major version, such as gfx1030 and gfx10-3-generic of 10.
    Generation(u32),
    /// NVIDIA's GPUs from this one on.
    SmFrom(u32),
    /// Any AMD GPU that is named only when the code is linked, or that is newer than this table.
    AnyAmd,
    /// Any NVIDIA GPU that is named only when the code is linked.
    AnyNvidia,
    /// The SPIR-V targets, under clang's names for them, since only the driver knows the GPU.
    AnySpirv,
}

/// LLVM's name for an AMD GPU of which nothing is known.
const NO_AMD_GPU: &str = "generic-hsa";

/// An instruction that the back ends may use, or a hazard that they must avoid. Each is a `cfg(gpu_has = "...")`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Capability {
    /// DPP shifts the whole wave and broadcasts to later rows.
    WaveDpp,
    /// DPP needs wait states after the write of its source, so independent instructions in between cost nothing.
    DppWaits,
    /// DPP can broadcast one lane's value to its whole row.
    RowShare,
    /// DPP reads any lane of the row by xor.
    RowXor,
    /// DPP reads 0 from an inactive lane. For CDNA, AMD's manuals say so but its emulator does not.
    ZeroFromIdleLanes,
    /// `v_permlane16` and `v_permlanex16`.
    Permlane16,
    Permlane64,
    Permlane32Swap,
    /// In wave64, `ds_bpermute` reaches only the lanes in the same half of the wave.
    SplitPermute,
    /// A direct-to-LDS load, a message or an indexed move needs a wait state after a write of `m0`.
    WaitAfterM0,
    /// A write of `m0` must wait, because an earlier memory instruction may not have read it yet.
    WaitBeforeM0,
    /// Once a vector instruction has read a scalar register, a scalar write to it must be waited for.
    WaitForScalarWrite,
    /// A block's waves may sit on two compute units with a cache each, and stores have a counter of
    /// their own to wait for.
    SplitBlock,
    /// Scalar loads of 8 and 16 bits.
    ScalarSubwordLoads,
    /// The cycle counter has 20 bits.
    ShortClock,
    /// A dual-issue pair can read a register before an earlier instruction has written it (LLVM PR 220348).
    DualIssueHazard,
    /// `redux.sync`.
    Redux,
}

impl Family {
    /// The family of the GPU with that name. Whether such a GPU exists is for the compiler to say.
    pub fn of(gpu: &str) -> Option<&'static Self> {
        let has_it = |family: &&Self| family.members.iter().any(|member| member.includes(gpu));
        FAMILIES.iter().rfind(has_it)
    }

    /// The GPU that its build of the library is compiled for.
    pub fn compiled_for(&self) -> &'static str {
        let own = self.tested.first().filter(|_| self.vendor != Spirv);
        own.unwrap_or(&NO_AMD_GPU)
    }

    pub fn is_generic(&self) -> bool {
        self.members == [AnyAmd]
    }

    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(&capability)
    }
}

impl Member {
    pub(crate) fn includes(self, gpu: &str) -> bool {
        match self {
            Named(name) => gpu == name,
            AnyAmd => gpu == NO_AMD_GPU,
            AnyNvidia => false,
            AnySpirv => matches!(gpu, "spirv64" | "spirv64-intel"),
            Generation(major) => gpu
                .strip_prefix(&format!("gfx{major}"))
                .is_some_and(|rest| rest.len() == 2 || rest.ends_with("-generic")),
            SmFrom(oldest) => gpu
                .strip_prefix("sm_")
                .and_then(|number| number.trim_end_matches(char::is_alphabetic).parse().ok())
                .is_some_and(|number: u32| number >= oldest),
        }
    }
}

#[test]
fn a_gpu_belongs_to_the_last_family_that_has_it() {
    for (gpu, family) in [
        ("gfx803", None),
        ("gfx908", Some("gfx9")),
        ("gfx9-generic", Some("gfx9")),
        ("gfx9-4-generic", Some("gfx90a")),
        ("gfx10-3-generic", Some("gfx10")),
        ("gfx1250", Some("gfx12")),
        ("gfx1310", None),
        ("sm_61", None),
        ("sm_75", Some("sm70")),
        ("sm_120a", Some("sm80")),
        ("", None),
    ] {
        assert_eq!(Family::of(gpu).map(|family| family.name), family, "{gpu}");
    }
}

#[test]
fn each_family_is_tested_on_its_own_members() {
    for family in FAMILIES {
        assert_eq!(family.tested.is_empty(), family.is_generic());
        for gpu in family.tested {
            assert_eq!(Family::of(gpu), Some(family));
        }
    }
}
