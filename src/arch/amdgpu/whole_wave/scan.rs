//! Scans of all running lanes: first within each row, then from row to row.

use super::{combine, in_whole_wave, per_lane, prefers_keys, shifted, step};
use crate::arch::amdgpu::dpp::{self, fetch, fetch_or, from_other_row, lane_value};
use crate::arch::amdgpu::{HAS_ROW_SHARE, IS_GFX9};
use crate::number::{Class, Native};
use crate::op::Kind;
use crate::portable::Direction;
use crate::portable::by_words::through_keys;

#[inline(always)]
pub(in crate::arch::amdgpu) fn scan<T: Native>(value: T, kind: Kind, direction: Direction) -> T {
    if prefers_keys::<T>(kind) {
        through_keys(
            value,
            kind,
            #[inline(always)]
            |key| scan_integers(key, kind, direction),
        )
    } else if T::CLASS == Class::Float {
        scan_directly(value, kind, direction)
    } else {
        scan_integers(value, kind, direction)
    }
}

/// DPP supplies only zeros. Flipping the identity's bits gives an unsigned operator that ignores them.
#[inline(always)]
fn scan_integers<T: Native>(value: T, kind: Kind, direction: Direction) -> T {
    let flip = T::identity(kind).to_raw();
    let kind = match kind {
        Kind::Min => Kind::Max,
        Kind::And => Kind::Or,
        other => other,
    };
    let flipped = T::Bits::from_raw(value.to_raw() ^ flip);
    T::from_raw(scan_directly(flipped, kind, direction).to_raw() ^ flip)
}

#[inline(always)]
fn scan_directly<T: Native>(value: T, kind: Kind, direction: Direction) -> T {
    per_lane(in_whole_wave(
        value,
        kind,
        #[inline(always)]
        |value, wave64| match direction {
            Direction::Prefix => prefix(value, kind, wave64).inclusive,
            Direction::Suffix => suffix(value, kind, wave64),
        },
    ))
}

/// The first running lane gets the identity.
#[inline(always)]
pub(in crate::arch::amdgpu) fn exclusive_sum<T: Native>(value: T) -> T {
    per_lane(in_whole_wave(
        value,
        Kind::Add,
        #[inline(always)]
        |value, wave64| prefix(value, Kind::Add, wave64).exclusive,
    ))
}

/// Combines the total of other rows, which `CONTROL` fetches from `source`, into `ROWS` of `scan`.
#[inline(always)]
fn carry<const CONTROL: u32, const ROWS: u32, T: Native>(scan: T, source: T, kind: Kind) -> T {
    // Fetching the identity in the other rows would be shorter, but needs it in a register.
    let total = if CONTROL == dpp::UNMOVED {
        source
    } else {
        fetch::<CONTROL, T>(source)
    };
    fetch_or::<{ dpp::UNMOVED }, ROWS, T>(combine(scan, kind, total), scan)
}

/// Both kinds of prefix scan, of which the optimiser keeps one. `exclusive` is only for sums.
#[derive(Clone, Copy)]
struct Prefix<T> {
    inclusive: T,
    exclusive: T,
}

impl<T: Native> Prefix<T> {
    #[inline(always)]
    fn carry<const CONTROL: u32, const ROWS: u32>(self, source: T, kind: Kind) -> Self {
        Self {
            inclusive: carry::<CONTROL, ROWS, T>(self.inclusive, source, kind),
            exclusive: carry::<CONTROL, ROWS, T>(self.exclusive, source, kind),
        }
    }
}

#[inline(always)]
fn prefix<T: Native>(mut row: T, kind: Kind, wave64: bool) -> Prefix<T> {
    row = step::<{ dpp::FROM_BELOW + 1 }, T>(row, kind);
    row = step::<{ dpp::FROM_BELOW + 2 }, T>(row, kind);
    row = step::<{ dpp::FROM_BELOW + 4 }, T>(row, kind);
    row = step::<{ dpp::FROM_BELOW + 8 }, T>(row, kind);
    let mut scan = Prefix {
        inclusive: row,
        exclusive: shifted::<{ dpp::FROM_BELOW + 1 }, T>(row, kind),
    };
    if IS_GFX9 {
        scan = scan.carry::<{ dpp::FROM_END_OF_PREVIOUS_ROW }, 0b1010>(row, kind);
        return scan.carry::<{ dpp::FROM_LANE_31 }, 0b1100>(scan.inclusive, kind);
    }
    scan = scan.carry::<{ dpp::UNMOVED }, 0b1010>(from_other_row(row, dpp::everywhere(15)), kind);
    if wave64 {
        scan = scan.carry::<{ dpp::UNMOVED }, 0b1100>(lane_value(scan.inclusive, 31), kind);
    }
    scan
}

#[inline(always)]
fn suffix<T: Native>(mut scan: T, kind: Kind, wave64: bool) -> T {
    scan = step::<{ dpp::FROM_ABOVE + 1 }, T>(scan, kind);
    scan = step::<{ dpp::FROM_ABOVE + 2 }, T>(scan, kind);
    scan = step::<{ dpp::FROM_ABOVE + 4 }, T>(scan, kind);
    scan = step::<{ dpp::FROM_ABOVE + 8 }, T>(scan, kind);
    if IS_GFX9 && HAS_ROW_SHARE {
        let next_lane = fetch::<{ dpp::WAVE_FROM_ABOVE }, T>(scan);
        scan = carry::<{ dpp::FROM_LANE + 15 }, 0b0101, T>(scan, next_lane, kind);
    } else if IS_GFX9 {
        scan = carry::<{ dpp::UNMOVED }, 0b0001, T>(scan, lane_value(scan, 16), kind);
        scan = carry::<{ dpp::UNMOVED }, 0b0100, T>(scan, lane_value(scan, 48), kind);
    } else {
        scan = carry::<{ dpp::UNMOVED }, 0b0101, T>(scan, from_other_row(scan, 0), kind);
    }
    if wave64 {
        scan = carry::<{ dpp::UNMOVED }, 0b0011, T>(scan, lane_value(scan, 32), kind);
    }
    scan
}
