//! Plain code that LLVM or NVIDIA's assembler gets wrong unless `cargo gpuintrin` steps in.

use gpuintrin::{Buffer, Width, grid, kernel, tile};

kernel! {
    pub fn miscompiled(pairs: &[[u32; 2]], results: Buffer<[u32; 5]>) {
        let index = grid::global_id().x as usize;
        let [a, b] = pairs[index];
        let from_bf16 = |bits: u16| f32::from_bits(u32::from(bits) << 16);
        let [low, high] = gpuintrin::bytemuck::cast_ref::<_, [[u16; 2]; 2]>(&pairs[index])[1];
        results.write(index, [
            // AMDGPU divides these two as floats.
            (a & 0xFF_FFFF) / (b & 0xFF_FFFF).max(1),
            !2 % (grid::thread_id().x + 1),
            // The assembler would make 0 of a NaN. Adding zero leaves only one kind of zero.
            #[expect(clippy::manual_clamp)]
            (f32::from_bits(a).min(1.0).max(0.0) + 0.0).to_bits(),
            // LLVM 23 packs the halves of these two wrongly.
            u32::from(high.wrapping_add(3)) << 16 | 0x1234,
            // SAFETY: every lane gets here.
            unsafe { tile::sort(from_bf16(low).abs(), Width::new(4).unwrap()).to_bits() },
        ]);
    }
}
