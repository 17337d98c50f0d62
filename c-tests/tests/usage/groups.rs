//! C++'s `gpuintrin::tile` and `gpuintrin::block`. The kernels check themselves.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use gpuintrin_c_tests::offload;
use gpuintrin_c_tests::offload::NO_CHECK_FAILED;
use gpuintrin_harness::Target;
use gpuintrin_harness::project::{
    Project, assert_one_error, hip_runtime_flags, what_hip_still_expects,
};
use gpuintrin_package::flags;
use gpuintrin_package::toolkit::HIP_6_HEADERS;

use crate::kernel;

under_each_clang!(a_value_that_is_too_large_is_one_error);
under_each_clang!(cudas_order_of_arguments_is_noticed);

/// Each with the size of its block.
pub const KERNELS: [(&str, u32); 3] = [("numbers", 128), ("own_types", 96), ("halves", 128)];

fn add_source(clang: &mut Command) -> &mut Command {
    clang.arg("-I").arg(offload::source("checks"));
    clang.arg(kernel("groups.cpp"))
}

/// Each thread of the kernel `name` gives one.
pub fn check_reports(name: &str, reports: &[u32]) -> Result<()> {
    let is_right = reports.iter().all(|&report| report == NO_CHECK_FAILED);
    ensure!(is_right, "{name} reports {reports:x?}");
    Ok(())
}

fn check(project: &Project, (name, threads): (&str, u32), is_optimised: bool) -> Result<()> {
    let out: [u32; 128] = project.output("out", name, threads)?;
    check_reports(name, &out[..threads as usize])?;
    if is_optimised {
        let program = project.load("out")?;
        let kernel = program.kernel(name)?;
        let calls = kernel
            .assembly()
            .iter()
            .any(|it| it.starts_with("s_swappc"));
        ensure!(!calls, "a call remains in {name}");
        ensure!(kernel.scratch_bytes() == 0, "{name} has a stack");
    }
    Ok(())
}

fn check_cpp(major: u32, standard: &str, target: &str, level: &str) -> Result<()> {
    let (project, target) = (Project::new(major)?, target.parse::<Target>()?);
    let mut clang = project.clang()?;
    clang.args(flags::for_target(target));
    clang.args([standard, level, "-pedantic", "-Wconversion"]);
    project.build(add_source(&mut clang), "amdgcn", "out")?;
    let mut kernels = KERNELS.into_iter();
    let outcome = kernels.try_for_each(|kernel| check(&project, kernel, level == "-O2"));
    outcome.with_context(|| format!("clang {major} {standard} {level} for {target}"))
}

#[test]
fn cpp_11() -> Result<()> {
    check_cpp(22, "-std=c++11", "gfx942", "-O2")
}

#[test]
#[ignore = "make test-full runs it"]
fn other_clangs_and_standards() -> Result<()> {
    check_cpp(19, "-std=c++11", "gfx1100", "-O2")?;
    check_cpp(19, "-std=c++20", "gfx90a", "-O2")?;
    check_cpp(22, "-std=c++20", "gfx1030-wave64", "-O0")?;
    check_cpp(23, "-std=c++11", "gfx950", "-O2")?;
    check_cpp(23, "-std=c++20", "gfx1201", "-O2")
}

/// `types` are those of `checks::halves`, from the headers that `clang` names.
fn check_hip(project: &Project, clang: &mut Command, gpu: &str, types: &str) -> Result<()> {
    clang.args([format!("--offload-arch={gpu}"), format!("-DHALVES={types}")]);
    clang.args(["--offload-device-only", "--no-gpu-bundle-output"]);
    clang.args(["-O2", "-c", "-xhip"]);
    project.compile(add_source(clang), "hip", "out")?;
    check(project, KERNELS[2], true).context(project.clang.major)
}

/// Clang, with HIP's `headers` before ours or after them.
fn with_headers(project: &Project, headers: [&str; 3], come_first: bool) -> Result<Command> {
    let includes = headers.map(|name| format!("#include <hip/hip_{name}.h>\n"));
    project.write("hip.h", &includes.concat())?;
    let mut clang = project.clang()?;
    clang.args(match come_first {
        true => ["-I.", "-includehip.h"],
        false => ["-I.", "-DAFTER=<hip.h>"],
    });
    Ok(clang)
}

/// It has no pair of bfloat16s, so a vector stands in.
#[test]
#[ignore = "make test-full runs it"]
fn the_16_bit_floats_of_hip_5() -> Result<()> {
    // No later clang can read its header.
    let project = Project::new(19)?;
    let mut clang = with_headers(&project, ["runtime", "fp16", "bfloat16"], false)?;
    clang.args(hip_runtime_flags(19));
    let types = "__half,__half2,hip_bfloat16,BrainPair";
    check_hip(&project, &mut clang, "gfx90a", types)
}

#[test]
#[ignore = "make test-full runs it"]
fn the_16_bit_floats_of_hip_6() -> Result<()> {
    let rocm = HIP_6_HEADERS.installed()?.join("usr");
    // Clang 23 cannot read these headers.
    for (major, gpu, lanes, come_first) in [(19, "gfx942", 64, true), (22, "gfx1100", 32, false)] {
        let project = Project::new(major)?;
        let mut clang = with_headers(&project, ["runtime", "fp16", "bf16"], come_first)?;
        clang.arg(format!("--rocm-path={}", rocm.display()));
        clang.arg("-isystem").arg(rocm.join("include"));
        clang.args(what_hip_still_expects(major, lanes));
        clang.args(["-nogpulib", "--no-offload-new-driver"]);
        let types = "__half,__half2,__hip_bfloat16,__hip_bfloat162";
        check_hip(&project, &mut clang, gpu, types)?;
    }
    Ok(())
}

/// `own_types.hpp` has values of just these sizes.
fn a_value_that_is_too_large_is_one_error(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    for (call, limit) in [
        ("tile::reduce_with<8>(x, op)", 64),
        ("tile::scan_with<8>(x, op)", 64),
        ("block::reduce_with(x, op)", 32),
        ("block::scan_with(x, op)", 32),
        ("block::broadcast(x, 0)", 32),
    ] {
        let source = format!(
            "#include <gpuintrin_rs.hpp>
             struct Large {{ char bytes[{limit} + 1]; }};
             Large op(Large, Large);
             Large f(Large x) {{ return gpuintrin::{call}; }}"
        );
        let mut clang = project.clang()?;
        clang.args(project.flags("amdgcn", &["--cflags"])?);
        clang.args(["-mcpu=gfx942", "-c"]);
        clang.arg(project.write("large.cpp", &source)?);
        assert_one_error(&mut clang, &format!("{limit} bytes"));
    }
    Ok(())
}

fn cudas_order_of_arguments_is_noticed(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    for (function, ty) in [("shuffle_xor", "float"), ("shuffle_idx", "double")] {
        let source = format!(
            "#include <gpuintrin_rs.hpp>
             {ty} right({ty} x) {{ return gpuintrin::{function}(~0ull, 16, x); }}
             {ty} wrong({ty} x) {{ return gpuintrin::{function}(~0ull, x, 16); }}"
        );
        let mut clang = project.clang()?;
        clang.args(project.flags("amdgcn", &["--cflags"])?);
        clang.args(["-mcpu=gfx942", "-c"]);
        clang.arg(project.write("order.cpp", &source)?);
        assert_one_error(&mut clang, "x), unlike CUDA's");
    }
    Ok(())
}
