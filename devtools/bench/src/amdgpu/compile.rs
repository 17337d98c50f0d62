//! Each side's code object.

use super::case::Build;
use crate::side::Side;
use crate::sources;
use anyhow::{Context, Result};
use cargo_gpuintrin::{process, toolchain::Clang};
use gpuintrin_harness::{Device, Program, Target, remedies::DUAL_ISSUE, toolkit::ROCPRIM};

/// Compiles `lines` of kernels and loads them into the interpreter.
pub fn program(build: Build, target: Target, lines: &[String]) -> Result<Program> {
    let source = || sources::generate("counts.c", "count_gpuintrin.h", lines);
    let compile = match build {
        Build::C(side) => side.compile(&source()?, target),
        Build::Builtins => Side::Clang23.compile(&source()?, target),
        Build::RocPrim => {
            return rocprim(target, lines)
                .with_context(|| format!("cannot compile rocPRIM for {target}"));
        }
    };
    Device::Interpreter.load(compile.run()?)
}

fn rocprim(target: Target, lines: &[String]) -> Result<Program> {
    let Target { gpu, wave_size } = target;
    let source = sources::generate("counts.hip", "count_rocprim.hpp", lines)?;
    let folder = tempfile::tempdir()?;
    let output = folder.path().join("rocprim.hsaco");
    let mut clang = Clang::find(22)?.command();
    clang.args(["-O2", "--cuda-device-only", "--no-gpu-bundle-output"]);
    clang.args(["-nogpulib", "-D__HIP_PLATFORM_AMD__"]);
    clang.args(DUAL_ISSUE.flags);
    clang.arg(format!("--offload-arch={gpu}"));
    clang.arg(format!("-D__AMDGCN_WAVEFRONT_SIZE={wave_size}"));
    clang
        .arg("-isystem")
        .arg(ROCPRIM.installed()?.join("usr/include"));
    clang.arg("-I").arg(sources::kernels());
    process::run(clang.arg(source).arg("-o").arg(&output))?;
    Device::Interpreter.load(output)
}
