//! On a GPU, `cargo gpuintrin` makes the arrays of `shared!`, since a `static` cannot be generic.

use bytemuck::Pod;

pub use crate::backend::shared_array;
use crate::buffer::Buffer;
use crate::types::hash;

#[doc(hidden)]
#[macro_export]
macro_rules! __shared {
    ($element:ty, $len:expr) => {{
        static __SITE: u8 = 0;
        let len = const { $len };
        let start = $crate::__private::shared_array(
            &raw const __SITE,
            const { $crate::__private::hash_of_type::<$element>() },
            const { ::core::mem::size_of::<$element>() * $len },
            const { ::core::mem::align_of::<$element>() },
        );
        // SAFETY: the array has `len` elements.
        unsafe { $crate::__private::shared_buffer::<$element>(start, len) }
    }};
}

/// Tells types apart by their names.
pub const fn hash_of_type<T>() -> u64 {
    hash::of_text(core::any::type_name::<T>())
}

/// # Safety
/// `start` is from [`shared_array`], for `len` elements.
#[inline(always)]
pub unsafe fn shared_buffer<T: Pod>(start: *mut u8, len: usize) -> Buffer<'static, T> {
    // SAFETY: only buffers access the array. It is aligned to at least 16, and is marked as externally initialised, so
    // LLVM treats its contents as arbitrary bits and not as `undef`.
    unsafe { super::aligned_buffer(start.cast(), len) }
}
