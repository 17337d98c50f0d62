//! Every example against the CPU on every AMD target, and assembled for NVIDIA.

use anyhow::Result;
use gpuintrin_harness::examples::wc::Counter;
use gpuintrin_harness::examples::{EXAMPLES, Example, REVERSE, SUM, WC, reverse, whole};
use gpuintrin_harness::project::Project;
use gpuintrin_harness::{
    AMD_TARGETS, Arg, Bundle, Compile, Device, NVIDIA_TARGETS, OpenCl, Target, root,
};
use gpuintrin_package::flags;
use rayon::prelude::*;
use std::fs;
use tempfile::TempDir;

const AMD: Target = Target::new("gfx942", 64);
const NVIDIA: Target = Target::new("sm_90", 32);
const BUNDLED: [Target; 2] = [AMD, Target::new("gfx1100", 32)];

#[test]
fn a_bundle_of_the_examples_agrees_with_the_cpu() -> Result<()> {
    let folder = TempDir::with_prefix("a bundle ")?;
    Bundle::create(folder.path(), &BUNDLED, |to| {
        gpuintrin_harness::examples::add_to(to)
    })?;
    let bundle = Bundle::open(folder.path())?;
    let run = |target| gpuintrin_harness::examples::run_from(&bundle, &Device::Interpreter, target);
    BUNDLED.into_par_iter().try_for_each(run)
}

fn check_on_the_other_gpus(examples: &[Example]) -> Result<()> {
    let others = AMD_TARGETS
        .into_par_iter()
        .filter(|it| !BUNDLED.contains(it));
    others.try_for_each(|target| {
        let check = |it: &Example| it.check(&Device::Interpreter, &it.compile(target).run()?);
        examples.iter().try_for_each(check)
    })
}

#[test]
#[ignore = "make test-full runs it"]
fn the_first_examples_agree_on_the_other_gpus() -> Result<()> {
    check_on_the_other_gpus(&EXAMPLES)
}

#[test]
#[ignore = "make test-full runs it"]
fn the_whole_kernels_agree_on_the_other_gpus() -> Result<()> {
    check_on_the_other_gpus(&whole::EXAMPLES)
}

/// OpenCL has no arrays whose size comes from the launch, but parameters in their place.
#[test]
#[ignore = "make test-full runs it"]
fn the_examples_agree_as_spirv() -> Result<()> {
    const LANES: [u32; 3] = [8, 16, 32];
    let examples = gpuintrin_harness::examples::all().filter(|it| it.name() != REVERSE.name());
    let cases = examples.flat_map(|it| LANES.map(|lanes| (it, lanes)));
    Vec::from_iter(cases)
        .par_iter()
        .try_for_each(|&(example, lanes)| {
            let code = example
                .compile(Target::new("spirv64-intel", lanes))
                .clang(23)
                .run()?;
            example.check(&Device::OpenCl(OpenCl::new(lanes)), &code)
        })?;

    let source = root().join("examples/shared/reverse.cl");
    LANES.into_iter().try_for_each(|lanes| {
        let code = Compile::new(&source, Target::new("spirv64", lanes)).run()?;
        reverse::check(&Device::OpenCl(OpenCl::new(lanes)).load(code)?, None)
    })
}

#[test]
fn ptxas_accepts_every_example() -> Result<()> {
    assemble(&[NVIDIA])
}

#[test]
#[ignore = "make test-full runs it"]
fn so_it_does_for_the_older_gpus() -> Result<()> {
    assemble(&NVIDIA_TARGETS[..2])
}

fn assemble(targets: &[Target]) -> Result<()> {
    let project = Project::new(22)?;
    for &target in targets {
        for example in gpuintrin_harness::examples::all() {
            example.compile(target).run_into(&project.path("out"))?;
            project.assemble_ptx("out", target.gpu)?;
        }
    }
    Ok(())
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
