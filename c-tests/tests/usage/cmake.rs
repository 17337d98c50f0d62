//! The CMake package, found and fetched.

use gpuintrin_harness::check_spirv;
use gpuintrin_harness::examples::languages;

use crate::*;

tests! {
    the_example_finds_the_package: quick(19);
    the_targets_that_the_example_does_not_use_work: quick(22);
    the_hip_language_gets_the_library: long(19, 22, 23);
    the_example_fetches_the_package_from_git: long(22);
}

/// Writes `lists` as the project's `CMakeLists.txt`, and returns the command that configures it.
pub fn configure(project: &Project, lists: &str) -> Result<Command> {
    let lists = format!("cmake_minimum_required(VERSION 3.21)\n{lists}");
    project.write("CMakeLists.txt", &lists)?;
    Ok(project.cmake(&project.path("")))
}

fn the_example_finds_the_package(project: &Project) -> Result<()> {
    run(&mut project.cmake(&example("cmake")))?;
    languages::offsets(project)
}

fn the_targets_that_the_example_does_not_use_work(project: &Project) -> Result<()> {
    let lists = format!(
        r#"project(others C)
        find_package(gpuintrin-rs 99 QUIET)
        if(gpuintrin-rs_FOUND)
          message(FATAL_ERROR "a later version than the installed one was found")
        endif()
        find_package(gpuintrin-rs REQUIRED)
        find_package(gpuintrin-rs REQUIRED)

        add_executable(primes "{examples}/openmp/primes.c")
        target_link_libraries(primes gpuintrin-rs::openmp)
        target_link_directories(primes PRIVATE "{llvm}/lib")

        add_executable(total "{examples}/cpu/total.c")
        target_link_libraries(total gpuintrin-rs::cpu)
        target_compile_options(total PRIVATE -fsanitize=thread)
        target_link_options(total PRIVATE -fsanitize=thread)

        add_library(nvidia OBJECT first.c)
        target_link_libraries(nvidia gpuintrin-rs::nvptx64)
        target_compile_options(nvidia PRIVATE {sm_80} -O2 -S -Wno-unused-command-line-argument)

        add_library(spirv OBJECT first.c)
        target_link_libraries(spirv gpuintrin-rs::spirv64)

        add_executable(app first.c)
        target_link_libraries(app gpuintrin-rs-hip amdhip64)
        target_compile_options(app PRIVATE -xhip --offload-arch=gfx90a -O2 -DHIP_BEFORE {hip})"#,
        examples = root().join("examples").display(),
        llvm = llvm_prefix()?.display(),
        sm_80 = flags_for("sm_80"),
        hip = project.hip_runtime_flags(),
    );
    run(&mut configure(project, &lists)?)?;
    project.cmake_build()?;

    assert_eq!(project.run_on_host("build/primes")?, languages::PRIMES);
    cpu::check_total(project, "build/total")?;
    let ptx = project.assemble_ptx("build/CMakeFiles/nvidia.dir/first.c.o", "sm_80")?;
    assert!(ptx.contains("redux.sync"));
    check_spirv(&project.path("build/CMakeFiles/spirv.dir/first.c.o"))?;
    probe::check_bundled(project, "build/app", "gfx90a")
}

/// The ROCm package that CMake's HIP language needs. Debian's is where CMake 3.25 does not look, and asks for the
/// device libraries.
const HIP_LANG: &str = "add_library(hip-lang::device INTERFACE IMPORTED)
    target_link_options(hip-lang::device INTERFACE --hip-link)
    target_link_libraries(hip-lang::device INTERFACE amdhip64)
    set(_CMAKE_HIP_DEVICE_RUNTIME_TARGET hip-lang::device)";

fn the_hip_language_gets_the_library(project: &Project) -> Result<()> {
    fs::create_dir_all(project.path("rocm/lib/cmake/hip-lang"))?;
    project.write("rocm/lib/cmake/hip-lang/hip-lang-config.cmake", HIP_LANG)?;
    fs::rename(project.path("first.c"), project.path("first.hip"))?;
    let lists = "project(language NONE)
        set(CMAKE_HIP_COMPILER_ROCM_ROOT ${PROJECT_SOURCE_DIR}/rocm)
        set(CMAKE_HIP_ARCHITECTURES gfx1100)
        enable_language(HIP)
        add_compile_definitions(HIP_BEFORE)

        find_package(gpuintrin-rs REQUIRED)
        add_executable(found first.hip)
        target_link_libraries(found gpuintrin-rs::hip)

        add_executable(plain first.hip)
        target_link_libraries(plain gpuintrin-rs::headers)

        find_package(PkgConfig REQUIRED)
        pkg_check_modules(hip REQUIRED IMPORTED_TARGET gpuintrin-rs-hip)
        add_executable(imported first.hip)
        target_link_libraries(imported PkgConfig::hip)";
    let (base, hip) = (project.base_flags()?.join(" "), project.hip_runtime_flags());
    let mut cmake = configure(project, lists)?;
    // CMake also passes these flags to the linker, which does not use them all.
    cmake.env("HIPFLAGS", format!("{base} {hip} -O2 -Qunused-arguments"));
    run(cmake.env("HIPCXX", &project.clang.path))?;
    project.cmake_build()?;
    probe::check_bundled(project, "build/found", "gfx1100")?;
    probe::check_bundled(project, "build/plain", "gfx1100")?;
    probe::check_bundled(project, "build/imported", "gfx1100")
}

/// Commits the working tree, as it is, to a new repository, and returns its URL.
fn publish(project: &Project) -> Result<String> {
    let repository = project.path("gpuintrin-rs.git");
    for arguments in [
        "init --bare --initial-branch=main",
        "--work-tree=. add --all",
        "--work-tree=. -c user.name=Test -c user.email=test@example.com commit -m Everything",
    ] {
        let mut git = project.command("git", arguments);
        git.current_dir(root()).env_remove("GIT_INDEX_FILE");
        git.env("GIT_CONFIG_GLOBAL", "/dev/null");
        run(git.env("GIT_DIR", &repository))?;
    }
    Ok(format!("file://{}", repository.display()).replace(' ', "%20"))
}

fn the_example_fetches_the_package_from_git(project: &Project) -> Result<()> {
    let mut cmake = project.cmake(&example("cmake"));
    cmake.arg(format!("-DGPUINTRIN_RS_URL={}", publish(project)?));

    // Reusing our compiled library saves minutes. The fetched build takes it only if its sources hash the same.
    fs::create_dir(project.path("target"))?;
    let compiled = target_dir().join("compiled");
    run(project.command("cp", "-R -t target").arg(compiled))?;
    cmake.env("CARGO_TARGET_DIR", project.path("target"));
    // So does reusing the crates from the registry. With a wrapper, cargo keeps the fetched workspace's own crates
    // apart from ours.
    cmake.env("CARGO_BUILD_BUILD_DIR", target_dir());
    run(cmake.env("RUSTC_WORKSPACE_WRAPPER", "env"))?;
    languages::offsets(project)
}
