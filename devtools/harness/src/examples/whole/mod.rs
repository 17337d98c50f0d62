//! Drives the kernels in `examples/whole`.

pub mod in_rust;
pub mod rows;

pub use super::problem::{Argument, Expected, POISON, Problem};
pub use super::reference::{
    PERIOD, Shape, dots, layer_norm, matvec, rms_norm, scan, short_softmax, sort_rows, sum,
};

use super::{Example, reference};
use crate::Program;
use anyhow::{Context, Result};
use rows::{Keys, Spread, Work};

/// Makes a kernel's problem of a given shape.
pub type Pose = fn(Shape) -> Problem;

pub const EXAMPLES: [Example; 12] = [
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
        check_rows(code, size, Work::Router, 4, &[64])
    }),
    Example::new("whole/sort.cu", |code, size| {
        check_rows(code, size, Work::Sort, 4, &[1, 37, 64])
    }),
    Example::new("whole/argsort.cu", |code, size| {
        check_rows(code, size, Work::Argsort, 4, &[1, 37, 64])
    }),
    Example::new("whole/top_k.cu", |code, size| {
        check_rows(code, size, Work::TopK(20), 64, &[20, 101, 256])
    }),
    Example::new("whole/scatter.cu", |code, size| {
        let check = |spread: Spread| spread.problem(size / 4 * 4, 1 << 14, 3).check(code);
        Spread::ALL.into_iter().try_for_each(check)
    }),
    Example::new("whole/sort_rows.cu", |code, size| {
        check(code, size, sort_rows, &[1, 21, 32])
    }),
    Example::new("whole/scan.cu", |code, size| {
        check(code, size, scan, &[4, 1028])?;
        (reference::scan_behind_unfinished_chunks().check(code)).context("behind unfinished chunks")
    }),
];

/// For a kernel of `rows.hpp` in its default shape, which has that many `threads` for a row.
fn check_rows(
    program: &Program,
    size: usize,
    work: Work,
    threads: u32,
    lengths: &[usize],
) -> Result<()> {
    Keys::ALL.into_iter().try_for_each(|keys| {
        let pose = |shape| work.problem(keys, shape, rows::launch(shape, threads));
        check(program, size / Keys::ALL.len(), pose, lengths)
            .with_context(|| format!("with keys that are {keys:?}"))
    })
}

/// Checks one row and seven rows of each length, then about `size` values in rows of the last length. An odd
/// number of rows leaves a tile and a block partly filled.
fn check(
    program: &Program,
    size: usize,
    pose: impl Fn(Shape) -> Problem,
    lengths: &[usize],
) -> Result<()> {
    let longest = lengths[lengths.len() - 1];
    let few = lengths.iter().flat_map(|&it| [(1, it), (7, it)]);
    for (rows, columns) in few.chain([((size / longest) | 1, longest)]) {
        let outcome = pose(Shape { rows, columns }).check(program);
        outcome.with_context(|| format!("in {rows} rows of {columns}"))?;
    }
    Ok(())
}
