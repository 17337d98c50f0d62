//! The `__gpu_*` functions that C links to. Each converts its arguments and makes one call.
#![no_std]

use core::ffi::c_int;
use core::hint::select_unpredictable;

use gpuintrin::{Dim3, LaneMask};

mod atomic;
mod exports;

#[inline(always)]
fn lanes(bits: u64) -> LaneMask {
    LaneMask::from_bits(bits)
}

/// # Safety
/// `total` is null or can be written.
#[inline(always)]
unsafe fn with_total<R, T>((result, of_all): (R, T), total: *mut T) -> R {
    if !total.is_null() {
        // SAFETY: `total` is writable unless it is null, by this function's contract.
        unsafe { total.write(of_all) };
    }
    result
}

/// The component that C's `__GPU_X_DIM`, `__GPU_Y_DIM` or `__GPU_Z_DIM` names.
///
/// It uses selects because LLVM would merge branches into one read of AMDGPU's implicit arguments at a run-time offset.
/// The kernel would then request all of them, including a hostcall buffer, which needs PCIe atomics.
#[inline(always)]
fn along<T>(dim: c_int, value: Dim3<T>, otherwise: T) -> T {
    let beyond_y = select_unpredictable(dim == 2, value.z, otherwise);
    let beyond_x = select_unpredictable(dim == 1, value.y, beyond_y);
    select_unpredictable(dim == 0, value.x, beyond_x)
}
