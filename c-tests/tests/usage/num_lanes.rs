//! `__GPU_NUM_LANES`, the wave size as a constant.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use cargo_gpuintrin::process::run;
use gpuintrin_harness::project::{Project, silently};
use gpuintrin_harness::{AMD_TARGETS, Target};
use gpuintrin_package::flags::{self, BARE};

use crate::kernel;

under_each_clang!(
    is_the_size_that_runs,
    the_passes_of_offloading_agree,
    what_the_host_would_see_differently_is_refused,
    is_undefined_without_a_gpu
);

/// The languages take turns at the GPUs.
fn is_the_size_that_runs(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    let known = |target: &Target| target.is_known_to_clang(major);
    for (turn, target) in (major as usize..).zip(AMD_TARGETS.into_iter().filter(known)) {
        let mut clang = project.clang()?;
        clang.args(flags::for_target(target));
        clang.args(["-O1", "-pedantic", "-x", ["c", "c++", "cl"][turn % 3]]);
        clang.arg(format!("-DLANES={}", target.wave_size));
        project.build(clang.arg(kernel("num_lanes.c")), "amdgcn", "out")?;
        let sizes = project.output("out", "sizes", 1)?;
        assert_eq!(sizes, [target.wave_size; 2], "{target}");
    }
    Ok(())
}

/// Parses `source` in both passes of an offloading command, or in the one that `options` name.
fn parse(project: &Project, options: &str, source: &Path) -> Result<Command> {
    let mut clang = project.clang()?;
    clang.arg("-I").arg(project.prefix.join("include"));
    clang.args([
        "-nogpulib",
        "-nogpuinc",
        "-fsyntax-only",
        "-Qunused-arguments",
    ]);
    clang.args(options.split(' ')).arg(source);
    Ok(clang)
}

fn the_passes_of_offloading_agree(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    for (options, lanes) in [
        ("-xhip --offload-arch=gfx942", 64),
        ("-xhip --offload-arch=gfx1100 -DGPUINTRIN_WAVE_SIZE=32", 32),
        ("-xhip --offload-arch=gfx1100 -mwavefrontsize64", 64),
        ("-xcuda --offload-arch=sm_80", 32),
        ("-fopenmp", 1),
        (
            "-fopenmp --offload-arch=gfx942 -DGPUINTRIN_WAVE_SIZE=64",
            64,
        ),
        ("-fopenmp --offload-arch=sm_80 -DGPUINTRIN_WAVE_SIZE=32", 32),
    ] {
        for pass in ["device", "host"] {
            let options = format!("{options} --offload-{pass}-only -DLANES={lanes}");
            silently(&mut parse(&project, &options, &kernel("num_lanes.c"))?)?;
        }
    }
    Ok(())
}

fn what_the_host_would_see_differently_is_refused(major: u32) -> Result<()> {
    const HIP: &str = "-xhip --offload-arch=gfx1100 --offload-device-only";
    const SHARED: &str = "struct counts { uint32_t of_lane[__GPU_NUM_LANES], total; };";
    let project = Project::new(major)?;
    let parse = |options: &str, code: &str| {
        let source = format!("#include <gpuintrin_rs.h>\n{code}\n");
        parse(&project, options, &project.write("user.c", &source)?)
    };
    for (options, code) in [
        (HIP, SHARED),
        (HIP, "int threads() { return __GPU_NUM_LANES; }"),
        (
            HIP,
            "constexpr int waves(int n) { return n / __GPU_NUM_LANES; }",
        ),
        (HIP, "#if __GPU_NUM_LANES == 32\n#endif"),
        (&format!("{HIP} -DGPUINTRIN_WAVE_SIZE=64"), ""),
        (
            "-fopenmp --offload-arch=gfx942 --offload-device-only",
            SHARED,
        ),
    ] {
        let output = parse(options, code)?.output()?;
        let messages = String::from_utf8(output.stderr)?;
        let first = messages.lines().find(|line| line.contains("error: "));
        let names_the_fix = first.is_some_and(|it| it.contains("GPUINTRIN_WAVE_SIZE"));
        assert!(
            !output.status.success() && names_the_fix,
            "{code}: {messages}"
        );
    }
    let for_the_device_alone = "template <int> struct Wave {};
        __attribute__((device)) Wave<__GPU_DEVICE_NUM_LANES> *wave;
        __attribute__((global)) void kernel() {
          char lanes[__GPU_NUM_LANES];
          static_assert(sizeof lanes == 32, \"\");
          wave = (Wave<__GPU_NUM_LANES> *)0;
        }";
    silently(&mut parse(HIP, for_the_device_alone)?)
}

fn is_undefined_without_a_gpu(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    let mut clang = project.clang()?;
    clang.args(["--target=amdgcn-amd-amdhsa", "-E", "-dM"]);
    clang.arg(project.prefix.join("include/gpuintrin_rs.h"));
    let macros = run(clang.args(BARE))?;
    assert!(macros.contains("__GPU_X_DIM") && !macros.contains("__GPU_NUM_LANES"));
    Ok(())
}
