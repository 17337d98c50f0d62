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
    /// Whether the optimiser knows `value` once it has inlined this into the kernel. nvcc always says yes.
    #[cfg(not(gpuintrin_spirv))]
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

/// [`Codegen::unrolled`](super::Codegen::unrolled). The trip count is always a constant in the end, since clang warns of
/// a loop that it cannot unroll.
#[cfg(not(gpuintrin_spirv))]
#[inline(always)]
pub(super) fn unrolled<const MOST: u32>(count: u32, mut step: impl FnMut(u32)) {
    let (trips, mut index) = (if is_constant(count) { count } else { MOST }, 0);
    loop {
        marked::unroll(0);
        if index < count {
            step(index);
        }
        index += 1;
        if index >= trips {
            return;
        }
    }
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
