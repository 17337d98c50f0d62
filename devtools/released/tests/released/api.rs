//! The files of `api/` compile, and the library defines what they name.

use std::fs;

use anyhow::Result;
use cargo_gpuintrin::process::run;
use gpuintrin_package::flags::for_target;
use gpuintrin_released::own;
use gpuintrin_released::project::Project;

use crate::cargo_gpuintrin;

#[test]
fn c_and_cpp_on_both_vendors() -> Result<()> {
    let project = Project::new(22)?;
    for (usage, gpu, kernel) in [
        ("amdgcn", "gfx942", "amdgpu_kernel"),
        ("nvptx64", "sm_80", "ptx_kernel"),
    ] {
        let compile = |file, language: [&str; 2]| -> Result<String> {
            let mut clang = project.clang()?;
            clang.args(for_target(gpu.parse()?));
            clang.args(language).arg(own(file));
            project.compile(clang.args(["-S", "-emit-llvm"]), usage, "out.ll")?;
            Ok(fs::read_to_string(project.path("out.ll"))?)
        };
        let module = compile("api/c.c", ["-xc", "-std=c99"])?;
        let is_undefined = |line: &&str| line.starts_with("declare") && line.contains("@__gpu_");
        assert_eq!(module.lines().find(is_undefined), None, "{usage}");
        assert!(
            module.contains(&format!("{kernel} void @kernel(")),
            "{usage}"
        );
        for file in ["api/c.c", "api/cpp.cpp"] {
            compile(file, ["-xc++", "-std=c++11"])?;
        }
    }
    Ok(())
}

#[test]
fn c_on_the_host() -> Result<()> {
    let project = Project::new(22)?;
    let main = project.write("main.c", "int main(void) {}")?;
    let mut clang = project.clang_with_libomp()?;
    project.build(clang.args([main, own("api/c.c")]), "openmp", "app")
}

/// The workspace's own build covers the host.
#[test]
fn rust_on_both_vendors() -> Result<()> {
    run(&mut cargo_gpuintrin(
        "check --gpu gfx942,sm_90 --package released-api",
    ))
    .map(drop)
}
