//! Whole HIP programs, whose device code is extracted and run.

use gpuintrin_c_tests::offload::rocm_device_libraries;
use gpuintrin_harness::examples::languages;
use gpuintrin_harness::project::WARNINGS;
use gpuintrin_harness::{Header, run_time_compiler};

use crate::*;

tests! {
    the_example_is_right: long(22);
    one_program_holds_code_for_several_gpus: long(19, 22, 23);
    a_program_builds_with_rocm_6: long(19, 22, 23);
    a_program_builds_with_rocm_7_in_both_forms: long(22, 23, 24);
    the_cpp_api_needs_only_the_include_path: long(17, 18, 22, 24);
    relocatable_device_code_links: long(19, 22);
    the_cpp_overloads_are_right: long(22);
    hiprtc_compiles_at_run_time: long(22);
    hiprtc_gets_one_set_of_integer_types: quick(22);
}

fn the_example_is_right(project: &Project) -> Result<()> {
    languages::range(project, &example("hip/range.hip"))
}

fn one_program_holds_code_for_several_gpus(project: &Project) -> Result<()> {
    let flags = match project.clang.major {
        19 => "-DHIP_AFTER -O2 -std=c++11",
        22 => "-DHIP_BEFORE -O0 -g",
        _ => "-DHIP_AFTER -O2 -std=c++20",
    };
    let mut clang = project.hip()?;
    clang.args(["--offload-arch=gfx90a", "--offload-arch=gfx1100", "first.c"]);
    // At -O0, HIP's unused `assert` would stay, and ask for ROCm's device libraries.
    clang.args(["-ffunction-sections", "-Xoffload-linker", "--gc-sections"]);
    project.build(clang.args(project.words(flags)), "hip", "out")?;
    probe::check_bundled(project, "out", "gfx90a")?;
    probe::check_bundled(project, "out", "gfx1100")
}

/// Makes `clang` use the HIP headers of ROCm 6.
fn use_rocm_6(project: &Project, clang: &mut Command, lanes: u32) -> Result<()> {
    let rocm = toolkit::HIP_6_HEADERS.installed()?.join("usr");
    clang.arg(format!("--rocm-path={}", rocm.display()));
    clang.arg("-isystem").arg(rocm.join("include"));
    clang.args(project.words(&project.macros_for_old_hip(lanes)));
    Ok(())
}

/// This also uses ROCm's device libraries, and clang 23's default offloading driver.
fn a_program_builds_with_rocm_6(project: &Project) -> Result<()> {
    for (gpu, lanes, order) in [("gfx942", 64, "BEFORE"), ("gfx1100", 32, "AFTER")] {
        let mut clang = project.clang_with_own_linker()?;
        use_rocm_6(project, clang.arg(rocm_device_libraries()?), lanes)?;
        // The program is never started, so it may link with the system's older runtime.
        clang.args(["-no-hip-rt", "-lamdhip64"]);
        let flags = format!("--offload-arch={gpu} -DHIP_{order} -O2 -xhip first.c");
        project.build(clang.args(project.words(&flags)), "hip", "out")?;
        probe::check_bundled(project, "out", gpu)?;
    }
    Ok(())
}

fn a_program_builds_with_rocm_7_in_both_forms(project: &Project) -> Result<()> {
    let rocm = toolkit::HIP_7.installed()?.join("usr");
    let libraries = rocm.join("lib/llvm-22/lib/clang/22/amdgcn/bitcode");
    for (gpu, order, usage) in [
        ("gfx942", "BEFORE", "headers"),
        ("gfx1100", "AFTER", "headers"),
        ("gfx1201", "AFTER", "hip"),
    ] {
        let mut clang = project.clang_with_own_linker()?;
        clang.arg(format!("--rocm-path={}", rocm.display()));
        clang.arg(format!("--rocm-device-lib-path={}", libraries.display()));
        clang.arg("-isystem").arg(rocm.join("include"));
        // The program is never started, so it may link with the system's older runtime.
        let flags =
            format!("-no-hip-rt -lamdhip64 --offload-arch={gpu} -DHIP_{order} -O2 -xhip first.c");
        project.build(clang.args(project.words(&flags)), usage, "out")?;
        probe::check_bundled(project, "out", gpu)?;
    }
    Ok(())
}

fn the_cpp_api_needs_only_the_include_path(project: &Project) -> Result<()> {
    let flags = format!(
        "-I$PREFIX/include -xhip --offload-arch=gfx90a {NO_SDK} {DEVICE_ONLY} -O2 groups.cpp -o out"
    );
    silently(project.cc(&flags)?)?;
    let program = project.load("out")?;
    (cpp::KERNELS.iter()).try_for_each(|&kernel| cpp::check(&program, kernel, false))
}

