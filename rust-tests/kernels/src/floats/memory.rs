//! Wide elements, wide arguments and dynamic shared memory.

use gpuintrin::bytemuck::Pod;
use gpuintrin::{Aligned, Buffer, block, dynamic_shared, grid, kernel, shared};

pub const THREADS: usize = 64;

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Matrix(pub [u32; 16]);
by_value!(Matrix);

/// Views `words` as arrays of words, starting at word `offset`. The arrays need not be aligned to 16 bytes.
#[inline(always)]
fn groups<T: Pod>(words: Buffer<u32>, offset: usize) -> Buffer<T> {
    let rest = words.slice(offset..words.len()).unwrap();
    // SAFETY: the arrays lie within `words`, and need only a word's alignment.
    unsafe { Buffer::from_raw_parts(rest.as_ptr().cast(), rest.len() / (size_of::<T>() / 4)) }
}

/// Each type and length gets an array of its own.
fn swapped_with_neighbour<T: Pod, const HALF: usize>(value: T) -> T {
    let (tile, thread) = (shared![T; 2 * HALF], grid::thread_id().x);
    tile.write(thread, value);
    block::sync_shared();
    tile.read(thread ^ 1)
}

kernel! {
    #[instances(neighbours_of_words = <u32, f32, 32>, neighbours_of_pairs = <[u32; 2], u64, 40>)]
    pub fn neighbours<T: Pod + PartialEq<T>, Same, const HALF: usize>(input: &[T], output: Buffer<T>)
    where
        Same: Pod,
    {
        let index = grid::global_id().x as usize;
        let theirs = swapped_with_neighbour::<T, HALF>(input[index]);
        // If the two shared an array, this would be a race.
        let own = swapped_with_neighbour::<Same, HALF>(gpuintrin::bytemuck::cast(theirs));
        output.write(2 * index, theirs);
        output.write(2 * index + 1, gpuintrin::bytemuck::cast(own));
    }

    /// Threads 0 and 64 wait for each other's word, with no barrier.
    pub fn handshake(input: &[u32], output: Buffer<u32>) {
        let (flags, thread) = (shared![u32; 2], grid::thread_id().x);
        flags.try_write(thread, 0);
        block::sync_shared();
        if thread.is_multiple_of(64) {
            let side = thread / 64;
            flags.write(side, input[thread as usize]);
            while flags.read(1 - side) == 0 {
                gpuintrin::thread::suspend();
            }
            output.write(side, flags.read(1 - side));
        }
    }

    /// Each block reverses its elements through shared memory and through its `16 * THREADS` words of `output`. Each
    /// block uses another offset, so that some are aligned to 16 bytes and some are not.
    pub fn wide_elements(input: &[[u32; 8]], output: Buffer<u32>) {
        let (thread, block) = (grid::thread_id().x as u8, grid::block_id().x as usize);
        let (other, tile) = (THREADS as u16 - 1 - u16::from(thread), shared![[u32; 8]; THREADS]);
        let output = output.slice(16 * THREADS * block..16 * THREADS * (block + 1)).unwrap();
        tile.write(thread, input[grid::global_id().x as usize]);
        block::sync();
        groups(output, block).write(thread, tile.read(other));
        block::sync();
        let [a, b, c, d] = groups::<[u32; 4]>(output, block).read(other);
        groups(output, 9 * THREADS + block).write(thread, [d, c, b, a]);
    }

    /// Writes one element of `matrix`, the matrix's address modulo its alignment, and `last`.
    pub fn aligned_argument(index: u8, matrix: Matrix, last: u32, out: Buffer<u32>) {
        let offset = core::hint::black_box(&raw const matrix).addr() % align_of::<Matrix>();
        out.write(0, matrix.0[usize::from(index)]);
        out.write(1, offset as u32);
        out.write(2, last);
    }

    /// Computes `to[i] += times * from[i]` in a grid-stride loop.
    pub fn add_multiples(from: &[u32], times: u16, to: Buffer<u32>) {
        let stride = grid::num_blocks().x as usize * grid::num_threads().x as usize;
        for index in (grid::global_id().x as usize..to.len()).step_by(stride) {
            to.write(index, to.read(index).wrapping_add(from[index].wrapping_mul(times.into())));
        }
    }

    /// Never launched: tests inspect its generated code.
    pub fn copy_aligned(from: Buffer<Aligned<[f64; 2]>>, to: Buffer<Aligned<[f64; 2]>>) {
        to.write(grid::thread_id().x, from.read(grid::thread_id().x));
    }

    /// Fills static and dynamic shared memory. Each thread then returns the dynamic length in words, and from each of
    /// the two memories an element that another thread has written.
    pub fn both_kinds_of_shared(results: Buffer<[u32; 3]>) {
        let (fixed, words) = (shared![u8; 70], dynamic_shared::<u32>());
        let (thread, block) = (grid::thread_id().x, grid::block_id().x);
        fixed.write(thread, thread as u8);
        for index in (thread..words.len() as u32).step_by(THREADS) {
            words.write(index, index + block);
        }
        block::sync_shared();
        let vectors = dynamic_shared::<[u32; 4]>();
        let vector = vectors.try_read(vectors.len().checked_sub(1 + thread as usize));
        let result = [words.len() as u32, fixed.read(63 - thread).into(), vector.map_or(0, |it| it[3])];
        results.write(grid::global_id().x, result);
    }
}
