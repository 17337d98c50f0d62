//! The GPUs that kernels are compiled for.

use anyhow::{Context, Result};
use gpu_launcher::{Gpu, Vendor};
use std::fmt;

/// A GPU in one of its wave sizes. It prints as `gfx1100-wave64` or `sm_90`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Target {
    pub gpu: &'static str,
    pub wave_size: u32,
}

/// One GPU of each supported AMD generation, in every wave size that it has.
pub const AMD_TARGETS: [Target; 10] = [
    Target::new("gfx900", 64),
    Target::new("gfx90a", 64),
    Target::new("gfx942", 64),
    Target::new("gfx950", 64),
    Target::new("gfx1030", 32),
    Target::new("gfx1030", 64),
    Target::new("gfx1100", 32),
    Target::new("gfx1100", 64),
    Target::new("gfx1201", 32),
    Target::new("gfx1201", 64),
];

/// Oldest first. PTX for one of these also runs on every later GPU.
pub const NVIDIA_TARGETS: [Target; 3] = [
    Target::new("sm_70", 32),
    Target::new("sm_80", 32),
    Target::new("sm_90", 32),
];

impl Target {
    pub const fn new(gpu: &'static str, wave_size: u32) -> Self {
        Self { gpu, wave_size }
    }

    /// The target that suits `gpu` best.
    pub fn of(gpu: &Gpu) -> Result<Self> {
        match gpu.vendor {
            Vendor::Amd => Ok(Self::new(gpu.architecture.clone().leak(), gpu.wave_size)),
            Vendor::Nvidia => newest_ptx_for(&gpu.architecture)
                .with_context(|| format!("{gpu} is too old: sm_70 or later is needed")),
        }
    }

    /// Every NVIDIA target that `gpu` can run, or else its own.
    pub fn all_for(gpu: &Gpu) -> Result<Vec<Self>> {
        let mut targets = Vec::from(NVIDIA_TARGETS);
        targets.retain(|target| target.runs_on(gpu));
        if targets.is_empty() {
            targets.push(Self::of(gpu)?);
        }
        Ok(targets)
    }

    /// Whether `gpu` can run code for this target.
    pub fn runs_on(self, gpu: &Gpu) -> bool {
        self.gpu == gpu.architecture || self.is_ptx_for(&gpu.architecture)
    }

    fn is_ptx_for(self, architecture: &str) -> bool {
        let capability = |name: &str| name.strip_prefix("sm_")?.parse::<u32>().ok();
        capability(self.gpu).is_some_and(|oldest| Some(oldest) <= capability(architecture))
    }

    pub fn is_amd(self) -> bool {
        self.gpu.starts_with("gfx")
    }

    /// The file name extension of code for this target.
    pub fn extension(self) -> &'static str {
        if self.is_amd() { "hsaco" } else { "ptx" }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_amd() {
            f.pad(&format!("{}-wave{}", self.gpu, self.wave_size))
        } else {
            f.pad(self.gpu)
        }
    }
}

fn newest_ptx_for(architecture: &str) -> Option<Target> {
    NVIDIA_TARGETS
        .into_iter()
        .rfind(|target| target.is_ptx_for(architecture))
}

#[test]
fn an_nvidia_gpu_gets_the_newest_ptx_that_it_runs() {
    let picks = ["sm_61", "sm_75", "sm_80", "sm_89", "sm_120"]
        .map(|architecture| newest_ptx_for(architecture).map(|target| target.gpu));
    assert_eq!(
        picks,
        [
            None,
            Some("sm_70"),
            Some("sm_80"),
            Some("sm_80"),
            Some("sm_90")
        ]
    );
}
