//! Which lanes hold the same bits.

use crate::backend::Backend;
use crate::types::Element;
use crate::types::words::map_words;

/// One round for each distinct value, unless the back end knows better.
///
/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn any<B: Backend, T: Element>(mask: u64, value: T) -> u64 {
    // SAFETY: the caller owes the mask contract, and all members stay in the loop to its end.
    unsafe {
        if let Some(matches) = B::match_any(mask, value) {
            return matches;
        }
        let (mut unmatched, mut matches) = (B::ballot(mask, true), 0);
        while unmatched != 0 {
            let is_same = of_first::<B, T>(mask, value, unmatched).to_raw() == value.to_raw();
            let same = B::ballot(mask, is_same);
            matches = if is_same { same } else { matches };
            unmatched ^= same;
        }
        matches
    }
}

/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn all<B: Backend, T: Element>(mask: u64, value: T) -> u64 {
    // SAFETY: the caller owes the mask contract.
    unsafe {
        if let Some(matches) = B::match_all(mask, value) {
            return matches;
        }
        let members = B::ballot(mask, true);
        let first = of_first::<B, T>(mask, value, members);
        let differs = B::any(mask, first.to_raw() != value.to_raw());
        if differs { 0 } else { members }
    }
}

/// The value of the lowest of `lanes`.
///
/// # Safety
/// The mask contract.
#[inline(always)]
unsafe fn of_first<B: Backend, T: Element>(mask: u64, value: T, lanes: u64) -> T {
    // SAFETY: the caller owes the mask contract, and any bits are a number.
    unsafe {
        map_words(value, |word| {
            B::read_lane(mask, word, B::lowest_lane(lanes), 64)
        })
    }
}
