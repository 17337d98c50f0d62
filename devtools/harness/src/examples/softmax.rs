//! Drives `examples/softmax.c`.

use crate::{Arg, Launch, Program};
use anyhow::{Result, ensure};

/// Covers the rounding of exponents down to -20, the hardware's 2^x, and the sum.
pub(crate) const RELATIVE_TOLERANCE: f64 = 1e-5;

/// The softmax of each row of `matrix`, with a block of `threads` threads for each.
fn softmax(program: &Program, threads: u32, matrix: &[f32], columns: u32) -> Result<Vec<f32>> {
    let rows = u32::try_from(matrix.len() / columns as usize)?;
    let mut output = vec![f32::NAN; matrix.len()];
    let arguments = &mut [
        Arg::input(matrix),
        Arg::value(columns),
        Arg::output(&mut output),
    ];
    program.run("softmax", Launch::linear(rows, threads), arguments)?;
    Ok(output)
}

pub(crate) fn softmax_on_cpu(row: &[f32]) -> Vec<f64> {
    let max = f64::from(row.iter().copied().fold(f32::NEG_INFINITY, f32::max));
    let exponentials = row.iter().map(|&x| (f64::from(x) - max).exp());
    let sum: f64 = exponentials.clone().sum();
    exponentials.map(|exponential| exponential / sum).collect()
}

/// A matrix with masked columns, and rows far from zero.
pub(crate) fn awkward_rows(rows: usize, columns: usize) -> Vec<f32> {
    let mut matrix = crate::examples::random(rows * columns, |rng| rng.f32() * 20.0);
    for (index, row) in matrix.chunks_mut(columns).enumerate() {
        // Far from zero, every exponential overflows or vanishes unless the maximum is right.
        row.iter_mut()
            .for_each(|x| *x += [0.0, 1000.0, -1000.0][index % 3]);
        row.iter_mut()
            .skip(1)
            .step_by(7)
            .for_each(|x| *x = f32::NEG_INFINITY);
    }
    matrix
}

pub(crate) fn check(program: &Program, size: usize) -> Result<()> {
    let shapes = [
        (3, 1, 64),
        (3, 70, 1),
        (3, 180, 100),
        (3, 1500, 1024),
        (size / 1000, 1000, 256),
    ];
    for (rows, columns, threads) in shapes {
        let matrix = awkward_rows(rows, columns);
        let output = softmax(program, threads, &matrix, columns as u32)?;
        let expected = matrix.chunks(columns).flat_map(softmax_on_cpu);
        for (index, (value, expected)) in output.into_iter().zip(expected).enumerate() {
            ensure!(
                (f64::from(value) - expected).abs() <= expected * RELATIVE_TOLERANCE,
                "element {index} of {rows} rows of {columns} is {value:e}, not {expected:e}"
            );
        }
    }
    Ok(())
}
