//! What is the same on all GPUs.

use core::mem::MaybeUninit;

use super::scratch::{Scratch, SlotPair, USUAL_WAVES};

intrinsics! {
    /// Whether the optimiser knows `value` once it has inlined this into the kernel.
    #[link_name = "llvm.is.constant.i32"]
    pub(super) safe fn is_constant(value: u32) -> bool;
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

/// For waves of 32 lanes or more. A kernel that never gets here pays no shared memory.
#[inline(always)]
pub(super) fn scratch() -> Scratch {
    __in_shared_memory! {
        static mut SCRATCH: MaybeUninit<[SlotPair; USUAL_WAVES]> = MaybeUninit::uninit();
    }
    Scratch::new((&raw mut SCRATCH).cast(), USUAL_WAVES)
}
