//! What a kernel may take, and how that is made of a host's parameters.

use core::{hint, mem, slice};

use bytemuck::Pod;

use crate::buffer::Buffer;

/// A type that a host can pass to a [`kernel!`](crate::kernel).
///
/// | Rust | The parameters that the host fills |
/// |---|---|
/// | an integer of up to 64 bits, `f32`, `f64`, `*const T`, `*mut T` | the same C type |
/// | a [`ByValue`] type | the same C struct, which on NVIDIA is aligned to at most 16 bytes |
/// | `&[T]` | two: `const T *` and a `size_t` count of elements |
/// | [`Buffer<T>`] | two: `T *` and a `size_t` count of elements |
///
/// The host promises that the memory is aligned and stays valid, that nothing writes to a slice
/// during the launch (but through the slice's own atomics), and that buffers overlap only if they
/// have the same element type. Where the count is 0, the pointer may be null.
pub trait Argument: FromParameters {}
impl<T: FromParameters> Argument for T {}

/// Lets a `#[repr(C)]` struct be a kernel's [`Argument`].
///
/// ```
/// use gpuintrin::bytemuck::{Pod, Zeroable};
///
/// #[derive(Clone, Copy)]
/// #[repr(C)]
/// struct Line {
///     slope: f32,
///     offset: f32,
/// }
/// // SAFETY: two floats, with no padding. bytemuck's `derive` feature can check that.
/// unsafe impl Zeroable for Line {}
/// unsafe impl Pod for Line {}
/// impl gpuintrin::ByValue for Line {}
///
/// gpuintrin::kernel! {
///     fn apply(line: Line, values: gpuintrin::Buffer<f32>) {
///         let index = gpuintrin::grid::global_id().x;
///         values.write(index, line.slope * values.read(index) + line.offset);
///     }
/// }
/// ```
pub trait ByValue: Pod {}

/// How an [`Argument`] is put together from one or two parameters. `()` takes no place among them.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot take `{Self}`",
    label = "a host cannot pass this",
    note = "in place of `&mut [T]` or `&mut T`, write `Buffer<T>`, which all threads can write at once",
    note = "in place of `bool`, `char` or an enum, write `u32`",
    note = "a kernel takes numbers, pointers, `&[T]`, `Buffer<T>` and structs that implement `ByValue`"
)]
pub trait FromParameters {
    /// The value or the pointer.
    type First;
    /// The count, or `()`.
    type Second;
    /// A number for its kind, and the size and alignment of the value or of an element.
    const LAYOUT: [usize; 3];

    /// # Safety
    /// What [`Argument`] asks of the host.
    unsafe fn from_parameters(first: Self::First, second: Self::Second) -> Self;
}

const fn layout<T>(kind: usize) -> [usize; 3] {
    [kind, size_of::<T>(), align_of::<T>()]
}

macro_rules! unchanged {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> FromParameters for $type {
            type First = Self;
            type Second = ();
            const LAYOUT: [usize; 3] = layout::<Self>(0);

            #[inline(always)]
            unsafe fn from_parameters(value: Self, (): ()) -> Self {
                value
            }
        }
    )*};
}
unchanged!([] u8, [] u16, [] u32, [] u64, [] usize, [] f32, [] f64);
unchanged!([] i8, [] i16, [] i32, [] i64, [] isize);
unchanged!([T] *const T, [T] *mut T);

#[cfg(gpu)]
super::__parameter! {
    /// On AMDGPU rustc would make two parameters of a struct with two fields, but not of an array.
    #[repr(C)]
    pub struct Whole<T>([T; 1]);
}
/// The CPU has no entry points.
#[cfg(not(gpu))]
pub struct Whole<T>([T; 1]);

#[diagnostic::do_not_recommend]
impl<T: ByValue> FromParameters for T {
    type First = Whole<T>;
    type Second = ();
    const LAYOUT: [usize; 3] = layout::<T>(0);

    #[inline(always)]
    unsafe fn from_parameters(Whole([value]): Whole<T>, (): ()) -> Self {
        value
    }
}

/// Lets LLVM prove that an index which steps towards `len` does not wrap, so that its loop ends.
///
/// # Safety
/// `len` elements exist.
#[inline(always)]
unsafe fn assume_fits<T>(len: usize) {
    // SAFETY: no allocation is larger.
    unsafe { hint::assert_unchecked(size_of::<T>() == 0 || len <= isize::MAX as usize) }
}

impl<'a, T: Sync> FromParameters for &'a [T] {
    /// Of a reference, rustc tells LLVM that nothing writes through it or beside it, unless a `T` has
    /// atomics. Only then are its loads those for read-only memory.
    type First = Option<&'a [T; 0]>;
    type Second = usize;
    const LAYOUT: [usize; 3] = layout::<T>(1);

    #[inline(always)]
    unsafe fn from_parameters(start: Self::First, len: usize) -> Self {
        // SAFETY: these have one layout. The host vouches for the elements, and this runs only on a
        // GPU, where LLVM's rules hold: a pointer reaches all of its allocation.
        unsafe {
            assume_fits::<T>(len);
            let start = mem::transmute::<Self::First, *const T>(start);
            // Allocators give null for no elements. A choice of two pointers would hide whose this is.
            let offset = usize::from(len == 0) * align_of::<T>();
            slice::from_raw_parts(start.wrapping_byte_add(offset), len)
        }
    }
}

impl<T: Pod> FromParameters for Buffer<'_, T> {
    type First = *mut T;
    type Second = usize;
    const LAYOUT: [usize; 3] = layout::<T>(2);

    #[inline(always)]
    unsafe fn from_parameters(start: *mut T, len: usize) -> Self {
        // SAFETY: the host vouches for the elements.
        unsafe {
            assume_fits::<T>(len);
            Self::from_raw_parts(start, len)
        }
    }
}
