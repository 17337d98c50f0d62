//! A stencil and a convolution.

use gpuintrin::{Buffer, block, grid, shared, unroll};

/// How many planes a thread of the stencil walks through.
const PLANES: usize = 16;
const RADIUS: usize = 3;
const TAPS: usize = 2 * RADIUS + 1;
const TILE: usize = 32;
const PADDED: usize = TILE + 2 * RADIUS;

gpuintrin::kernel! {
    /// One step of heat's diffusion in a box, whose faces keep their temperature. Launch a thread for each cell of a
    /// plane, and a block along z for every 16 planes.
    #[launch_bounds([32, 8])]
    pub fn stencil(heat: &[f32], width: u32, height: u32, depth: u32, rate: f32, next: Buffer<f32>) {
        let (width, height, depth) = (width as usize, height as usize, depth as usize);
        let (x, y) = (grid::global_id().x as usize, grid::global_id().y as usize);
        if x >= width || y >= height {
            return;
        }
        let (first, plane) = (grid::block_id().z as usize * PLANES, width * height);
        for z in first..depth.min(first + PLANES) {
            let at = z * plane + y * width + x;
            let mut value = heat[at];
            if x > 0 && x + 1 < width && y > 0 && y + 1 < height && z > 0 && z + 1 < depth {
                let around = heat[at - 1] + heat[at + 1] + heat[at - width] + heat[at + width]
                    + heat[at - plane] + heat[at + plane];
                value = rate.mul_add(value.mul_add(-6.0, around), value);
            }
            next.write(at, value);
        }
    }

    /// Filters an image with 7 by 7 weights, and takes zeros beyond its edges. Launch a block for each tile of 32 by 32.
    #[launch_bounds([32, 8])]
    pub fn convolution(image: &[f32], weights: &[f32], width: u32, height: u32, output: Buffer<f32>) {
        let (tile, width, height) = (shared![f32; PADDED * PADDED], width as usize, height as usize);
        let (left, top) = (grid::block_id().x as usize * TILE, grid::block_id().y as usize * TILE);
        for index in (grid::flat_thread_id() as usize..PADDED * PADDED).step_by(256) {
            let x = (left + index % PADDED).wrapping_sub(RADIUS);
            let y = (top + index / PADDED).wrapping_sub(RADIUS);
            tile.write(index, if x < width && y < height { image[y * width + x] } else { 0.0 });
        }
        block::sync_shared();

        // A thread has four pixels, one below the other.
        let (x, y) = (grid::thread_id().x as usize, 4 * grid::thread_id().y as usize);
        let mut sums = [0.0; 4];
        for row in unroll(0..TAPS) {
            for column in unroll(0..TAPS) {
                let weight = weights[row * TAPS + column];
                for pixel in unroll(0..4) {
                    sums[pixel] = weight.mul_add(tile.read((y + pixel + row) * PADDED + x + column), sums[pixel]);
                }
            }
        }
        for pixel in unroll(0..4) {
            if left + x < width && top + y + pixel < height {
                output.write((top + y + pixel) * width + left + x, sums[pixel]);
            }
        }
    }
}
