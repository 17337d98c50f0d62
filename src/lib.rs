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
//!         let of_block = block::reduce(value.unwrap_or(0), Add);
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
//! # Broken contracts
//! A collective has a contract: the lanes of a [mask](wave#the-mask-contract), a [wave](tile#the-tile-contract) or a
//! [block](block#the-block-contract) all call it. A kernel that breaks one may get a wrong number, hang or trap, but
//! makes no bad access, so collectives are safe functions. A [CPU launch](cpu) reports the mistake.
//!
//! On any GPU:
//! - No address in a collective depends on a value from another thread, only on ids and sizes.
//! - Threads that miss a barrier race on the block's scratch. Each read of it passes through an instruction that the
//!   compiler cannot repeat, so a check of the result and a use of it see the same bits.
//! - The bits that arrive may be any. They are checked before they become a type with invalid values, such as `char`,
//!   or reach a user-defined operator.
//! - Barriers guard no reference: a [`Buffer`] copies values with atomic accesses, and any bits are a valid element.
//!
//! On AMD, the running lanes of a wave are in step, and none waits for another. A read of an idle lane gives zero or
//! an old value. `s_barrier` counts waves, wherever they call it, and does not wait for those that have ended.
//!
//! On NVIDIA, PTX leaves these cases undefined, so the library keeps out of them:
//! - `bar.sync` that only some lanes reach. Rust uses `barrier.sync`, which counts threads, and votes have a barrier of
//!   their own.
//! - A mask that lacks the calling lane. That panics.
//! - A shuffle from a lane that takes no part gives any value, and ptxas may assume that it is the same in all lanes,
//!   and check an index in only one. So each shuffle has an operand that differs by lane.
//!
//! A lane that waits for one that never comes hangs.
//!
//! [`block::reduce_in`], [`row`] and [`Scatter`] stay `unsafe`. They make plain accesses to memory that the caller
//! passes, and the last two take addresses from what other threads wrote there.
//!
//! # Features
//! - `cpu`: the module [`cpu`], which needs `std`. A build for a GPU ignores it.
//! - `half`: reductions, scans and sorts of that crate's `f16` and `bf16`; see [`Operand`].
//! - `panic-handler`: a panic on a GPU tells `gpuintrin-host` its place, and traps. Without it, a crate that can
//!   panic needs a `#[panic_handler]` of its own. A build for a CPU ignores it.
#![no_std]
#![warn(missing_docs)]
#![cfg_attr(
    gpu,
    feature(allow_internal_unstable, asm_experimental_arch, const_type_name, link_llvm_intrinsics, repr_simd, rustc_attrs),
    // Only NVPTX has inline assembly.
    allow(internal_features, unused_features)
)]
#![cfg_attr(all(gpu, not(renamed_abi)), feature(abi_unadjusted))]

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
mod moved;
pub mod op;
mod print;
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
pub use print::Printable;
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
    pub use crate::print::{Format, print};
    pub use crate::raw::*;
    pub use crate::shared::{arrays::*, checked_len};
}
