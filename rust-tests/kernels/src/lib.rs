//! The kernels of the tests in `rust-tests`.
#![no_std]

#[cfg(feature = "api")]
pub mod api;
#[cfg(feature = "floats")]
pub mod floats;
#[cfg(feature = "operations")]
pub mod operations;
