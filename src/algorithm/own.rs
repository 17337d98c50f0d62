//! Reductions and scans of lanes without gaps, with the caller's type and operator.
//!
//! The operator gets only runs of lanes that meet. No function has a loop, so that every route is a
//! constant even where the width is not.

use bytemuck::NoUninit;

use crate::backend::{Amount, Backend, ROW};
use crate::types::Packed;

/// The caller's operator.
pub(crate) trait Combine<T: NoUninit>: Fn(T, T) -> T {
    /// # Safety
    /// Neither value is junk.
    #[inline(always)]
    unsafe fn join(&self, lower: Packed<T>, upper: Packed<T>) -> Packed<T> {
        // SAFETY: the caller owes the same.
        Packed::start_of(unsafe { self(lower.unpack(), upper.unpack()) }, lower.words)
    }
}

impl<T: NoUninit, F: Fn(T, T) -> T> Combine<T> for F {}

/// A macro, so that the route is folded before it is repeated for each word.
macro_rules! fetch {
    ($value:expr, $method:ident($($route:expr),*)) => {
        $value.map(
            #[inline(always)]
            |_, word| B::$method(word, $($route),*),
        )
    };
}

/// The pairwise tree, for every lane of each tile. All lanes make its last step, so none has to be told
/// the result.
///
/// # Safety
/// The tile contract, and `value` is not junk.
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
    // SAFETY: the caller owes the same, and all sources lie in this lane's tile.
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

/// The pairwise tree over the wave's first `count` lanes, for lane 0 alone.
///
/// If it `is_whole`, each aligned run of that many does likewise for its first lane. The others then
/// join the same values in other orders, since to leave them out would take a branch or a choice.
///
/// # Safety
/// All lanes call that have not exited, with the same `count`. That many are there, with no junk. If it
/// `is_whole`, the count is a power of two, and no lane has junk or is absent but with its run.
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
            // SAFETY: the caller owes the same, and only lanes that have values are joined.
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

/// An inclusive scan of runs of `count` lanes, in which this one has the given `position`. Lanes that
/// pass position 0 keep their value.
///
/// # Safety
/// All lanes call that have not exited, with the same `count`. The runs are tiles or start at lane 0,
/// and have neither a gap nor junk.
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
            // SAFETY: the caller owes the same, and only lanes of this one's run are joined.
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
