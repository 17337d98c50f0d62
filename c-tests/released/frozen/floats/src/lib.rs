//! Kernels with safe memory access that `make bench-gpu` times beside their twins in CUDA.
#![no_std]

mod gemm;
mod rows;
mod scan;

use gpuintrin::{
    Aligned, Buffer, Width, block, grid, math::Float, op::Add, shared, tile, unroll_by,
};

pub use gemm::gemm;
pub use rows::{half_norm, softmax};
pub use scan::prefix_sums;

pub type Float4 = Aligned<[f32; 4]>;

gpuintrin::kernel! {
    /// `y += a * x`, with a thread for each element.
    pub fn saxpy(a: f32, x: &[f32], y: Buffer<f32>) {
        let index = grid::global_id().x as usize;
        if let Some(&x) = x.get(index) {
            y.write(index, a.mul_add(x, y.read(index)));
        }
    }

    /// Adds `values` to `total[0]`, with a thread for each.
    #[launch_bounds(256)]
    pub fn float_sum(values: &[f32], total: Buffer<f32>) {
        let value = values.get(grid::global_id().x as usize).copied();
        // SAFETY: every lane gets here.
        let of_wave = unsafe { tile::reduce(value.unwrap_or(0.0), Add, Width::WAVE) };
        if grid::lane_id() == 0 {
            total.atomic_add(0, of_wave);
        }
    }

    /// The pull of all bodies on each. A body is its position and its mass, and they fill whole blocks.
    #[launch_bounds(256, min_blocks = 2)]
    pub fn n_body(bodies: &[Float4], softening: f32, pulls: Buffer<Float4>) {
        let (index, thread) = (grid::global_id().x as usize, grid::thread_id().x as usize);
        let (own, tile, mut pull) = (bodies[index], shared![Float4; 256], [0.0; 4]);
        for others in bodies.as_chunks::<256>().0 {
            tile.write(thread, others[thread]);
            // SAFETY: every thread makes the same rounds.
            unsafe { block::sync_shared() };
            for other in unroll_by::<16, _>(0..256) {
                let Aligned([x, y, z, mass]) = tile.read(other);
                let way = [x - own[0], y - own[1], z - own[2]];
                let inverse = way.iter().fold(softening, |sum, d| d.mul_add(*d, sum)).rsqrt();
                let strength = mass * inverse * inverse * inverse;
                for axis in 0..3 {
                    pull[axis] = way[axis].mul_add(strength, pull[axis]);
                }
            }
            // SAFETY: as above.
            unsafe { block::sync_shared() };
        }
        pulls.write(index, Aligned(pull));
    }
}
