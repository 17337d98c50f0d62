//! Values as the 32-bit words that the hardware moves.

use core::mem::{MaybeUninit, transmute_copy};
use core::ptr::copy_nonoverlapping;

use bytemuck::NoUninit;

use super::Element;

/// Replaces each word of `value`. A last, short word is padded with zeros.
///
/// # Safety
/// The new words must form a valid `T`.
#[inline(always)]
pub(crate) unsafe fn map_words<T: NoUninit>(value: T, replace: impl Fn(u32) -> u32) -> T {
    // SAFETY: `T` has no padding, every copy stays within its size, and the new words are valid by the contract.
    unsafe {
        // The common sizes need no loop, which spares the optimiser much work.
        if const { size_of::<T>() == 4 } {
            return transmute_copy(&replace(transmute_copy(&value)));
        }
        if const { size_of::<T>() == 8 } {
            let (low, high) = split(transmute_copy(&value));
            return transmute_copy(&join(replace(low), replace(high)));
        }
        let mut result = MaybeUninit::<T>::uninit();
        let (from, to) = (
            (&raw const value).cast::<u8>(),
            result.as_mut_ptr().cast::<u8>(),
        );
        for index in 0..size_of::<T>().div_ceil(4) {
            let (offset, mut word) = (4 * index, 0);
            let length = (size_of::<T>() - offset).min(4);
            copy_nonoverlapping(from.add(offset), (&raw mut word).cast(), length);
            word = replace(word);
            copy_nonoverlapping((&raw const word).cast(), to.add(offset), length);
        }
        result.assume_init()
    }
}

/// Builds a number from `word` of the corresponding words of two others.
#[inline(always)]
pub(crate) fn zip<T: Element>(first: T, second: T, word: impl Fn(u32, u32) -> u32) -> T {
    let (first, second) = (split(first.to_raw()), split(second.to_raw()));
    let low = word(first.0, second.0);
    let high = match const { T::FORMAT.bits() == 64 } {
        true => word(first.1, second.1),
        false => 0,
    };
    T::from_raw(join(low, high))
}

/// The low and the high word.
#[inline(always)]
pub(crate) fn split(bits: u64) -> (u32, u32) {
    (bits as u32, (bits >> 32) as u32)
}

#[inline(always)]
pub(crate) fn join(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}
