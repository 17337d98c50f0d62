//! What is the same on both vendors' GPUs.

use crate::portable::across_waves::Scratch;

unsafe extern "unadjusted" {
    /// Whether the optimiser knows `value` once it has inlined this into the kernel.
    #[link_name = "llvm.is.constant.i32"]
    pub(super) safe fn is_constant(value: u32) -> bool;
}

/// A GPU reports no mistakes, so it needs no source lines.
#[inline(always)]
pub(crate) fn note_caller() {}
pub(crate) use note_caller as note_read;

/// A kernel that never gets here pays no shared memory.
#[inline(always)]
pub(crate) fn with_scratch<R>(work: impl FnOnce(*mut Scratch) -> R) -> R {
    // The pipeline moves this section to shared memory.
    #[unsafe(link_section = ".gpuintrin.shared")]
    static mut SCRATCH: Scratch = Scratch::UNINIT;
    let scratch = &raw mut SCRATCH;
    #[cfg(target_arch = "nvptx64")]
    let scratch = scratch.wrapping_byte_add(super::nvptx::hidden_zero());
    work(scratch)
}
