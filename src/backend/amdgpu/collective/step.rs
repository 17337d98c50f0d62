//! The arithmetic of one step, in the forms that DPP fuses into.

use crate::backend::amdgpu::exchange::Exchange;
use crate::backend::amdgpu::family::DPP_WAITS;
use crate::types::Format::*;
use crate::types::words::join;
use crate::types::{Element, Kind};

/// Combines `value` with the one that the DPP `CONTROL` fetches, or with 0.
#[inline(always)]
pub(super) fn step<const CONTROL: u32, T: Element>(lanes: Exchange, value: T, kind: Kind) -> T {
    combine!(value, kind, lanes.fetch::<CONTROL, T>(value))
}

/// Whether to add 64-bit integers as three sums of words. Where each step of one must wait for the
/// last anyway, the other two are free.
#[inline(always)]
pub(super) fn sums_in_parts<T: Element>(kind: Kind) -> bool {
    DPP_WAITS && matches!(T::FORMAT, U64 | I64) && kind == Kind::Add
}

/// Combines wide integers word by word. Left to itself, LLVM would take three additions for a sum,
/// and copy registers to pair them up for a choice.
///
/// A macro, since LLVM makes a wide choice again of a function that splits both its arguments.
macro_rules! combine {
    ($left:expr, $kind:expr, $right:expr $(,)?) => {{
        let (left, right): (T, T) = ($left, $right);
        let words = |value: T| $crate::types::words::split(value.to_raw());
        super::step::combine_words::<T>(words(left), $kind, words(right))
    }};
}
pub(super) use combine;

#[inline(always)]
pub(super) fn combine_words<T: Element>(left: (u32, u32), kind: Kind, right: (u32, u32)) -> T {
    let (left_bits, right_bits) = (join(left.0, left.1), join(right.0, right.1));
    match (kind, T::FORMAT) {
        (Kind::Add, U64 | I64) => {
            let (low, carry) = left.0.overflowing_add(right.0);
            let high = left.1.wrapping_add(right.1).wrapping_add(carry.into());
            T::from_raw(join(low, high))
        }
        (Kind::Max, U64) => {
            let pick = |left, right| if left_bits > right_bits { left } else { right };
            T::from_raw(join(pick(left.0, right.0), pick(left.1, right.1)))
        }
        _ => T::from_raw(left_bits).combine(kind, T::from_raw(right_bits)),
    }
}
