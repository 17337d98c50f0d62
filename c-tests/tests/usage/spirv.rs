//! SPIR-V from each language, and HIP's `amdgcnspirv`.

use std::fs;

use anyhow::{Context, Result};
use cargo_gpuintrin::process::run;
use gpuintrin_harness::project::{Project, assert_one_error};
use gpuintrin_harness::toolkit::SPIRV_TRANSLATOR;
use gpuintrin_harness::{Arg, Device, Launch, OpenCl, Program, check_spirv};

use crate::{cpp, probe, project};

const AMDGCNSPIRV_BITCODE: &str = "$PREFIX/lib/gpuintrin-rs/amdgcnspirv.bc";
const FOR_AMDGCNSPIRV: &str =
    "-xhip --offload-arch=amdgcnspirv --offload-device-only -nogpuinc -nogpulib -O2 first.c";

/// Each usage, with the flags for a language.
const LANGUAGES: [(&str, &str); 5] = [
    ("spirv64", "-xc -std=c99 -O2"),
    ("spirv64", "-xcl -cl-std=CL1.2 -O2"),
    ("spirv64", "-xc++ -std=c++11 -O3"),
    ("spirv64", "-xcl -cl-std=CL3.0 -O0"),
    ("spirv64-intel", "-xc -O1"),
];

/// Compiles `source` to the file `out`, and validates it.
fn compile(project: &Project, (usage, flags): (&str, &str), source: &str) -> Result<()> {
    project.compile(usage, &format!("-c {flags} {source}"))?;
    check_spirv(&project.path("out"))
}

/// As [`compile`], and loads the module into an OpenCL runtime with waves of `lanes`.
fn load(project: &Project, language: (&str, &str), source: &str, lanes: u32) -> Result<Program> {
    compile(project, language, source)?;
    Device::OpenCl(OpenCl::new(lanes)).load(project.path("out"))
}

#[test]
fn each_language_gives_a_valid_module() -> Result<()> {
    let project = project(22)?;
    (LANGUAGES.iter()).try_for_each(|&language| compile(&project, language, "first.c"))
}

#[test]
#[ignore = "make test-full runs it"]
fn each_language_runs() -> Result<()> {
    for major in [22, 23] {
        let project = project(major)?;
        for language in LANGUAGES {
            let outcome = probe::check(&load(&project, language, "first.c", 16)?, "first", 16);
            outcome.with_context(|| format!("clang {major} {language:?}"))?;
        }
        probe::check_in_place(&load(&project, LANGUAGES[1], "in_place.c", 16)?)?;
        compile(&project, LANGUAGES[1], "pointers.cl")?;
    }
    Ok(())
}

#[test]
#[ignore = "make test-full runs it"]
fn the_cpp_api_runs() -> Result<()> {
    let project = project(23)?;
    // The runtime compiles fastest for narrow waves.
    let load = |source| load(&project, ("spirv64-intel", "-O2"), source, 8);
    probe::check_overloads(&load("overloads.cpp")?)?;

    let mut pixels: [u8; 13] = std::array::from_fn(|index| index as u8);
    let arguments = &mut [Arg::output(&mut pixels)];
    load("odd_sizes.cpp")?.run("shuffle_3", Launch::linear(1, 4), arguments)?;
    assert_eq!(pixels, [3, 4, 5, 0, 1, 2, 9, 10, 11, 6, 7, 8, 12]);

    let program = load(cpp::GROUPS)?;
    (cpp::KERNELS.iter()).try_for_each(|&kernel| cpp::check(&program, kernel, false))
}

/// The back end would store an integer of 3, 5, 6 or 7 bytes as 4 or 8, over the next thread's value.
#[test]
fn shuffling_a_type_of_any_size_makes_no_integer_of_an_odd_size() -> Result<()> {
    for (major, level) in [(22, "-O2"), (23, "-O3")] {
        let module = project(major)?.ir("spirv64", &format!("{level} odd_sizes.cpp"))?;
        assert!(module.contains("store i8 "), "{module}");
        for odd in [" i24 ", " i40 ", " i48 ", " i56 "] {
            let found = module.lines().find(|line| line.contains(odd));
            assert_eq!(found, None, "clang {major}");
        }
    }
    Ok(())
}

