//! Attention in `f32`, with heads of 64 and an online softmax.

use gpuintrin::{Aligned, Buffer, block, grid, shared, unroll};

use crate::Float4;

gpuintrin::kernel! {
    /// Launch `[length / 128, heads]` blocks.
    #[launch_bounds(128)]
    pub fn attention(q: &[Float4], k: &[Float4], v: &[Float4], length: u32, out: Buffer<Float4>) {
        let (keys, values, t) = (shared![Float4; 32 * 16], shared![Float4; 32 * 16], grid::thread_id().x as usize);
        let head = grid::block_id().y as usize * length as usize;
        let row = head + grid::global_id().x as usize;
        let own = q.as_chunks::<16>().0[row];
        let (mut sums, mut max, mut total) = ([[0.0f32; 4]; 16], f32::NEG_INFINITY, 0.0f32);
        for start in (0..length as usize).step_by(32) {
            for i in unroll(0..4) {
                keys.write(i * 128 + t, k[(head + start) * 16 + i * 128 + t]);
                values.write(i * 128 + t, v[(head + start) * 16 + i * 128 + t]);
            }
            block::sync_shared();
            for group in 0..8 {
                let mut s = [0.0f32; 4];
                for j in unroll(0..16) {
                    for g in unroll(0..4) {
                        let key = keys.read((group * 4 + g) * 16 + j);
                        for l in unroll(0..4) {
                            s[g] = own[j][l].mul_add(key[l], s[g]);
                        }
                    }
                }
                let s = s.map(|s| s * 0.125);
                let next = s.iter().fold(max, |a, b| a.max(*b));
                let (fade, p) = ((max - next).exp(), s.map(|s| (s - next).exp()));
                (max, total) = (next, total * fade + p[0] + p[1] + p[2] + p[3]);
                for j in unroll(0..16) {
                    sums[j] = sums[j].map(|x| x * fade);
                    for g in unroll(0..4) {
                        let value = values.read((group * 4 + g) * 16 + j);
                        for l in unroll(0..4) {
                            sums[j][l] = p[g].mul_add(value[l], sums[j][l]);
                        }
                    }
                }
            }
            block::sync_shared();
        }
        let scale = total.recip();
        for j in unroll(0..16) {
            out.write(row * 16 + j, Aligned(sums[j].map(|x| x * scale)));
        }
    }
}
