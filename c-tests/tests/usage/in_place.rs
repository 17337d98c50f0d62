//! The functions that take pointers, in OpenCL C's address spaces and under OpenMP's checks.

use anyhow::Result;
use gpuintrin_harness::project::Project;

use crate::probe::THREADS;
use crate::{kernel, openmp};

under_each_clang!(on_the_host);
under_each_clang!(slow opencl);
under_each_clang!(slow in_a_bare_kernel);

const FIELDS: usize = 12;

/// The scalar model of `in_place.c`. OpenCL C has no user-defined operators.
pub fn expected(threads: u32, has_operators: bool) -> Vec<u32> {
    let x = |id: u32| id * id + 3;
    let sum = |end: u32| (0..end).map(x).sum::<u32>();
    let then = |a: u32, b| [a.wrapping_add(b), a.wrapping_sub(b)][a as usize % 2];
    let fields = |id: u32| -> [u32; FIELDS] {
        let (first, end) = (id / 8 * 8, (id / 8 * 8 + 8).min(threads));
        let path = |end: u32| match has_operators {
            true => (0..end).map(x).fold(0, then),
            false => x(id),
        };
        [
            sum(end) - sum(first),
            end - first,
            sum(threads),
            threads * (id + 1),
            sum(id),
            sum(threads),
            sum(id + 1) + id,
            sum(threads) + threads,
            x(threads - 1),
            id,
            path(threads),
            path(id + 1),
        ]
    };
    (0..threads).flat_map(fields).collect()
}

fn opencl(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    for options in [
        ["-cl-std=CL1.2", "-mcpu=gfx1100", "-O2"],
        ["-cl-std=CL2.0", "-mcpu=gfx90a", "-O0"],
    ] {
        let mut clang = project.clang()?;
        clang.args(["-xcl", "-pedantic", "-mllvm=-amdgpu-internalize-symbols"]);
        clang.args(options).arg(kernel("in_place.c"));
        project.build(&mut clang, "amdgcn", "out")?;
        let out: [u32; FIELDS * THREADS as usize] = project.output("out", "in_place", THREADS)?;
        assert_eq!(out[..], expected(THREADS, false), "{options:?}");
    }
    Ok(())
}

fn on_the_host(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    let mut clang = project.clang_with_libomp()?;
    project.build(clang.arg("-O2").arg(kernel("in_place.c")), "openmp", "app")?;
    assert_eq!(openmp::printed(&project, "app")?, expected(1, true));
    Ok(())
}

fn in_a_bare_kernel(major: u32) -> Result<()> {
    let (project, expected) = (Project::new(major)?, expected(THREADS, true));
    openmp::compile_bare_gfx1100(&project, "in_place.c")?;
    openmp::link_gfx1100(&project, "device.o")?;
    openmp::check_bare_kernel(&project, 1, &expected)
}
