//! AMDGPU's `m0` register, which holds the shared-memory address of a direct-to-LDS load.
//!
//! The register is one for the wave, so the first running lane's argument counts.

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
    // SAFETY: the caller owes the same.
    unsafe { llvm::gpuintrin_m0_set(in_scalar_register(value)) }
}

/// Adds to `m0`.
///
/// # Safety
/// As for [`set`].
#[inline(always)]
pub unsafe fn add(value: u32) {
    // SAFETY: the caller owes the same.
    unsafe { llvm::gpuintrin_m0_add(in_scalar_register(value)) }
}

/// Inline assembly gets its operand wherever that happens to be. Unless it is pinned, LLVM skips the
/// read of a value that all lanes agree on, even one that float arithmetic left in a vector register.
#[inline(always)]
fn in_scalar_register(value: u32) -> u32 {
    match is_constant(value) {
        true => value,
        false => first_word(pin(value)),
    }
}
