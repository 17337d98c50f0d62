//! Code that names no GPU until it is linked, and a GPU that is newer than the library.

use anyhow::{Context, Result};
use cargo_gpuintrin::process::run;
use gpuintrin_harness::project::{Project, silently};
use gpuintrin_package::flags::{self, BARE};

use crate::{kernel, probe};

const WAVE64: [&str; 2] = ["-mwavefrontsize64", "-DGPUINTRIN_WAVE_SIZE=64"];

#[test]
fn one_object_file_links_for_every_amd_gpu() -> Result<()> {
    for major in [19, 22] {
        let project = Project::new(major)?;
        for (object, options) in [("any.o", &[][..]), ("wave64.o", &WAVE64)] {
            let mut clang = project.clang()?;
            clang.args(["-O2", "-flto", "-c"]).args(options);
            project.compile(clang.arg(kernel("first.c")), "amdgcn", object)?;
        }
        let link = |object: &str, gpu: &str| -> Result<_> {
            let mut link = project.clang()?;
            link.args(project.flags("amdgcn", &["--libs"])?);
            link.args([&format!("-mcpu={gpu}"), "-flto", object, "-o", "out"]);
            Ok(link)
        };
        for (object, gpu, lanes) in [
            ("any.o", "gfx942", 64),
            ("any.o", "gfx1100", 32),
            ("wave64.o", "gfx1030", 64),
        ] {
            silently(&mut link(object, gpu)?)?;
            probe::check(&project.load("out")?, "first", lanes).context(gpu)?;
        }

        // The functions' own target features would win over this.
        let mut too_late = link("any.o", "gfx1030")?;
        let refusal = run(too_late.arg("-Wl,-mllvm=-mattr=+wavefrontsize64")).unwrap_err();
        assert!(format!("{refusal:#}").contains(&WAVE64.join(" ")));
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
