//! The choice of method for a built-in operator: the back end's own, the ladder or the tree.

use crate::backend::Backend;
use crate::types::lanes::{Callers, Direction, Fold, Goal};
use crate::types::words::map_words;
use crate::types::{Element, Kind};

impl Fold<Kind> {
    /// # Safety
    /// `callers` is true.
    #[inline(always)]
    pub(crate) unsafe fn run<B: Backend, T: Element>(self, callers: Callers, value: T) -> T {
        // SAFETY: the caller owes the same.
        unsafe {
            B::fold(
                self,
                callers,
                value,
                #[inline(always)]
                |value| self.by_shuffles::<B, T>(callers, value).0,
            )
        }
    }

    /// Also returns the lanes of this one's group, if the callers are named.
    ///
    /// # Safety
    /// `callers` is true.
    #[inline(always)]
    unsafe fn by_shuffles<B: Backend, T: Element>(self, callers: Callers, value: T) -> (T, u64) {
        // SAFETY: the caller owes the same.
        unsafe {
            if const { B::VOTES_ARE_SLOW } {
                self.eagerly::<B, T>(callers, value)
            } else {
                self.by_tree::<B, T>(callers.mask(), value)
            }
        }
    }

    /// The result of the nearest member below, or 0.
    ///
    /// # Safety
    /// The mask contract.
    #[inline(always)]
    unsafe fn of_previous<B: Backend, T: Element>(self, mask: u64, value: T) -> T {
        // SAFETY: the caller owes the mask contract, and any bits are a number.
        unsafe {
            let (result, members) = self.by_shuffles::<B, T>(Callers::Named(mask), value);
            let below = members & B::lanes_below();
            let previous = B::highest_lane(below);
            let fetched = map_words(result, |word| B::read_lane(members, word, previous, 64));
            if below != 0 { fetched } else { T::zeroed() }
        }
    }
}

/// The sum of the members below this lane, in its aligned run of `width` lanes.
///
/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn exclusive_sum<B: Backend, T: Element>(mask: u64, value: T, width: u32) -> T {
    let scan = Fold::new(Kind::Add, Goal::Scan(Direction::Prefix), width);
    // SAFETY: the caller owes the same.
    unsafe {
        if const { !T::FORMAT.is_float() } {
            let inclusive = scan.run::<B, T>(Callers::Named(mask), value);
            return T::from_raw(inclusive.to_raw().wrapping_sub(value.to_raw()));
        }
        // Subtracting a float would round, and make NaN of an infinity.
        B::exclusive_float_sum(
            mask,
            value,
            width,
            #[inline(always)]
            |value| scan.of_previous::<B, T>(mask, value),
        )
    }
}
