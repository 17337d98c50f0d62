//! What is the same on all GPUs.

#[cfg_attr(
    gpuintrin_spirv,
    expect(
        dead_code,
        unused_macros,
        unused_imports,
        reason = "it has no kernels in Rust"
    )
)]
pub(super) mod marked;

use core::mem::MaybeUninit;

use crate::types::scratch::{Scratch, ScratchSize, Unit, max_waves};

intrinsics! {
    /// Whether the optimiser knows `value` once it has inlined this into the kernel.
    #[cfg(all(target_arch = "amdgpu", not(gpuintrin_spirv)))]
    #[link_name = "llvm.is.constant.i32"]
    pub(super) safe fn is_constant(value: u32) -> bool;
    #[link_name = "llvm.trap"]
    pub(super) safe fn trap() -> !;
}

/// Puts a `static` in the section that `cargo gpuintrin` moves to shared memory.
#[doc(hidden)]
#[macro_export]
macro_rules! __in_shared_memory {
    ($($static:tt)*) => {
        #[unsafe(link_section = ".gpuintrin.shared")]
        $($static)*
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __on_gpu {
    ($($item:tt)*) => { $($item)* };
}

const WAVES: u32 = max_waves(if cfg!(gpu_wave = "4") { 4 } else { 32 });

/// A kernel that never gets here pays no shared memory.
#[inline(always)]
pub(super) fn scratch(size: ScratchSize) -> Scratch {
    macro_rules! own_static {
        ($size:expr) => {{
            __in_shared_memory! {
                static mut SCRATCH: MaybeUninit<[Unit; $size.units(WAVES)]> = MaybeUninit::uninit();
            }
            (&raw mut SCRATCH).cast()
        }};
    }
    let start = match size {
        ScratchSize::Elements => own_static!(ScratchSize::Elements),
        ScratchSize::Values => own_static!(ScratchSize::Values),
        ScratchSize::Threads => own_static!(ScratchSize::Threads),
    };
    Scratch {
        start,
        size,
        waves: WAVES,
    }
}
