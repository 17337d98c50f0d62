//! The types that a kernel may take, and how each is built from the parameters that the host passes.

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
/// The host must ensure that the memory is aligned and stays valid, that nothing writes to a slice during the launch
/// (except through atomics in the slice), and that buffers overlap only if they have the same element type. Where the
/// count is 0, the pointer may be null.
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

/// Builds an [`Argument`] from one or two parameters of the entry point. A parameter of type `()` takes no space.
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
    /// A tag (0 for a value, 1 for a slice, 2 for a buffer), then the size and alignment of the value or an element.
    const LAYOUT: [usize; 3];

    /// # Safety
    /// The host has met the requirements that [`Argument`] lists.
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
    /// Keeps a struct in one parameter. On AMDGPU rustc splits a struct of two fields into two, but not an array.
    #[repr(C)]
    pub struct Whole<T>([T; 1]);
}
/// On the CPU no entry point is generated, so the layout does not matter.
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
    // SAFETY: no allocation has more than `isize::MAX` bytes.
    unsafe { hint::assert_unchecked(size_of::<T>() == 0 || len <= isize::MAX as usize) }
}

impl<'a, T: Sync> FromParameters for &'a [T] {
    /// This is a reference so that rustc marks the parameter `readonly` and `noalias`, unless `T` contains atomics.
    /// LLVM needs both to use the GPU's loads for read-only memory.
    type First = Option<&'a [T; 0]>;
    type Second = usize;
    const LAYOUT: [usize; 3] = layout::<T>(1);

    #[inline(always)]
    unsafe fn from_parameters(start: Self::First, len: usize) -> Self {
        // SAFETY: an optional reference has the layout of a pointer, and the host passes `len` valid elements. This
        // runs only on a GPU, under LLVM's rule that a pointer may reach all of its allocation.
        unsafe {
            assume_fits::<T>(len);
            let start = mem::transmute::<Self::First, *const T>(start);
            // An empty slice may arrive as null, which Rust forbids. Adding an offset keeps the pointer based on the
            // parameter, whereas a select between two pointers would hide that from LLVM.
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
        // SAFETY: the host passes `len` valid elements, by this function's contract.
        unsafe {
            assume_fits::<T>(len);
            Self::from_raw_parts(start, len)
        }
    }
}
