//! Scans of a full or a short wave, or of tiles, on DPP: first within each row, then from row to row.
//!
//! Values must be pinned. DPP gives 0 beyond the end of a row, so most operators are first turned
//! into one that ignores 0.

use super::WAVE;
use super::step::{combine, step, sums_in_parts};
use crate::backend::amdgpu::dpp::{self, ODD, quad_perm};
use crate::backend::amdgpu::exchange::{Exchange, each_word, lanes_where, pin};
use crate::backend::amdgpu::family::{
    HAS_ROW_SHARE, HAS_WAVE_DPP, IS_GENERIC, ZERO_FROM_IDLE_LANES, is_wave64,
};
use crate::backend::amdgpu::running::{count_below, lane_id, running};
use crate::types::Format::*;
use crate::types::by_words::{through_keys, wide_sum};
use crate::types::words::zip;
use crate::types::{Element, OpKind};

/// The lanes that each result covers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Span {
    /// The lanes up to this one, in tiles of that width.
    Prefix(u32),
    /// The lanes from this one on. Without [`ZERO_FROM_IDLE_LANES`], the wave must be full.
    Suffix,
    /// The lanes from this one on, in a short wave. This works on every GPU.
    ShortSuffix,
}

#[inline(always)]
pub(super) fn inclusive<T: Element>(lanes: Exchange, value: T, op: OpKind, span: Span) -> T {
    let (is_prefix, width) = match span {
        Span::Prefix(width) => (true, width),
        _ => (false, WAVE),
    };
    match (T::FORMAT, op) {
        _ if width <= 8 && op.is_idempotent() => of_narrow_tiles(lanes, value, op, width),
        (F32 | F64, OpKind::Add) if width != WAVE => prefix(lanes, value, op, width).inclusive,
        (F32 | F64, OpKind::Add) => {
            let positive = lanes_where(!has_sign(value));
            let all_negative = match is_prefix {
                true => (count_below(positive) == 0) & has_sign(value),
                false => positive.wrapping_shr(lane_id()) == 0,
            };
            with_sign_if(all_negative, scan(lanes, value, op, span))
        }
        (F64, OpKind::Min | OpKind::Max) if is_prefix => prefix(lanes, value, op, width).inclusive,
        (F32 | F64, OpKind::Min | OpKind::Max) => through_keys(
            value,
            op,
            false,
            #[inline(always)]
            |key| scan_integers(lanes, key, op, span),
        ),
        _ if sums_in_parts::<T>(op) && width > 8 => T::from_raw(wide_sum(
            value.to_raw(),
            #[inline(always)]
            |word| scan(lanes, word, op, span),
        )),
        _ => scan_integers(lanes, value, op, span),
    }
}

/// The exclusive sum of floats. Lane 0 gets +0.0.
#[inline(always)]
pub(super) fn exclusive_sum<T: Element>(lanes: Exchange, value: T) -> T {
    if HAS_WAVE_DPP {
        let sum = inclusive(lanes, value, OpKind::Add, Span::Prefix(WAVE));
        return lanes.fetch::<{ dpp::WAVE_FROM_BELOW }, T>(sum);
    }
    let all_negative = (count_below(lanes_where(!has_sign(value))) == 0) & (lane_id() != 0);
    with_sign_if(
        all_negative,
        prefix(lanes, value, OpKind::Add, WAVE).exclusive,
    )
}

#[inline(always)]
fn sign<T: Element>() -> u64 {
    1 << (T::FORMAT.bits() - 1)
}

#[inline(always)]
fn has_sign<T: Element>(float: T) -> bool {
    float.to_raw() & sign::<T>() != 0
}

/// DPP fills in +0.0, which changes a sum only if all its terms are -0.0. This restores the sign of such a sum.
#[inline(always)]
fn with_sign_if<T: Element>(all_negative: bool, sum: T) -> T {
    T::from_raw(sum.to_raw() | if all_negative { sign::<T>() } else { 0 })
}

/// Flipping the identity's bits gives an unsigned operator whose identity is 0.
#[inline(always)]
fn scan_integers<T: Element>(lanes: Exchange, value: T, op: OpKind, span: Span) -> T {
    let flip = T::identity(op).to_raw();
    let op = match op {
        OpKind::Min => OpKind::Max,
        OpKind::And => OpKind::Or,
        other => other,
    };
    let flipped = T::NativeBits::from_raw(value.to_raw() ^ flip);
    T::from_raw(scan(lanes, flipped, op, span).to_raw() ^ flip)
}

