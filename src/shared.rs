//! A block's shared memory.

use core::cell::UnsafeCell;
use core::hint::assert_unchecked;
use core::mem::MaybeUninit;

use bytemuck::Pod;

use crate::backend::{Active, CheckerHooks, RustKernels};
use crate::buffer::Buffer;

/// `shared![T; N]` gives a [`Buffer`] of `N` elements in the block's shared memory.
///
/// Each use of the macro in the source is one array, of which every block has its own copy. It starts
/// with unspecified values, and in a CPU launch with a poison pattern. As for a `static`, the type
/// and the length cannot depend on generic parameters: pass the buffer to generic code instead.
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
///     // SAFETY: every thread gets here.
///     unsafe { block::sync_shared() };
///     data.write(grid::global_id().x, tile.read(63 - thread));
/// })?;
/// assert_eq!((values[0], values[63], values[64]), (63, 0, 127));
/// # Ok::<(), gpuintrin::cpu::Error>(())
/// ```
///
/// On a CPU outside a launch there are no blocks, and all callers see the same array.
#[macro_export]
macro_rules! shared {
    ($element:ty; $len:expr) => {{
        $crate::__in_shared_memory! {
            static __SHARED: $crate::__private::Shared<$element, { $len }> =
                $crate::__private::Shared::new();
        }
        __SHARED.buffer()
    }};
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

/// The storage behind [`shared!`], aligned for the widest load.
#[repr(C, align(16))]
pub struct Shared<T, const N: usize>(UnsafeCell<MaybeUninit<[T; N]>>);

// SAFETY: the contents are reached only through a `Buffer`.
unsafe impl<T: Pod, const N: usize> Sync for Shared<T, N> {}

impl<T: Pod, const N: usize> Shared<T, N> {
    /// The array is zeroed on a CPU. On a GPU, shared memory cannot have an initial value.
    #[expect(clippy::new_without_default, reason = "only for a static")]
    pub const fn new() -> Self {
        assert!(size_of::<[T; N]>() > 0, "a shared array cannot be empty");
        Self(UnsafeCell::new(match cfg!(gpu) {
            true => MaybeUninit::uninit(),
            false => MaybeUninit::zeroed(),
        }))
    }

    /// This block's array.
    #[inline(always)]
    #[track_caller]
    pub fn buffer(&'static self) -> Buffer<'static, T> {
        // SAFETY: only buffers access the array. On a GPU, `cargo gpuintrin` marks it as externally initialised, so
        // LLVM treats its contents as arbitrary bits and not as `undef`.
        let buffer = |array: *mut [T; N]| unsafe { aligned_buffer(array.cast(), N) };
        let spoil = |copy, byte| {
            let mut poison = T::zeroed();
            bytemuck::bytes_of_mut(&mut poison).fill(byte);
            (0..N).for_each(|index| buffer(copy).write(index, poison));
        };
        buffer(Active::shared_array(self.0.get().cast(), spoil))
    }
}
