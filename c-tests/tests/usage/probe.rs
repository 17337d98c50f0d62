//! What the kernels under `kernels/` must compute.

use anyhow::{Result, ensure};
use gpuintrin_harness::project::Project;
use gpuintrin_harness::{Arg, Launch, Program};

pub const BLOCKS: u32 = 2;
pub const THREADS: u32 = 128;

/// The scalar model of `probe.h`.
pub fn expected(blocks: u32, threads: u32, lanes: u32) -> Vec<u32> {
    let x = |id: u32| id * id + 1;
    let fields = |id: u32| {
        let group = |size: u32| id / size * size..(id / size + 1) * size;
        [
            lanes,
            blocks * 1000 + threads,
            group(lanes).map(x).sum(),
            (group(lanes).start..=id).map(x).sum(),
            x(id ^ (lanes / 2)),
            group(lanes).filter(|id| id % 3 == 0).count() as u32,
            group(threads).map(x).sum(),
        ]
    };
    (0..blocks * threads).flat_map(fields).collect()
}

/// Runs a kernel that calls `probe` on its only argument.
pub fn check(program: &Program, kernel: &str, lanes: u32) -> Result<()> {
    let expected = expected(BLOCKS, THREADS, lanes);
    let mut out = vec![0; expected.len()];
    let launch = Launch::linear(BLOCKS, THREADS);
    program.run(kernel, launch, &mut [Arg::output(&mut out)])?;
    ensure!(out == expected, "{kernel} gave {out:?}, not {expected:?}");
    Ok(())
}

/// The bit above those of the 14 checks.
pub const NO_OVERLOAD_FAILED: u32 = 1 << 14;

/// Runs the kernel of `overloads.cpp`, built as `out`.
pub fn check_overloads(project: &Project) -> Result<()> {
    let out = project.output("out", "overloads", THREADS)?;
    assert_eq!(out, [NO_OVERLOAD_FAILED; THREADS as usize]);
    Ok(())
}
