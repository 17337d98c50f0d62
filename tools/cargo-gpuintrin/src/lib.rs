//! The insides of `cargo gpuintrin`: Rust crate in, sound device code out.
//!
//! The command is the product. This library is shared with the project's own tools and may change
//! in any release.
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
