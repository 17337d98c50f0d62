//! The GPUs that kernels are compiled for.

use std::{error, fmt, str::FromStr};

use crate::family::{GENERIC_PROCESSORS, WAVE32_ONLY};
use crate::{Capability, FAMILIES, Family, Vendor};

/// A GPU in one of its wave sizes. It prints as `gfx1100-wave64` or `sm_90`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Target {
    pub gpu: &'static str,
    pub wave_size: u32,
}

/// The tested AMD GPUs, each in every wave size that it has.
pub const AMD_TARGETS: [Target; tested(Vendor::Amd, &mut [])] = list(Vendor::Amd);

/// The tested NVIDIA GPUs, oldest first. PTX for one of these also runs on every later GPU.
pub const NVIDIA_TARGETS: [Target; tested(Vendor::Nvidia, &mut [])] = list(Vendor::Nvidia);

/// SPIR-V in each of its wave sizes, which the runtime picks.
pub const SPIRV_TARGETS: [Target; tested(Vendor::Spirv, &mut [])] = list(Vendor::Spirv);

impl Target {
    pub const fn new(gpu: &'static str, wave_size: u32) -> Self {
        Self { gpu, wave_size }
    }

    /// [`AMD_TARGETS`], then [`NVIDIA_TARGETS`].
    pub fn tested() -> impl Iterator<Item = Self> + Clone {
        AMD_TARGETS.into_iter().chain(NVIDIA_TARGETS)
    }

    /// # Panics
    /// If the GPU is in no family. That cannot happen for a target that was parsed.
    pub fn family(self) -> &'static Family {
        Family::of(self.gpu).unwrap_or_else(|| panic!("no family has the GPU `{}`", self.gpu))
    }

    /// The wave sizes of this GPU. The default comes first.
    pub fn wave_sizes(self) -> &'static [u32] {
        match WAVE32_ONLY.contains(&self.gpu) {
            true => &[32],
            false => self.family().wave_sizes,
        }
    }

    pub fn has(self, capability: Capability) -> bool {
        self.family().has(capability)
    }

    pub fn vendor(self) -> Vendor {
        self.family().vendor
    }

    pub fn is_amd(self) -> bool {
        self.vendor() == Vendor::Amd
    }

    pub fn is_known_to_clang(self, major: u32) -> bool {
        if self.vendor() == Vendor::Spirv {
            return major >= 22;
        }
        if self.family().name == "gfx12" && major < 18 {
            return false;
        }
        let newer = self.family().newer_than_clang_19;
        major > 19 || !newer.iter().any(|member| member.includes(self.gpu))
    }

    /// The file name extension of code for this target.
    pub fn extension(self) -> &'static str {
        match self.vendor() {
            Vendor::Amd => "hsaco",
            Vendor::Nvidia => "ptx",
            Vendor::Spirv => "spv",
        }
    }

    /// Whether the GPU of that name can run code for this target.
    pub fn suits(self, gpu: &str) -> bool {
        let version = |name: &str| name.strip_prefix("sm_")?.parse::<u32>().ok();
        let is_member = |&(generic, members): &(&str, &str)| {
            generic == self.gpu && members.split(' ').any(|member| member == gpu)
        };
        self.gpu == gpu
            || gpu.starts_with("sm_") && self.gpu.strip_suffix(['a', 'f']) == Some(gpu)
            || GENERIC_PROCESSORS.iter().any(is_member)
            || version(self.gpu).is_some_and(|oldest| Some(oldest) <= version(gpu))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.vendor() {
            Vendor::Amd | Vendor::Spirv => f.pad(&format!("{}-wave{}", self.gpu, self.wave_size)),
            Vendor::Nvidia => f.pad(self.gpu),
        }
    }
}

/// Parses a target as it is printed, or a GPU's name alone, which gets the default wave size.
impl FromStr for Target {
    type Err = UnknownTarget;

