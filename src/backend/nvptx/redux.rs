//! Reductions on `redux.sync`.

use core::hint::unreachable_unchecked;

use super::guards::{in_own_register, in_use};
use super::llvm;
use crate::types::Format::*;
use crate::types::by_words::{extreme, through_keys, wide_sum};
use crate::types::words::map_words;
use crate::types::{Element, OpKind};

#[inline(always)]
pub(super) fn supports<T: Element>(op: OpKind) -> bool {
    use OpKind::*;
    matches!(op, Min | Max | And | Or | Xor) || op == Add && !T::FORMAT.is_float()
}

/// Declines when several small groups call at the same time, because the hardware would serialise them.
///
/// # Safety
/// The mask contract, on a GPU that has the instruction, for what it [`supports`].
#[inline(always)]
pub(super) unsafe fn reduce<T: Element>(
    mask: u32,
    value: T,
    op: OpKind,
    fallback: impl FnOnce(T) -> T,
) -> T {
    // SAFETY: all lanes of `mask` call, by the mask contract. A group's lanes all take the same branch: if
    // one finds that the running lanes are exactly its group, they have all voted.
    unsafe {
        // At most two groups of this size fit in a warp, so no vote is needed.
        if llvm::is_constant_mask(mask.into()) || mask.count_ones() >= 16 {
            return of_group(mask, value, op);
        }
        let running = llvm::activemask();
        match running == !0 || llvm::vote_any(running, mask != running) {
            false => of_group(running, value, op),
            true => fallback(value),
        }
    }
}

/// # Safety
/// As for [`reduce`].
#[inline(always)]
unsafe fn of_group<T: Element>(mask: u32, value: T, op: OpKind) -> T {
    // SAFETY: all lanes of `mask` call and the GPU has `redux.sync`, by the contract. Any bits are a valid number.
    unsafe {
        let guarded = |result| in_own_register(in_use(mask, result));
        let sum = |word| guarded(llvm::redux_add(word, mask));
        let best = |word, is_signed| {
            guarded(match (op == OpKind::Min, is_signed) {
                (true, true) => llvm::redux_min(word, mask),
                (true, false) => llvm::redux_umin(word, mask),
                (false, true) => llvm::redux_max(word, mask),
                (false, false) => llvm::redux_umax(word, mask),
            })
        };
        match (op, T::FORMAT) {
            (OpKind::Add, U32 | I32) => map_words(value, sum),
            (OpKind::Add, U64 | I64) => T::from_raw(wide_sum(value.to_raw(), sum)),
            (OpKind::Min | OpKind::Max, U32 | I32 | U64 | I64) => extreme(value, op, best),
            (OpKind::Min | OpKind::Max, F32 | F64) => {
                through_keys(value, op, true, |key| extreme(key, op, best))
            }
            (OpKind::And, _) => map_words(value, |word| guarded(llvm::redux_and(word, mask))),
            (OpKind::Or, _) => map_words(value, |word| guarded(llvm::redux_or(word, mask))),
            (OpKind::Xor, _) => map_words(value, |word| guarded(llvm::redux_xor(word, mask))),
            _ => unreachable_unchecked(),
        }
    }
}
