//! The speed targets on AMDGPU that have a figure. The tests hold the library to them, and the
//! benchmark measures against them. Each gives the most instructions that a kernel may execute.

use crate::api::Type;

/// For a sum or scan of a full wave, given what rocPRIM's executes.
pub fn beside_rocprim(ty: Type, rocprim: u64) -> u64 {
    match ty.bits() {
        64 => rocprim * 6 / 5,
        _ => rocprim,
    }
}

/// For a run-time mask that names every running lane, given the count with `__gpu_lane_mask()`.
pub fn with_covering_mask(direct: u64) -> u64 {
    direct + 10
}
