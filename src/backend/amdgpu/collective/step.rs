//! The arithmetic of one step, in the forms that DPP fuses into.

use crate::backend::amdgpu::exchange::Exchange;
use crate::backend::amdgpu::family::DPP_WAITS;
use crate::types::Format::*;
use crate::types::words::{join, split, zip};
use crate::types::{Element, Kind};

/// Combines `value` with the one that the DPP `CONTROL` fetches, or with 0.
#[inline(always)]
pub(super) fn step<const CONTROL: u32, T: Element>(lanes: Exchange, value: T, kind: Kind) -> T {
    combine(value, kind, lanes.fetch::<CONTROL, T>(value))
}

/// Whether to add 64-bit integers as three sums of words. Where each step of one must wait for the
/// last anyway, the other two are free.
#[inline(always)]
pub(super) fn sums_in_parts<T: Element>(kind: Kind) -> bool {
    DPP_WAITS && matches!(T::FORMAT, U64 | I64) && kind == Kind::Add
}

/// Combines wide integers word by word. Left to itself, LLVM would take three additions for a sum,
/// and copy registers to pair them up for a choice.
#[inline(always)]
pub(super) fn combine<T: Element>(left: T, kind: Kind, right: T) -> T {
    let (left_bits, right_bits) = (left.to_raw(), right.to_raw());
    match (kind, T::FORMAT) {
        (Kind::Add, U64 | I64) => {
            let (left, right) = (split(left_bits), split(right_bits));
            let (low, carry) = left.0.overflowing_add(right.0);
            let high = left.1.wrapping_add(right.1).wrapping_add(carry.into());
            T::from_raw(join(low, high))
        }
        (Kind::Max, U64) => {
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