fn relocatable_device_code_links(project: &Project) -> Result<()> {
    let (gpu, lanes) = match project.clang.major {
        19 => ("gfx942", 64),
        _ => ("gfx1201", 32),
    };
    let rdc = format!("-fgpu-rdc -O2 --offload-arch={gpu}");
    let sources = "-DTWO_FILES -DHIP_AFTER -include hip/hip_runtime.h -xhip first.c second.c";
    let flags = format!("{} {rdc} -c {sources}", project.hip_runtime_flags());
    silently(project.cc_for("hip", &flags)?)?;
    silently(project.linker("hip", &(rdc + " --hip-link first.o second.o -lamdhip64"))?)?;
    probe::check_both_files(&project.load_bundled("out", gpu)?, lanes)
}

fn the_cpp_overloads_are_right(project: &Project) -> Result<()> {
    let gpu = "--offload-arch=gfx1030 -mwavefrontsize64";
    let flags = format!("-xhip {gpu} {NO_SDK} {DEVICE_ONLY} -O1 -c overloads.cpp");
    cpp::check(&project.program("hip", &flags)?, cpp::OVERLOADS, false)
}

#[test]
#[ignore = "make test-full runs it"]
fn hips_16_bit_floats_are_right() -> Result<()> {
    // The header for bfloat16, and the types for `checks::halves`. HIP 5 has no pair of bfloat16s, so a vector stands in.
    let hip_5 = ("bfloat16", "__half,__half2,hip_bfloat16,BrainPair");
    let hip_6 = ("bf16", "__half,__half2,__hip_bfloat16,__hip_bfloat162");
    let (before_ours, after_ours) = ("-includehip.h", "-DAFTER=<hip.h>");
    // Only clang 19 can read HIP 5's header, and clang 23 cannot read HIP 6's.
    for (major, gpu, lanes, version, order) in [
        (19, "gfx90a", 64, hip_5, after_ours),
        (19, "gfx942", 64, hip_6, before_ours),
        (22, "gfx1100", 32, hip_6, after_ours),
    ] {
        let (project, (header, types)) = (project(major)?, version);
        let includes = ["runtime", "fp16", header].map(|it| format!("#include <hip/hip_{it}.h>\n"));
        project.write("hip.h", &includes.concat())?;
        let source = format!("-I. {order} -DHALVES={types} -xhip groups.cpp");
        let flags = format!("--offload-arch={gpu} {DEVICE_ONLY} -O2 -c {source} -o out");
        let mut clang = project.cc_for("hip", &flags)?;
        if version == hip_5 {
            clang.args(project.words(&project.hip_runtime_flags()));
        } else {
            clang.args(["-nogpulib", "--no-offload-new-driver"]);
            use_rocm_6(&project, &mut clang, lanes)?;
        }
        silently(clang)?;
        cpp::check(&project.load("out")?, cpp::KERNELS[2], true).context(gpu)?;
    }
    Ok(())
}

fn hiprtc_compiles_at_run_time(project: &Project) -> Result<()> {
    for (toolkit, library) in [
        (toolkit::HIPRTC, "lib/libhiprtc.so"),
        (toolkit::HIP_7, "usr/lib/x86_64-linux-gnu/libhiprtc.so.7"),
    ] {
        let library = toolkit.installed()?.join(library);
        for usage in ["hip", "headers"] {
            check_hiprtc(project, &library, toolkit.name, usage)
                .with_context(|| format!("{} with {usage}", toolkit.name))?;
        }
    }
    Ok(())
}

fn check_hiprtc(project: &Project, library: &Path, name: &str, usage: &str) -> Result<()> {
    let header = if usage == "hip" {
        Header::Ours
    } else {
        Header::Bodies
    };
    let compile = |file, flags: &str| {
        let mut rtc = run_time_compiler(library, name)?;
        rtc.arg(project.path(file)).arg(project.path("out"));
        rtc.arg(format!("-I{}", project.path("").display()));
        rtc.args(project.pkg_config(usage, "--cflags")?);
        silently(rtc.args(project.words(&format!("{WARNINGS} {flags}"))))
    };
    for (gpu, lanes) in [
        ("gfx942", 64),
        ("gfx1100", 32),
        ("gfx1100 -mwavefrontsize64", 64),
    ] {
        let flags = format!("--offload-arch={gpu} -DLANES={lanes}");
        compile("num_lanes.c", &flags)?;
        compile("first.c", &flags)?;
        probe::check(&project.load("out")?.built_with(header), "first", lanes).context(gpu)?;
    }
    compile("overloads.cpp", "--offload-arch=gfx90a")?;
    cpp::check(&project.load("out")?, cpp::OVERLOADS, false)
}

/// hipRTC declares the fixed-width integers itself before version 7. Plain clang stands in for both versions.
fn hiprtc_gets_one_set_of_integer_types(project: &Project) -> Result<()> {
    let own_types = "typedef unsigned uint32_t; typedef unsigned long long uint64_t;
        typedef int int32_t; typedef long long int64_t;";
    for (version, prelude) in [(6, own_types), (7, "")] {
        project.write("kernel", &format!("{prelude}\n#include <gpuintrin_rs.hpp>"))?;
        let rtc = format!("-D__HIPCC_RTC__ -DHIP_VERSION_MAJOR={version} --offload-device-only");
        let flags = format!("-xhip --offload-arch=gfx942 {NO_SDK} {rtc} -S kernel");
        project.compile("hip", &flags)?;
    }
    Ok(())
}
