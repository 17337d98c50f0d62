//! Every example against the CPU on every AMD target, and assembled for NVIDIA.

use anyhow::Result;
use cargo_gpuintrin::process;
use cargo_gpuintrin::toolchain::{Clang, Llvm};
use gpuintrin_demo::wc::Counter;
use gpuintrin_demo::{EXAMPLES, REVERSE, SUM, WC, reverse};
use gpuintrin_harness::{AMD_TARGETS, Bundle, Compile, Device, NVIDIA_TARGETS, Target};
use gpuintrin_harness::{library, ptxas, root};
use rayon::prelude::*;
use std::{fs, path::Path, process::Command};
use tempfile::{NamedTempFile, TempDir};

const AMD: Target = Target::new("gfx942", 64);
const NVIDIA: Target = Target::new("sm_90", 32);

fn assemble(ptx: &Path, target: Target) -> Result<()> {
    let (mut ptxas, cubin) = (Command::new(ptxas()?), NamedTempFile::new()?);
    ptxas.args(["--gpu-name", target.gpu, "--output-file"]);
    process::run(ptxas.args([cubin.path(), ptx])).map(drop)
}

#[test]
fn a_bundle_of_the_examples_agrees_with_the_cpu() -> Result<()> {
    let folder = TempDir::with_prefix("a bundle ")?;
    Bundle::create(folder.path(), &AMD_TARGETS, |to| gpuintrin_demo::add_to(to))?;
    let bundle = Bundle::open(folder.path())?;
    let run = |target| gpuintrin_demo::run_from(&bundle, &Device::Interpreter, target);
    AMD_TARGETS.into_par_iter().try_for_each(run)
}

#[test]
fn ptxas_accepts_every_example() -> Result<()> {
    for target in NVIDIA_TARGETS {
        for example in EXAMPLES {
            assemble(&example.compile(target).run()?, target)?;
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

/// Every declaration that docs/using.md shows, and the error that it lists.
fn shared_memory(clang: u32) -> Result<()> {
    let source = |extension| root().join(format!("examples/shared/reverse.{extension}"));
    for target in [AMD, NVIDIA] {
        let c = REVERSE.compile(target).clang(clang);
        let mut opencl = Compile::new(&source("cl"), target).clang(clang);
        opencl = opencl.flags(["-mllvm", "-amdgpu-internalize-symbols"]);
        let offloaded = NamedTempFile::new()?;
        offload(clang, target, &source("cu"), offloaded.path())?;
        for (code, dynamic_address) in [
            (c.run()?, None),
            (c.flag("-xc++").run()?, None),
            (offloaded.path().into(), None),
            (opencl.run()?, Some(0)),
        ] {
            match target.is_amd() {
                true => reverse::check(&Device::Interpreter.load(code)?, dynamic_address)?,
                false => assemble(&code, target)?,
            }
        }
    }
    let zeroed = REVERSE.compile(AMD).flag("-Dloader_uninitialized=");
    let error = format!("{:#}", zeroed.clang(clang).run().unwrap_err());
    let message = "unsupported initializer for address space";
    assert!(error.contains(message), "{error}");
    Ok(())
}

/// Compiles the device side of HIP or CUDA, with macros in place of the vendor's headers.
fn offload(major: u32, target: Target, source: &Path, output: &Path) -> Result<()> {
    let mut clang = Clang::find(major)?.command();
    let (usage, flags) = match target.is_amd() {
        true => ("gpuintrin-rs-hip", "-xhip --no-gpu-bundle-output"),
        false => ("gpuintrin-rs-nvptx64", "-S --cuda-feature=+ptx78"),
    };
    let mut pkg_config = Command::new("pkg-config");
    pkg_config.env("PKG_CONFIG_PATH", library()?.join("lib/pkgconfig"));
    let ours = process::run(pkg_config.args(["--cflags", usage]))?;
    clang
        .args(shlex::split(&ours).unwrap())
        .args(flags.split(' '));
    clang.args("-O2 -Wall -Wextra -Werror --offload-device-only -nogpuinc -nogpulib".split(' '));
    clang
        .args(["global", "device", "shared"].map(|it| format!("-D__{it}__=__attribute__(({it}))")));
    clang.arg(format!("--offload-arch={}", target.gpu));
    // conda-forge's clang comes without a linker.
    clang
        .arg("-B")
        .arg(Llvm::find()?.tool("ld.lld")?.with_file_name(""));
    process::run(clang.arg(source).arg("-o").arg(output)).map(drop)
}
