//! `__GPU_NUM_LANES`, the wave size as a constant.

use anyhow::Result;
use cargo_gpuintrin::process::run;
use gpuintrin_harness::{AMD_TARGETS, Target};
use gpuintrin_package::flags::{self, BARE};
use gpuintrin_released::project::{Project, silently};

use crate::kernel;

under_each_clang!(
    is_the_size_that_runs,
    each_pass_of_offloading_has_it,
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

fn each_pass_of_offloading_has_it(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    for (options, on_device, on_host) in [
        ("-xhip --offload-arch=gfx942", 64, 64),
        ("-xhip --offload-arch=gfx1100", 32, 64),
        ("-xhip --offload-arch=gfx1100 -mwavefrontsize64", 64, 64),
        ("-xcuda --offload-arch=sm_80", 32, 32),
        ("-fopenmp --offload-arch=gfx942", 64, 1),
        ("-fopenmp --offload-arch=gfx1100", 32, 1),
        ("-fopenmp --offload-arch=sm_80", 32, 1),
    ] {
        for (pass, lanes) in [("device", on_device), ("host", on_host)] {
            let mut clang = project.clang()?;
            clang.arg("-I").arg(project.prefix.join("include"));
            clang.args(["-nogpulib", "-nogpuinc", "-fsyntax-only"]);
            clang.args(options.split(' ')).arg("-Qunused-arguments");
            clang.args([format!("--offload-{pass}-only"), format!("-DLANES={lanes}")]);
            silently(clang.arg(kernel("num_lanes.c")))?;
        }
    }
    Ok(())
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
