//! SPIR-V from each language, and HIP's `amdgcnspirv`.

use std::fs;

use anyhow::{Context, Result, ensure};
use cargo_gpuintrin::process::run;
use cargo_gpuintrin::toolchain::Clang;
use gpuintrin_c_tests::offload;
use gpuintrin_harness::project::{Project, assert_one_error, hip_runtime_flags};
use gpuintrin_harness::{Arg, Device, Launch, OpenCl, Program, check_spirv};
use gpuintrin_package::toolkit::SPIRV_TRANSLATOR;

use crate::{groups, in_place, kernel, probe, with_own_prefix};

const LANES: u32 = 16;
const FOR_AMDGCNSPIRV: &str = "lib/gpuintrin-rs/amdgcnspirv.bc";
const AMDGCNSPIRV_ALONE: [&str; 8] = [
    "-xhip",
    "--offload-arch=amdgcnspirv",
    "--offload-device-only",
    "-nogpuinc",
    "-nogpulib",
    "-O2",
    "-S",
    "-emit-llvm",
];

/// A usage, and its options.
const LANGUAGES: [(&str, &[&str]); 5] = [
    ("spirv64", &["-xc", "-std=c99", "-O2"]),
    ("spirv64", &["-xcl", "-cl-std=CL1.2", "-O2"]),
    ("spirv64", &["-xc++", "-std=c++11", "-O3"]),
    ("spirv64", &["-xcl", "-cl-std=CL3.0", "-O0"]),
    ("spirv64-intel", &["-xc", "-O1"]),
];

fn compile(project: &Project, usage: &str, options: &[&str], source: &str) -> Result<()> {
    let mut clang = project.clang()?;
    project.compile(
        clang.arg("-c").args(options).arg(kernel(source)),
        usage,
        "out",
    )?;
    check_spirv(&project.path("out"))
}

fn load(project: &Project) -> Result<Program> {
    Device::OpenCl(OpenCl::new(LANES)).load(project.path("out"))
}

fn output(program: &Program, name: &str, threads: u32, words: usize) -> Result<Vec<u32>> {
    let mut out = vec![0; words];
    program.run(
        name,
        Launch::linear(1, threads),
        &mut [Arg::output(&mut out)],
    )?;
    Ok(out)
}

#[test]
fn each_language_gives_a_valid_module() -> Result<()> {
    let project = Project::new(22)?;
    (LANGUAGES.iter()).try_for_each(|(usage, options)| compile(&project, usage, options, "first.c"))
}

#[test]
#[ignore = "make test-full runs it"]
fn each_language_runs() -> Result<()> {
    for major in [22, 23] {
        let project = Project::new(major)?;
        for (usage, options) in LANGUAGES {
            compile(&project, usage, options, "first.c")?;
            let outcome = probe::check(&load(&project)?, "first", LANES);
            outcome.with_context(|| format!("clang {major} {options:?}"))?;
        }
        compile(&project, "spirv64", LANGUAGES[1].1, "in_place.c")?;
        let expected = in_place::expected(probe::THREADS, false);
        assert_eq!(
            output(&load(&project)?, "in_place", probe::THREADS, expected.len())?,
            expected
        );
        compile(&project, "spirv64", LANGUAGES[1].1, "pointers.cl")?;
    }
    Ok(())
}

/// The kernels check themselves. The runtime compiles them soonest for narrow waves.
#[test]
#[ignore = "make test-full runs it"]
fn the_cpp_api_runs() -> Result<()> {
    let checks = format!("-I{}", offload::source("checks").display());
    let project = Project::new(23)?;
    let load = |source| {
        compile(&project, "spirv64-intel", &["-O2", &checks], source)?;
        Device::OpenCl(OpenCl::new(8)).load(project.path("out"))
    };
    let threads = probe::THREADS;
    let out = output(
        &load("overloads.cpp")?,
        "overloads",
        threads,
        threads as usize,
    )?;
    assert_eq!(out, [probe::NO_OVERLOAD_FAILED; probe::THREADS as usize]);

    let mut pixels: [u8; 13] = std::array::from_fn(|index| index as u8);
    let arguments = &mut [Arg::output(&mut pixels)];
    load("odd_sizes.cpp")?.run("shuffle_3", Launch::linear(1, 4), arguments)?;
    assert_eq!(pixels, [3, 4, 5, 0, 1, 2, 9, 10, 11, 6, 7, 8, 12]);

    let program = load("groups.cpp")?;
    for (name, threads) in groups::KERNELS {
        groups::check_reports(name, &output(&program, name, threads, threads as usize)?)?;
    }
    Ok(())
}

/// The back end would store an integer of 3, 5, 6 or 7 bytes as 4 or 8, over the next thread's value.
#[test]
fn a_type_of_any_size_changes_lanes_without_odd_integers() -> Result<()> {
    for (major, level) in [(22, "-O2"), (23, "-O3")] {
        let project = Project::new(major)?;
        let mut clang = project.clang()?;
        clang
            .args([level, "-S", "-emit-llvm"])
            .arg(kernel("odd_sizes.cpp"));
        project.compile(&mut clang, "spirv64", "out.ll")?;
        let module = fs::read_to_string(project.path("out.ll"))?;
        let is_odd = |line: &&str| {
            [24, 40, 48, 56]
                .iter()
                .any(|it| line.contains(&format!(" i{it} ")))
        };
        assert!(module.contains("store i8 "), "{module}");
        assert_eq!(module.lines().find(is_odd), None, "clang {major}");
    }
    Ok(())
}

