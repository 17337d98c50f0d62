//! Which lanes hold the same bits.

use crate::backend::Backend;
use crate::types::Element;
use crate::types::words::map_words;

/// The portable algorithm takes one round for each distinct value.
///
/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn any<B: Backend, T: Element>(mask: u64, value: T) -> u64 {
    // SAFETY: all lanes of `mask` call, by the mask contract, and all members stay in the loop to its end.
    unsafe {
        B::match_any(
            mask,
            value,
            #[inline(always)]
            |value| {
                let (mut unmatched, mut matches) = (B::ballot(mask, true), 0);
                while unmatched != 0 {
                    let is_same =
                        of_first::<B, T>(mask, value, unmatched).to_raw() == value.to_raw();
                    let same = B::ballot(mask, is_same);
                    matches = if is_same { same } else { matches };
                    unmatched ^= same;
                }
                matches
            },
        )
    }
}

/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn all<B: Backend, T: Element>(mask: u64, value: T) -> u64 {
    // SAFETY: all lanes of `mask` call, by the mask contract.
    unsafe {
        B::match_all(
            mask,
            value,
            #[inline(always)]
            |value| {
                let members = B::ballot(mask, true);
                let first = of_first::<B, T>(mask, value, members);
                let differs = B::any(mask, first.to_raw() != value.to_raw());
                if differs { 0 } else { members }
            },
        )
    }
}

/// The value of the lowest of `lanes`.
///
/// # Safety
/// The mask contract.
#[inline(always)]
unsafe fn of_first<B: Backend, T: Element>(mask: u64, value: T, lanes: u64) -> T {
    // SAFETY: all lanes of `mask` call, by the mask contract, and any bits are a valid number.
    unsafe {
        map_words(value, |word| {
            B::read_lane(mask, word, B::lowest_lane(lanes), 64)
        })
    }
}
