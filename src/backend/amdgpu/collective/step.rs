//! The arithmetic of one step, in the forms that DPP fuses into.

use crate::backend::amdgpu::exchange::Exchange;
use crate::backend::amdgpu::family::DPP_WAITS;
use crate::types::Format::*;
use crate::types::words::join;
use crate::types::{Element, OpKind};

/// Combines `value` with the one that the DPP `CONTROL` fetches, or with 0.
#[inline(always)]
pub(super) fn step<const CONTROL: u32, T: Element>(lanes: Exchange, value: T, op: OpKind) -> T {
    combine!(value, op, lanes.fetch::<CONTROL, T>(value))
}

/// Whether to add 64-bit integers as three sums of words. On a GPU where each DPP step has to wait for the
/// one before, the other two sums fill those wait states for free.
#[inline(always)]
pub(super) fn sums_in_parts<T: Element>(op: OpKind) -> bool {
    DPP_WAITS && matches!(T::FORMAT, U64 | I64) && op == OpKind::Add
}

/// Combines wide integers word by word. Left to itself, LLVM would take three additions for a sum,
/// and copy registers to pair them up for a select.
///
/// This is a macro because, in a function that splits both its arguments, LLVM merges the two selects back
/// into a 64-bit one.
macro_rules! combine {
    ($left:expr, $op:expr, $right:expr $(,)?) => {{
        let (left, right): (T, T) = ($left, $right);
        let words = |value: T| $crate::types::words::split(value.to_raw());
        super::step::combine_words::<T>(words(left), $op, words(right))
    }};
}
pub(super) use combine;

#[inline(always)]
pub(super) fn combine_words<T: Element>(left: (u32, u32), op: OpKind, right: (u32, u32)) -> T {
    let (left_bits, right_bits) = (join(left.0, left.1), join(right.0, right.1));
    match (op, T::FORMAT) {
        (OpKind::Add, U64 | I64) => {
            let (low, carry) = left.0.overflowing_add(right.0);
            let high = left.1.wrapping_add(right.1).wrapping_add(carry.into());
            T::from_raw(join(low, high))
        }
        (OpKind::Max, U64) => {
            let pick = |left, right| if left_bits > right_bits { left } else { right };
            T::from_raw(join(pick(left.0, right.0), pick(left.1, right.1)))
        }
        _ => T::from_raw(left_bits).combine(op, T::from_raw(right_bits)),
    }
}