#[test]
#[ignore = "make test-full runs it"]
fn cmake_has_the_target() -> Result<()> {
    let project = with_own_prefix(22)?;
    let lists = "cmake_minimum_required(VERSION 3.21)
        project(portable C)
        find_package(gpuintrin-rs REQUIRED)
        add_library(kernels OBJECT first.c)
        target_link_libraries(kernels gpuintrin-rs::spirv64)";
    project.write("CMakeLists.txt", lists)?;
    for file in ["first.c", "probe.h"] {
        fs::copy(kernel(file), project.path(file))?;
    }
    run(&mut project.cmake(&project.path("")))?;
    project.cmake_build()?;
    check_spirv(&project.path("build/CMakeFiles/kernels.dir/first.c.o"))
}

#[test]
fn what_it_cannot_do_is_an_error_that_says_so() -> Result<()> {
    let refuses = |major, option: &str, code: &str, words| {
        let project = Project::new(major)?;
        let source = project.write(
            "kernel.c",
            &format!("#include <gpuintrin.h>\nvoid f(void) {{ {code}; }}"),
        )?;
        let mut clang = project.clang()?;
        clang.args(project.flags("spirv64", &["--cflags"])?);
        clang.args(["-fsyntax-only", "-Qunused-arguments", "-O2", option]);
        assert_one_error(clang.arg(source), words);
        anyhow::Ok(())
    };
    for (call, words) in [
        ("__gpu_exit()", "SPIR-V has no way to end a thread"),
        ("__gpu_thread_suspend()", "SPIR-V has no way to pause"),
        ("__gpu_steady_clock()", "SPIR-V has no clock with a fixed"),
    ] {
        refuses(22, "-g", call, words)?;
    }
    refuses(
        22,
        "-UGPUINTRIN_RS_CONVERGENT",
        "",
        "add -fconvergent-functions",
    )?;
    refuses(22, "-fopenmp", "", "has only C, C++ and OpenCL C")?;
    refuses(19, "-g", "", "clang 22 or later for SPIR-V")
}

#[test]
fn hips_flags_name_those_for_amdgcnspirv() -> Result<()> {
    let project = Project::new(22)?;
    let mut clang = project.clang()?;
    clang
        .args(AMDGCNSPIRV_ALONE)
        .args(project.flags("hip", &["--cflags"])?);
    assert_one_error(
        clang.arg(kernel("first.c")),
        "use the flags of gpuintrin-rs-amdgcnspirv",
    );
    Ok(())
}

#[test]
fn every_export_for_amdgcnspirv_is_valid() -> Result<()> {
    let project = Project::new(23)?;
    // The driver would leave it as bitcode.
    let mut clang = project.command(Clang::find(23)?.path);
    clang.args([
        "-cc1",
        "-triple=spirv64-amd-amdhsa",
        "-disable-llvm-optzns",
        "-emit-obj",
        "-o",
        "out",
    ]);
    run(clang.arg(project.prefix.join(FOR_AMDGCNSPIRV)))?;
    check_spirv(&project.path("out"))
}

/// Only AMD's fork of the translator takes a whole HIP file, so clang's part and its own are tried apart.
#[test]
#[ignore = "make test-full runs it"]
fn older_clangs_and_the_translator_take_the_library_for_amdgcnspirv() -> Result<()> {
    for major in [19, 22] {
        let project = Project::new(major)?;
        let mut clang = project.clang()?;
        clang.args(AMDGCNSPIRV_ALONE);
        project.compile(clang.arg(kernel("first.c")), "amdgcnspirv", "out")?;
        let module = fs::read_to_string(project.path("out"))?;
        ensure!(
            module.contains("@llvm.amdgcn.update.dpp"),
            "clang {major} has not linked it"
        );
    }
    let project = Project::new(19)?;
    let mut translator = project.command(SPIRV_TRANSLATOR.installed()?.join("bin/llvm-spirv-19"));
    translator.args([
        "--spirv-ext=+all",
        "--spirv-allow-unknown-intrinsics",
        "-o",
        "out",
    ]);
    run(translator.arg(project.prefix.join(FOR_AMDGCNSPIRV))).map(drop)
}

/// Beside a GPU that is named, since nothing here can run it.
#[test]
#[ignore = "make test-full runs it"]
fn a_program_links_for_amdgcnspirv() -> Result<()> {
    let project = Project::new(23)?;
    let mut clang = project.clang_with_own_linker()?;
    clang.args(hip_runtime_flags(23));
    // Debian's HIP calls builtins that this target has only behind a test of the GPU.
    for builtin in ["mov_dpp(...)", "s_memtime()", "s_memrealtime()"] {
        clang.arg(format!("-D__builtin_amdgcn_{builtin}=0"));
    }
    clang.args(["--offload-arch=amdgcnspirv", "--offload-arch=gfx942", "-O2"]);
    clang.args([
        "-Wno-unused-parameter",
        "-DHIP_BEFORE",
        "-lamdhip64",
        "-xhip",
    ]);
    project.build(clang.arg(kernel("first.c")), "amdgcnspirv", "app")?;
    probe::check(&project.load_bundled("app", "gfx942")?, "first", 64)?;

    let said = run(project.llvm("llvm-objdump")?.args(["--offloading", "app"]))?;
    let file = said
        .split_whitespace()
        .find(|it| it.ends_with("amdgcnspirv"));
    let module = project.path(file.context("it has no such part")?);
    let names = String::from_utf8_lossy(&fs::read(&module)?).replace('_', ".");
    ensure!(
        names.contains("llvm.amdgcn.update.dpp"),
        "the library is not in it"
    );
    check_spirv(&module)
}
