//! A product of matrices, in which a block has a tile of 128 by 128 and each thread 8 by 8 of that.

use gpuintrin::{Aligned, Buffer, block, grid, shared, unroll};

use crate::Float4;

const TILE: usize = 128;
/// How far along the sum a block gets between two barriers.
const DEPTH: usize = 8;

gpuintrin::kernel! {
    /// `c = aᵀ b`, where `a` has `k` rows of `m` and `b` has `k` rows of `n`. Launch `[n / 128, m / 128]`
    /// blocks. `k` is a multiple of 8.
    #[launch_bounds(256, min_blocks = 2)]
    pub fn gemm(a: &[Float4], b: &[Float4], m: u32, n: u32, k: u32, c: Buffer<Float4>) {
        // All widths count vectors.
        const WIDTH: usize = TILE / 4;
        let (a_width, b_width) = (m as usize / 4, n as usize / 4);
        let (a_tile, b_tile) = (shared![Float4; DEPTH * WIDTH], shared![Float4; DEPTH * WIDTH]);
        let (thread, block) = (grid::thread_id().x as usize, grid::block_id());
        let (top, left) = (block.y as usize * WIDTH, block.x as usize * WIDTH);
        // A thread has two runs of four in each direction, half a tile apart, so that no bank is asked twice.
        let (down, across) = (thread / 16, thread % 16);

        let mut sums = [[0.0_f32; 8]; 8];
        let mut a_next = thread / WIDTH * a_width + top + thread % WIDTH;
        let mut b_next = thread / WIDTH * b_width + left + thread % WIDTH;
        for _ in 0..k as usize / DEPTH {
            let (from_a, from_b) = (a[a_next], b[b_next]);
            a_tile.write(thread, from_a);
            b_tile.write(thread, from_b);
            (a_next, b_next) = (a_next + DEPTH * a_width, b_next + DEPTH * b_width);
            // SAFETY: every thread makes the same rounds.
            unsafe { block::sync_shared() };
            for step in unroll(0..DEPTH) {
                let runs = |tile: Buffer<Float4>, first| {
                    [tile.read(step * WIDTH + first), tile.read(step * WIDTH + first + 16)]
                };
                let (of_a, of_b) = (runs(a_tile, down), runs(b_tile, across));
                for row in unroll(0..8) {
                    for column in unroll(0..8) {
                        let (x, y) = (of_a[row / 4][row % 4], of_b[column / 4][column % 4]);
                        sums[row][column] = x.mul_add(y, sums[row][column]);
                    }
                }
            }
            // SAFETY: as above.
            unsafe { block::sync_shared() };
        }

        for row in unroll(0..8) {
            let start = (4 * (top + down + row / 4 * 16) + row % 4) * b_width + left + across;
            for (run, &values) in sums[row].as_chunks().0.iter().enumerate() {
                c.write(start + 16 * run, Aligned(values));
            }
        }
    }
}
