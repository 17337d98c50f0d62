use std::fmt;

use crate::{FAMILIES, Family};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Vendor {
    Amd,
    Nvidia,
    /// Any vendor that runs SPIR-V, such as Intel. The code is compiled as for AMD, and then converted.
    Spirv,
}

impl Vendor {
    /// The vendors that rustc has a target for.
    pub const OF_RUSTC: [Self; 2] = [Self::Amd, Self::Nvidia];

    /// The target's name for clang, and for rustc.
    pub fn triple(self) -> &'static str {
        match self {
            Self::Amd => "amdgcn-amd-amdhsa",
            Self::Nvidia => "nvptx64-nvidia-cuda",
            Self::Spirv => "spirv64",
        }
    }

    /// The vendor's GPU families, oldest first.
    pub fn families(self) -> impl DoubleEndedIterator<Item = &'static Family> + Clone {
        FAMILIES.iter().filter(move |family| family.vendor == self)
    }

    /// The vendor's oldest tested GPU.
    pub fn oldest(self) -> &'static str {
        let first = self.families().flat_map(|family| family.tested).next();
        first.expect("every vendor has a tested GPU")
    }
}

impl fmt::Display for Vendor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Amd => "AMD",
            Self::Nvidia => "NVIDIA",
            Self::Spirv => "SPIR-V",
        })
    }
}
