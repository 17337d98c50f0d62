//! Drives the kernels in `examples/whole`.

pub mod in_rust;

pub use super::problem::{Argument, Expected, POISON, Problem};
pub use super::reference::{
    Shape, dots, layer_norm, matvec, rms_norm, router, scan, short_softmax, sort_rows, sum,
};

use super::{Example, reference};
use crate::Program;
use anyhow::{Context, Result};

/// Makes a kernel's problem of a given shape.
pub type Pose = fn(Shape) -> Problem;

pub const EXAMPLES: [Example; 8] = [
    Example::new("whole/matvec.cu", |code, size| {
        check(code, size, matvec, &[4, 132, 1028])
    }),
    Example::new("whole/dots.cu", |code, size| check(code, size, dots, &[32])),
    Example::new("whole/rms_norm.cu", |code, size| {
        check(code, size, rms_norm, &[8, 2056, 4096])
    }),
    Example::new("whole/layer_norm.cu", |code, size| {
        check(code, size, layer_norm, &[4, 260, 772, 1024])
    }),
    Example::new("whole/short_softmax.cu", |code, size| {
        check(code, size, short_softmax, &[4, 100, 128])
    }),
    Example::new("whole/router.cu", |code, size| {
        check(code, size, router, &[64])
    }),
    Example::new("whole/sort_rows.cu", |code, size| {
        check(code, size, sort_rows, &[1, 21, 32])
    }),
    Example::new("whole/scan.cu", |code, size| {
        check(code, size, scan, &[4, 1028])?;
        (reference::scan_behind_unfinished_chunks().check(code)).context("behind unfinished chunks")
    }),
];

/// Checks one row and seven rows of each length, then about `size` values in rows of the last length. An odd
/// number of rows leaves a tile and a block partly filled.
fn check(program: &Program, size: usize, pose: Pose, lengths: &[usize]) -> Result<()> {
    let longest = lengths[lengths.len() - 1];
    let few = lengths.iter().flat_map(|&it| [(1, it), (7, it)]);
    for (rows, columns) in few.chain([((size / longest) | 1, longest)]) {
        let outcome = pose(Shape { rows, columns }).check(program);
        outcome.with_context(|| format!("in {rows} rows of {columns}"))?;
    }
    Ok(())
}
