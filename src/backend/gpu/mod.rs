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
    #[cfg(any(target_arch = "nvptx64", gpuintrin_spirv))]
    #[link_name = "llvm.trap"]
    pub(super) safe fn trap() -> !;
}

#[doc(hidden)]
#[macro_export]
macro_rules! __on_gpu {
    ($($item:tt)*) => { $($item)* };
}

/// [`Codegen::unrolled`](super::Codegen::unrolled). Clang warns of a loop that it is told to unroll and cannot. So the
/// inner loop repeats only if `count` is a constant, and otherwise the outer one does.
#[cfg(not(gpuintrin_spirv))]
#[inline(always)]
pub(super) fn unrolled(count: u32, mut step: impl FnMut(u32)) {
    // In a Rust kernel every count is a constant, and LLVM might merge the two loops and lose their hints.
    if cfg!(not(gpuintrin_library)) {
        let mut index = 0;
        loop {
            marked::unroll(0);
            if index >= count {
                return;
            }
            step(index);
            index += 1;
        }
    }
    let (unrolls, mut outer) = (is_constant(count), 0);
    loop {
        marked::unroll(1);
        // With a counter of its own, it is unrolled while the other loop is still there.
        let mut inner = 0;
        loop {
            marked::unroll(0);
            let index = core::hint::select_unpredictable(unrolls, inner, outer);
            if index < count {
                step(index);
            }
            inner += 1;
            let is_done = match cfg!(target_arch = "nvptx64") {
                // nvcc calls every count a constant, and unrolls a loop in part if it has a formula for its trips.
                // With nested loops, that takes it ten times as long. It can evaluate this form only for a constant.
                true => 1_u64.wrapping_shl(inner) & (1_u64.wrapping_shl(count) - 1) == 0,
                false => inner >= count,
            };
            if !unrolls | is_done {
                break;
            }
        }
        outer += 1;
        if unrolls | (outer >= count) {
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
            // `cargo gpuintrin` moves this section to shared memory.
            #[unsafe(link_section = ".gpuintrin.shared")]
            static mut SCRATCH: MaybeUninit<[Unit; $size.units(WAVES)]> = MaybeUninit::uninit();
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
