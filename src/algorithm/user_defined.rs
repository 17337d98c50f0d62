//! Reductions and scans of consecutive lanes, with a user-defined type and operator.
//!
//! The operator only ever combines the results of two adjacent ranges of lanes. No function has a loop, so
//! that every shuffle's pattern is a constant even where the width is not.

use bytemuck::NoUninit;

use crate::backend::{Backend, ROW};
use crate::types::Packed;
use crate::types::events::Amount;

/// A user-defined operator.
pub(crate) trait Combine<T: NoUninit>: Fn(T, T) -> T {
    /// # Safety
    /// Both values are defined.
    #[inline(always)]
    unsafe fn join(&self, lower: Packed<T>, upper: Packed<T>) -> Packed<T> {
        // SAFETY: both values are defined, by this function's contract.
        Packed::start_of(unsafe { self(lower.unpack(), upper.unpack()) }, lower.words)
    }
}

impl<T: NoUninit, F: Fn(T, T) -> T> Combine<T> for F {}

/// Shuffles each word of a value. As a macro, it lets LLVM fold the pattern before the words multiply the code.
macro_rules! fetch {
    ($value:expr, $method:ident($($route:expr),*)) => {
        $value.map(
            #[inline(always)]
            |_, word| B::$method(word, $($route),*),
        )
    };
}

/// Reduces each tile in the order of the pairwise tree. All lanes do the last step, so the result needs no
/// broadcast.
///
/// # Safety
/// The tile contract, and `value` is defined.
#[inline(always)]
pub(crate) unsafe fn reduce<B: Backend, T: NoUninit>(
    value: Packed<T>,
    combine: &impl Combine<T>,
    width: u32,
) -> Packed<T> {
    B::note_amount(Amount::Words(value.words));
    if width == 1 {
        return value;
    }
    // SAFETY: all lanes call, by the tile contract, and each source lies in this lane's tile.
    unsafe {
        let half = reduce_first::<B, T>(value, combine, width / 2, true);
        let (mut lower, mut upper) = (half, half);
        macro_rules! widths {
            ($($width:literal)*) => {$(if width == $width {
                lower = fetch!(half, first_of_half(false, $width));
                upper = fetch!(half, first_of_half(true, $width));
            })*};
        }
        widths!(2 4 8 16 32 64);
        combine.join(lower, upper)
    }
}

/// Reduces the wave's first `count` lanes in the order of the pairwise tree. Only lane 0 gets the result.
///
/// With `is_whole`, so does the first lane of every aligned group of `count` lanes. The other lanes then
/// combine the same values in other orders, because leaving them out would take a branch or a select.
///
/// # Safety
/// Every lane that has not exited calls, with the same `count`. The first `count` lanes are
/// running, with defined values. With `is_whole`, `count` is a power of two, all running lanes have defined
/// values, and lanes have exited only in whole groups.
#[inline(always)]
pub(super) unsafe fn reduce_first<B: Backend, T: NoUninit>(
    mut value: Packed<T>,
    combine: &impl Combine<T>,
    count: u32,
    is_whole: bool,
) -> Packed<T> {
    let lane = B::lane_id();
    macro_rules! levels {
        ($($size:literal)*) => {$(if count > $size {
            // SAFETY: every lane that has not exited calls, by the contract, and only defined values are combined.
            unsafe {
                let upper = fetch!(value, partner($size, 2 * $size));
                if is_whole | (lane % (2 * $size) == 0) & (lane + $size < count) {
                    value = combine.join(value, upper);
                }
            }
        })*};
    }
    levels!(1 2 4 8 16 32);
    value
}

/// An inclusive scan of groups of `count` lanes, in which this lane has the given `position`. Lanes that
/// pass position 0 keep their value.
///
/// # Safety
/// Every lane that has not exited calls, with the same `count`. The groups are tiles or start at
/// lane 0, and all their lanes are running, with defined values.
#[inline(always)]
pub(crate) unsafe fn scan<B: Backend, T: NoUninit>(
    mut value: Packed<T>,
    combine: &impl Combine<T>,
    position: u32,
    count: u32,
) -> Packed<T> {
    B::note_amount(Amount::Words(value.words));
    let in_row = position % ROW;
    macro_rules! levels {
        ($($size:literal)*) => {$(if count > $size {
            // SAFETY: every lane that has not exited calls, by the contract, and only values of its group are combined.
            unsafe {
                let lower = fetch!(value, scan_source($size));
                let has_source = if $size < ROW { in_row >= $size } else { position & $size != 0 };
                if has_source {
                    value = combine.join(lower, value);
                }
            }
        })*};
    }
    levels!(1 2 4 8 16 32);
    value
}
