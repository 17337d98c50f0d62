//! An instruction that a GPU lacks is a fatal error even where it never runs, so every GPU that clang
//! knows must compile each path that depends on the family.

use crate::support::{Failures, module_of};
use anyhow::{Result, ensure};
use cargo_gpuintrin::toolchain::Clang;
use gpuintrin_c_tests::suite::{Toolchain, plan};
use gpuintrin_harness::{AMD_TARGETS, Target};

/// Each in its default wave size, generic targets included.
fn gpus() -> Result<Vec<Target>> {
    let mut clang = Clang::find(22)?.command();
    let output = clang
        .args(["--target=amdgcn-amd-amdhsa", "--print-supported-cpus"])
        .output()?;
    let list = String::from_utf8([output.stdout, output.stderr].concat())?;
    let gpus: Vec<Target> = list
        .split_whitespace()
        .filter_map(|gpu| gpu.parse::<Target>().ok())
        // LLVM's name for no GPU is in the list, but the driver refuses it.
        .filter(|target| !target.family().is_generic())
        .collect();
    ensure!(
        AMD_TARGETS
            .iter()
            .all(|target| gpus.iter().any(|it| it.gpu == target.gpu)),
        "clang lists only {gpus:?}"
    );
    Ok(gpus)
}

fn all_compile(toolchain: Toolchain, targets: Vec<Target>) -> Result<()> {
    let source = include_str!("../../kernels/families.c");
    let mut failures = Failures::default();
    for target in targets {
        let module = module_of("families", target, toolchain, source);
        failures.note(module.compile().map(drop));
    }
    failures.finish()
}

tests! {
    #[ignore = "make test-full runs it"]
    compiles_at_o0: all_compile(plan::AT_O0, gpus()?),
    #[ignore = "make test-full runs it"]
    compiles_at_o2: all_compile(Toolchain::DEFAULT, gpus()?),
}

#[test]
#[ignore = "make test-full runs it"]
fn compiles_in_wave64_where_that_is_an_option() -> Result<()> {
    let mut targets = gpus()?;
    targets.retain(|it| it.wave_sizes() == [32, 64]);
    targets.iter_mut().for_each(|target| target.wave_size = 64);
    all_compile(Toolchain::DEFAULT, targets)
}
