//! Each shuffle pattern as a `shfl.sync`.

use bytemuck::NoUninit;

use super::guards::in_safe_code;
use super::llvm;
use crate::types::words::map_words;
use crate::types::{Pattern, Route};

/// The last operand of a `shfl` that may read any lane.
pub(super) const UP_TO_LAST_LANE: u32 = 31;

/// `guard` gets the last operand of a relative `shfl`.
///
/// # Safety
/// The mask contract, and the result is a valid `T`.
#[inline(always)]
pub(super) unsafe fn shuffle<T: NoUninit>(
    mask: u32,
    value: T,
    route: Route,
    guard: impl Fn(u32) -> u32,
) -> T {
    let Route { pattern, n, width } = route;
    let segment = 32_u32.wrapping_sub(width) << 8;
    let (bounds, lane) = (segment | UP_TO_LAST_LANE, llvm::laneid());
    // The hardware takes distances modulo 32, and lets xor read an earlier segment.
    let distance = if n < width { n } else { 0 };
    // SAFETY: all lanes of `mask` call and the result is valid, by this function's contract.
    unsafe {
        map_words(value, |word| match pattern {
            Pattern::Index => llvm::shfl_idx(mask, word, n, in_safe_code(bounds)),
            Pattern::Up => llvm::shfl_up(mask, word, distance, guard(segment)),
            Pattern::Down => llvm::shfl_down(mask, word, distance, guard(bounds)),
            Pattern::Xor => llvm::shfl_bfly(mask, word, distance, guard(bounds)),
            Pattern::RotateUp => {
                llvm::shfl_idx(mask, word, lane.wrapping_sub(n), in_safe_code(bounds))
            }
            Pattern::RotateDown => {
                llvm::shfl_idx(mask, word, lane.wrapping_add(n), in_safe_code(bounds))
            }
        })
    }
}
