//! An instruction that a GPU lacks is a fatal error even where it never runs, so every GPU that clang
//! knows must compile each path that depends on the family.

use crate::support::{Tests, Tier, module_of};
use anyhow::{Result, ensure};
use cargo_gpuintrin::toolchain::Clang;
use gpuintrin_c_tests::suite::Toolchain;
use gpuintrin_harness::{AMD_TARGETS, Failures, Target};

pub fn register(tests: &mut Tests) {
    tests.add(Tier::Long, "compiles_at_o0", || {
        all_compile(Toolchain::AT_O0, gpus()?)
    });
    tests.add(Tier::Long, "compiles_in_each_wave_size", || {
        let in_each = |it: Target| {
            it.wave_sizes()
                .iter()
                .map(move |&lanes| Target::new(it.gpu, lanes))
        };
        all_compile(
            Toolchain::DEFAULT,
            gpus()?.into_iter().flat_map(in_each).collect(),
        )
    });
}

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
    let compile = |target| {
        module_of("families", target, toolchain, source)
            .compiler()?
            .run()
    };
    Failures::among(targets.into_iter().map(|target| compile(target).map(drop)))
}
