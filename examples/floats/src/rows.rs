//! Kernels with a block for each row of a matrix.

use gpuintrin::op::{Add, Max};
use gpuintrin::{Aligned, Buffer, block, grid, math::Float};
use half::f16;

const THREADS: usize = 256;

pub type Half8 = Aligned<[f16; 8]>;

/// This block's row of `input` and of `output`. After these checks, no other is left.
#[inline(always)]
fn rows<'a, T: gpuintrin::bytemuck::Pod>(
    input: &'a [T],
    output: Buffer<'a, T>,
    width: usize,
) -> (&'a [T], Buffer<'a, T>) {
    let start = grid::block_id().x as usize * width;
    let output = output
        .slice(start..start + width)
        .expect("the row is in the output");
    (&input[start..start + width], output)
}

/// This thread's share of a row.
#[inline(always)]
fn own_columns(width: usize) -> impl Iterator<Item = usize> {
    let mut next = grid::thread_id().x as usize;
    core::iter::from_fn(move || {
        let column = next;
        next += THREADS;
        (column < width).then_some(column)
    })
}

gpuintrin::kernel! {
    /// The softmax of each row.
    #[launch_bounds(THREADS as u32)]
    pub fn softmax(input: &[f32], columns: u32, output: Buffer<f32>) {
        let (row, output) = rows(input, output, columns as usize);
        let own = || own_columns(row.len());
        let max = own().fold(f32::NEG_INFINITY, |max, column| max.max(row[column]));
        let max = block::reduce(max, Max);
        let sum = own().fold(0.0, |sum, column| sum + (row[column] - max).exp());
        let scale = block::reduce(sum, Add).recip();
        for column in own() {
            output.write(column, (row[column] - max).exp() * scale);
        }
    }

    /// Divides each row by its root mean square, and multiplies it by `weights`.
    #[launch_bounds(THREADS as u32)]
    pub fn half_norm(input: &[Half8], weights: &[Half8], columns: u32, epsilon: f32, output: Buffer<Half8>) {
        let (row, output) = rows(input, output, columns as usize / 8);
        let weights = &weights[..row.len()];
        let mut squares = 0.0;
        for column in own_columns(row.len()) {
            let values = row[column].map(f16::to_f32);
            squares = values.iter().fold(squares, |sum, x| x.mul_add(*x, sum));
        }
        let scale = (block::reduce(squares, Add) / columns as f32 + epsilon).rsqrt();
        for column in own_columns(row.len()) {
            let (x, weight) = (row[column], weights[column]);
            let normed = |i: usize| f16::from_f32(x[i].to_f32() * scale * weight[i].to_f32());
            output.write(column, Aligned(core::array::from_fn(normed)));
        }
    }
}
