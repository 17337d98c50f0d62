//! Every example against the CPU on every AMD target, and assembled for NVIDIA.

use anyhow::{Context, Result};
use gpuintrin_harness::examples::wc::Counter;
use gpuintrin_harness::examples::{self, Example, REVERSE, SUM, WC, reverse};
use gpuintrin_harness::project::Project;
use gpuintrin_harness::{AMD_TARGETS, Arg, Compile, Device, OpenCl, Ptx, Target, root};
use gpuintrin_package::flags;
use rayon::prelude::*;
use std::fs;

const AMD: Target = Target::new("gfx942", 64);
const NVIDIA: Target = Target::new("sm_90", 32);
const QUICK: [Target; 2] = [AMD, Target::new("gfx1100", 32)];

/// Runs every example that `is_wanted` on each of `targets`, or only assembles it for NVIDIA.
fn check(targets: &[Target], clang: u32, is_wanted: fn(Example) -> bool) -> Result<()> {
    let cases = Vec::from_iter(
        targets
            .iter()
            .flat_map(|&target| examples::all().map(move |it| (it, target))),
    );
    cases
        .into_par_iter()
        .filter(|it| is_wanted(it.0))
        .try_for_each(|(example, target)| {
            let (compile, device) = (
                example.compile(target).clang(clang),
                Device::for_target(target),
            );
            match device {
                Device::PtxReader => Ptx::assemble(&compile.run()?, target, "-O3"),
                _ => example
                    .check(&device, &device.build(&compile)?)
                    .context(target),
            }
        })
}

#[test]
fn every_example_is_right_on_gfx942_and_gfx1100_and_assembles_for_sm_90() -> Result<()> {
    check(&[QUICK[0], QUICK[1], NVIDIA], 22, |_| true)
}

#[test]
#[ignore = "make test-full runs it"]
fn every_example_is_right_or_assembles_on_every_tested_gpu() -> Result<()> {
    check(&Vec::from_iter(Target::tested()), 22, |_| true)
}

/// OpenCL has no arrays whose size comes from the launch, but parameters in their place.
#[test]
#[ignore = "make test-full runs it"]
fn every_example_is_right_as_spirv() -> Result<()> {
    const LANES: [u32; 3] = [8, 16, 32];
    let targets = LANES.map(|lanes| Target::new("spirv64-intel", lanes));
    check(&targets, 23, |it| it.name() != REVERSE.name())?;
    let source = root().join("examples/shared/reverse.cl");
    LANES.into_iter().try_for_each(|lanes| {
        let code = Compile::new(&source, Target::new("spirv64", lanes)).run()?;
        reverse::check(&Device::OpenCl(OpenCl::new(lanes)).load(code)?, None)
    })
}

#[test]
fn wc_sums_with_dpp() -> Result<()> {
    for target in AMD_TARGETS {
        let program = Device::Interpreter.load(WC.compile(target).run()?)?;
        let counts = Counter::default().add(&program, b"two words")?.unwrap();
        // At most three stores and one load of each wave's counts, and no permute.
        assert!(counts.lds <= 4 * counts.waves, "{target}: {counts:?}");
    }
    Ok(())
}

#[test]
fn sum_has_four_wide_loads_in_flight() -> Result<()> {
    let ptx = fs::read_to_string(SUM.compile(NVIDIA).run()?)?;
    let wide_loads = |block: &str| block.matches("ld.global.nc.v4.").count();
    assert_eq!(ptx.split("bra").map(wide_loads).max(), Some(4), "{ptx}");
    Ok(())
}

#[test]
fn shared_memory_under_clang_19_and_22() -> Result<()> {
    [19, 22].into_iter().try_for_each(shared_memory)
}

#[test]
fn shared_memory_under_clang_23() -> Result<()> {
    shared_memory(23)
}

/// Every declaration that docs/using.md shows, with a user's flags, and the error that it lists.
fn shared_memory(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    for target in [AMD, NVIDIA] {
        let offload = if target.is_amd() { "hip" } else { "cuda" };
        for (language, extension) in [("c", "c"), ("c++", "c"), ("cl", "cl"), (offload, "cu")] {
            let mut clang = project.clang()?;
            if language == offload {
                clang.arg(format!("--offload-arch={}", target.gpu));
                clang.args(["--offload-device-only", "--no-gpu-bundle-output"]);
                // Macros stand in for the vendor's headers.
                let define = |name| format!("-D__{name}__=__attribute__(({name}))");
                clang.args(["global", "device", "shared"].map(define));
                clang.args(["-nogpuinc", "-nogpulib"]);
            } else {
                clang.args(flags::for_target(target));
            }
            if language == "cl" {
                clang.args(["-mllvm", "-amdgpu-internalize-symbols"]);
            }
            clang.args(["-O2", "-x", language]);
            clang.arg(root().join(format!("examples/shared/reverse.{extension}")));
            if target.is_amd() {
                let usage = if language == "hip" { "hip" } else { "amdgcn" };
                project.build(&mut clang, usage, "out")?;
                let address = (language == "cl").then(|| Arg::value(0_u32));
                reverse::check(&project.load("out")?, address)?;
            } else {
                clang.args(["-S", flags::ptx_version(target.gpu)]);
                project.compile(&mut clang, "nvptx64", "out")?;
                project.assemble_ptx("out", target.gpu)?;
            }
        }
    }
    let zeroed = REVERSE.compile(AMD).flag("-Dloader_uninitialized=");
    let error = format!("{:#}", zeroed.clang(major).run().unwrap_err());
    let message = "unsupported initializer for address space";
    assert!(error.contains(message), "{error}");
    Ok(())
}
