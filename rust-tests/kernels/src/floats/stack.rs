//! Kernels whose stack neither LLVM nor a driver can size.

use core::hint::black_box;

use gpuintrin::{Buffer, grid, kernel};

/// Recurses `depth` times with `WORDS` words in each frame, and returns a hash of what the frames held.
#[inline(never)]
fn nest<const WORDS: usize>(depth: u32) -> u32 {
    let mut words = [0; WORDS];
    words[depth as usize % WORDS] = depth;
    let words = black_box(&words);
    let inner = depth.checked_sub(1).map_or(0, nest::<WORDS>);
    inner.rotate_left(3) ^ words[depth as usize % WORDS]
}

#[inline(never)]
fn with_large_frame(seed: u32) -> u32 {
    let mut words = [0; 6000];
    words[seed as usize % 6000] = seed;
    black_box(&words)[seed as usize % 6000]
}

static FUNCTIONS: [fn(u32) -> u32; 2] = [with_large_frame, u32::reverse_bits];

kernel! {
    /// `sort_unstable` recurses.
    pub fn median(windows: &[[[u32; 9]; 9]], out: Buffer<u32>) {
        let index = grid::global_id().x as usize;
        let mut window = windows[index];
        window.as_flattened_mut().sort_unstable();
        out.write(index, window[4][4]);
    }

    pub fn with_default_stack(depths: &[u32], out: Buffer<u32>) {
        let index = grid::global_id().x as usize;
        out.write(index, nest::<32>(depths[index]));
    }

    #[stack_size(48 << 10)]
    #[launch_bounds(64)]
    pub fn with_stated_stack(depths: &[u32], out: Buffer<u32>) {
        let index = grid::global_id().x as usize;
        out.write(index, nest::<32>(depths[index]));
    }

    pub fn through_pointers(seeds: &[u32], out: Buffer<u32>) {
        let index = grid::global_id().x as usize;
        out.write(index, FUNCTIONS[seeds[index] as usize % 2](seeds[index]));
    }
}
