//! An exclusive sum in a single pass, by decoupled look-back (Merrill and Garland, 2016).

use core::sync::atomic::Ordering::Relaxed;

use gpuintrin::memory::Scope::Device;
use gpuintrin::{Aligned, Buffer, Width, block, grid, op::Add, tile, unroll};

const THREADS: u32 = 256;
const VECTORS: usize = 4;

// A chunk's state has one of these above a sum, in one word, so that it needs no fence.
const NOTHING: u64 = 0;
const OWN_SUM: u64 = 1;
const SUM_SO_FAR: u64 = 2;

pub type Words = Aligned<[u32; 4]>;

/// The sum of all earlier chunks. A wave reads as many states at a time as it has lanes.
///
/// # Safety
/// A whole wave calls.
#[inline(always)]
unsafe fn look_back(states: Buffer<u64>, chunk: u32, own_sum: u32) -> u32 {
    let lane = grid::lane_id();
    let publish = |status: u64, sum: u32| {
        if lane == 0 {
            (states.scoped(chunk, Device)).store(status << 32 | u64::from(sum), Relaxed);
        }
    };
    publish(OWN_SUM, own_sum);
    let (mut before, mut other) = (0_u32, chunk as i32 - 1 - lane as i32);
    loop {
        let state = match other {
            0.. => states.scoped(other, Device).load(Relaxed),
            _ => SUM_SO_FAR << 32,
        };
        // SAFETY: all lanes take the same ways.
        let (complete, sum) = unsafe {
            if tile::any(state >> 32 == NOTHING, Width::WAVE) {
                continue;
            }
            // The nearest sum so far stands for all chunks before it.
            let complete = tile::ballot(state >> 32 == SUM_SO_FAR, Width::WAVE);
            let counts = lane <= complete.trailing_zeros();
            (
                complete,
                tile::reduce(if counts { state as u32 } else { 0 }, Add, Width::WAVE),
            )
        };
        before = before.wrapping_add(sum);
        if complete != 0 {
            publish(SUM_SO_FAR, before.wrapping_add(own_sum));
            return before;
        }
        other -= grid::num_lanes() as i32;
    }
}

gpuintrin::kernel! {
    /// Launch a block for every 4096 values. Sums wrap. `next_chunk[0]` and the `states`, one for each
    /// block, start as zeros.
    #[launch_bounds(THREADS)]
    pub fn prefix_sums(input: &[Words], next_chunk: Buffer<u32>, states: Buffer<u64>, output: Buffer<Words>) {
        let thread = grid::thread_id().x;
        // Chunks go to blocks in the order in which they start, so none waits for one that has not.
        let chunk = if thread == 0 { next_chunk.atomic_add(0, 1) } else { 0 };
        // SAFETY: every thread gets here.
        let chunk = unsafe { block::broadcast(chunk, 0) };
        let first = (chunk * THREADS + thread) as usize * VECTORS;

        let mut items = [0; 4 * VECTORS];
        for (index, items) in unroll(items.as_chunks_mut().0.iter_mut().enumerate()) {
            *items = input.get(first + index).map_or([0; 4], |it| it.0);
        }
        // SAFETY: every thread gets here, and the first wave is whole.
        let (sums, before) = unsafe {
            let (sums, own_sum) = block::exclusive_sum_items(items);
            let before = if grid::wave_id() == 0 { look_back(states, chunk, own_sum) } else { 0 };
            (sums, block::broadcast(before, 0))
        };
        for (index, sums) in unroll(sums.as_chunks().0.iter().enumerate()) {
            output.try_write(first + index, Aligned(sums.map(|sum: u32| sum.wrapping_add(before))));
        }
    }
}