    fn from_str(text: &str) -> Result<Self, UnknownTarget> {
        let (gpu, wanted) = match text.split_once("-wave") {
            Some((gpu, size)) => (gpu, Some(size)),
            None => (text, None),
        };
        let sizes = Family::of(gpu).map_or(&[][..], |family| family.wave_sizes);
        let is_wanted = |size: &&u32| wanted.is_none_or(|wanted| wanted == size.to_string());
        match sizes.iter().find(is_wanted) {
            // Leaking the name lets a target be `Copy`, and a process parses only a handful of names.
            Some(&wave_size) => Ok(Self::new(gpu.to_owned().leak(), wave_size)),
            None => Err(UnknownTarget(text.to_owned())),
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct UnknownTarget(String);

impl fmt::Display for UnknownTarget {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let examples = Vec::from_iter(Target::tested().map(|target| target.to_string()));
        let [amd, nvidia] = Vendor::OF_RUSTC.map(Vendor::oldest);
        let advice = format!("name a GPU from {amd} or from {nvidia} on, such as");
        let (name, examples) = (&self.0, examples.join(", "));
        write!(f, "unsupported target `{name}`; {advice} {examples}")
    }
}

impl error::Error for UnknownTarget {}

const fn list<const N: usize>(vendor: Vendor) -> [Target; N] {
    let mut targets = [Target::new("", 0); N];
    tested(vendor, &mut targets);
    targets
}

/// Counts the vendor's tested targets, and writes as many as `output` has room for.
const fn tested(vendor: Vendor, output: &mut [Target]) -> usize {
    let (mut count, mut families) = (0, FAMILIES);
    while let [family, rest @ ..] = families {
        let (gpus, sizes) = (family.tested, family.wave_sizes);
        let mut pair = 0;
        while family.vendor as u8 == vendor as u8 && pair < gpus.len() * sizes.len() {
            if count < output.len() {
                output[count] = Target::new(gpus[pair / sizes.len()], sizes[pair % sizes.len()]);
            }
            count += 1;
            pair += 1;
        }
        families = rest;
    }
    count
}

#[test]
fn every_tested_gpu_is_listed_in_each_of_its_wave_sizes() {
    let families = Vendor::OF_RUSTC.into_iter().flat_map(Vendor::families);
    let expected = families.flat_map(|family| {
        let in_each_size = |&gpu| family.wave_sizes.iter().map(move |&n| Target::new(gpu, n));
        family.tested.iter().flat_map(in_each_size)
    });
    assert_eq!(Vec::from_iter(Target::tested()), Vec::from_iter(expected));
}

#[test]
fn a_target_is_read_as_it_prints_or_by_its_gpu_alone() {
    for target in Target::tested() {
        assert_eq!(target.to_string().parse(), Ok(target));
    }
    for (gpu, wave_size) in [("gfx908", 64), ("gfx11-generic", 32)] {
        assert_eq!(gpu.parse(), Ok(Target::new(gpu, wave_size)));
    }
    for text in ["", "gfx803", "sm_61", "gfx942-wave32", "gfx1100-wave"] {
        let message = text.parse::<Target>().unwrap_err().to_string();
        assert!(message.contains(&format!("`{text}`; name a GPU from gfx900")));
    }
}

#[test]
fn only_ptx_suits_later_gpus() {
    let suited = |target: Target| {
        ["sm_75", "sm_80", "sm_120", "gfx90a", "gfx942"].map(|gpu| u8::from(target.suits(gpu)))
    };
    assert_eq!(suited(Target::new("sm_80", 32)), [0, 1, 1, 0, 0]);
    assert_eq!(suited(Target::new("gfx90a", 64)), [0, 0, 0, 1, 0]);
    assert_eq!(suited(Target::new("sm_120a", 32)), [0, 0, 1, 0, 0]);
}

#[test]
fn a_generic_processor_suits_the_gpus_of_llvms_table() {
    for (generic, member, other) in [
        ("gfx9-generic", "gfx90c", "gfx908"),
        ("gfx9-4-generic", "gfx950", "gfx90a"),
        ("gfx10-3-generic", "gfx1036", "gfx1010"),
        ("gfx11-generic", "gfx1151", "gfx1170"),
        ("gfx12-generic", "gfx1201", "gfx1250"),
    ] {
        let suits = |gpu| Target::new(generic, 64).suits(gpu);
        assert!(suits(member) && !suits(other), "{generic}");
    }
}
