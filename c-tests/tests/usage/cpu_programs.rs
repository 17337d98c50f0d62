//! Whole CUDA and HIP programs, built by `gpuintrin-cpu-cc`.

use crate::cpu::Built;
use crate::*;

tests! {
    a_correct_cuda_program_passes: quick(22) long(19, 23, 24);
    a_correct_hip_program_passes: long(19, 22, 23, 24);
    correct_programs_pass_with_other_flags: long(19, 22);
    bugs_are_reported: quick(22) long(19, 23, 24);
    the_manual_shows_the_real_report: quick(22);
    a_makefile_for_nvcc_builds: quick(22) long(19);
    cmake_takes_the_command_for_nvcc: long(19, 22);
    cmake_takes_the_command_for_hipcc: long(22);
    a_library_that_is_loaded_later_shares_the_device: long(22);
    what_is_lacking_or_wrong_is_explained: long(19, 22);
}

const TOOLKIT: &str = "lib/gpuintrin-rs/cpu-cc";

/// `program`, which will find the project's clang.
fn with_clang(project: &Project, program: impl AsRef<Path>, flags: &str) -> Command {
    let mut command = project.command(program.as_ref(), flags);
    command.env("GPUINTRIN_CLANG", &project.clang.path);
    command
}

fn cc_path(project: &Project) -> PathBuf {
    project.prefix.join("bin/gpuintrin-cpu-cc")
}

fn cc(project: &Project, flags: &str) -> Command {
    with_clang(project, cc_path(project), flags)
}

fn build<'a>(project: &'a Project, source: PathBuf, flags: &str) -> Result<Built<'a>> {
    silently(cc(project, &format!("-Wall -Wextra -Werror -o out {flags}")).arg(&source))?;
    Ok(Built { project, source })
}

fn program(name: &str) -> PathBuf {
    root()
        .join("c-tests/tests/usage/kernels/programs")
        .join(name)
}

fn write_as_hip(project: &Project, name: &str) -> Result<PathBuf> {
    let text = project.read("programs/correct.cu")?.replace("cuda", "hip");
    project.write(name, &format!("#include <hip/hip_runtime.h>\n{text}"))?;
    Ok(project.path(name))
}

fn check_correct(built: &Built) -> Result<()> {
    for settings in ["WAVE_SIZE=32", "WAVE_SIZE=64", "SEED=7", "RACES=0"] {
        built.prints(&format!("GPUINTRIN_CPU_{settings}"), "")?;
    }
    Ok(())
}

fn a_correct_cuda_program_passes(project: &Project) -> Result<()> {
    check_correct(&build(project, program("correct.cu"), "")?)
}

fn a_correct_hip_program_passes(project: &Project) -> Result<()> {
    check_correct(&build(project, write_as_hip(project, "correct.cpp")?, "")?)
}

fn correct_programs_pass_with_other_flags(project: &Project) -> Result<()> {
    for flags in [
        "-G",
        "-rdc=true -std=c++20 -O3",
        "-g -arch=sm_70 -fsanitize=undefined",
    ] {
        check_correct(&build(project, program("correct.cu"), flags)?)?;
    }
    let flags = "-fgpu-rdc --offload-arch=gfx1100 -DGPUINTRIN_CPU_WAVE_SIZE=32";
    let built = build(project, write_as_hip(project, "correct.hip")?, flags)?;
    built.prints("", "")?;
    built.says("GPUINTRIN_CPU_WAVE_SIZE=64", false, &["it has waves of 64"])
}

