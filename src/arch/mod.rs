//! The back ends. Each gives the same functions; `host` shows them at their simplest.
//!
//! Masks are plain bits here. An `unsafe` function asks for what the public one above it does.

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