#[test]
fn what_spirv_cannot_do_is_an_error_that_says_so() -> Result<()> {
    #[rustfmt::skip]
    let cases = [
        (22, "-g", "__gpu_exit()", "SPIR-V has no way to end a thread"),
        (22, "-g", "__gpu_thread_suspend()", "SPIR-V has no way to pause"),
        (22, "-g", "__gpu_steady_clock()", "SPIR-V has no clock with a fixed"),
        (22, "-UGPUINTRIN_RS_CONVERGENT", "", "add -fconvergent-functions"),
        (22, "-fopenmp", "", "has only C, C++ and OpenCL C"),
        (19, "-g", "", "clang 22 or later for SPIR-V"),
    ];
    for (major, flag, call, words) in cases {
        let project = Project::new(major)?;
        let source = format!("#include <gpuintrin.h>\nvoid f(void) {{ {call}; }}");
        project.write("kernel.c", &source)?;
        let flags = format!("-fsyntax-only -Qunused-arguments -O2 {flag} kernel.c");
        assert_one_error(project.cc_for("spirv64", &flags)?, words);
    }
    Ok(())
}

#[test]
fn amdgcnspirv_with_hips_flags_is_told_to_use_its_own() -> Result<()> {
    let project = project(22)?;
    let clang = project.cc_for("hip", &format!("{FOR_AMDGCNSPIRV} -S -emit-llvm"))?;
    assert_one_error(clang, "use the flags of gpuintrin-rs-amdgcnspirv");
    Ok(())
}

#[test]
fn every_export_for_amdgcnspirv_is_valid() -> Result<()> {
    let project = Project::new(23)?;
    // The driver would leave the module as bitcode.
    let flags = "-cc1 -triple=spirv64-amd-amdhsa -disable-llvm-optzns -emit-obj -o out";
    run(&mut project.command(
        &project.clang.path,
        &format!("{flags} {AMDGCNSPIRV_BITCODE}"),
    ))?;
    check_spirv(&project.path("out"))
}

/// Only AMD's fork of the translator takes a whole HIP file, so clang and the translator are tested separately.
#[test]
#[ignore = "make test-full runs it"]
fn older_clangs_and_the_translator_take_the_library_for_amdgcnspirv() -> Result<()> {
    for major in [19, 22] {
        let module = project(major)?.ir("amdgcnspirv", FOR_AMDGCNSPIRV)?;
        assert!(module.contains("@llvm.amdgcn.update.dpp"), "clang {major}");
    }
    let translator = SPIRV_TRANSLATOR.installed()?.join("bin/llvm-spirv-19");
    let flags = format!("--spirv-ext=+all --spirv-allow-unknown-intrinsics {AMDGCNSPIRV_BITCODE}");
    run(project(19)?.command(translator, &flags).args(["-o", "out"])).map(drop)
}

/// No test can run `amdgcnspirv`, so the program also has code for gfx942.
#[test]
#[ignore = "make test-full runs it"]
fn a_program_links_for_amdgcnspirv() -> Result<()> {
    let project = project(23)?;
    let mut clang = project.clang_with_own_linker()?;
    // Debian's HIP calls builtins that this target has only behind a test of the GPU.
    for builtin in ["mov_dpp(...)", "s_memtime()", "s_memrealtime()"] {
        clang.arg(format!("-D__builtin_amdgcn_{builtin}=0"));
    }
    let flags = project.hip_runtime_flags()
        + " --offload-arch=amdgcnspirv --offload-arch=gfx942 -O2 -Wno-unused-parameter
            -DHIP_BEFORE -lamdhip64 -xhip first.c";
    project.build(clang.args(project.words(&flags)), "amdgcnspirv", "out")?;
    probe::check_bundled(&project, "out", "gfx942")?;

    let module = project.path(&project.unbundle("out", "amdgcnspirv")?);
    let names = String::from_utf8_lossy(&fs::read(&module)?).replace('_', ".");
    assert!(names.contains("llvm.amdgcn.update.dpp"), "no library");
    check_spirv(&module)
}
