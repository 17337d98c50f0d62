//! Loops that may never end, which the build must keep, and finite loops that it must not mistake for those.

use gpuintrin::{Buffer, grid, kernel};

#[inline(never)]
fn halve_and_third(index: usize, step: usize, len: usize) {
    if index.saturating_add(step) >= len {
        halve_and_third(index, step / 2, len);
        halve_and_third(index, step / 3, len);
    }
}

// Each kernel writes 7 to `out[index]`, and loops for ever first if that is out of bounds. LLVM therefore drops the
// bounds check, so removing the loop as well would let the store go out of bounds.
kernel! {
    pub fn halve(index: usize, mut step: usize, out: Buffer<u32>) {
        while index.saturating_add(step) >= out.len() {
            step /= 2;
        }
        out.write(index, 7);
    }

    /// A load whose result is unused does not stop the compiler from removing the loop.
    pub fn halve_and_read(index: usize, mut step: usize, out: Buffer<u32>) {
        while index.saturating_add(step) >= out.len() {
            step /= 2;
            let _ = out.try_read(0);
        }
        out.write(index, 7);
    }

    /// A store that only some iterations make does not stop the compiler from removing the loop.
    pub fn halve_and_write(index: usize, mut step: usize, out: Buffer<u32>) {
        while index.saturating_add(step) >= out.len() {
            if step == 1000 {
                out.try_write(0, 1);
            }
            step /= 2;
        }
        out.write(index, 7);
    }

    /// The outer loop may be endless although the inner one always ends.
    pub fn halve_nested(index: usize, mut step: usize, out: Buffer<u32>) {
        while index.saturating_add(step) >= out.len() {
            step = (0..step % 50).fold(step, |step, round| (step / 2) & !round);
        }
        out.write(index, 7);
    }

    pub fn spin(index: usize, _step: usize, out: Buffer<u32>) {
        if index >= out.len() {
            #[expect(clippy::empty_loop)]
            loop {}
        }
        out.write(index, 7);
    }

    /// Endless recursion in place of a loop. For a bad index this kernel runs out of stack.
    pub fn halve_recursively(index: usize, step: usize, out: Buffer<u32>) {
        halve_and_third(index, step, out.len());
        out.try_write(index, 7);
    }
}

kernel! {
    /// The usual forms of counted and grid-stride loops. Thread `i` writes a hash to `out[i]`.
    pub fn finite_loops(values: &[u32], out: Buffer<u32>) {
        let first = grid::global_id().x as usize;
        let stride = grid::num_blocks().x as usize * grid::num_threads().x as usize;
        let mix = |hash: u32, value: u32| hash.rotate_left(5) ^ value;
        let mut hash = values.iter().copied().fold(0, mix);
        for round in (0..values[first] % 9).rev() {
            hash = (0..round).fold(hash, mix);
        }
        for index in (first..values.len()).step_by(stride) {
            hash = mix(hash, values[index]);
        }
        let mut index = first;
        while index < values.len() {
            hash = mix(hash, values[index]);
            index += stride;
        }
        // The trip counts of these loops are no longer visible in the optimised code.
        for round in 1..=values[2] % 7 {
            hash = mix(hash, round);
        }
        hash = (values[0] % 5..values[1] % 50).fold(hash, mix);
        hash = (first as u32..200).step_by(stride).fold(hash, mix);
        for pair in values.chunks_exact(2) {
            hash = mix(hash, pair[0] & pair[1]);
        }
        // This index could wrap, but the store in every iteration stops the compiler from removing the loop.
        let mut index = first as u32;
        while index < out.len() as u32 {
            out.write(index, hash);
            index += stride as u32;
        }
    }
}
