//! The flags against faults of one clang: each is needed, and each build system passes it.

use std::fs;

use anyhow::Result;
use cargo_gpuintrin::process::run;
use gpuintrin_package::flags::{self, CONVERGENT_CALLS, SCALARS_IN_LOOPS};
use gpuintrin_released::project::Project;

use crate::kernel;

under_each_clang!(pkg_config_has_them, cmake_has_them);

const OPTIONS: [&str; 2] = ["-mcpu=gfx942", "-O2"];
const RIGHT: [[u32; 4]; 2] = [[4; 4], [0, 1, 2, 3]];

/// What four threads get from each kernel.
fn results(project: &Project, code: &str) -> Result<[[u32; 4]; 2]> {
    let run = |name| {
        project
            .output(code, name, 4)
            .map(|[a, b, c, d, ..]: [u32; 40]| [a, b, c, d])
    };
    Ok([run("helper")?, run("scalar_in_loop")?])
}

fn pkg_config_has_them(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    // No linker here reads clang 23's bitcode.
    let linkable = if major == 23 { 1 } else { 2 };
    for lto in &["-fno-lto", "-flto"][..linkable] {
        let mut clang = project.clang()?;
        clang.args(OPTIONS).arg(lto).arg(kernel("remedies.c"));
        project.build(&mut clang, "amdgcn", "out")?;
        assert_eq!(results(&project, "out")?, RIGHT, "{lto}");
    }

    let mut clang = project.clang()?;
    clang.args(["-xhip", "--offload-arch=gfx942", "-O2", "-c"]);
    clang.args(["-nogpulib", "-nogpuinc", "--no-offload-new-driver"]);
    clang.args(["--offload-device-only", "--no-gpu-bundle-output"]);
    project.compile(clang.arg(kernel("remedies.c")), "hip", "hip")?;
    assert_eq!(results(&project, "hip")?, RIGHT);

    let mut clang = project.clang()?;
    clang
        .args(flags::for_target("sm_80".parse()?))
        .args(["-O2", "-S"]);
    project.compile(clang.arg(kernel("remedies.c")), "nvptx64", "out.ptx")?;
    let ptx = project.assemble_ptx("out.ptx", "sm_80")?;
    let (_, helper) = ptx.split_once(".entry helper(").expect("it is there");
    assert_eq!(helper.matches("call.uni").count(), 1, "{helper}");
    Ok(())
}

fn cmake_has_them(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    fs::copy(kernel("remedies.c"), project.path("remedies.c"))?;
    // One clang comes without a linker, so this stops at an object file.
    let lists = "cmake_minimum_required(VERSION 3.21)
        set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
        project(remedies C)
        find_package(gpuintrin-rs REQUIRED)
        add_library(out OBJECT remedies.c)
        target_link_libraries(out gpuintrin-rs::amdgcn)
        target_compile_options(out PRIVATE -mcpu=gfx942 -O2)";
    project.write("CMakeLists.txt", lists)?;
    run(&mut project.cmake(&project.path("")))?;
    project.cmake_build()?;
    let object = "build/CMakeFiles/out.dir/remedies.c.o";
    run(project
        .llvm("ld.lld")?
        .args(["-shared", object, "-o", "out"]))?;
    assert_eq!(results(&project, "out")?, RIGHT);
    Ok(())
}

/// Builds with the manual's plain command and `flags`, and gives the results and clang's messages.
fn plainly(major: u32, flags: &[&str]) -> Result<([[u32; 4]; 2], String)> {
    let project = Project::new(major)?;
    let mut clang = project.clang()?;
    clang.args(flags::for_target("gfx942".parse()?));
    clang.args(["-nostdlib", "-pedantic", "-o", "out"]);
    clang.arg("-isystem").arg(project.prefix.join("include"));
    clang.args(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"]);
    clang.arg(project.prefix.join("lib/gpuintrin-rs/amdgcn.bc"));
    let output = (clang.args(OPTIONS).args(flags).arg(kernel("remedies.c"))).output()?;
    let messages = String::from_utf8(output.stderr)?;
    assert!(output.status.success(), "{messages}");
    Ok((results(&project, "out")?, messages))
}

#[test]
fn clang_19_warns_without_its_flags() -> Result<()> {
    let (wrong, messages) = plainly(19, &[])?;
    assert_eq!(wrong[0], [2; 4]);
    assert!(messages.contains(&CONVERGENT_CALLS.flags.join(" ")));
    assert_eq!(plainly(19, CONVERGENT_CALLS.flags)?, (RIGHT, String::new()));
    Ok(())
}

#[test]
fn clang_22_needs_its_flag() -> Result<()> {
    assert_eq!(plainly(22, &[])?.0[1], [0, 3, 3, 3]);
    assert_eq!(plainly(22, SCALARS_IN_LOOPS.flags)?, (RIGHT, String::new()));
    Ok(())
}