#[inline(always)]
fn scan<T: Element>(lanes: Exchange, value: T, op: OpKind, span: Span) -> T {
    match span {
        Span::Prefix(width) => prefix(lanes, value, op, width).inclusive,
        Span::Suffix => suffix(lanes, value, op, false),
        Span::ShortSuffix => suffix(lanes, value, op, !ZERO_FROM_IDLE_LANES),
    }
}

/// Combines the total of other rows, which `CONTROL` fetches from `source`, into `ROWS` of `scan`.
#[inline(always)]
fn carry<const CONTROL: u32, const ROWS: u32, T: Element>(
    lanes: Exchange,
    scan: T,
    source: T,
    op: OpKind,
) -> T {
    if matches!(T::FORMAT, U32 | I32) {
        // Only for these operators does LLVM fuse a DPP move that masks off rows. Its source must not be in a
        // scalar register.
        let source = if CONTROL == dpp::UNMOVED {
            pin(source)
        } else {
            source
        };
        return combine!(scan, op, lanes.fetch_in::<CONTROL, ROWS, T>(source));
    }
    let total = match CONTROL {
        dpp::UNMOVED => source,
        _ => lanes.fetch::<CONTROL, T>(source),
    };
    lanes.fetch_or::<{ dpp::UNMOVED }, ROWS, T>(combine!(scan, op, total), scan)
}

/// The inclusive and the exclusive prefix scan. The optimiser removes the one that is not used.
#[derive(Clone, Copy)]
struct Prefix<T> {
    inclusive: T,
    exclusive: T,
}

impl<T: Element> Prefix<T> {
    #[inline(always)]
    fn carry<const CONTROL: u32, const ROWS: u32>(
        self,
        lanes: Exchange,
        source: T,
        op: OpKind,
    ) -> Self {
        Self {
            inclusive: carry::<CONTROL, ROWS, T>(lanes, self.inclusive, source, op),
            exclusive: carry::<CONTROL, ROWS, T>(lanes, self.exclusive, source, op),
        }
    }
}

/// Scans tiles of up to 8 lanes. The operator must be idempotent, because a lane without a source reads itself.
#[inline(always)]
fn of_narrow_tiles<T: Element>(lanes: Exchange, mut scan: T, op: OpKind, width: u32) -> T {
    if width > 1 {
        scan = step::<{ quad_perm([0, 0, 2, 2]) }, T>(lanes, scan, op);
    }
    if width > 2 {
        scan = step::<{ quad_perm([0, 1, 1, 1]) }, T>(lanes, scan, op);
    }
    if width > 4 {
        let last = lanes.fetch::<{ quad_perm([3; 4]) }, T>(scan);
        let below = |last, own| lanes.fetch_in_banks::<{ dpp::FROM_BELOW + 4 }, ODD>(last, own);
        scan = combine!(scan, op, zip(last, scan, below));
    }
    scan
}

/// One step over the distance that `CONTROL` fetches from, for the lane at this `position` of its
/// row or narrow tile.
#[inline(always)]
fn step_up<const CONTROL: u32, T: Element>(
    lanes: Exchange,
    row: T,
    op: OpKind,
    position: u32,
    width: u32,
) -> T {
    let distance = CONTROL - dpp::FROM_BELOW;
    if width <= distance {
        return row;
    }
    if T::FORMAT.is_float() && op != OpKind::Add {
        // 0 is not the identity of these operators, so a lane without a source combines with its own value.
        return row.combine(op, lanes.fetch_or::<CONTROL, { dpp::ALL }, T>(row, row));
    }
    let (fetched, has_source) = (lanes.fetch::<CONTROL, T>(row), position >= distance);
    // A tile narrower than a row must not read from the tile before it. The sign of a -0.0 is restored only
    // for a whole wave.
    let is_taken = has_source
        | if T::FORMAT.is_float() {
            width == WAVE
        } else {
            width >= 16
        };
    if matches!(T::FORMAT, U64 | I64) {
        // LLVM would turn a select between two such results into a branch.
        return combine!(
            row,
            op,
            each_word(fetched, |word| if is_taken { word } else { 0 }),
        );
    }
    let joined = combine!(row, op, fetched);
    if is_taken { joined } else { row }
}

