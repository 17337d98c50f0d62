//! The CMake package, found and fetched.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};
use cargo_gpuintrin::process::run;
use gpuintrin_harness::examples::languages;
use gpuintrin_harness::project::{Project, hip_runtime_flags, llvm_prefix};
use gpuintrin_harness::{library, root};

use crate::{cpu, example, kernel, probe, with_own_prefix};

under_each_clang!(long hip_as_a_language);

#[test]
fn the_example_finds_the_package() -> Result<()> {
    let project = with_own_prefix(19)?;
    run(&mut project.cmake(&example("cmake")))?;
    languages::offsets(&project)
}

#[test]
fn the_other_targets() -> Result<()> {
    let project = with_own_prefix(22)?;
    let lists = format!(
        r#"cmake_minimum_required(VERSION 3.21)
        project(others C)
        find_package(gpuintrin-rs 99 QUIET)
        if(gpuintrin-rs_FOUND)
          message(FATAL_ERROR "a later version than the installed one was found")
        endif()
        find_package(gpuintrin-rs REQUIRED)
        find_package(gpuintrin-rs REQUIRED)

        add_executable(primes "{primes}")
        target_link_libraries(primes gpuintrin-rs::openmp)
        target_link_directories(primes PRIVATE "{llvm}/lib")

        add_executable(total "{total}")
        target_link_libraries(total gpuintrin-rs::cpu)
        target_compile_options(total PRIVATE -fsanitize=thread)
        target_link_options(total PRIVATE -fsanitize=thread)

        add_library(nvidia OBJECT first.c)
        target_link_libraries(nvidia gpuintrin-rs::nvptx64)
        target_compile_options(nvidia PRIVATE {sm_80} -O2 -S -Wno-unused-command-line-argument)

        add_executable(app first.c)
        target_link_libraries(app gpuintrin-rs-hip amdhip64)
        target_compile_options(app PRIVATE -xhip --offload-arch=gfx90a -O2 -DHIP_BEFORE {hip})"#,
        primes = example("openmp/primes.c").display(),
        total = example("cpu/total.c").display(),
        llvm = llvm_prefix()?.display(),
        sm_80 = gpuintrin_package::flags::for_target("sm_80".parse()?).join(" "),
        hip = hip_runtime_flags(22).join(" "),
    );
    project.write("CMakeLists.txt", &lists)?;
    for file in ["first.c", "probe.h"] {
        fs::copy(kernel(file), project.path(file))?;
    }
    run(&mut project.cmake(&project.path("")))?;
    project.cmake_build()?;

    cpu::check_total(&project, "build/total")?;
    let printed = project.run_on_host("build/primes")?;
    assert_eq!(printed, languages::PRIMES);
    let ptx = project.assemble_ptx("build/CMakeFiles/nvidia.dir/first.c.o", "sm_80")?;
    assert!(ptx.contains("redux.sync"));
    probe::check(&project.load_bundled("build/app", "gfx90a")?, "first", 64)
}

/// What CMake's HIP language wants of ROCm. Debian's own lies where CMake 3.25 does not look, and asks
/// for the device libraries.
const HIP_LANG: &str = "add_library(hip-lang::device INTERFACE IMPORTED)
    target_link_options(hip-lang::device INTERFACE --hip-link)
    target_link_libraries(hip-lang::device INTERFACE amdhip64)
    set(_CMAKE_HIP_DEVICE_RUNTIME_TARGET hip-lang::device)";

fn hip_as_a_language(major: u32) -> Result<()> {
    let project = with_own_prefix(major)?;
    fs::create_dir_all(project.path("rocm/lib/cmake/hip-lang"))?;
    project.write("rocm/lib/cmake/hip-lang/hip-lang-config.cmake", HIP_LANG)?;
    fs::copy(kernel("first.c"), project.path("first.hip"))?;
    fs::copy(kernel("probe.h"), project.path("probe.h"))?;
    let lists = "cmake_minimum_required(VERSION 3.21)
        project(language NONE)
        set(CMAKE_HIP_COMPILER_ROCM_ROOT ${PROJECT_SOURCE_DIR}/rocm)
        set(CMAKE_HIP_ARCHITECTURES gfx1100)
        enable_language(HIP)
        add_compile_definitions(HIP_BEFORE)

        find_package(gpuintrin-rs REQUIRED)
        add_executable(found first.hip)
        target_link_libraries(found gpuintrin-rs::hip)

        find_package(PkgConfig REQUIRED)
        pkg_check_modules(hip REQUIRED IMPORTED_TARGET gpuintrin-rs-hip)
        add_executable(imported first.hip)
        target_link_libraries(imported PkgConfig::hip)";
    project.write("CMakeLists.txt", lists)?;
    // CMake gives the linker these too.
    let flags = [hip_runtime_flags(major), vec!["-O2", "-Qunused-arguments"]].concat();
    let mut cmake = project.cmake(&project.path(""));
    cmake.env("HIPCXX", &project.clang.path);
    run(cmake.env("HIPFLAGS", project.flags_variable(&flags)?))?;
    project.cmake_build()?;
    for program in ["build/found", "build/imported"] {
        probe::check(&project.load_bundled(program, "gfx1100")?, "first", 32)?;
    }
    Ok(())
}

/// Commits the working tree, as it is, to a new repository.
fn publish(project: &Project) -> Result<String> {
    let repository = project.path("gpuintrin-rs.git");
    let git = |arguments: &[&str]| {
        run(Command::new("git")
            .current_dir(root())
            .env_remove("GIT_INDEX_FILE")
            .env("GIT_CONFIG_GLOBAL", "/dev/null")
            .env("GIT_DIR", &repository)
            .args(["-c", "user.name=Test", "-c", "user.email=test@example.com"])
            .args(arguments))
    };
    git(&["init", "--bare", "--initial-branch=main"])?;
    git(&["--work-tree=.", "add", "--all"])?;
    git(&["--work-tree=.", "commit", "--message=Everything"])?;
    Ok(format!("file://{}", repository.display()).replace(' ', "%20"))
}

#[test]
#[ignore = "make test-full runs it"]
fn the_example_fetches_the_package_from_git() -> Result<()> {
    let project = Project::new(22)?;
    let url = publish(&project)?;

    // Two things are borrowed from this build, to save minutes. The compiled library is used only
    // if the fetched sources hash the same.
    let our_target = library()?.parent().context("the stage has no parent")?;
    let target = project.path("target");
    fs::create_dir(&target)?;
    run((project.command("cp").arg("-R"))
        .arg(our_target.join("compiled"))
        .arg(&target))?;
    let mut cmake = project.cmake(&example("cmake"));
    cmake.env("CARGO_TARGET_DIR", &target);
    // The other is the crates from the registry. With a wrapper, cargo keeps the fetched
    // workspace's own crates apart from ours.
    cmake.env("CARGO_BUILD_BUILD_DIR", our_target);
    cmake.env("RUSTC_WORKSPACE_WRAPPER", "env");

    run(cmake.arg(format!("-DGPUINTRIN_RS_URL={url}")))?;
    languages::offsets(&project)
}
