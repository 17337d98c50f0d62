//! Plain code that LLVM or NVIDIA's assembler gets wrong unless `cargo gpuintrin` steps in.

use gpuintrin::{Buffer, grid, kernel};

kernel! {
    pub fn miscompiled(pairs: &[[u32; 2]], results: Buffer<[u32; 3]>) {
        let index = grid::global_id().x as usize;
        let [a, b] = pairs[index];
        results.write(index, [
            // For AMDGPU, LLVM does these two divisions in floats.
            (a & 0xFF_FFFF) / (b & 0xFF_FFFF).max(1),
            !2 % (grid::thread_id().x + 1),
            // ptxas would fold this into a saturation, which turns NaN into 0. Adding zero turns -0.0 into 0.0.
            #[expect(clippy::manual_clamp)]
            (f32::from_bits(a).min(1.0).max(0.0) + 0.0).to_bits(),
        ]);
    }

    /// For gfx11 and gfx12, LLVM 23 would put the constant into both halves.
    pub fn packed_halves(halves: &[u16], results: Buffer<u32>) {
        let index = grid::global_id().x as usize;
        results.write(index, u32::from(halves[index].wrapping_add(3)) << 16 | 0x1234);
    }
}
