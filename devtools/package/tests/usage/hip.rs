//! Whole HIP programs, whose device code is taken out and run.

use anyhow::Result;
use gpuintrin_released::examples;
use gpuintrin_released::project::{Project, hip_runtime_flags, silently};

use crate::{example, kernel, probe};

under_each_clang!(several_gpus_with_the_runtime_header);

fn several_gpus_with_the_runtime_header(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    let mut clang = project.hip()?;
    clang.args(["--offload-arch=gfx90a", "--offload-arch=gfx1100"]);
    clang.args(match major {
        19 => ["-DHIP_AFTER", "-O2", "-std=c++11"],
        22 => ["-DHIP_BEFORE", "-O0", "-g"],
        _ => ["-DHIP_AFTER", "-O2", "-std=c++20"],
    });
    // At -O0, HIP's unused `assert` would stay, and ask for ROCm's device libraries.
    clang.args(["-ffunction-sections", "-Xoffload-linker", "--gc-sections"]);
    project.build(clang.arg(kernel("first.c")), "hip", "app")?;
    probe::check(&project.load_bundled("app", "gfx90a")?, "first", 64)?;
    probe::check(&project.load_bundled("app", "gfx1100")?, "first", 32)
}

#[test]
fn relocatable_device_code() -> Result<()> {
    for (major, gpu, wave_size) in [(19, "gfx942", 64), (22, "gfx1201", 32)] {
        let project = Project::new(major)?;
        let rdc = ["-fgpu-rdc", "-O2", &format!("--offload-arch={gpu}")].map(String::from);
        for file in ["first", "second"] {
            let mut clang = project.clang()?;
            clang.args(hip_runtime_flags(major)).args(&rdc);
            clang.args(["-c", "-xhip", "-DTWO_FILES", "-DHIP_AFTER"]);
            clang.args(["-include", "hip/hip_runtime.h"]);
            clang.arg(kernel(&format!("{file}.c")));
            project.compile(&mut clang, "hip", &format!("{file}.o"))?;
        }
        let mut link = project.clang()?;
        link.args(&rdc).args(["--hip-link", "first.o", "second.o"]);
        link.args(project.flags("hip", &["--libs"])?);
        silently(link.args(["-lamdhip64", "-o", "app"]))?;
        let program = project.load_bundled("app", gpu)?;
        probe::check(&program, "first", wave_size)?;
        probe::check(&program, "second", wave_size)?;
    }
    Ok(())
}

#[test]
fn cpp_overloads() -> Result<()> {
    let project = Project::new(22)?;
    let mut clang = project.clang()?;
    clang.args(["-xhip", "--offload-arch=gfx1030", "-mwavefrontsize64"]);
    clang.args(["-nogpulib", "-nogpuinc", "-O1", "-c"]);
    clang.args(["--offload-device-only", "--no-gpu-bundle-output"]);
    project.compile(clang.arg(kernel("overloads.cpp")), "hip", "out")?;
    probe::check_overloads(&project)
}

#[test]
fn the_example() -> Result<()> {
    examples::range(&Project::new(22)?, &example("hip/range.hip"))
}
