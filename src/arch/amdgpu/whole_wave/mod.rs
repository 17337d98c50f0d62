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

mod reduce;
mod scan;

pub(super) use self::reduce::reduce;
pub(super) use self::scan::{exclusive_sum, scan};
use super::dpp::{self, ALL, fetch, fetch_or};
use super::{IS_GFX9, is_wave64, llvm};
use crate::number::{Class, Native};
use crate::op::Kind;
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

/// One step within each row.
#[inline(always)]
fn step<const CONTROL: u32, T: Native>(row: T, kind: Kind) -> T {
    combine(row, kind, shifted::<CONTROL, T>(row, kind))
}
