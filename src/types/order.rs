//! Numbers as the unsigned integers that have their places in the total order.

use super::{Element, Format};

/// The bits in which the two differ: all of a negative float, and the sign of another signed number.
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

#[inline(always)]
pub(crate) fn to_ordered<T: Element>(value: T) -> T::NativeBits {
    Element::from_raw(value.to_raw() ^ flips::<T>(value.to_raw()))
}

#[inline(always)]
pub(crate) fn from_ordered<T: Element>(ordered: T::NativeBits) -> T {
    T::from_raw(ordered.to_raw() ^ flips::<T>(!ordered.to_raw()))
}
