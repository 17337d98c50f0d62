//! Whole HIP programs, whose device code is taken out and run.

use std::fs;

use anyhow::{Context, Result};
use gpuintrin_c_tests::offload::rocm_device_libraries;
use gpuintrin_harness::examples::languages;
use gpuintrin_harness::project::{
    Project, WARNINGS, hip_runtime_flags, silently, what_hip_still_expects,
};
use gpuintrin_package::toolkit::{HIP_6_HEADERS, HIPRTC};

use crate::{example, kernel, probe, with_own_prefix};

under_each_clang!(slow several_gpus_with_the_runtime_header);

fn several_gpus_with_the_runtime_header(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    let mut clang = project.hip()?;
    clang.args(["--offload-arch=gfx90a", "--offload-arch=gfx1100"]);
    clang.args(match major {
        19 => ["-DHIP_AFTER", "-O2", "-std=c++11"],
        22 => ["-DHIP_BEFORE", "-O0", "-g"],
        _ => ["-DHIP_AFTER", "-O2", "-std=c++20"],
    });
    // At -O0, HIP's unused `assert` would stay, and ask for ROCm's device libraries.
    clang.args(["-ffunction-sections", "-Xoffload-linker", "--gc-sections"]);
    project.build(clang.arg(kernel("first.c")), "hip", "app")?;
    probe::check(&project.load_bundled("app", "gfx90a")?, "first", 64)?;
    probe::check(&project.load_bundled("app", "gfx1100")?, "first", 32)
}

/// With ROCm's device libraries too, and under clang 23 with its default driver.
#[test]
#[ignore = "make test-full runs it"]
fn with_the_headers_of_rocm_6() -> Result<()> {
    let rocm = HIP_6_HEADERS.installed()?.join("usr");
    for major in [19, 22, 23] {
        for (gpu, lanes, order) in [
            ("gfx942", 64, "-DHIP_BEFORE"),
            ("gfx1100", 32, "-DHIP_AFTER"),
        ] {
            let project = Project::new(major)?;
            let mut clang = project.clang_with_own_linker()?;
            clang.arg(format!("--rocm-path={}", rocm.display()));
            clang.arg("-isystem").arg(rocm.join("include"));
            clang.arg(rocm_device_libraries()?);
            clang.args(what_hip_still_expects(major, lanes));
            clang.args([&format!("--offload-arch={gpu}"), order, "-O2"]);
            // The program is never started, so the system's older runtime does for the link.
            clang.args(["-no-hip-rt", "-lamdhip64", "-xhip"]);
            clang.arg(kernel("first.c"));
            project.build(&mut clang, "hip", "app")?;
            let program = project.load_bundled("app", gpu)?;
            probe::check(&program, "first", lanes).context(major)?;
        }
    }
    Ok(())
}

#[test]
#[ignore = "make test-full runs it"]
fn relocatable_device_code() -> Result<()> {
    for (major, gpu, wave_size) in [(19, "gfx942", 64), (22, "gfx1201", 32)] {
        let project = Project::new(major)?;
        let rdc = ["-fgpu-rdc", "-O2", &format!("--offload-arch={gpu}")].map(String::from);
        for file in ["first", "second"] {
            let mut clang = project.clang()?;
            clang.args(hip_runtime_flags(major)).args(&rdc);
            clang.args(["-c", "-xhip", "-DTWO_FILES", "-DHIP_AFTER"]);
            clang.args(["-include", "hip/hip_runtime.h"]);
            clang.arg(kernel(&format!("{file}.c")));
            project.compile(&mut clang, "hip", &format!("{file}.o"))?;
        }
        let mut link = project.clang()?;
        link.args(&rdc).args(["--hip-link", "first.o", "second.o"]);
        link.args(project.flags("hip", &["--libs"])?);
        silently(link.args(["-lamdhip64", "-o", "app"]))?;
        let program = project.load_bundled("app", gpu)?;
        probe::check(&program, "first", wave_size)?;
        probe::check(&program, "second", wave_size)?;
    }
    Ok(())
}

#[test]
#[ignore = "make test-full runs it"]
fn cpp_overloads() -> Result<()> {
    let project = Project::new(22)?;
    let mut clang = project.clang()?;
    clang.args(["-xhip", "--offload-arch=gfx1030", "-mwavefrontsize64"]);
    clang.args(["-nogpulib", "-nogpuinc", "-O1", "-c"]);
    clang.args(["--offload-device-only", "--no-gpu-bundle-output"]);
    project.compile(clang.arg(kernel("overloads.cpp")), "hip", "out")?;
    probe::check_overloads(&project)
}

#[test]
fn the_example() -> Result<()> {
    languages::range(&Project::new(22)?, &example("hip/range.hip"))
}

#[test]
#[ignore = "make test-full runs it"]
fn hiprtc_compiles_at_run_time() -> Result<()> {
    let (project, rocm) = (with_own_prefix(22)?, HIPRTC.installed()?);
    let mut clang = project.clang()?;
    clang.arg("-isystem").arg(rocm.join("include"));
    clang.arg("-D__HIP_PLATFORM_AMD__").arg(kernel("hiprtc.c"));
    silently(clang.arg(rocm.join("lib/libhiprtc.so")).args(["-o", "rtc"]))?;

    let compile = |file, options: &str| {
        let mut rtc = project.command(project.path("rtc"));
        rtc.env("LD_LIBRARY_PATH", rocm.join("lib"));
        rtc.arg(fs::read_to_string(kernel(file))?).arg("out");
        rtc.arg(format!("-I{}", kernel("").display()));
        rtc.args(project.flags("hip", &["--cflags"])?);
        silently(rtc.args(WARNINGS).args(options.split(' ')))
    };
    for (gpu, lanes) in [
        ("gfx942", 64),
        ("gfx1100", 32),
        ("gfx1100 -mwavefrontsize64", 64),
    ] {
        let options = format!("--offload-arch={gpu} -DLANES={lanes}");
        compile("num_lanes.c", &options)?;
        compile("first.c", &options)?;
        probe::check(&project.load("out")?, "first", lanes).context(gpu)?;
    }
    compile("overloads.cpp", "--offload-arch=gfx90a")?;
    probe::check_overloads(&project)
}

/// Only hipRTC before version 7 declares them. Plain clang stands in for both.
#[test]
fn hiprtc_gets_one_set_of_integer_types() -> Result<()> {
    let project = Project::new(22)?;
    let own_types = "typedef unsigned uint32_t; typedef unsigned long long uint64_t;
        typedef int int32_t; typedef long long int64_t;";
    for (version, prelude) in [(6, own_types), (7, "")] {
        let source = format!("{prelude}\n#include <gpuintrin_rs.hpp>");
        let mut clang = project.clang()?;
        clang.args(["-xhip", "--offload-arch=gfx942", "--offload-device-only"]);
        clang.args(["-nogpulib", "-nogpuinc", "-S", "-D__HIPCC_RTC__"]);
        clang.arg(format!("-DHIP_VERSION_MAJOR={version}"));
        project.compile(clang.arg(project.write("kernel", &source)?), "hip", "out")?;
    }
    Ok(())
}
