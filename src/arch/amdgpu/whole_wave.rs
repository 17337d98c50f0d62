//! Reductions and scans of all running lanes, on DPP. Their values must come from [`per_lane`].
//!
//! DPP passes partial results from lane to lane, so it needs every lane. In whole-wave mode (WWM)
//! the lanes that are not running join in, holding the identity. LLVM puts everything that feeds
//! `strict.wwm` into that mode, so between entering and leaving there must be:
//!
//! - no branch and no call;
//! - no value from outside but through `enter`;
//! - no constant in a vector register. LLVM shares it with the caller's equal constants, and then
//!   either leaves it unset in idle lanes or overwrites their live values.

use super::dpp::{self, ALL, fetch, fetch_or, from_other_row, lane_value};
use super::{HAS_PERMLANE64, HAS_ROW_SHARE, IS_GFX9, is_wave64, llvm};
use crate::number::{Class, Native};
use crate::op::Kind;
use crate::portable::Direction;
use crate::portable::by_words::{extreme, through_keys};
use crate::words::{join, split, zip};

/// Hides `value` from the optimiser at no cost. Two things need that:
///
/// - What goes in. Before LLVM 23, a value that is the same in all running lanes is taken to stay
///   so when the other lanes join.
/// - What comes out. LLVM would move the last operation into a later branch, away from its DPP move.
#[inline(always)]
pub(super) fn per_lane<T: Native>(value: T) -> T {
    dpp::map(value, |word| llvm::gpuintrin_per_lane(word))
}

/// `value`, which must derive from [`per_lane`], in the running lanes and `absent` in the others.
#[inline(always)]
pub(super) fn enter<T: Native>(value: T, absent: T) -> T {
    if IS_GFX9 && T::CLASS == Class::Float && absent.negated().to_raw() == 0 {
        // The same flip as below, but one that the first addition can take over.
        return zip(value.negated(), T::zeroed(), |word, zero| {
            llvm::set_inactive(word, zero)
        })
        .negated();
    }
    zip(value, absent, |word, absent| {
        let flip = needs_register(absent);
        llvm::set_inactive(word ^ flip, absent ^ flip) ^ flip
    })
}

/// `word` if `set.inactive` could not take it as an immediate, else 0. Flipping those bits before
/// and after makes it 0.
#[inline(always)]
fn needs_register(word: u32) -> u32 {
    if IS_GFX9 && word != !0 { word } else { 0 }
}

#[inline(always)]
pub(super) fn leave<T: Native>(value: T) -> T {
    dpp::map(value, |word| llvm::strict_wwm(word))
}

/// Runs `steps` in whole-wave mode, telling it whether the wave has 64 lanes.
#[inline(always)]
fn in_whole_wave<T: Native>(value: T, kind: Kind, steps: impl Fn(T, bool) -> T) -> T {
    // The branch is outside, because without the optimiser it remains one.
    let absent = T::identity(kind);
    if is_wave64() {
        leave(steps(enter(value, absent), true))
    } else {
        leave(steps(enter(value, absent), false))
    }
}

/// Combines wide integers word by word. Left to itself, LLVM would take three additions for a sum,
/// and copy registers to pair them up for a choice.
#[inline(always)]
fn combine<T: Native>(left: T, kind: Kind, right: T) -> T {
    let (left_bits, right_bits) = (left.to_raw(), right.to_raw());
    match (kind, T::CLASS) {
        _ if !T::IS_WIDE => left.combine(kind, right),
        (Kind::Add, Class::Signed | Class::Unsigned) => {
            let (left, right) = (split(left_bits), split(right_bits));
            let (low, carry) = left.0.overflowing_add(right.0);
            let high = left.1.wrapping_add(right.1).wrapping_add(carry.into());
            T::from_raw(join(low, high))
        }
        (Kind::Max, Class::Unsigned) => {
            let is_left = left_bits > right_bits;
            zip(
                left,
                right,
                |left, right| if is_left { left } else { right },
            )
        }
        _ => left.combine(kind, right),
    }
}

