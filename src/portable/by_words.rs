//! Wide and floating-point reductions, made of reductions of unsigned 32-bit words.
//!
//! Both vendors reduce such words fastest: NVIDIA in one instruction, AMD in one for each step.

use crate::number::{Class, Native};
use crate::op::Kind;
use crate::words::{join, split};

/// The constants of a type's key, in its own size.
struct Layout {
    sign: u64,
    all: u64,
    /// How many NaNs have each sign.
    nans: u64,
}

impl Layout {
    #[inline(always)]
    fn of<T: Native>() -> Self {
        let (bits, mantissa_bits) = if T::IS_WIDE { (64, 52) } else { (32, 23) };
        Self {
            sign: 1 << (bits - 1),
            all: !0 >> (64 - bits),
            nans: (1 << mantissa_bits) - 1,
        }
    }

    /// All bits if `bits` has the sign bit, else none.
    #[inline(always)]
    fn spread_sign(&self, bits: u64) -> u64 {
        if self.all == !0 {
            (bits as i64 >> 63) as u64
        } else {
            u64::from((bits as i32 >> 31) as u32)
        }
    }
}

/// An unsigned key that is greatest for the value that `kind`, `Min` or `Max`, picks.
///
/// Every value has its own key. Floats in order have NaNs at both ends, and adding their count
/// wraps the upper ones round, so that every NaN loses to every number.
#[inline(always)]
pub(crate) fn to_key<T: Native>(value: T, kind: Kind) -> u64 {
    let (layout, bits) = (Layout::of::<T>(), value.to_raw());
    let reverse = if kind == Kind::Min { layout.all } else { 0 };
    match T::CLASS {
        Class::Unsigned => bits ^ reverse,
        Class::Signed => bits ^ layout.sign ^ reverse,
        Class::Float => {
            let ordered = bits ^ (layout.spread_sign(bits) | layout.sign);
            (ordered ^ reverse).wrapping_add(layout.nans) & layout.all
        }
    }
}

#[inline(always)]
pub(crate) fn from_key<T: Native>(key: u64, kind: Kind) -> T {
    let layout = Layout::of::<T>();
    let reverse = if kind == Kind::Min { layout.all } else { 0 };
    T::from_raw(match T::CLASS {
        Class::Unsigned => key ^ reverse,
        Class::Signed => key ^ layout.sign ^ reverse,
        Class::Float => {
            let ordered = key.wrapping_sub(layout.nans) ^ reverse;
            ordered ^ (layout.spread_sign(!ordered) | layout.sign)
        }
    })
}

/// `Min` or `Max` of any type, from `max`, the wave's greatest word.
#[inline(always)]
pub(crate) fn extreme<T: Native>(value: T, kind: Kind, max: impl Fn(u32) -> u32) -> T {
    let (low, high) = split(to_key(value, kind));
    if !T::IS_WIDE {
        return from_key(max(low).into(), kind);
    }
    let best_high = max(high);
    let best_low = max(if high == best_high { low } else { 0 });
    from_key(join(best_low, best_high), kind)
}

/// The wrapping sum of 64-bit integers, from `sum`, the wave's wrapping sum of words.
#[cfg(target_arch = "nvptx64")]
#[inline(always)]
pub(crate) fn wide_sum(value: u64, sum: impl Fn(u32) -> u32) -> u64 {
    // Halves of the low word cannot overflow, so their sums keep the carries.
    let (low, high) = split(value);
    let (bottom, middle, top) = (sum(low & 0xFFFF), sum(low >> 16), sum(high));
    join(bottom, top).wrapping_add(u64::from(middle) << 16)
}
