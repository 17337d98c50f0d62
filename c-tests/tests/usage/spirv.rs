//! SPIR-V from each language, and HIP's `amdgcnspirv`.

use gpuintrin_harness::{OpenCl, check_spirv};

use crate::*;

tests! {
    each_language_gives_a_valid_module: quick(22);
    each_language_runs: long(22, 23);
    the_cpp_api_runs: long(23);
    amdgcnspirv_with_hips_flags_is_told_to_use_its_own: quick(22);
    every_export_for_amdgcnspirv_is_valid: long(23);
    older_clangs_take_the_library_for_amdgcnspirv: long(19, 22);
    the_translator_takes_the_library_for_amdgcnspirv: long(19);
    a_program_links_for_amdgcnspirv: long(23);
}

const BITCODE: &str = "$PREFIX/lib/gpuintrin-rs/amdgcnspirv.bc";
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

fn each_language_gives_a_valid_module(project: &Project) -> Result<()> {
    (LANGUAGES.iter()).try_for_each(|&language| compile(project, language, "first.c"))
}

fn each_language_runs(project: &Project) -> Result<()> {
    for language in LANGUAGES {
        probe::check(&load(project, language, "first.c", 16)?, "first", 16).context(language.1)?;
    }
    probe::check_in_place(&load(project, LANGUAGES[1], "in_place.c", 16)?)?;
    compile(project, LANGUAGES[1], "pointers.cl")
}

fn the_cpp_api_runs(project: &Project) -> Result<()> {
    // The runtime compiles fastest for narrow waves.
    let load = |source| load(project, ("spirv64-intel", "-O2"), source, 8);
    cpp::check(&load("overloads.cpp")?, cpp::OVERLOADS, false)?;

    let mut pixels: [u8; 13] = std::array::from_fn(|index| index as u8);
    let arguments = &mut [Arg::output(&mut pixels)];
    load("odd_sizes.cpp")?.run("shuffle_3", Launch::linear(1, 4), arguments)?;
    assert_eq!(pixels, [3, 4, 5, 0, 1, 2, 9, 10, 11, 6, 7, 8, 12]);

    let program = load("groups.cpp")?;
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

fn amdgcnspirv_with_hips_flags_is_told_to_use_its_own(project: &Project) -> Result<()> {
    let clang = project.cc_for("hip", &format!("{FOR_AMDGCNSPIRV} -S -emit-llvm"))?;
    assert_one_error(clang, "use the flags of gpuintrin-rs-amdgcnspirv");
    Ok(())
}

fn every_export_for_amdgcnspirv_is_valid(project: &Project) -> Result<()> {
    // The driver would leave the module as bitcode.
    let flags = "-cc1 -triple=spirv64-amd-amdhsa -disable-llvm-optzns -emit-obj -o out";
    let mut clang = project.command(&project.clang.path, flags);
    run(clang.args(project.words(BITCODE)))?;
    check_spirv(&project.path("out"))
}

/// Only AMD's fork of the translator takes a whole HIP file, so the next test tries the translator separately.
fn older_clangs_take_the_library_for_amdgcnspirv(project: &Project) -> Result<()> {
    let module = project.ir("amdgcnspirv", FOR_AMDGCNSPIRV)?;
    assert!(module.contains("@llvm.amdgcn.update.dpp"));
    Ok(())
}

fn the_translator_takes_the_library_for_amdgcnspirv(project: &Project) -> Result<()> {
    let tools = toolkit::SPIRV_TRANSLATOR.installed()?.join("bin");
    let flags = format!("--spirv-ext=+all --spirv-allow-unknown-intrinsics {BITCODE} -o out");
    run(&mut project.command(tools.join("llvm-spirv-19"), &flags)).map(drop)
}

/// No test can run `amdgcnspirv`, so the program also has code for gfx942.
fn a_program_links_for_amdgcnspirv(project: &Project) -> Result<()> {
    let mut clang = project.clang_with_own_linker()?;
    // Debian's HIP calls builtins that this target has only behind a test of the GPU.
    for builtin in ["mov_dpp(...)", "s_memtime()", "s_memrealtime()"] {
        clang.arg(format!("-D__builtin_amdgcn_{builtin}=0"));
    }
    let flags = project.hip_runtime_flags()
        + " --offload-arch=amdgcnspirv --offload-arch=gfx942 -O2 -Wno-unused-parameter
            -DHIP_BEFORE -lamdhip64 -xhip first.c";
    project.build(clang.args(project.words(&flags)), "amdgcnspirv", "out")?;
    probe::check_bundled(project, "out", "gfx942")?;

    let module = project.path(&project.unbundle("out", "amdgcnspirv")?);
    let names = String::from_utf8_lossy(&fs::read(&module)?).replace('_', ".");
    assert!(names.contains("llvm.amdgcn.update.dpp"), "no library");
    check_spirv(&module)
}
