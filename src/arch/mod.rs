//! The back ends. Each gives the same functions; `host` shows them at their simplest.
//!
//! Masks are plain bits here. The mask contract is in [`crate::wave`], and the block contract in
//! [`crate::block`].

#[cfg(target_arch = "amdgpu")]
mod amdgpu;
#[cfg(target_arch = "amdgpu")]
pub use amdgpu::m0;
#[cfg(target_arch = "amdgpu")]
pub(crate) use amdgpu::*;

#[cfg(target_arch = "nvptx64")]
mod nvptx;
#[cfg(target_arch = "nvptx64")]
pub(crate) use nvptx::*;

#[cfg(not(target_arch = "nvptx64"))]
mod bits;
#[cfg(not(target_arch = "nvptx64"))]
pub(crate) use bits::*;

#[cfg(gpu)]
mod gpu;
#[cfg(gpu)]
pub(crate) use gpu::*;

#[cfg(not(gpu))]
mod host;
#[cfg(not(any(gpu, cpu)))]
pub(crate) use host::*;

#[cfg(cpu)]
mod cpu;
#[cfg(cpu)]
pub(crate) use cpu::*;
