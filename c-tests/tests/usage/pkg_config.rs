//! The pkg-config files, as build systems read them.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use cargo_gpuintrin::process::run;
use gpuintrin_harness::project::{Project, llvm_prefix};

use crate::{cpu, example, kernel, openmp, probe, with_own_prefix};

under_each_clang!(long cmake_imports_them);

/// A target of the build. Its options are for compiling and, if it is a program, for linking.
struct Part {
    name: &'static str,
    usage: &'static str,
    source: &'static str,
    options: &'static str,
    is_program: bool,
}

const AMDGCN: Part = Part {
    name: "amdgcn",
    usage: "amdgcn",
    source: "first.c",
    options: "-mcpu=gfx942",
    is_program: true,
};
const NVPTX64: Part = Part {
    name: "nvptx64",
    usage: "nvptx64",
    source: "first.c",
    options: "--target=nvptx64-nvidia-cuda -march=sm_80 --cuda-feature=+ptx70 -nogpulib \
        -nostdlibinc -S -Qunused-arguments",
    is_program: false,
};
const HIP: Part = Part {
    name: "hip",
    usage: "hip",
    source: "first.c",
    options: "-xhip --offload-arch=gfx1100 -nogpulib -nogpuinc --no-offload-new-driver \
        --offload-device-only --no-gpu-bundle-output -Qunused-arguments",
    is_program: false,
};
const OPENMP_HOST: Part = Part {
    name: "openmp_host",
    usage: "openmp",
    source: "openmp.c",
    options: "",
    is_program: true,
};
const OPENMP_AMD: Part = Part {
    name: "openmp_amd",
    options: "--offload-arch=gfx1100 --offload-device-only -nogpulib -DBARE -DGPUINTRIN_RS_OFFLOAD_OPT",
    is_program: false,
    ..OPENMP_HOST
};
const OPENMP_NVIDIA: Part = Part {
    name: "openmp_nvidia",
    options: "--offload-arch=sm_80 --cuda-feature=+ptx70 --offload-device-only -nogpulib \
        -S -emit-llvm -Qunused-arguments",
    ..OPENMP_AMD
};
const CPU: Part = Part {
    name: "cpu",
    usage: "cpu",
    source: "total.c",
    options: "-fsanitize=thread",
    is_program: true,
};
const PARTS: [Part; 7] = [
    AMDGCN,
    NVPTX64,
    HIP,
    OPENMP_HOST,
    OPENMP_AMD,
    OPENMP_NVIDIA,
    CPU,
];

fn with_sources(clang: u32) -> Result<Project> {
    let project = with_own_prefix(clang)?;
    for file in ["first.c", "openmp.c", "probe.h"] {
        fs::copy(kernel(file), project.path(file))?;
    }
    fs::copy(example("cpu/total.c"), project.path("total.c"))?;
    Ok(project)
}

fn configure(project: &Project, tool: &mut Command) -> Result<()> {
    // Only one clang comes with libomp.
    let libomp = format!("-L{}/lib", llvm_prefix()?.display());
    run(tool
        .env("CC", &project.clang.path)
        .env("CFLAGS", project.flags_variable(&["-O2"])?)
        .env("LDFLAGS", libomp)
        .env("PKG_CONFIG_PATH", project.prefix.join("lib/pkgconfig")))
    .map(drop)
}

/// `object` says where the build puts a part that is no program.
fn check(project: &Project, object: fn(Part) -> String) -> Result<()> {
    probe::check(&project.load("build/amdgcn")?, "first", 64)?;
    probe::check(&project.load(&object(HIP))?, "first", 32)?;
    let ptx = project.assemble_ptx(&object(NVPTX64), "sm_80")?;
    assert!(ptx.contains("redux.sync"));
    cpu::check_total(project, "build/cpu")?;
    openmp::check_one_lane(project, "build/openmp_host")?;
    openmp::check_bare_gfx1100(project, &object(OPENMP_AMD))?;
    let module = fs::read_to_string(project.path(&object(OPENMP_NVIDIA)))?;
    let is_unresolved = |line: &str| line.starts_with("declare") && line.contains("@__gpu_");
    assert!(module.contains("redux.sync") && !module.lines().any(is_unresolved));
    Ok(())
}

/// CMake drops a word that a target's options already have.
fn cmake_imports_them(major: u32) -> Result<()> {
    let project = with_sources(major)?;
    let mut lists = "cmake_minimum_required(VERSION 3.21)
        project(imported C)
        find_package(PkgConfig REQUIRED)\n"
        .to_owned();
    for part in PARTS {
        let (name, usage, source, options) = (part.name, part.usage, part.source, part.options);
        let add = match part.is_program {
            true => format!("add_executable({name} {source})"),
            false => format!("add_library({name} OBJECT {source})"),
        };
        lists += &format!(
            "pkg_check_modules({usage} REQUIRED IMPORTED_TARGET gpuintrin-rs-{usage})
            {add}
            target_link_libraries({name} PkgConfig::{usage})
            target_compile_options({name} PRIVATE {options})
            target_link_options({name} PRIVATE {options})\n"
        );
    }
    project.write("CMakeLists.txt", &lists)?;
    configure(&project, &mut project.cmake(&project.path("")))?;
    project.cmake_build()?;
    check(&project, |part| {
        format!("build/CMakeFiles/{}.dir/{}.o", part.name, part.source)
    })
}

#[test]
#[ignore = "make test-full runs it"]
fn meson_depends_on_them() -> Result<()> {
    let project = with_sources(22)?;
    let mut script = "project('depending', 'c')\n".to_owned();
    for part in PARTS {
        let (name, usage, source, options) = (part.name, part.usage, part.source, part.options);
        let kind = match part.is_program {
            true => "executable",
            false => "static_library",
        };
        script += &format!(
            "options = '{options}'.split()
            {kind}('{name}', '{source}', c_args: options, link_args: options,
              dependencies: dependency('gpuintrin-rs-{usage}'))\n"
        );
    }
    project.write("meson.build", &script)?;
    let mut meson = project.command("meson");
    // The system's may be too old for the bitcode in OpenMP's object file.
    meson.env("AR", project.llvm("llvm-ar")?.get_program());
    configure(
        &project,
        meson.args(["setup", "--buildtype=plain", "build"]),
    )?;
    let ninja = project.command("ninja").args(["-C", "build"]).output()?;
    ensure!(ninja.status.success(), String::from_utf8(ninja.stdout)?);
    check(&project, |part| {
        format!("build/lib{}.a.p/{}.o", part.name, part.source)
    })
}