/// Each case of `bugs.cu`, and what its report says after the case's line. `@` stands for the case's other lines.
const BUGS: [(&str, &str); 29] = [
    (
        "past_end",
        "block (2, 0, 0), thread (2, 0, 0)|writes 4 bytes out of bounds|offset 32 of 32 bytes|@allocated",
    ),
    (
        "before_start",
        "reads 4 bytes out of bounds|offset -4 of 32 bytes|@allocated",
    ),
    ("past_variable", "thread (8, 0, 0)|out of bounds|`counts`"),
    (
        "past_constant",
        "thread (7, 0, 0)|reads 4 bytes out of bounds|`weights`",
    ),
    (
        "past_shared",
        "thread (7, 0, 0)|writes 4 bytes out of bounds|shared array `tile`",
    ),
    (
        "before_shared",
        "reads 4 bytes out of bounds|offset -4|shared array `halo`",
    ),
    (
        "past_dynamic",
        "thread (2, 0, 0)|out of bounds|8 bytes of dynamic shared memory",
    ),
    ("in_branch", "writes 4 bytes out of bounds|@allocated"),
    (
        "after_free",
        "writes 4 bytes after a free|@allocated|@freed",
    ),
    ("after_reset", "writes 4 bytes after a free|@allocated"),
    (
        "after_delete",
        "reads 4 bytes after a free|offset 4 of 32 bytes|@allocated|@freed",
    ),
    (
        "managed_after_free",
        "the host accesses|after a free|@allocated|@freed",
    ),
    ("second_free", "a second time|@allocated|@freed"),
    (
        "copy_past_end",
        "copy writes 64 bytes out of bounds|@allocated",
    ),
    (
        "copy_after_free",
        "copy reads 32 bytes after a free|@allocated|@freed",
    ),
    ("copy_past_symbol", "64 bytes|symbol's 32 bytes"),
    (
        "unwritten",
        "thread (2, 0, 0)|nobody has written|offset 8 of 32 bytes|@allocated",
    ),
    (
        "unwritten_copy",
        "nobody has written|offset 0 of 32 bytes|@allocated",
    ),
    ("unwritten_shared", "shared memory that nobody has written"),
    (
        "host_reads_device",
        "the host accesses device memory|offset 4 of 32 bytes|@allocated",
    ),
    ("host_as_device", "copy writes host memory"),
    ("device_writes_host", "writes 4 bytes|not device memory"),
    ("null_pointer", "null pointer"),
    ("race", "block (1, 0, 0)|data race|global memory"),
    (
        "first_guess",
        "data race|first guess of a compare-and-swap loop",
    ),
    ("broadcast", "data race|shared memory"),
    ("assertion", "thread (5, 0, 0)"),
    ("large_block", "refused|1025"),
    ("past_bounds", "refused|128 threads|allows 64"),
];

fn bugs_are_reported(project: &Project) -> Result<()> {
    let built = build(project, program("bugs.cu"), "")?;
    for (case, parts) in BUGS {
        let parts = format!("error: |@{case}|") + &parts.replace('@', &format!("@{case} "));
        built.says(case, false, &Vec::from_iter(parts.split('|')))?;
    }
    let codes = "InvalidConfiguration InvalidConfiguration Success LaunchFailure LaunchFailure LaunchFailure Success";
    built.says("errors", false, &Vec::from_iter(codes.split(' ')))?;
    for (setting, count) in [
        ("KEEP_GOING=0", 1),
        ("KEEP_GOING=1", 3),
        ("SUPPRESS=past_end_kernel", 1),
    ] {
        let (has_succeeded, said) = built.run(&format!("GPUINTRIN_CPU_{setting} several"))?;
        assert_eq!(
            (has_succeeded, said.matches("error: ").count()),
            (false, count),
            "{said}"
        );
    }
    built.prints(
        "GPUINTRIN_CPU_SUPPRESS=past_end_kernel,race_kernel,unwritten_kernel several",
        "",
    )?;
    built.prints("GPUINTRIN_CPU_RACES=0 race", "")?;
    built.says(
        "GPUINTRIN_CPU_WAVE_SIZE=48 race",
        false,
        &["must be 32 or 64"],
    )
}

fn the_manual_shows_the_real_report(project: &Project) -> Result<()> {
    build(project, example("cpu/reverse.cu"), "")?.prints("", "95\n")?;
    let source = fs::read_to_string(example("cpu/reverse.cu"))?;
    project.write("reverse.cu", &source.replace("<<<1, count,", "<<<1, 128,"))?;
    build(project, "reverse.cu".into(), "")?;
    let output = project.command(project.path("out"), "").output()?;
    let shown = format!("```text\n{}```", String::from_utf8(output.stderr)?);
    assert!(
        fs::read_to_string(root().join("docs/cpu.md"))?.contains(&shown),
        "{shown}"
    );
    assert_eq!(output.status.code(), Some(1));
    Ok(())
}

fn a_makefile_for_nvcc_builds(project: &Project) -> Result<()> {
    // Make cannot take the space in the prefix's path.
    std::os::unix::fs::symlink(project.prefix.join(TOOLKIT), project.path("cuda"))?;
    let flags = "-f programs/project/Makefile VPATH=programs/project CUDA_PATH=cuda";
    silently(with_clang(project, "make", flags).env_remove("MAKEFLAGS"))?;
    assert!(project.read("evaluate.d")?.starts_with("evaluate.o: "));
    project.run_on_host("polynomial").map(drop)
}

