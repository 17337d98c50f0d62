//! The kernels of the tests in `rust-tests`.
#![no_std]

/// Lets kernels take these structs by value. Each must hold only integers, and have no padding.
#[cfg(any(feature = "api", feature = "floats"))]
macro_rules! by_value {
    ($($name:ty),*) => {$(
        // SAFETY: the struct holds only integers, and has no padding.
        unsafe impl gpuintrin::bytemuck::Zeroable for $name {}
        // SAFETY: as above.
        unsafe impl gpuintrin::bytemuck::Pod for $name {}
        impl gpuintrin::ByValue for $name {}
    )*};
}

#[cfg(feature = "api")]
pub mod api;
#[cfg(feature = "floats")]
pub mod floats;
#[cfg(feature = "operations")]
pub mod operations;
