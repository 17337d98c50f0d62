//! Kernels for what only Rust has, with those of `examples/floats`.
#![no_std]

pub mod atomics;
pub mod loops;
pub mod math;
pub mod memory;

pub use float_kernels as example;
