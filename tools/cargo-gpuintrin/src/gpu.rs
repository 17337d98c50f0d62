//! Turns the GPU name and the wave size that a user gives into a target.

use anyhow::{Result, ensure};
use gpuintrin_targets::{Family, Target, Vendor};

use crate::process::run;
use crate::toolchain::Rustc;

/// The GPU of that name, if both rustc and the library support it.
pub fn named(name: &str) -> Result<Target> {
    let mut supported = Vec::new();
    for vendor in Vendor::OF_RUSTC {
        let query = ["--print", "target-cpus", "--target", vendor.triple()];
        let listing = run(Rustc::for_gpu()?.command().args(query))?;
        let names = listing.lines().flat_map(|it| it.split_whitespace().next());
        let has_family = |it: &&str| Family::of(it).is_some_and(|family| !family.is_generic());
        supported.extend(names.filter(has_family).map(String::from));
    }
    let [amd, nvidia] = Vendor::OF_RUSTC.map(Vendor::oldest);
    ensure!(
        supported.iter().any(|it| it == name),
        "unsupported GPU `{name}`; name an AMD GPU from {amd} on (such as gfx942) or an NVIDIA GPU \
         from {nvidia} on (such as sm_90). This rustc knows {}",
        supported.join(", ")
    );
    Ok(name.parse()?)
}

/// The same GPU in another of its wave sizes, if one is given.
pub fn with_wave_size(Target { gpu, wave_size }: Target, wanted: Option<u32>) -> Result<Target> {
    let target = Target::new(gpu, wanted.unwrap_or(wave_size));
    let sizes = target.wave_sizes();
    ensure!(
        sizes.contains(&target.wave_size),
        "{gpu} has no waves of {} lanes; its wave sizes are {sizes:?}",
        target.wave_size
    );
    Ok(target)
}