/// No lane reads a higher one, so a short wave needs no special handling.
#[inline(always)]
fn prefix<T: Element>(lanes: Exchange, mut row: T, op: OpKind, width: u32) -> Prefix<T> {
    let position = lane_id() & (width - 1) & 15;
    row = step_up::<{ dpp::FROM_BELOW + 1 }, T>(lanes, row, op, position, width);
    row = step_up::<{ dpp::FROM_BELOW + 2 }, T>(lanes, row, op, position, width);
    row = step_up::<{ dpp::FROM_BELOW + 4 }, T>(lanes, row, op, position, width);
    row = step_up::<{ dpp::FROM_BELOW + 8 }, T>(lanes, row, op, position, width);
    let mut scan = Prefix {
        inclusive: row,
        exclusive: lanes.fetch::<{ dpp::FROM_BELOW + 1 }, T>(row),
    };
    if width <= 16 {
        return scan;
    }
    if HAS_WAVE_DPP {
        scan = scan.carry::<{ dpp::FROM_END_OF_PREVIOUS_ROW }, 0b1010>(lanes, row, op);
        if width != WAVE {
            return scan;
        }
        return scan.carry::<{ dpp::FROM_LANE_31 }, 0b1100>(lanes, scan.inclusive, op);
    }
    if IS_GENERIC {
        scan = scan.carry::<{ dpp::UNMOVED }, 0b0010>(lanes, lanes.value_of(row, 15), op);
        if is_wave64() {
            scan = scan.carry::<{ dpp::UNMOVED }, 0b1000>(lanes, lanes.value_of(row, 47), op);
        }
    } else {
        let even_row = lanes.other_row(row, dpp::everywhere(15));
        scan = scan.carry::<{ dpp::UNMOVED }, 0b1010>(lanes, even_row, op);
    }
    if is_wave64() && width == WAVE {
        let lower_half = lanes.value_of(scan.inclusive, 31);
        scan = scan.carry::<{ dpp::UNMOVED }, 0b1100>(lanes, lower_half, op);
    }
    scan
}

/// One step over the distance that `CONTROL` fetches from. Given how many running lanes are
/// `remaining` from this one on, it takes 0 in place of any lane beyond them.
#[inline(always)]
fn step_down<const CONTROL: u32, T: Element>(
    lanes: Exchange,
    row: T,
    op: OpKind,
    remaining: Option<u32>,
) -> T {
    let is_taken = remaining.is_none_or(|remaining| CONTROL - dpp::FROM_ABOVE < remaining);
    let fetched = lanes.fetch::<CONTROL, T>(row);
    combine!(
        row,
        op,
        each_word(fetched, |word| if is_taken { word } else { 0 }),
    )
}

#[inline(always)]
fn suffix<T: Element>(lanes: Exchange, mut scan: T, op: OpKind, checks_sources: bool) -> T {
    let remaining = checks_sources.then(|| running().count_ones() - lane_id());
    let value_or_zero = |scan, lane: u32| {
        let value = lanes.value_of(scan, lane);
        if running() >> lane & 1 != 0 {
            value
        } else {
            T::zeroed()
        }
    };
    scan = step_down::<{ dpp::FROM_ABOVE + 1 }, T>(lanes, scan, op, remaining);
    scan = step_down::<{ dpp::FROM_ABOVE + 2 }, T>(lanes, scan, op, remaining);
    scan = step_down::<{ dpp::FROM_ABOVE + 4 }, T>(lanes, scan, op, remaining);
    scan = step_down::<{ dpp::FROM_ABOVE + 8 }, T>(lanes, scan, op, remaining);
    if HAS_WAVE_DPP && HAS_ROW_SHARE && !checks_sources {
        let next_lane = lanes.fetch::<{ dpp::WAVE_FROM_ABOVE }, T>(scan);
        scan = carry::<{ dpp::FROM_LANE + 15 }, 0b0101, T>(lanes, scan, next_lane, op);
    } else if HAS_WAVE_DPP || IS_GENERIC {
        scan = carry::<{ dpp::UNMOVED }, 0b0001, T>(lanes, scan, value_or_zero(scan, 16), op);
        if is_wave64() {
            scan = carry::<{ dpp::UNMOVED }, 0b0100, T>(lanes, scan, value_or_zero(scan, 48), op);
        }
    } else {
        scan = carry::<{ dpp::UNMOVED }, 0b0101, T>(lanes, scan, lanes.other_row(scan, 0), op);
    }
    if is_wave64() {
        scan = carry::<{ dpp::UNMOVED }, 0b0011, T>(lanes, scan, value_or_zero(scan, 32), op);
    }
    scan
}
