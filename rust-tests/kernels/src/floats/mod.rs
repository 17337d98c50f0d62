//! Kernels for the features that only the Rust API has, together with those of `examples/floats`.

pub mod atomics;
pub mod broken;
pub mod compiler_bugs;
pub mod endless;
pub mod loops;
pub mod math;
pub mod memory;
pub mod reports;
pub mod stack;

pub use float_kernels as example;
