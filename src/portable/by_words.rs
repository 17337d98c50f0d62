//! Wide and floating-point reductions, made of reductions of 32-bit integers.
//!
//! Both vendors reduce those fastest: NVIDIA in one instruction, AMD in one for each step.

use crate::number::{Class, Native};
use crate::op::Kind;
use crate::words::{join, split};

/// A reduction of words: the operator, and whether the words are signed.
pub(crate) trait ReduceWords: Fn(u32, Kind, Class) -> u32 {}
impl<F: Fn(u32, Kind, Class) -> u32> ReduceWords for F {}

/// `Min` or `Max` of an integer: the best high word, then the best low word that goes with it.
#[inline(always)]
pub(crate) fn extreme<T: Native>(value: T, kind: Kind, reduce: impl ReduceWords) -> T {
    let (low, high) = split(value.to_raw());
    if !T::IS_WIDE {
        return T::from_raw(reduce(low, kind, T::CLASS).into());
    }
    let best_high = reduce(high, kind, T::CLASS);
    let candidate = if high == best_high {
        low
    } else {
        u32::identity(kind)
    };
    T::from_raw(join(reduce(candidate, kind, Class::Unsigned), best_high))
}

/// Runs `best`, a `Min` or `Max` of unsigned keys, so that it picks that of floats.
///
/// Every float has its own key. In order, floats have NaNs at both ends; moving all keys by their
/// count wraps one end round to the other, so that every NaN loses to every number.
#[inline(always)]
pub(crate) fn through_keys<T: Native>(
    value: T,
    kind: Kind,
    best: impl Fn(T::Bits) -> T::Bits,
) -> T {
    let (bits, mantissa_bits) = if T::IS_WIDE { (64, 52) } else { (32, 23) };
    let (sign, nans): (u64, u64) = (1 << (bits - 1), (1 << mantissa_bits) - 1);
    let offset = if kind == Kind::Max {
        nans
    } else {
        nans.wrapping_neg()
    };
    // All bits of a negative number are flipped, and only the sign of a positive one.
    let flips = |raw: u64| match T::IS_WIDE {
        true => (raw as i64 >> 63) as u64 | sign,
        false => u64::from((raw as i32 >> 31) as u32) | sign,
    };
    let raw = value.to_raw();
    let key = Native::from_raw((raw ^ flips(raw)).wrapping_add(offset));
    let ordered = best(key).to_raw().wrapping_sub(offset);
    T::from_raw(ordered ^ flips(!ordered))
}

/// The wrapping sum of 64-bit integers, from `sum`, a wrapping sum of words over some lanes.
#[inline(always)]
pub(crate) fn wide_sum(value: u64, sum: impl Fn(u32) -> u32) -> u64 {
    // Halves of the low word cannot overflow, so their sums keep the carries.
    let (low, high) = split(value);
    let (bottom, middle, top) = (sum(low & 0xFFFF), sum(low >> 16), sum(high));
    join(bottom, top).wrapping_add(u64::from(middle) << 16)
}
