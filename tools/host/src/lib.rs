//! Launches the kernels of [`gpuintrin`] on an NVIDIA or AMD GPU, or on the CPU where there is none.
//!
//! `gpuintrin-build` compiles them in `build.rs`, and [`include_kernels!`] embeds them. `cargo gpuintrin new
//! --bin NAME` writes such a program. The vendor's driver is loaded at run time, so building needs neither
//! CUDA nor ROCm.
//!
//! ```
//! use gpuintrin_host::{Device, Launch, launch};
//! # mod kernels {
//! #     use gpuintrin::{Buffer, grid};
//! #     gpuintrin::kernel! {
//! #         pub fn saxpy(a: f32, x: &[f32], y: Buffer<f32>) {
//! #             let index = grid::global_id().x as usize;
//! #             y.write(index, a * x[index] + y.read(index));
//! #         }
//! #     }
//! # }
//!
//! # let device = Device::cpu();
//! # #[cfg(false)]
//! let device = Device::open(gpuintrin_host::include_kernels!())?;
//! let (x, mut y) = (device.upload(&[1.0, 2.0, 3.0])?, device.zeros(3)?);
//! launch!(device, Launch::new(1, 3), kernels::saxpy(2.0, &x, &mut y))?;
//! assert_eq!(y.to_vec()?, [2.0, 4.0, 6.0]);
//! # Ok::<(), gpuintrin_host::Error>(())
//! ```
//!
//! On NVIDIA it uses the GPU's primary context, as CUDA's runtime and `cudarc` do, so libraries such as
//! cuBLAS can work on a buffer's [address](DeviceBuffer::address), and kernels on [their memory](Device::wrap).
#![warn(missing_docs)]

mod api;
mod buffer;
mod device;
mod driver;
mod error;
mod event;
mod image;
mod kernels;
mod memory;
mod module;
mod panics;
mod stream;
mod typed;
mod under_way;
mod view;

pub use buffer::{DeviceBuffer, Pinned};
pub use device::Device;
pub use error::{Error, Result};
pub use event::Event;
/// The grid and block sizes of a launch. Its other settings, such as a seed, apply only on the CPU. There, as on a GPU,
/// a kernel may run indefinitely unless you set a [time limit](Launch::time_limit).
pub use gpuintrin::cpu::Launch;
pub use kernels::Kernels;
pub use module::{Function, Module};
pub use stream::Stream;
pub use typed::Pass;
pub use view::{View, ViewMut};

/// What the macros expand to. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::kernels::Code;
    pub use crate::typed::{Passed, launch};
}