/// DPP fuses into 32-bit integer `Min` and `Max`, but not into those of floats, which would also
/// canonicalise their operands at each step.
#[inline(always)]
fn prefers_keys<T: Native>(kind: Kind) -> bool {
    matches!(kind, Kind::Min | Kind::Max) && T::CLASS == Class::Float && !T::IS_WIDE
}

#[inline(always)]
pub(super) fn reduce<T: Native>(value: T, kind: Kind) -> T {
    if prefers_keys::<T>(kind) {
        through_keys(value, kind, |key| reduce_directly(key, kind))
    } else {
        reduce_directly(value, kind)
    }
}

#[inline(always)]
fn reduce_directly<T: Native>(value: T, kind: Kind) -> T {
    let result = in_whole_wave(
        value,
        kind,
        #[inline(always)]
        |value, wave64| match kind {
            Kind::Min | Kind::Max if T::CLASS != Class::Float => extreme(
                value,
                kind,
                #[inline(always)]
                |word, kind, class| match class {
                    Class::Signed => total(word as i32, kind, wave64) as u32,
                    _ => total(word, kind, wave64),
                },
            ),
            _ => total(value, kind, wave64),
        },
    );
    // On gfx9 the result stays in a scalar register.
    if IS_GFX9 { result } else { per_lane(result) }
}

/// Each step joins neighbouring runs of lanes, which makes this the pairwise tree.
#[inline(always)]
fn total<T: Native>(mut total: T, kind: Kind, wave64: bool) -> T {
    total = if IS_GFX9 && kind == Kind::Add {
        // For floats this fetches the negated value, which `enter` has at hand.
        step::<{ dpp::XOR_1 }, T>(total, kind)
    } else {
        combine(total, kind, fetch::<{ dpp::XOR_1 }, T>(total))
    };
    total = combine(total, kind, fetch::<{ dpp::XOR_2 }, T>(total));
    total = combine(total, kind, fetch::<{ dpp::XOR_7 }, T>(total));
    total = combine(total, kind, fetch::<{ dpp::XOR_15 }, T>(total));
    if IS_GFX9 {
        // Only the last row ends up right, and it is the one that is read.
        total = combine(
            total,
            kind,
            fetch::<{ dpp::FROM_END_OF_PREVIOUS_ROW }, T>(total),
        );
        total = combine(total, kind, fetch::<{ dpp::FROM_LANE_31 }, T>(total));
        return lane_value(total, 63);
    }
    total = combine(total, kind, from_other_row(total, 0));
    match (wave64, HAS_PERMLANE64) {
        (false, _) => total,
        (true, true) => combine(total, kind, dpp::map(total, |word| llvm::permlane64(word))),
        (true, false) => combine(lane_value(total, 0), kind, lane_value(total, 32)),
    }
}

#[inline(always)]
pub(super) fn scan<T: Native>(value: T, kind: Kind, direction: Direction) -> T {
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
pub(super) fn exclusive_sum<T: Native>(value: T) -> T {
    per_lane(in_whole_wave(
        value,
        Kind::Add,
        #[inline(always)]
        |value, wave64| prefix(value, Kind::Add, wave64).exclusive,
    ))
}

/// What `CONTROL` fetches from `row`, or something that `kind` ignores beside `row`'s own value.
#[inline(always)]
fn shifted<const CONTROL: u32, T: Native>(row: T, kind: Kind) -> T {
    match (kind, T::CLASS) {
        // DPP supplies +0.0, and the identity is -0.0.
        (Kind::Add, Class::Float) => fetch::<CONTROL, T>(row.negated()).negated(),
        (_, Class::Float) => fetch_or::<CONTROL, ALL, T>(row, row),
        _ => fetch::<CONTROL, T>(row),
    }
}

/// One step of the scan within each row.
#[inline(always)]
fn step<const CONTROL: u32, T: Native>(row: T, kind: Kind) -> T {
    combine(row, kind, shifted::<CONTROL, T>(row, kind))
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
        // Reading the updated value stops LLVM from merging the two into one operation without DPP.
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
