//! Reductions on `redux.sync`.

use core::hint::unreachable_unchecked;

use super::guards::in_use;
use super::llvm;
use crate::backend::gpu::is_constant;
use crate::types::Format::*;
use crate::types::by_words::{extreme, through_keys, wide_sum};
use crate::types::words::map_words;
use crate::types::{Element, Kind};

#[inline(always)]
pub(super) fn supports<T: Element>(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Min | Max | And | Or | Xor) || kind == Add && !T::FORMAT.is_float()
}

/// Declines small groups that call at once, since at this instruction they would take turns.
///
/// # Safety
/// The mask contract, on a GPU that has the instruction, for what it [`supports`].
#[inline(always)]
pub(super) unsafe fn reduce<T: Element>(
    mask: u32,
    value: T,
    kind: Kind,
    decline: impl FnOnce(T) -> T,
) -> T {
    // SAFETY: the caller owes the same. A group's lanes all go one way: if any finds that the running
    // lanes are just its group, they have all voted.
    unsafe {
        // Groups this large take at most two turns, and need no vote.
        if is_constant(mask) || mask.count_ones() >= 16 {
            return of_group(mask, value, kind);
        }
        let running = llvm::activemask();
        match llvm::vote_any(running, mask != running) {
            false => of_group(running, value, kind),
            true => decline(value),
        }
    }
}

/// # Safety
/// As for [`reduce`].
#[inline(always)]
unsafe fn of_group<T: Element>(mask: u32, value: T, kind: Kind) -> T {
    // SAFETY: the caller owes the same, and any bits are a number.
    unsafe {
        let guarded = |result| in_use(mask, result);
        let sum = |word| guarded(llvm::redux_add(word, mask));
        let best = |word, is_signed| {
            guarded(match (kind == Kind::Min, is_signed) {
                (true, true) => llvm::redux_min(word, mask),
                (true, false) => llvm::redux_umin(word, mask),
                (false, true) => llvm::redux_max(word, mask),
                (false, false) => llvm::redux_umax(word, mask),
            })
        };
        match (kind, T::FORMAT) {
            (Kind::Add, U32 | I32) => map_words(value, sum),
            (Kind::Add, U64 | I64) => T::from_raw(wide_sum(value.to_raw(), sum)),
            (Kind::Min | Kind::Max, U32 | I32 | U64 | I64) => extreme(value, kind, best),
            (Kind::Min | Kind::Max, F32 | F64) => {
                through_keys(value, kind, true, |key| extreme(key, kind, best))
            }
            (Kind::And, _) => map_words(value, |word| guarded(llvm::redux_and(word, mask))),
            (Kind::Or, _) => map_words(value, |word| guarded(llvm::redux_or(word, mask))),
            (Kind::Xor, _) => map_words(value, |word| guarded(llvm::redux_xor(word, mask))),
            _ => unreachable_unchecked(),
        }
    }
}
