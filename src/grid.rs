//! Where this thread is in the launch. In every flat order, x varies fastest.
//!
//! ```
//! use gpuintrin::{Dim3, cpu::Launch, grid};
//!
//! Launch::new([3, 2], [8, 5]).run(|| {
//!     if grid::global_id() == Dim3::new(17, 9, 0) {
//!         assert_eq!(grid::block_id(), Dim3::new(2, 1, 0));
//!         assert_eq!(grid::thread_id(), Dim3::new(1, 4, 0));
//!         assert_eq!(grid::flat_thread_id(), 33);
//!         assert_eq!((grid::wave_id(), grid::lane_id()), (1, 1));
//!     }
//! })?;
//! # Ok::<(), gpuintrin::cpu::Error>(())
//! ```

use crate::backend::{Active, CheckerHooks, Derived, Primitives};
pub use crate::types::Dim3;

/// This thread's position in its block.
#[inline(always)]
pub fn thread_id() -> Dim3 {
    Active::thread_id()
}

/// This block's position in the grid.
#[inline(always)]
pub fn block_id() -> Dim3 {
    Active::block_id()
}

/// The block size of the launch. On AMDGPU a last block may have fewer threads than this.
#[inline(always)]
pub fn num_threads() -> Dim3 {
    Active::num_threads()
}

/// Lets the compiler assume that every block has this size. Later in the same function, and in those inlined into it,
/// the size is then a constant, which makes ids and [`block`](crate::block) functions cheaper.
///
/// ```
/// use gpuintrin::cpu::{ErrorKind, Launch};
///
/// // SAFETY: a CPU launch checks the assumed size.
/// let kernel = || unsafe { gpuintrin::grid::assume_block_size([16, 8]) };
/// Launch::new(1, [16, 8]).run(kernel)?;
/// assert_eq!(Launch::new(1, 128).run(kernel).unwrap_err().kind(), ErrorKind::WrongBlockSize);
/// # Ok::<(), gpuintrin::cpu::Error>(())
/// ```
///
/// # Safety
/// Every block of the launch has this size, and so no block is partial.
#[inline(always)]
#[track_caller]
pub unsafe fn assume_block_size(size: impl Into<Dim3>) {
    Active::note_caller();
    // SAFETY: all blocks of the launch have this size, by this function's contract.
    unsafe { Active::assume_block_size(size.into()) }
}

/// The grid's size in blocks, a partial last block included.
#[inline(always)]
pub fn num_blocks() -> Dim3 {
    Active::num_blocks()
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
    Active::flat_thread_id()
}

/// This wave's number in its block.
#[inline(always)]
pub fn wave_id() -> u32 {
    Active::wave_id()
}

/// How many waves this block has, a short last one included.
#[inline(always)]
pub fn num_waves() -> u32 {
    Active::num_waves()
}

/// This thread's lane in its wave.
#[inline(always)]
pub fn lane_id() -> u32 {
    Active::lane_id()
}

/// The wave size: 32 or 64 on a GPU, where it is a constant once the code is optimised.
#[inline(always)]
pub fn num_lanes() -> u32 {
    Active::num_lanes()
}
