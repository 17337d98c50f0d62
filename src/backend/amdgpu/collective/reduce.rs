//! Reductions on DPP. The values must already be [pinned](crate::backend::amdgpu::exchange::pin).

use super::WAVE;
use super::scan::{self, Span};
use super::step::{combine, step, sums_in_parts};
use crate::backend::amdgpu::dpp;
use crate::backend::amdgpu::exchange::{Exchange, exchange};
use crate::backend::amdgpu::family::{
    HAS_PERMLANE64, HAS_WAVE_DPP, IS_GENERIC, ZERO_FROM_IDLE_LANES, is_wave64,
};
use crate::backend::amdgpu::running::{lane_id, running};
use crate::types::Format::*;
use crate::types::by_words::{extreme, through_keys, wide_sum};
use crate::types::{Element, OpKind};

/// Reduces each aligned group of `width` lanes. The result is undefined in a group that has an inactive lane.
#[inline(always)]
pub(super) fn of_whole_groups<T: Element>(value: T, op: OpKind, width: u32) -> T {
    exchange(
        #[inline(always)]
        |lanes| match (op, T::FORMAT) {
            // DPP fuses into the integer forms, whereas floats are canonicalised at each step.
            (OpKind::Min | OpKind::Max, F32) => through_keys(
                value,
                op,
                false,
                #[inline(always)]
                |key| total(lanes, key, op, width),
            ),
            (OpKind::Min | OpKind::Max, U32 | I32 | U64 | I64) => extreme(
                value,
                op,
                #[inline(always)]
                |word, is_signed| match is_signed {
                    true => total(lanes, word as i32, op, width) as u32,
                    false => total(lanes, word, op, width),
                },
            ),
            _ if sums_in_parts::<T>(op) => T::from_raw(wide_sum(
                value.to_raw(),
                #[inline(always)]
                |word| total(lanes, word, op, width),
            )),
            _ => total(lanes, value, op, width),
        },
    )
}

/// Reduces a short wave by taking the last result of a scan. A float sum needs the suffix scan, which adds in
/// the order of the pairwise tree. On gfx9 each step of that scan must check that its source lane is active,
/// so other operators take the prefix scan there.
#[inline(always)]
pub(super) fn of_short_wave<T: Element>(value: T, op: OpKind) -> T {
    let (span, end) = match ZERO_FROM_IDLE_LANES || T::FORMAT.is_float() && op == OpKind::Add {
        true => (Span::ShortSuffix, 0),
        false => (Span::Prefix(WAVE), running().count_ones() - 1),
    };
    exchange(
        #[inline(always)]
        |lanes| lanes.value_of(scan::inclusive(lanes, value, op, span), end),
    )
}

/// Each step combines neighbouring groups of lanes, which gives the order of the pairwise tree.
#[inline(always)]
fn total<T: Element>(lanes: Exchange, mut total: T, op: OpKind, width: u32) -> T {
    if width > 1 {
        total = step::<{ dpp::XOR_1 }, T>(lanes, total, op);
    }
    if width > 2 {
        total = step::<{ dpp::XOR_2 }, T>(lanes, total, op);
    }
    if width > 4 {
        total = step::<{ dpp::XOR_7 }, T>(lanes, total, op);
    }
    if width > 8 {
        total = step::<{ dpp::XOR_15 }, T>(lanes, total, op);
    }
    if width > 16 {
        total = across_rows(lanes, total, op, width == WAVE);
    }
    total
}

/// Combines the totals of the rows within each 32 lanes or, with `is_whole`, of the whole wave.
#[inline(always)]
fn across_rows<T: Element>(lanes: Exchange, mut total: T, op: OpKind, is_whole: bool) -> T {
    let by_half = |lower, upper| if lane_id() < 32 { lower } else { upper };
    if HAS_WAVE_DPP {
        // Only the last row ends up right, and it is the one that is read.
        total = step::<{ dpp::FROM_END_OF_PREVIOUS_ROW }, T>(lanes, total, op);
        if !is_whole {
            return by_half(lanes.value_of(total, 31), lanes.value_of(total, 63));
        }
        total = step::<{ dpp::FROM_LANE_31 }, T>(lanes, total, op);
        return lanes.value_of(total, 63);
    }
    if IS_GENERIC {
        let half = |start| {
            combine!(
                lanes.value_of(total, start),
                op,
                lanes.value_of(total, start + 16),
            )
        };
        return match (is_wave64(), is_whole) {
            (false, _) => half(0),
            (true, true) => combine!(half(0), op, half(32)),
            (true, false) => by_half(half(0), half(32)),
        };
    }
    total = combine!(total, op, lanes.other_row(total, 0));
    match (is_wave64() && is_whole, HAS_PERMLANE64) {
        (false, _) => total,
        (true, true) => combine!(total, op, lanes.other_half(total)),
        (true, false) => combine!(lanes.value_of(total, 0), op, lanes.value_of(total, 32)),
    }
}
