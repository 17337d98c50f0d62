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

use core::fmt;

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

impl<T: Into<u64>> Dim3<T> {
    /// This position's index in a flat array of `size`, or `None` if it lies outside along any
    /// dimension. A [`Buffer`](crate::Buffer) takes the result as it is.
    ///
    /// ```
    /// use gpuintrin::Dim3;
    ///
    /// assert_eq!(Dim3::new(2_u32, 1, 0).index_in([4, 3]), Some(6));
    /// assert_eq!(Dim3::new(4_u32, 1, 0).index_in([4, 3]), None);
    /// ```
    #[inline(always)]
    pub fn index_in(self, size: impl Into<Dim3>) -> Option<usize> {
        let [x, y, z] = [self.x.into(), self.y.into(), self.z.into()];
        let size: Dim3 = size.into();
        let [width, height, depth] = [size.x.into(), size.y.into(), size.z.into()];
        if x >= width || y >= height || z >= depth {
            return None;
        }
        let index = (z * height + y).checked_mul(width)?.checked_add(x)?;
        index.try_into().ok()
    }
}

/// A size of one dimension: the others are 1.
impl From<u32> for Dim3 {
    #[inline(always)]
    fn from(x: u32) -> Self {
        Self::new(x, 1, 1)
    }
}

/// A size of two dimensions: z is 1.
impl From<[u32; 2]> for Dim3 {
    #[inline(always)]
    fn from([x, y]: [u32; 2]) -> Self {
        Self::new(x, y, 1)
    }
}

impl<T> From<[T; 3]> for Dim3<T> {
    #[inline(always)]
    fn from([x, y, z]: [T; 3]) -> Self {
        Self::new(x, y, z)
    }
}

impl<T> From<Dim3<T>> for [T; 3] {
    #[inline(always)]
    fn from(Dim3 { x, y, z }: Dim3<T>) -> Self {
        [x, y, z]
    }
}

impl<T: fmt::Display> fmt::Display for Dim3<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "({}, {}, {})", self.x, self.y, self.z)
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
