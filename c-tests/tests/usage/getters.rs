//! The functions that are declared `const`.

use std::fs;

use anyhow::{Context, Result};
use cargo_gpuintrin::process::run;
use gpuintrin_harness::project::Project;
use gpuintrin_package::flags;

under_each_clang!(assumptions_count);

fn assumptions_count(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    let source = project.write(
        "assume.c",
        "#include <gpuintrin_rs.h>
         uint32_t block_size(void) {
           __builtin_assume(__gpu_num_threads_x() == 256);
           return __gpu_num_threads(__GPU_X_DIM);
         }",
    )?;
    for (usage, gpu) in [("amdgcn", "gfx942"), ("nvptx64", "sm_80")] {
        let mut clang = project.clang()?;
        clang.args(flags::for_target(gpu.parse()?));
        clang.args(["-O2", "-S", "-emit-llvm"]).arg(&source);
        project.compile(&mut clang, usage, "out.ll")?;
        let module = fs::read_to_string(project.path("out.ll"))?;
        assert!(module.contains("ret i32 256"), "{module}");
    }
    Ok(())
}

/// Clang merges calls of a `const` function, which is wrong for one that sees the running lanes.
#[test]
fn only_what_a_thread_cannot_change_is_const() -> Result<()> {
    let project = Project::new(22)?;
    let mut clang = project.clang()?;
    clang.args(flags::for_target("gfx942".parse()?));
    let header = project.prefix.join("include/gpuintrin_rs.h");
    let declarations = run(clang.arg("-E").arg(header))?;
    let mut names = Vec::new();
    for line in declarations.lines().filter(|it| it.contains("__const__")) {
        let (_, rest) = line.split_once(" __gpu_").context("no name")?;
        names.extend(rest.split('(').next());
    }
    let by_axis = ["num_blocks", "block_id", "num_threads", "thread_id"]
        .map(|name| format!("{name}_x {name}_y {name}_z {name}"));
    let others = "global_id flat_thread_id wave_id num_waves num_lanes lane_id lanemask_lt \
        lanemask_le lanemask_eq lanemask_ge lanemask_gt lane_rank lane_in is_ptr_local is_ptr_private";
    assert_eq!(names.join(" "), format!("{} {others}", by_axis.join(" ")));
    Ok(())
}