fn build_with_cmake(project: &Project, flags: &str, variable: &str) -> Result<()> {
    let compiler = format!("-D{variable}={}", cc_path(project).display());
    run(with_clang(project, "cmake", &format!("-B build {flags}")).arg(compiler))?;
    run(&mut with_clang(project, "cmake", "--build build")).map(drop)
}

fn cmake_takes_the_command_for_nvcc(project: &Project) -> Result<()> {
    build_with_cmake(project, "-S programs/project", "CMAKE_CUDA_COMPILER")?;
    project.run_on_host("build/polynomial").map(drop)
}

fn cmake_takes_the_command_for_hipcc(project: &Project) -> Result<()> {
    write_as_hip(project, "correct.cpp")?;
    let lists = "cmake_minimum_required(VERSION 3.21)
        project(correct CXX)
        find_package(hip REQUIRED)
        add_executable(correct correct.cpp)
        target_link_libraries(correct hip::device)";
    project.write("CMakeLists.txt", lists)?;
    let flags = format!("--toolchain $PREFIX/{TOOLKIT}/toolchain.cmake");
    build_with_cmake(project, &flags, "CMAKE_CXX_COMPILER")?;
    project.run_on_host("build/correct").map(drop)
}

fn a_library_that_is_loaded_later_shares_the_device(project: &Project) -> Result<()> {
    let library = r#"__global__ void set(int *at) { *at = 7; }
        extern "C" void launch(int *at) { set<<<1, 1>>>(at); }"#;
    let main = r#"#include <dlfcn.h>
        int main() {
          int *at;
          cudaMallocManaged(&at, sizeof *at);
          ((void (*)(int *))dlsym(dlopen("./plugin.so", RTLD_NOW), "launch"))(at);
          printf("%d", *at);
        }"#;
    project.write("plugin.cu", library)?;
    project.write("main.cu", main)?;
    silently(cc(
        project,
        "-shared -Xcompiler -fPIC plugin.cu -o plugin.so",
    ))?;
    build(project, "main.cu".into(), "")?.prints("", "7")
}

fn what_is_lacking_or_wrong_is_explained(project: &Project) -> Result<()> {
    for (source, flags, words) in [
        (
            "\n__global__ void k() { asm(\"exit;\"); }",
            "",
            "bad.cu:2: the CPU launch lacks inline assembly",
        ),
        (
            "__global__ void k(cudaTextureObject_t) {}",
            "",
            "lacks textures",
        ),
        (
            "int f(cudaDeviceProp p) { return p.luidDeviceNodeMask; }",
            "",
            "lacks that part of the runtime API",
        ),
        ("#include <cublas_v2.h>", "", "lacks the vendors' libraries"),
        (
            "__global__ void k() { k<<<1, 1>>>(); }",
            "",
            "lacks launches from a kernel",
        ),
        (
            "__device__ void f(); __global__ void k() { f(); } int main() { k << <1, 1 >> >(); }",
            "",
            "-rdc=true",
        ),
        (
            "template <class F> __global__ void k(F) {}
            void f() { struct {} a; struct {} b; k<<<1, 1>>>(b); k<<<1, 1>>>(a); }",
            "",
            "give each its own name",
        ),
        (
            "template <class F> __global__ void k(F) {}
            void f() {
            #ifndef __CUDA_ARCH__
              k<<<1, 1>>>([] {});
            #endif
              k<<<1, 1>>>([] {});
            }",
            "",
            "the host has 2 such lambdas and the device 1",
        ),
        (
            "template <class F> __global__ void k(F) {}
            template <class F> void wrap(F f) { k<<<1, 1>>>([=] { f(); }); }
            void f() {
            #ifndef __CUDA_ARCH__
              wrap([] {});
            #endif
              wrap([] {});
            #ifdef __CUDA_ARCH__
              wrap([] {});
            #endif
            }",
            "",
            "only the host passes (lambda at bad.cu:5:20) to a kernel",
        ),
        ("", "-ptx", "builds only for the CPU"),
        ("", "missing.cu", "missing.cu does not exist"),
        ("", "-o bad.cu", "would overwrite"),
        ("", "-arch", "-arch needs a value"),
    ] {
        project.write("bad.cu", source)?;
        let output = cc(project, &format!("bad.cu -o out {flags}")).output()?;
        let said = String::from_utf8(output.stderr)?;
        assert!(
            !output.status.success() && said.contains(words),
            "{words}: {said}"
        );
        assert!(!project.path("out").exists() && project.read("bad.cu")? == source);
    }
    Ok(())
}
