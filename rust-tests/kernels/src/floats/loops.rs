//! Loops that ask to be unrolled.

use gpuintrin::{Buffer, grid, kernel, unroll, unroll_by};

/// Makes a loop's body so long that LLVM does not unroll the loop without being asked.
#[inline(always)]
fn mix(seed: u32) -> u32 {
    (0..12).fold(seed, |x, _| (x ^ x >> 7).wrapping_mul(0x9E37_79B9))
}

kernel! {
    /// The array stays in registers only if every loop is fully unrolled.
    pub fn written_out(seeds: &[u32], results: Buffer<u32>) {
        let (index, mut all) = (grid::global_id().x as usize, [0; 48]);
        for at in unroll(0..all.len()) {
            all[at] = mix(seeds[index].wrapping_add(at as u32));
        }
        'rows: for row in unroll((0..48).step_by(16).rev()) {
            for at in unroll(row..row + 16) {
                match all[at] % 32 {
                    0 => continue 'rows,
                    1 => continue,
                    2 if at < 9 => break 'rows,
                    _ => all[47 - at] ^= mix(all[at]),
                }
            }
        }
        results.write(index, unroll(&all).fold(0, |sum, it| sum.rotate_left(1) ^ it));
    }

    /// Unrolled by four, the code has five stores: four in the loop and one for the remainder.
    pub fn by_fours(seeds: &[u32], results: Buffer<u32>) {
        let (index, mut value) = (grid::global_id().x as usize, 1);
        for _ in unroll_by::<4, _>(0..seeds[index] % 64) {
            value = mix(value);
            results.try_write(index, value);
        }
    }

    /// The loop must stay rolled, so the code has one store.
    pub fn rolled(seeds: &[u32], results: Buffer<u32>) {
        let index = grid::global_id().x as usize;
        for round in unroll_by::<1, _>(0..4) {
            results.try_write(index, seeds[index] ^ round);
        }
    }
}
