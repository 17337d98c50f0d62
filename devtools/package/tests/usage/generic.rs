//! Code that names no GPU until it is linked, and a GPU that is newer than the library.

use anyhow::{Context, Result};
use gpuintrin_harness::Target;
use gpuintrin_package::flags::{self, BARE};
use gpuintrin_released::project::{Project, silently};

use crate::{kernel, probe};

#[test]
fn one_object_file_links_for_every_amd_gpu() -> Result<()> {
    for major in [19, 22] {
        let project = Project::new(major)?;
        let mut clang = project.clang()?;
        clang.args(["-O2", "-flto", "-c"]).arg(kernel("first.c"));
        project.compile(&mut clang, "amdgcn", "generic.o")?;
        for name in ["gfx942", "gfx1030-wave64", "gfx1100"] {
            let target: Target = name.parse()?;
            let mut link = project.clang()?;
            link.args(project.flags("amdgcn", &["--libs"])?);
            link.arg(format!("-mcpu={}", target.gpu));
            // The driver does not pass `-mwavefrontsize64` on to the linker.
            let wave64 = name
                .ends_with("wave64")
                .then_some("-Wl,-mllvm=-mattr=+wavefrontsize64");
            link.args(wave64);
            silently(link.args(["-flto", "generic.o", "-o", "out"]))?;
            probe::check(&project.load("out")?, "first", target.wave_size).context(name)?;
        }
    }
    Ok(())
}

under_each_clang!(one_bitcode_file_serves_every_nvidia_gpu);

fn one_bitcode_file_serves_every_nvidia_gpu(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    let mut clang = project.clang()?;
    clang.arg("--target=nvptx64-nvidia-cuda").args(BARE);
    clang.args(["-O2", "-emit-llvm", "-c"]);
    project.compile(clang.arg(kernel("first.c")), "nvptx64", "generic.bc")?;
    for gpu in ["sm_70", "sm_90"] {
        let mut clang = project.clang()?;
        clang.args(flags::for_target(gpu.parse()?));
        silently(clang.args(["-O2", "-S", "-Qunused-arguments", "generic.bc", "-o", "out"]))?;
        assert!(project.assemble_ptx("out", gpu)?.contains("shfl.sync"));
    }
    Ok(())
}

#[test]
fn a_newer_gpu_gets_a_warning_and_no_error() -> Result<()> {
    let project = Project::new(23)?;
    let mut clang = project.clang()?;
    clang.args(project.flags("amdgcn", &["--cflags"])?);
    clang.args(["-mcpu=gfx1310", "-O2", "-c", "-o", "out"]);
    let output = clang.arg(kernel("first.c")).output()?;
    let messages = String::from_utf8(output.stderr)?;
    let is_warned = messages.contains("warning: \"this GPU is newer");
    assert!(output.status.success() && is_warned, "{messages}");
    Ok(())
}
