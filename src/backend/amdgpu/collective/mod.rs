//! Reductions and scans on DPP, for a full or a short wave, and for tiles. They decline every other set of lanes.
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
use crate::types::lanes::{self, Direction, Participants};
use crate::types::{Element, OpKind};

/// The width that means the whole wave. Unlike the wave size, it is a constant already when the library is
/// compiled.
const WAVE: u32 = 64;

#[inline(always)]
fn or_wave(width: u32) -> u32 {
    if width == num_lanes() { WAVE } else { width }
}

/// Everything else falls back to the portable tree.
#[inline(always)]
fn supports<T: Element>(participants: Participants, op: OpKind, width: u32) -> bool {
    use OpKind::*;
    (width == num_lanes() || matches!(participants, Participants::All { is_full: true }))
        && matches!(op, Add | Min | Max | And | Or | Xor)
        && matches!(T::FORMAT, U32 | I32 | F32 | U64 | I64 | F64)
}

/// Whether every lane of the wave is running, and all are one group. The lanes agree on the answer without a
/// ballot: if one lane's mask names them all, the mask contract makes all pass that mask.
#[inline(always)]
fn is_full(participants: Participants) -> bool {
    match participants {
        Participants::Named(mask) => mask & running() == lanes::first(num_lanes()),
        Participants::All { is_full } => is_full,
    }
}

/// Whether the running lanes are one group, from lane 0 up without a gap.
#[inline(always)]
fn is_short(participants: Participants) -> bool {
    let Participants::Named(mask) = participants else {
        return true;
    };
    let running = running();
    is_one_group(mask) & (running & running.wrapping_add(1) == 0)
}

#[inline(always)]
pub(super) fn reduce<T: Element>(
    participants: Participants,
    mut value: T,
    op: OpKind,
    width: u32,
    fallback: impl FnOnce(T) -> T,
) -> T {
    if supports::<T>(participants, op, width) {
        value = pin(value);
        let total = reduce::of_whole_groups(value, op, or_wave(width));
        if is_full(participants) {
            return total;
        }
        cold_path();
        if is_short(participants) {
            return reduce::of_short_wave(value, op);
        }
    }
    fallback(value)
}

#[inline(always)]
pub(super) fn scan<T: Element>(
    participants: Participants,
    mut value: T,
    op: OpKind,
    from: Direction,
    width: u32,
    fallback: impl FnOnce(T) -> T,
) -> T {
    if supports::<T>(participants, op, width) && (width == num_lanes() || from == Direction::Prefix)
    {
        value = pin(value);
        let over = {
            #[inline(always)]
            move |span| {
                exchange(
                    #[inline(always)]
                    |lanes| scan::inclusive(lanes, value, op, span),
                )
            }
        };
        let scanned = over(match from {
            Direction::Prefix => Span::Prefix(or_wave(width)),
            Direction::Suffix => Span::Suffix,
        });
        if from == Direction::Suffix && !ZERO_FROM_IDLE_LANES {
            if is_full(participants) {
                return scanned;
            }
            cold_path();
            if is_short(participants) {
                return over(Span::ShortSuffix);
            }
        } else if matches!(participants, Participants::All { .. }) || has_no_gaps(participants) {
            return scanned;
        }
    }
    fallback(value)
}

#[inline(always)]
pub(super) fn exclusive_sum<T: Element>(
    mask: u64,
    mut value: T,
    width: u32,
    fallback: impl FnOnce(T) -> T,
) -> T {
    if supports::<T>(Participants::Named(mask), OpKind::Add, width) {
        value = pin(value);
        let sum = exchange(
            #[inline(always)]
            |lanes| scan::exclusive_sum(lanes, value),
        );
        if has_no_gaps(Participants::Named(mask)) {
            return sum;
        }
    }
    fallback(value)
}

/// The same answer as [`is_short`], which also holds for a full wave, but quicker in that usual case.
#[inline(always)]
fn has_no_gaps(participants: Participants) -> bool {
    is_full(participants) || {
        cold_path();
        is_short(participants)
    }
}
