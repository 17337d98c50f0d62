//! What the kernels that several tests share must compute.

use crate::*;

pub const BLOCKS: u32 = 2;
pub const THREADS: u32 = 128;

/// What one block of `kernel` writes over the `words` zeros that are its only argument.
pub fn output(program: &Program, kernel: &str, threads: u32, words: usize) -> Result<Vec<u32>> {
    let (launch, mut out) = (Launch::linear(1, threads), vec![0; words]);
    program.run(kernel, launch, &mut [Arg::output(&mut out)])?;
    Ok(out)
}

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

/// Runs the kernels of `first.c` and `second.c`.
pub fn check_both_files(program: &Program, lanes: u32) -> Result<()> {
    check(program, "first", lanes)?;
    check(program, "second", lanes)
}

/// Runs the kernel of `first.c` from a HIP program, in the GPU's default wave size.
pub fn check_bundled(project: &Project, program: &str, gpu: &'static str) -> Result<()> {
    let lanes = gpu.parse::<Target>()?.wave_size;
    check(&project.load_bundled(program, gpu)?, "first", lanes).context(gpu)
}

/// The scalar model of `in_place.c`. OpenCL C has no user-defined operators.
pub fn expected_in_place(threads: u32, has_operators: bool) -> Vec<u32> {
    let x = |id: u32| id * id + 3;
    let sum = |end: u32| (0..end).map(x).sum::<u32>();
    let then = |a: u32, b| [a.wrapping_add(b), a.wrapping_sub(b)][a as usize % 2];
    let fields = |id: u32| {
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

/// Runs the OpenCL kernel of `in_place.c`.
pub fn check_in_place(program: &Program) -> Result<()> {
    let expected = expected_in_place(THREADS, false);
    let out = output(program, "in_place", THREADS, expected.len())?;
    ensure!(out == expected, "in_place gave {out:?}, not {expected:?}");
    Ok(())
}
