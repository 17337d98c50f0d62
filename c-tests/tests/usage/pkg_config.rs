//! The pkg-config files, as build systems read them.

use crate::probe::THREADS;
use crate::*;

tests! {
    cmake_imports_the_pkg_config_files: long(19, 22, 23);
    meson_imports_the_pkg_config_files: long(22);
}

/// The targets of the build: name, usage, source, whether it is a program, and flags for compiling and linking.
#[rustfmt::skip]
const TARGETS: [(&str, &str, &str, bool, &str); 7] = [
    ("amdgcn", "amdgcn", "first.c", true, "-mcpu=gfx942"),
    ("nvptx64", "nvptx64", "first.c", false,
        "--target=nvptx64-nvidia-cuda -march=sm_80 --cuda-feature=+ptx70 -nogpulib -nostdlibinc -S -Qunused-arguments"),
    ("hip", "hip", "first.c", false,
        "-xhip --offload-arch=gfx1100 -nogpulib -nogpuinc --no-offload-new-driver --offload-device-only \
         --no-gpu-bundle-output -Qunused-arguments"),
    ("openmp_host", "openmp", "openmp.c", true, ""),
    ("openmp_amd", "openmp", "openmp.c", false,
        "--offload-arch=gfx1100 --offload-device-only -nogpulib -DBARE -DGPUINTRIN_RS_OFFLOAD_OPT"),
    ("openmp_nvidia", "openmp", "openmp.c", false,
        "--offload-arch=sm_80 --cuda-feature=+ptx70 --offload-device-only -nogpulib -S -emit-llvm -Qunused-arguments"),
    ("cpu", "cpu", "total.c", true, "-fsanitize=thread"),
];

/// Runs `tool` to configure the build, with the compiler and its flags in the environment.
fn configure(project: &Project, mut tool: Command) -> Result<()> {
    fs::copy(example("cpu/total.c"), project.path("total.c"))?;
    tool.env("CC", &project.clang.path);
    tool.env("CFLAGS", project.base_flags()?.join(" ") + " -O2");
    // Only one clang comes with libomp.
    tool.env("LDFLAGS", format!("-L{}/lib", llvm_prefix()?.display()));
    run(tool.env("PKG_CONFIG_PATH", project.prefix.join("lib/pkgconfig"))).map(drop)
}

/// `object` gives the path of an object file from the names of its target and its source.
fn check(project: &Project, object: fn(&str, &str) -> String) -> Result<()> {
    probe::check(&project.load("build/amdgcn")?, "first", 64)?;
    probe::check(&project.load(&object("hip", "first.c"))?, "first", 32)?;
    let ptx = project.assemble_ptx(&object("nvptx64", "first.c"), "sm_80")?;
    assert!(ptx.contains("redux.sync"));
    cpu::check_total(project, "build/cpu")?;
    openmp::check_on_host(project, "build/openmp_host", &probe::expected(1, 1, 1))?;
    let amd = object("openmp_amd", "openmp.c");
    openmp::check_object(project, &amd, 2, &probe::expected(2, THREADS, 32))?;
    let module = project.read(&object("openmp_nvidia", "openmp.c"))?;
    let is_unresolved = |line: &str| line.starts_with("declare") && line.contains("@__gpu_");
    assert!(module.contains("redux.sync") && !module.lines().any(is_unresolved));
    Ok(())
}

/// CMake removes repeated words from a target's options, which would break flags such as `-Xclang A -Xclang B`.
fn cmake_imports_the_pkg_config_files(project: &Project) -> Result<()> {
    let mut lists = "project(imported C)\nfind_package(PkgConfig REQUIRED)\n".to_owned();
    for (name, usage, source, is_program, flags) in TARGETS {
        let add = match is_program {
            true => format!("add_executable({name} {source})"),
            false => format!("add_library({name} OBJECT {source})"),
        };
        lists += &format!(
            "pkg_check_modules({usage} REQUIRED IMPORTED_TARGET gpuintrin-rs-{usage})
            {add}
            target_link_libraries({name} PkgConfig::{usage})
            target_compile_options({name} PRIVATE {flags})
            target_link_options({name} PRIVATE {flags})\n"
        );
    }
    configure(project, cmake::configure(project, &lists)?)?;
    project.cmake_build()?;
    check(project, |name, source| {
        format!("build/CMakeFiles/{name}.dir/{source}.o")
    })
}

fn meson_imports_the_pkg_config_files(project: &Project) -> Result<()> {
    let mut script = "project('depending', 'c')\n".to_owned();
    for (name, usage, source, is_program, flags) in TARGETS {
        let kind = match is_program {
            true => "executable",
            false => "static_library",
        };
        script += &format!(
            "flags = '{flags}'.split()
            {kind}('{name}', '{source}', c_args: flags, link_args: flags,
              dependencies: dependency('gpuintrin-rs-{usage}'))\n"
        );
    }
    project.write("meson.build", &script)?;
    let mut meson = project.command("meson", "setup --buildtype=plain build");
    // The system's `ar` may be too old for the bitcode in OpenMP's object file.
    meson.env("AR", llvm_tool("llvm-ar")?);
    configure(project, meson)?;
    let ninja = project.command("ninja", "-C build").output()?;
    ensure!(ninja.status.success(), String::from_utf8(ninja.stdout)?);
    check(project, |name, source| {
        format!("build/lib{name}.a.p/{source}.o")
    })
}
