//! Entry points and their arguments.

use core::slice;

use bytemuck::Pod;

use crate::buffer::Buffer;

/// Declares kernels: functions that a host can launch by name, on either vendor's GPU.
///
/// Each also stays an ordinary function, which a [CPU launch](crate::cpu) or another kernel calls.
/// It may be `unsafe`; it takes [`Argument`]s, has no generic parameters and returns nothing. To
/// make a kernel conditional, put `#[cfg]` on the macro and not on the function.
///
/// ```
/// use gpuintrin::{Buffer, cpu::Launch, grid};
///
/// gpuintrin::kernel! {
///     /// To a host, this is `saxpy(float a, const float *x, size_t, float *y, size_t)`.
///     pub fn saxpy(a: f32, x: &[f32], y: Buffer<f32>) {
///         let index = grid::global_id().x as usize;
///         if let Some(x) = x.get(index) {
///             y.write(index, a * x + y.read(index));
///         }
///     }
/// }
///
/// let mut y = [1.0; 3];
/// let sums = Buffer::new(&mut y);
/// Launch::new(1, 64).run(|| saxpy(2.0, &[1.0, 2.0, 3.0], sums))?;
/// assert_eq!(y, [3.0, 5.0, 7.0]);
/// # Ok::<(), gpuintrin::cpu::Error>(())
/// ```
///
/// A type that a host could not pass does not compile, even for the CPU:
///
/// ```compile_fail,E0277
/// gpuintrin::kernel! {
///     fn fill(every_thread_would_own_this: &mut [u32]) {}
/// }
/// ```
#[macro_export]
macro_rules! kernel {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis $($word:ident)+ ($($parameters:tt)*) $body:block
    )*) => {$(
        $(#[$attribute])*
        #[inline]
        $visibility $($word)+ ($($parameters)*) $body

        $crate::__entry_point!([$($word)+] [] $($parameters)*);
    )*};
}

/// Takes one parameter at a time, since only a new expansion can make new names for its two parts.
#[doc(hidden)]
#[macro_export]
#[cfg_attr(gpu, allow_internal_unstable(abi_gpu_kernel))]
macro_rules! __entry_point {
    ($name:tt $done:tt mut $($rest:tt)*) => {
        $crate::__entry_point!($name $done $($rest)*);
    };
    ($name:tt [$($done:tt)*] $parameter:tt: $type:ty $(, $($rest:tt)*)?) => {
        $crate::__entry_point!($name [$($done)* (first, second, $type)] $($($rest)*)?);
    };
    ([unsafe fn $name:ident] $done:tt) => {
        $crate::__entry_point!([fn $name] $done);
    };
    ([fn $name:ident] [$(($first:ident, $second:ident, $type:ty))*]) => {
        const _: () = {
            $(let _ = <$type as $crate::__private::FromParameters>::from_parameters;)*

            $crate::__on_gpu! {
                #[unsafe(export_name = ::core::stringify!($name))]
                #[allow(improper_ctypes_definitions, improper_gpu_kernel_arg, unused_unsafe)]
                unsafe extern "gpu-kernel" fn __entry_point($(
                    $first: <$type as $crate::__private::FromParameters>::First,
                    $second: <$type as $crate::__private::FromParameters>::Second,
                )*) {
                    // SAFETY: the host owes what `Argument` and the kernel ask for.
                    unsafe {
                        $name($(
                            <$type as $crate::__private::FromParameters>::from_parameters($first, $second)
                        ),*)
                    }
                }
            }
        };
    };
}

/// A type that a host can pass to a [`kernel!`].
///
/// | Rust | The parameters that the host fills |
/// |---|---|
/// | an integer of up to 64 bits, `f32`, `f64`, `*const T`, `*mut T` | the same C type |
/// | a [`ByValue`] type | the same C struct |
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
    note = "use a number, a pointer, `&[T]`, `Buffer<T>` or a struct that implements `ByValue`"
)]
pub trait FromParameters {
    /// The value or the pointer.
    type First;
    /// The count, or `()`.
    type Second;

    /// # Safety
    /// What [`Argument`] asks of the host.
    unsafe fn from_parameters(first: Self::First, second: Self::Second) -> Self;
}

macro_rules! unchanged {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        impl<$($generics)*> FromParameters for $type {
            type First = Self;
            type Second = ();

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

/// On AMDGPU rustc would make two parameters of a struct with two fields, but not of an array.
#[repr(C)]
pub struct Whole<T>([T; 1]);

impl<T: ByValue> FromParameters for T {
    type First = Whole<T>;
    type Second = ();

    #[inline(always)]
    unsafe fn from_parameters(Whole([value]): Whole<T>, (): ()) -> Self {
        value
    }
}

impl<T: Sync> FromParameters for &[T] {
    type First = *const T;
    type Second = usize;

    #[inline(always)]
    unsafe fn from_parameters(start: *const T, len: usize) -> Self {
        // Allocators give null for no elements, and a reference cannot be that.
        if len == 0 {
            return &[];
        }
        // SAFETY: the host vouches for the elements.
        unsafe { slice::from_raw_parts(start, len) }
    }
}

impl<T: Pod> FromParameters for Buffer<'_, T> {
    type First = *mut T;
    type Second = usize;

    #[inline(always)]
    unsafe fn from_parameters(start: *mut T, len: usize) -> Self {
        // SAFETY: the host vouches for the elements.
        unsafe { Self::from_raw_parts(start, len) }
    }
}

/// Stops the launch, which the host then sees as failed.
#[cfg(all(gpu, feature = "panic-handler"))]
#[panic_handler]
fn trap(_: &core::panic::PanicInfo) -> ! {
    core::intrinsics::abort()
}
