//! Where a thread and its wave are in their block.

use crate::backend::Backend;

#[inline(always)]
pub(crate) fn flat_thread_id<B: Backend>() -> u32 {
    let (thread, size) = (B::thread_id(), B::this_block_size());
    (thread.z * size.y + thread.y) * size.x + thread.x
}

#[inline(always)]
pub(crate) fn wave_id<B: Backend>() -> u32 {
    match B::wave_and_waves() {
        Some((wave, _)) => wave,
        None => B::same_in_wave(flat_thread_id::<B>() / B::num_lanes()),
    }
}

#[inline(always)]
pub(crate) fn num_waves<B: Backend>() -> u32 {
    match B::wave_and_waves() {
        Some((_, waves)) => waves,
        // A block has a thread, which `div_ceil` would have to check for.
        None => (threads_in_block::<B>() - 1) / B::num_lanes() + 1,
    }
}

#[inline(always)]
pub(super) fn has_full_waves<B: Backend>() -> bool {
    threads_in_block::<B>().is_multiple_of(B::num_lanes())
}

/// Fewer than the wave's size in a short last one.
#[inline(always)]
pub(super) fn lanes_in_wave<B: Backend>() -> u32 {
    let lanes = B::num_lanes();
    match has_full_waves::<B>() {
        true => lanes,
        false => lanes.min(threads_in_block::<B>() - wave_id::<B>() * lanes),
    }
}

#[inline(always)]
pub(super) fn threads_in_block<B: Backend>() -> u32 {
    let size = B::this_block_size();
    size.x * size.y * size.z
}
