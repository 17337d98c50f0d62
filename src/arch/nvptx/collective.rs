//! Reductions and scans: `redux.sync` where it applies, else shuffles.

use super::{UP_TO_LAST_LANE, ballot, lane_id, llvm};
use crate::number::{Class, Native};
use crate::op::Kind;
use crate::portable::{self, Direction, by_words};
use crate::words::map_words;

const HAS_REDUX: bool = cfg!(gpu_family = "sm80");
const FULL: u32 = !0;

#[inline(always)]
unsafe fn redux(mask: u32, word: u32, kind: Kind, class: Class) -> u32 {
    // SAFETY: the caller owes the mask contract.
    unsafe {
        match (kind, class) {
            (Kind::Add, _) => llvm::redux_add(word, mask),
            (Kind::And, _) => llvm::redux_and(word, mask),
            (Kind::Or, _) => llvm::redux_or(word, mask),
            (Kind::Xor, _) => llvm::redux_xor(word, mask),
            (Kind::Min, Class::Signed) => llvm::redux_min(word, mask),
            (Kind::Max, Class::Signed) => llvm::redux_max(word, mask),
            (Kind::Min, _) => llvm::redux_umin(word, mask),
            (Kind::Max, _) => llvm::redux_umax(word, mask),
        }
    }
}

#[inline(always)]
unsafe fn reduce_by_redux<T: Native>(mask: u32, value: T, kind: Kind) -> T {
    // SAFETY: the caller owes the mask contract, and any bits are a number.
    unsafe {
        let reduce = |word, kind, class| redux(mask, word, kind, class);
        match kind {
            Kind::Min | Kind::Max if T::CLASS == Class::Float => {
                by_words::through_keys(value, kind, |key| by_words::extreme(key, Kind::Max, reduce))
            }
            Kind::Min | Kind::Max => by_words::extreme(value, kind, reduce),
            Kind::Add if T::IS_WIDE => {
                let sum = |word| reduce(word, kind, T::CLASS);
                T::from_raw(by_words::wide_sum(value.to_raw(), sum))
            }
            _ => map_words(value, |word| reduce(word, kind, T::CLASS)),
        }
    }
}

/// Gives `full()` if all 32 lanes take part, else `partial(members)`.
///
/// Even a full mask may name lanes that have exited, which only a vote can tell. So that nothing
/// waits for the vote, `full` runs first, on junk if need be.
#[inline(always)]
unsafe fn full_or_partial<T>(mask: u64, full: impl Fn() -> T, partial: impl Fn(u64) -> T) -> T {
    let members;
    if mask as u32 == FULL {
        // SAFETY: the caller owes the mask contract.
        members = unsafe { ballot(FULL.into(), true) };
        let result = full();
        if members == FULL.into() {
            return result;
        }
        core::hint::cold_path();
    } else {
        // SAFETY: as above.
        members = unsafe { ballot(mask, true) };
    }
    partial(members)
}

#[inline(always)]
pub(crate) unsafe fn reduce<T: Native>(mask: u64, value: T, kind: Kind) -> T {
    // SAFETY: the caller owes the mask contract, and any bits are a number.
    unsafe {
        if HAS_REDUX && (T::CLASS != Class::Float || kind != Kind::Add) {
            return reduce_by_redux(mask as u32, value, kind);
        }
        let butterfly = || {
            (0..5).fold(value, |total, level| {
                let fetch = |word| llvm::shfl_bfly(FULL, word, 1 << level, UP_TO_LAST_LANE);
                total.combine(kind, map_words(total, fetch))
            })
        };
        full_or_partial(mask, butterfly, |members| {
            portable::reduce(members, value, kind)
        })
    }
}

/// The value of the lane `distance` nearer to where the scan starts, and whether there is one.
#[inline(always)]
unsafe fn earlier<T: Native>(value: T, distance: u32, direction: Direction) -> (T, bool) {
    // SAFETY: all lanes call, and any bits are a number.
    unsafe {
        match direction {
            Direction::Prefix => {
                let fetch = |word| llvm::shfl_up(FULL, word, distance, 0);
                (map_words(value, fetch), lane_id() >= distance)
            }
            Direction::Suffix => {
                let fetch = |word| llvm::shfl_down(FULL, word, distance, UP_TO_LAST_LANE);
                (map_words(value, fetch), lane_id() < 32 - distance)
            }
        }
    }
}

#[inline(always)]
unsafe fn scan_full<T: Native>(value: T, kind: Kind, direction: Direction) -> T {
    (0..5).fold(value, |scanned, level| {
        // SAFETY: all lanes call.
        let (other, exists) = unsafe { earlier(scanned, 1 << level, direction) };
        let combined = scanned.combine(kind, other);
        // A lane without a source fetches its own value, which changes only sums and xors.
        if exists || !matches!(kind, Kind::Add | Kind::Xor) {
            combined
        } else {
            scanned
        }
    })
}

#[inline(always)]
pub(crate) unsafe fn scan<T: Native>(mask: u64, value: T, kind: Kind, direction: Direction) -> T {
    // SAFETY: the caller owes the mask contract.
    unsafe {
        let partial = |members| portable::scan(members, value, kind, direction);
        full_or_partial(mask, || scan_full(value, kind, direction), partial)
    }
}

#[inline(always)]
pub(crate) unsafe fn exclusive_sum<T: Native>(mask: u64, value: T) -> T {
    // SAFETY: the caller owes the mask contract.
    unsafe {
        let full = || {
            let inclusive = scan_full(value, Kind::Add, Direction::Prefix);
            let (sum, exists) = earlier(inclusive, 1, Direction::Prefix);
            if exists { sum } else { T::zeroed() }
        };
        full_or_partial(mask, full, |members| {
            portable::exclusive_sum(members, value)
        })
    }
}
