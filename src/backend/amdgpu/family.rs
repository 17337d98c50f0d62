//! What this build's family of GPUs has, from the table of families.

use super::llvm;

pub(super) const HAS_WAVE_DPP: bool = cfg!(gpu_has = "WaveDpp");
pub(super) const DPP_WAITS: bool = cfg!(gpu_has = "DppWaits");
pub(super) const ZERO_FROM_IDLE_LANES: bool = cfg!(gpu_has = "ZeroFromIdleLanes");
pub(super) const HAS_ROW_SHARE: bool = cfg!(gpu_has = "RowShare");
pub(super) const HAS_ROW_XOR: bool = cfg!(gpu_has = "RowXor");
pub(super) const HAS_PERMLANE16: bool = cfg!(gpu_has = "Permlane16");
pub(super) const HAS_PERMLANE64: bool = cfg!(gpu_has = "Permlane64");
pub(super) const HAS_PERMLANE32_SWAP: bool = cfg!(gpu_has = "Permlane32Swap");
/// Every GPU has one of these two ways to move a value between rows, but the generic family can count on neither.
pub(super) const IS_GENERIC: bool = !HAS_WAVE_DPP && !HAS_PERMLANE16;

#[inline(always)]
pub(super) fn is_wave64() -> bool {
    match cfg!(all(gpu_wave = "32", gpu_wave = "64")) {
        true => llvm::wavefrontsize() == 64,
        false => cfg!(gpu_wave = "64"),
    }
}

#[inline(always)]
pub(super) fn num_lanes() -> u32 {
    if is_wave64() { 64 } else { 32 }
}

/// Whether `ds_bpermute` may reach only its own half of the wave.
#[inline(always)]
pub(super) fn has_split_permute() -> bool {
    cfg!(gpu_has = "SplitPermute") && is_wave64()
}
