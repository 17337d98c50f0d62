//! Kernels as a user would write them. `twins.c` has the same ones in C, with the same checks.

use core::sync::atomic::Ordering::Relaxed;

use gpuintrin::op::{Add, Max};
use gpuintrin::{Buffer, LaneMask, Width, block, grid, kernel, shared, wave};

type Twin = fn(&[u32], Buffer<u32>);

pub const ALL: [(&str, Twin); 5] = [
    ("twin_scale", twin_scale),
    ("twin_wave_sum", twin_wave_sum),
    ("twin_neighbours", twin_neighbours),
    ("twin_block_sum", twin_block_sum),
    ("twin_reverse", twin_reverse),
];

kernel! {
    pub fn twin_scale(input: &[u32], output: Buffer<u32>) {
        let index = grid::global_id().x as usize;
        if let Some(value) = input.get(index) {
            output.try_write(index, value.wrapping_mul(3));
        }
    }

    pub fn twin_wave_sum(input: &[u32], output: Buffer<u32>) {
        let index = grid::thread_id().x as usize;
        output.write(index, wave::reduce(LaneMask::ALL, input[index], Add));
    }

    pub fn twin_neighbours(input: &[u32], output: Buffer<u32>) {
        let index = grid::global_id().x as usize;
        let value = input.get(index).map_or(0.0, |&value| value as f32);
        let (next, most) = (wave::shuffle_down(LaneMask::ALL, value, 1, Width::WAVE), wave::scan(LaneMask::ALL, value, Max));
        output.try_write(index, (next + most).to_bits());
    }

    pub fn twin_block_sum(input: &[u32], output: Buffer<u32>) {
        let value = input.get(grid::global_id().x as usize).copied();
        let sum = block::reduce(value.unwrap_or(0), Add);
        if grid::thread_id().x == 0 {
            output.atomic(0).fetch_add(sum, Relaxed);
        }
    }

    pub fn twin_reverse(input: &[u32], output: Buffer<u32>) {
        let (tile, thread) = (shared![u32; 128], grid::thread_id().x);
        let index = grid::global_id().x as usize;
        tile.write(thread, input[index]);
        block::sync_shared();
        output.write(index, tile.read(127 - thread));
    }
}
