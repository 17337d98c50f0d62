//! OpenMP offload: the host fallback runs for real, and bare kernels run in the interpreter.

use anyhow::{Context, Result};
use cargo_gpuintrin::process::run;
use gpuintrin_harness::Arg;
use gpuintrin_released::examples;
use gpuintrin_released::project::{Project, silently};

use crate::probe::{self, BLOCKS, THREADS};
use crate::{example, kernel};

under_each_clang!(host_fallback, bare_kernel, ordinary_region_compiles);

pub fn check_one_lane(project: &Project, program: &str) -> Result<()> {
    let printed = project.run_on_host(program)?;
    let fields: Result<Vec<u32>, _> = printed.lines().map(str::parse).collect();
    assert_eq!(fields?, probe::expected(1, 1, 1));
    Ok(())
}

fn check_bare_kernel(project: &Project, code: &str, lanes: u32) -> Result<()> {
    let symbols = run(project
        .llvm("llvm-nm")?
        .args(["--format=just-symbols", code]))?;
    let name = symbols.lines().find_map(|name| name.strip_suffix(".kd"));
    let expected = probe::expected(BLOCKS, THREADS, lanes);
    let mut out = vec![0; expected.len()];
    // The runtime's own argument comes first, until clang 23.
    let mut arguments = [Arg::value(0_u64), Arg::output(&mut out)];
    if project.clang.major >= 23 {
        arguments.reverse();
    }
    (project.load(code)?).run(name.context("no kernel")?, probe::launch(), &mut arguments)?;
    assert_eq!(out, expected);
    Ok(())
}

fn host_fallback(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    for options in [["-xc", "-O0", "-g"], ["-xc++", "-O2", "-std=c++11"]] {
        let mut clang = project.clang_with_libomp()?;
        project.build(clang.args(options).arg(kernel("openmp.c")), "openmp", "app")?;
        check_one_lane(&project, "app")?;
    }
    Ok(())
}

fn bare_kernel(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    let mut clang = project.clang()?;
    clang.args(["--offload-arch=gfx1100", "--offload-device-only", "-c"]);
    clang.args(["-nogpulib", "-O2", "-DBARE"]);
    project.compile(clang.arg(kernel("openmp.c")), "openmp", "device.o")?;
    check_bare_gfx1100(&project, "device.o")
}

/// Links the device's object file, and runs its kernel.
pub fn check_bare_gfx1100(project: &Project, object: &str) -> Result<()> {
    let mut link = project.clang()?;
    link.args(project.flags("amdgcn", &["--libs"])?);
    silently(link.args(["-mcpu=gfx1100", "-flto", object, "-o", "device"]))?;
    check_bare_kernel(project, "device", 32)
}

/// Linking these would take OpenMP's device runtime.
fn ordinary_region_compiles(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    for (gpu, instruction) in [
        (&["--offload-arch=gfx942"][..], "llvm.amdgcn.update.dpp"),
        (
            &["--offload-arch=sm_80", "--cuda-feature=+ptx70"],
            "redux.sync.add",
        ),
    ] {
        let mut clang = project.clang()?;
        clang.args(gpu).args(["--offload-device-only", "-nogpulib"]);
        clang.args(["-O2", "-S", "-emit-llvm"]);
        project.compile(clang.arg(example("openmp/primes.c")), "openmp", "out.ll")?;
        let module = std::fs::read_to_string(project.path("out.ll"))?;
        assert!(module.contains(instruction) && !module.contains("@__gpu_"));
    }
    Ok(())
}

#[test]
fn one_program_holds_device_code_and_falls_back() -> Result<()> {
    let project = Project::new(22)?;
    let mut clang = project.clang_with_libomp()?;
    clang.args(["--offload-arch=gfx90a", "-nogpulib", "-O2", "-DBARE"]);
    project.build(clang.arg(kernel("openmp.c")), "openmp", "app")?;
    check_one_lane(&project, "app")?;
    let image = "--image=file=device,arch=gfx90a";
    run(project.llvm("llvm-offload-binary")?.args(["app", image]))?;
    check_bare_kernel(&project, "device", 64)
}

#[test]
fn the_example() -> Result<()> {
    examples::primes(&Project::new(22)?, &example("openmp/primes.c"))
}

#[test]
fn the_host_library_has_only_our_names_and_needs_only_libc() -> Result<()> {
    let project = Project::new(22)?;
    let archive = project.prefix.join("lib/libgpuintrin_rs.a");
    let mut nm = project.llvm("llvm-nm")?;
    let defined = run(nm.args(["-gUj"]).arg(&archive))?;
    let names = defined.lines().filter(|line| !line.ends_with(':'));
    let (ours, others): (Vec<_>, Vec<_>) =
        (names.filter(|name| !name.is_empty())).partition(|name| name.starts_with("__gpu_"));
    assert!(ours.len() > 102 && others.is_empty(), "{others:?}");

    // A shared library also shows that the code is position-independent.
    let mut link = project.clang()?;
    link.args([
        "-shared",
        "-nostdlib",
        "-Wl,-z,defs,-z,text,--whole-archive",
    ]);
    silently(link.arg(archive).args(["-Wl,--no-whole-archive", "-lc"]))
}
