//! Portable wave and block operations for AMD and NVIDIA GPUs.
//!
//! A launch is a [`grid`] of [`block`]s of threads. The hardware runs a block's threads in
//! [`wave`]s (NVIDIA's warps) of 32 or 64 *lanes*, which exchange values without touching memory.
//!
//! Build for a GPU with `cargo gpuintrin build`: plain `cargo build` would miscompile wave
//! operations, so this crate refuses it. On a CPU, each caller is the only thread of the only block.
#![no_std]
#![warn(missing_docs)]
#![cfg_attr(
    gpu,
    feature(abi_unadjusted, link_llvm_intrinsics),
    allow(internal_features)
)]
#![cfg_attr(target_arch = "nvptx64", feature(asm_experimental_arch))]

mod arch;
pub mod block;
pub mod grid;
mod mask;
pub mod memory;
mod number;
pub mod op;
mod portable;
mod route;
pub mod thread;
pub mod wave;
mod words;

#[cfg(target_arch = "amdgpu")]
pub use arch::m0;
pub use grid::Dim3;
pub use mask::LaneMask;
pub use number::Number;
pub use route::Width;
