//! Reductions and scans within each aligned run of `width` lanes, a power of two up to the wave's size.
//!
//! The back end's own method comes first. Where it declines, the ladder or the tree does the work.

use bytemuck::NoUninit;

use super::step::{Fold, Goal};
use crate::backend::Backend;
use crate::types::lanes::{Callers, Direction, Members};
use crate::types::words::map_words;
use crate::types::{Element, Kind};

/// # Safety
/// `callers` is true.
#[inline(always)]
pub(crate) unsafe fn reduce<B: Backend, T: Element>(
    callers: Callers,
    value: T,
    kind: Kind,
    width: u32,
) -> T {
    // SAFETY: the caller owes the same.
    unsafe {
        B::reduce(
            callers,
            value,
            kind,
            width,
            #[inline(always)]
            |value| by_shuffles::<B, T>(Fold::new(kind, Goal::Total, width), callers, value).0,
        )
    }
}

/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn reduce_with<B: Backend, T: NoUninit>(
    mask: u64,
    value: T,
    combine: impl Fn(T, T) -> T,
    width: u32,
) -> T {
    // SAFETY: the caller owes the same.
    unsafe { Fold::new(&combine, Goal::Total, width).by_tree::<B, T>(mask, value) }.0
}

/// # Safety
/// `callers` is true.
#[inline(always)]
pub(crate) unsafe fn scan<B: Backend, T: Element>(
    callers: Callers,
    value: T,
    kind: Kind,
    from: Direction,
    width: u32,
) -> T {
    // SAFETY: the caller owes the same.
    unsafe {
        B::scan(
            callers,
            value,
            kind,
            from,
            width,
            #[inline(always)]
            |value| by_shuffles::<B, T>(Fold::new(kind, Goal::Scan(from), width), callers, value).0,
        )
    }
}

/// The sum of the members below this lane.
///
/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn exclusive_sum<B: Backend, T: Element>(mask: u64, value: T, width: u32) -> T {
    let (callers, from) = (Callers::Named(mask), Direction::Prefix);
    // SAFETY: the caller owes the mask contract, and any bits are a number.
    unsafe {
        if const { !T::FORMAT.is_float() }
            && let Some(sum) =
                scan::<B, T>(callers, value, Kind::Add, from, width).without(Kind::Add, value)
        {
            return sum;
        }
        B::exclusive_float_sum(
            mask,
            value,
            width,
            #[inline(always)]
            |value| {
                let scan = Fold::new(Kind::Add, Goal::Scan(from), width);
                let (inclusive, members) = by_shuffles::<B, T>(scan, callers, value);
                let below = members.mask & B::lanes_below();
                let previous = B::highest_lane(below);
                let sum = map_words(inclusive, |word| {
                    B::read_lane(members.callers, word, previous, 64)
                });
                if below != 0 { sum } else { T::zeroed() }
            },
        )
    }
}

/// Also returns this lane's group, if the callers are named.
///
/// # Safety
/// `callers` is true.
#[inline(always)]
unsafe fn by_shuffles<B: Backend, T: Element>(
    fold: Fold<Kind>,
    callers: Callers,
    value: T,
) -> (T, Members) {
    // SAFETY: the caller owes the same.
    unsafe {
        if const { B::VOTES_ARE_SLOW }
            || const { B::TILES_TAKE_LADDER } && matches!(callers, Callers::All { is_full: true })
        {
            fold.eagerly::<B, T>(callers, value)
        } else {
            fold.by_tree::<B, T>(callers.mask(), value)
        }
    }
}
