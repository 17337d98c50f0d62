//! Where this thread is in the launch. In every flat order, x varies fastest.

use crate::arch;

/// A position or a size in three dimensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Dim3<T = u32> {
    /// The dimension that varies fastest.
    pub x: T,
    /// The second dimension.
    pub y: T,
    /// The dimension that varies slowest.
    pub z: T,
}

impl<T> Dim3<T> {
    /// The three components, in order.
    #[inline(always)]
    pub const fn new(x: T, y: T, z: T) -> Self {
        Self { x, y, z }
    }
}

/// This thread's position in its block.
#[inline(always)]
pub fn thread_id() -> Dim3 {
    arch::thread_id()
}

/// This block's position in the grid.
#[inline(always)]
pub fn block_id() -> Dim3 {
    arch::block_id()
}

/// The block size of the launch. On AMDGPU a last block may have fewer threads than this.
#[inline(always)]
pub fn num_threads() -> Dim3 {
    arch::num_threads()
}

/// The grid's size in blocks, a partial last block included.
#[inline(always)]
pub fn num_blocks() -> Dim3 {
    arch::num_blocks()
}

/// This thread's position in the whole grid.
#[inline(always)]
pub fn global_id() -> Dim3<u64> {
    let (block, size, thread) = (block_id(), num_threads(), thread_id());
    let along = |block, size, thread| u64::from(block) * u64::from(size) + u64::from(thread);
    Dim3::new(
        along(block.x, size.x, thread.x),
        along(block.y, size.y, thread.y),
        along(block.z, size.z, thread.z),
    )
}

/// This thread's number in its block. The numbers have no gaps, even in a partial block.
#[inline(always)]
pub fn flat_thread_id() -> u32 {
    let (thread, size) = (thread_id(), arch::this_block_size());
    (thread.z * size.y + thread.y) * size.x + thread.x
}

/// This wave's number in its block.
#[inline(always)]
pub fn wave_id() -> u32 {
    arch::same_in_wave(flat_thread_id() / num_lanes())
}

/// How many waves this block has, a short last one included.
#[inline(always)]
pub fn num_waves() -> u32 {
    let size = arch::this_block_size();
    // A block has a thread, which `div_ceil` would have to check for.
    (size.x * size.y * size.z - 1) / num_lanes() + 1
}

/// This thread's lane in its wave.
#[inline(always)]
pub fn lane_id() -> u32 {
    arch::lane_id()
}

/// The wave size: 32 or 64 on a GPU, where it is a constant once the code is optimised.
#[inline(always)]
pub fn num_lanes() -> u32 {
    arch::num_lanes()
}
