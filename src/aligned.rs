//! Arrays that one instruction can load or store.

use core::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

/// An array of 16 bytes that is aligned to 16, like CUDA's `float4`. A GPU loads or stores it with one instruction,
/// even as an element of a slice. The same holds for any other type with `#[repr(align(16))]`.
///
/// ```
/// use gpuintrin::{Aligned, Buffer, grid};
///
/// gpuintrin::kernel! {
///     fn double(input: &[Aligned<[f32; 4]>], output: Buffer<Aligned<[f32; 4]>>) {
///         let index = grid::global_id().x as usize;
///         output.write(index, Aligned(input[index].map(|value| 2.0 * value)));
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(16))]
pub struct Aligned<T>(pub T);

macro_rules! arrays {
    ($($type:ty),*) => {$(
        // SAFETY: the array is `Pod`, and leaves no padding.
        unsafe impl Zeroable for Aligned<[$type; 16 / size_of::<$type>()]> {}
        // SAFETY: as above.
        unsafe impl Pod for Aligned<[$type; 16 / size_of::<$type>()]> {}
    )*};
}
arrays!(u8, i8, u16, i16, u32, i32, u64, i64, f32, f64);
#[cfg(feature = "half")]
arrays!(half::f16, half::bf16);

impl<T> Deref for Aligned<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
