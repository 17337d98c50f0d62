//! AMDGPU's `m0` register, which holds the shared-memory address of a direct-to-LDS load.
//!
//! A wave has only one `m0`, so the argument of the first running lane is used.

use super::exchange::{first_word, pin};
use super::llvm;
use crate::backend::gpu::is_constant;

/// Sets `m0`.
///
/// # Safety
/// The compiler does not know of the change, and uses `m0` itself for indexed registers, messages
/// and its own direct-to-LDS loads. None of those may lie near this call or its uses.
#[inline(always)]
pub unsafe fn set(value: u32) {
    // SAFETY: no code nearby uses `m0`, by this function's contract.
    unsafe { llvm::gpuintrin_m0_set(in_scalar_register(value)) }
}

/// Adds to `m0`.
///
/// # Safety
/// As for [`set`].
#[inline(always)]
pub unsafe fn add(value: u32) {
    // SAFETY: no code nearby uses `m0`, by this function's contract.
    unsafe { llvm::gpuintrin_m0_add(in_scalar_register(value)) }
}

/// LLVM passes inline assembly its operand in whichever kind of register it is in. It also removes a
/// `readfirstlane` of a uniform value, even one that float arithmetic left in a vector register. Pinning the
/// value keeps that `readfirstlane`.
#[inline(always)]
fn in_scalar_register(value: u32) -> u32 {
    match is_constant(value) {
        true => value,
        false => first_word(pin(value)),
    }
}
