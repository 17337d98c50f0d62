//! A block's shared memory.

#[cfg_attr(gpu, path = "shared/gpu.rs")]
#[cfg_attr(not(gpu), path = "shared/host.rs")]
pub(crate) mod arrays;

use core::hint::assert_unchecked;

use bytemuck::Pod;

use crate::backend::{Active, RustKernels};
use crate::buffer::Buffer;

/// `shared![T; N]` gives a [`Buffer`] of `N` elements in the block's shared memory.
///
/// Each use of the macro in the source is one array, of which every block has its own copy. It starts
/// with unspecified values, and in a CPU launch with a poison pattern. The type and the length may depend
/// on generic parameters, and there is then one array for each type and length.
///
/// ```
/// use gpuintrin::{Buffer, block, cpu::Launch, grid, shared};
///
/// let mut values: Vec<u32> = (0..128).collect();
/// let data = Buffer::new(&mut values);
/// // Each block reverses its 64 values.
/// Launch::new(2, 64).run(|| {
///     let (tile, thread) = (shared![u32; 64], grid::thread_id().x);
///     tile.write(thread, data.read(grid::global_id().x));
///     block::sync_shared();
///     data.write(grid::global_id().x, tile.read(63 - thread));
/// })?;
/// assert_eq!((values[0], values[63], values[64]), (63, 0, 127));
/// # Ok::<(), gpuintrin::cpu::Error>(())
/// ```
///
/// On a CPU outside a launch there are no blocks, and all callers see the same array.
#[macro_export]
macro_rules! shared {
    ($element:ty; $len:expr) => {
        $crate::__shared!($element, $crate::__private::checked_len::<$element>($len))
    };
}

/// Fails the build on an empty array.
pub const fn checked_len<T: Pod>(len: usize) -> usize {
    assert!(size_of::<T>() * len > 0, "a shared array cannot be empty");
    len
}

/// The block's dynamic shared memory, with as many elements as fit in the bytes that the launch asked for.
///
/// All calls give the same memory, whatever their types, so divide it with [`Buffer::slice`]. Its initial values are
/// unspecified, as for [`shared!`]. Outside a launch it is empty.
///
/// ```
/// use gpuintrin::{cpu::Launch, dynamic_shared};
///
/// Launch::new(1, 64).dynamic_shared(1000).run(|| assert_eq!(dynamic_shared::<f64>().len(), 125))?;
/// # Ok::<(), gpuintrin::cpu::Error>(())
/// ```
#[inline(always)]
pub fn dynamic_shared<T: Pod>() -> Buffer<'static, T> {
    const {
        assert!(
            size_of::<T>() > 0 && align_of::<T>() <= 16,
            "an element of dynamic shared memory has a size, and is aligned to at most 16 bytes"
        );
    }
    let (start, size) = Active::dynamic_shared();
    // SAFETY: the block has `size` bytes at `start`, aligned to 16, and only buffers access them.
    unsafe { aligned_buffer(start.cast(), size / size_of::<T>()) }
}

/// # Safety
/// As for [`Buffer::from_raw_parts`], and `start` is aligned to 16.
#[inline(always)]
unsafe fn aligned_buffer<T: Pod>(start: *mut T, len: usize) -> Buffer<'static, T> {
    // SAFETY: `start` is aligned, and valid for `len` elements, by this function's contract. The assumption restores
    // the alignment, which LLVM forgets when it casts to another address space.
    unsafe {
        assert_unchecked(!size_of::<T>().is_multiple_of(16) || start.addr().is_multiple_of(16));
        Buffer::from_raw_parts(start, len)
    }
}
