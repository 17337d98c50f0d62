//! Operators on wide integers and floats, in terms of operators on 32-bit integers.
//!
//! Hardware folds those fastest: NVIDIA's in one instruction, AMD's in one for each step.

use super::words::{join, split};
use super::{Element, Format, OpKind};

/// `Min` or `Max` of an integer: the best high word, then the best low word that goes with it.
///
/// `best` picks among words, and is told whether they are signed.
#[inline(always)]
pub(crate) fn extreme<T: Element>(value: T, op: OpKind, best: impl Fn(u32, bool) -> u32) -> T {
    let (low, high) = split(value.to_raw());
    let is_signed = matches!(T::FORMAT, Format::I32 | Format::I64);
    if const { T::FORMAT.bits() == 32 } {
        return T::from_raw(best(low, is_signed).into());
    }
    let best_high = best(high, is_signed);
    let candidate = if high == best_high {
        low
    } else {
        u32::identity(op)
    };
    T::from_raw(join(best(candidate, false), best_high))
}

/// The bits to flip in `raw` to get an unsigned integer that sorts in the same order: all bits of a negative
/// float, and the sign bit of any other signed number.
#[inline(always)]
fn flips<T: Element>(raw: u64) -> u64 {
    let sign: u64 = 1 << (T::FORMAT.bits() - 1);
    match T::FORMAT {
        Format::U32 | Format::U64 => 0,
        Format::I32 | Format::I64 => sign,
        Format::F32 => u64::from((raw as i32 >> 31) as u32) | sign,
        Format::F64 => (raw as i64 >> 63) as u64 | sign,
    }
}

/// The unsigned integer that has `value`'s place in the total order of its type.
#[inline(always)]
pub(crate) fn to_ordered<T: Element>(value: T) -> T::NativeBits {
    Element::from_raw(value.to_raw() ^ flips::<T>(value.to_raw()))
}

#[inline(always)]
pub(crate) fn from_ordered<T: Element>(ordered: T::NativeBits) -> T {
    T::from_raw(ordered.to_raw() ^ flips::<T>(!ordered.to_raw()))
}

/// In order, floats have NaNs at both ends. Moving all keys by this wraps one end round to the other,
/// so that every NaN loses to every number.
#[inline(always)]
fn offset<T: Element>(op: OpKind) -> u64 {
    let nans: u64 = (1 << T::FORMAT.fraction_bits()) - 1;
    match op {
        OpKind::Max => nans,
        _ => nans.wrapping_neg(),
    }
}

/// A key for the `Min` or `Max` of floats, in which both zeros tie, and so do all NaNs.
#[inline(always)]
pub(crate) fn rank<T: Element>(float: T, op: OpKind) -> T::NativeBits {
    let ordered = to_ordered(float.combine(OpKind::Add, T::zeroed())).to_raw();
    let key = T::NativeBits::from_raw(ordered.wrapping_add(offset::<T>(op)));
    // The NaNs have the worst keys, twice as many as the offset.
    let best_nan = match op {
        OpKind::Max => 2 * offset::<T>(op) - 1,
        _ => offset::<T>(op).wrapping_mul(2),
    };
    key.combine(op, Element::from_raw(best_nan))
}

/// Runs `best`, a `Min` or `Max` of unsigned keys, so that it gives the `Min` or `Max` of floats. Different
/// floats have different keys.
///
/// A device that `can_shift_and_add` in one instruction gets the last step in that form.
#[inline(always)]
pub(crate) fn through_keys<T: Element>(
    value: T,
    op: OpKind,
    can_shift_and_add: bool,
    best: impl Fn(T::NativeBits) -> T::NativeBits,
) -> T {
    let sign: u64 = 1 << (T::FORMAT.bits() - 1);
    let offset = offset::<T>(op);
    let key = Element::from_raw(to_ordered(value).to_raw().wrapping_add(offset));
    let ordered = best(key).to_raw().wrapping_sub(offset);
    let unflips = match T::FORMAT.bits() {
        32 if can_shift_and_add => u64::from((ordered as u32 >> 31).wrapping_sub(1)) | sign,
        _ => flips::<T>(!ordered),
    };
    T::from_raw(ordered ^ unflips)
}

/// The wrapping sum of 64-bit integers, from `sum`, a wrapping sum of words over some lanes.
#[inline(always)]
pub(crate) fn wide_sum(value: u64, sum: impl Fn(u32) -> u32) -> u64 {
    // Halves of the low word cannot overflow, so their sums keep the carries.
    let (low, high) = split(value);
    let (bottom, middle, top) = (sum(low & 0xFFFF), sum(low >> 16), sum(high));
    join(bottom, top).wrapping_add(u64::from(middle) << 16)
}

/// A 32-bit value above its `index`, such that the greatest entry has the best value for `op`, and of equal values the
/// least index. Both zeros tie, and NaNs lose.
#[inline(always)]
pub(crate) fn to_entry<T: Element>(value: T, index: u32, op: OpKind) -> u64 {
    let key = match T::FORMAT.is_float() {
        true => rank(value, op),
        false => to_ordered(value),
    };
    join(!index, key.to_raw() as u32 ^ entry_flips(op))
}

#[inline(always)]
pub(crate) fn from_entry<T: Element>(entry: u64, op: OpKind) -> (T, u32) {
    let (low, high) = split(entry);
    let shift = if T::FORMAT.is_float() {
        offset::<T>(op)
    } else {
        0
    };
    let ordered = (high ^ entry_flips(op)).wrapping_sub(shift as u32);
    (from_ordered(Element::from_raw(ordered.into())), !low)
}

#[inline(always)]
fn entry_flips(op: OpKind) -> u32 {
    if op == OpKind::Min { !0 } else { 0 }
}
