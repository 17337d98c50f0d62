//! The implementation of `cargo gpuintrin`, which compiles a Rust crate to correct device code.
//!
//! Only the command is stable. This library is for the project's own tools and may change in any release.
#![doc(hidden)]

mod device_code;
pub mod gpu;
pub mod ir;
pub mod passes;
pub mod pipeline;
pub mod process;
mod ptx;
mod sysroot;
pub mod toolchain;

pub use gpuintrin_targets::Vendor;
