//! Portable wave and block operations for AMD and NVIDIA GPUs.
//!
//! A launch is a [`grid`] of [`block`]s of threads. The hardware runs a block's threads in [`wave`]s (NVIDIA's warps)
//! of 32 or 64 *lanes*, which exchange values without touching memory. Where all lanes call together, [`tile`] has
//! faster operations on aligned groups of lanes of a fixed width.
//!
//! ```
//! use core::sync::atomic::Ordering::Relaxed;
//! use gpuintrin::{Buffer, block, cpu::Launch, grid, op::Add};
//!
//! gpuintrin::kernel! {
//!     pub fn sum(values: &[u32], total: Buffer<u32>) {
//!         let value = values.get(grid::global_id().x as usize).copied();
//!         // SAFETY: every thread of the block gets here.
//!         let of_block = unsafe { block::reduce(value.unwrap_or(0), Add) };
//!         if grid::flat_thread_id() == 0 {
//!             total.atomic(0).fetch_add(of_block, Relaxed);
//!         }
//!     }
//! }
//!
//! let (values, mut result) = (Vec::from_iter(1..=1000), [0]);
//! let total = Buffer::new(&mut result);
//! Launch::new(4, 256).wave_size(64).run(|| sum(&values, total))?;
//! assert_eq!(result, [500_500]);
//! # Ok::<(), gpuintrin::cpu::Error>(())
//! ```
//!
//! Build for a GPU with `cargo gpuintrin build`: plain `cargo build` would miscompile wave
//! operations, so this crate refuses it. On a CPU and outside a launch, each caller is the only
//! thread of the only block.
//!
//! # Features
//! - `cpu`: the module [`cpu`], which needs `std`. A build for a GPU ignores it.
//! - `half`: reductions, scans and sorts of that crate's `f16` and `bf16`; see [`Operand`].
//! - `panic-handler`: a panic on a GPU traps, which fails the launch. Without it, a crate that can
//!   panic needs a `#[panic_handler]` of its own. A build for a CPU ignores it.
#![no_std]
#![warn(missing_docs)]
#![cfg_attr(
    gpu,
    feature(allow_internal_unstable, asm_experimental_arch, link_llvm_intrinsics, repr_simd, rustc_attrs),
    // Only NVPTX has inline assembly.
    allow(internal_features, unused_features)
)]
#![cfg_attr(all(gpu, not(renamed_abi)), feature(abi_unadjusted))]
#![cfg_attr(all(gpu, feature = "panic-handler"), feature(core_intrinsics))]

#[cfg(cpu)]
extern crate std;

/// Puts `#[inline(always)]` on each method, so that a list of one-line methods takes one line for each.
macro_rules! always_inline {
    ($($(unsafe $(@$unsafe:tt)?)? fn $name:ident $parameters:tt $(-> $result:ty)? $body:block)*) => {$(
        #[inline(always)]
        $(unsafe $($unsafe)?)? fn $name $parameters $(-> $result)? $body
    )*};
}

/// Marks a function that the C library holds once, however many exports call it, and that the user's compiler inlines.
/// That keeps the generated bodies quick to read. Its arguments should be scalars, so that inlining sees constants.
macro_rules! subroutine {
    ($function:item) => {
        #[cfg_attr(
            gpuintrin_library,
            inline(never),
            unsafe(link_section = ".gpuintrin.subroutine")
        )]
        #[cfg_attr(all(gpu, not(gpuintrin_library)), inline(always))]
        #[cfg_attr(not(gpu), inline)]
        $function
    };
}

// There are five layers, each of which imports only from those after it. The public API comes first.
mod aligned;
mod argument;
mod atomic;
pub mod block;
mod buffer;
pub mod grid;
mod kernel;
mod mask;
pub mod math;
pub mod memory;
pub mod op;
mod raw;
#[cfg(all(cpu, feature = "registry"))]
mod registry;
pub mod row;
mod scatter;
mod shared;
pub mod thread;
pub mod tile;
mod unroll;
pub mod wave;

mod algorithm;

mod backend;

#[cfg(cpu)]
pub mod cpu;

#[allow(dead_code, reason = "each back end takes another part")]
mod types;

pub use aligned::Aligned;
pub use argument::{Argument, ByValue};
pub use atomic::{HasAtomic, HasScopedAtomic, ScopedAtomic};
#[allow(unused_imports, reason = "most back ends have none")]
pub use backend::extensions::*;
pub use buffer::{Buffer, Index};
/// The traits that say which types can move between lanes and live in a [`Buffer`].
pub use bytemuck;
pub use mask::LaneMask;
pub use scatter::Scatter;
pub use shared::dynamic_shared;
pub use types::{Dim3, Number, Operand, Width};
pub use unroll::{unroll, unroll_by};

/// Items for this crate's macros and for the C exports. They may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::argument::FromParameters;
    #[cfg(gpu)]
    pub use crate::backend::describe_kernel;
    #[cfg(cpu)]
    pub use crate::cpu::foreign;
    pub use crate::kernel::{BlockSize, Bounds};
    #[cfg(all(cpu, feature = "registry"))]
    pub mod registry {
        pub use crate::registry::*;
    }
    pub use crate::raw::*;
    pub use crate::shared::Shared;
}
