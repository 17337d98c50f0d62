//! Reductions and scans on DPP, for a full or a short wave, and for tiles. They decline any other lanes.
//!
//! DPP passes partial results from lane to lane, so it cannot get past a lane that is not running.
//! Whole-wave mode would lend it those lanes, but LLVM then shares their registers with the caller's
//! live values.
//!
//! Each function works as if the wave were full and starts again if it is not. An `else` would cost
//! the usual case several instructions of control flow.

mod reduce;
mod scan;
mod step;

use core::hint::cold_path;

use self::scan::Span;
use super::exchange::{exchange, pin};
use super::family::{ZERO_FROM_IDLE_LANES, num_lanes};
use super::running::{is_one_group, running};
use crate::types::Format::*;
use crate::types::lanes::{self, Callers, Direction};
use crate::types::{Element, Kind};

/// The width that stands for the whole wave, so that no test of it waits for the wave's size to fold.
const WAVE: u32 = 64;

#[inline(always)]
fn or_wave(width: u32) -> u32 {
    if width == num_lanes() { WAVE } else { width }
}

/// What is not listed here takes the tree.
#[inline(always)]
fn supports<T: Element>(callers: Callers, kind: Kind, width: u32) -> bool {
    use Kind::*;
    (width == num_lanes() || matches!(callers, Callers::All { is_full: true }))
        && matches!(kind, Add | Min | Max | And | Or | Xor)
        && matches!(T::FORMAT, U32 | I32 | F32 | U64 | I64 | F64)
}

/// Whether every lane of the wave is running, and all are one group. The lanes agree on that without
/// a vote: if one's mask names them all, all have passed that mask.
#[inline(always)]
fn is_full(callers: Callers) -> bool {
    match callers {
        Callers::Named(mask) => mask & running() == lanes::first(num_lanes()),
        Callers::All { is_full } => is_full,
    }
}

/// Whether the running lanes are one group, from lane 0 up without a gap.
#[inline(always)]
fn is_short(callers: Callers) -> bool {
    let Callers::Named(mask) = callers else {
        return true;
    };
    let running = running();
    is_one_group(mask) & (running & running.wrapping_add(1) == 0)
}

#[inline(always)]
pub(super) fn reduce<T: Element>(
    callers: Callers,
    mut value: T,
    kind: Kind,
    width: u32,
    decline: impl FnOnce(T) -> T,
) -> T {
    if supports::<T>(callers, kind, width) {
        value = pin(value);
        let total = reduce::of_whole_runs(value, kind, or_wave(width));
        if is_full(callers) {
            return total;
        }
        cold_path();
        if is_short(callers) {
            return reduce::of_short_wave(value, kind);
        }
    }
    decline(value)
}

#[inline(always)]
pub(super) fn scan<T: Element>(
    callers: Callers,
    mut value: T,
    kind: Kind,
    from: Direction,
    width: u32,
    decline: impl FnOnce(T) -> T,
) -> T {
    if supports::<T>(callers, kind, width) && (width == num_lanes() || from == Direction::Prefix) {
        value = pin(value);
        let over = {
            #[inline(always)]
            move |span| {
                exchange(
                    #[inline(always)]
                    |lanes| scan::inclusive(lanes, value, kind, span),
                )
            }
        };
        let scanned = over(match from {
            Direction::Prefix => Span::Prefix(or_wave(width)),
            Direction::Suffix => Span::Suffix,
        });
        if from == Direction::Suffix && !ZERO_FROM_IDLE_LANES {
            if is_full(callers) {
                return scanned;
            }
            cold_path();
            if is_short(callers) {
                return over(Span::ShortSuffix);
            }
        } else if matches!(callers, Callers::All { .. }) || has_no_gaps(callers) {
            return scanned;
        }
    }
    decline(value)
}

#[inline(always)]
pub(super) fn exclusive_sum<T: Element>(
    mask: u64,
    mut value: T,
    width: u32,
    decline: impl FnOnce(T) -> T,
) -> T {
    if supports::<T>(Callers::Named(mask), Kind::Add, width) {
        value = pin(value);
        let sum = exchange(
            #[inline(always)]
            |lanes| scan::exclusive_sum(lanes, value),
        );
        if has_no_gaps(Callers::Named(mask)) {
            return sum;
        }
    }
    decline(value)
}

/// [`is_short`], which a full wave is too, but quicker for that.
#[inline(always)]
fn has_no_gaps(callers: Callers) -> bool {
    is_full(callers) || {
        cold_path();
        is_short(callers)
    }
}
