//! An instruction that a GPU lacks is a fatal error even where it never runs, so every GPU that clang
//! knows must compile each path that depends on the family.

use crate::support::{Failures, module_of};
use anyhow::{Result, ensure};
use cargo_gpuintrin::toolchain::Clang;
use gpuintrin_c_tests::suite::{Toolchain, plan};
use gpuintrin_harness::{AMD_TARGETS, Target};

/// From gfx900 on, generic targets included.
fn gpus() -> Result<Vec<&'static str>> {
    let mut clang = Clang::find(22)?.command();
    let output = clang
        .args(["--target=amdgcn-amd-amdhsa", "--print-supported-cpus"])
        .output()?;
    let list: &str = String::from_utf8([output.stdout, output.stderr].concat())?.leak();
    let gpus: Vec<_> = list
        .split_whitespace()
        .filter(|gpu| gpu.starts_with("gfx9") || gpu.starts_with("gfx1"))
        .collect();
    ensure!(
        AMD_TARGETS.iter().all(|target| gpus.contains(&target.gpu)),
        "clang lists only {gpus:?}"
    );
    Ok(gpus)
}

fn all_compile(toolchain: Toolchain, wave_size: impl Fn(&str) -> Option<u32>) -> Result<()> {
    let mut failures = Failures::default();
    for target in gpus()?
        .into_iter()
        .filter_map(|gpu| Some(Target::new(gpu, wave_size(gpu)?)))
    {
        let module = module_of(
            "families",
            target,
            toolchain,
            include_str!("../../kernels/families.c"),
        );
        failures.note(module.compile().map(drop));
    }
    failures.finish()
}

fn default_wave_size(gpu: &str) -> Option<u32> {
    Some(if gpu.starts_with("gfx9") { 64 } else { 32 })
}

#[test]
fn compiles_at_o0() -> Result<()> {
    all_compile(plan::AT_O0, default_wave_size)
}

#[test]
fn compiles_at_o2() -> Result<()> {
    all_compile(Toolchain::DEFAULT, default_wave_size)
}

#[test]
fn compiles_in_wave64_where_that_is_an_option() -> Result<()> {
    all_compile(Toolchain::DEFAULT, |gpu| {
        (gpu.starts_with("gfx1") && !gpu.starts_with("gfx125")).then_some(64)
    })
}
