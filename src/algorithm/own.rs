//! Reductions and scans of lanes without gaps, with the caller's type and operator.
//!
//! The operator gets the lower lanes' value first, and only runs of lanes that meet. No function has a
//! loop, so that every route is a constant even where the width is not.

use bytemuck::NoUninit;

use crate::backend::Backend;
use crate::types::{Packed, Pattern};

/// Shuffles by a distance are cheapest within this many lanes. Beyond, they read one lane.
const ROW: u32 = 16;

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
    ($value:expr, $pattern:ident $n:literal in $width:expr) => {
        $value.map(
            #[inline(always)]
            |_, word| B::scan_source(word, Pattern::$pattern, $n, $width),
        )
    };
}

#[inline(always)]
fn row<B: Backend>() -> u32 {
    match B::HAS_NARROW_WAVES {
        true => B::num_lanes().min(ROW),
        false => ROW,
    }
}

/// The pairwise tree, for every lane of each tile.
///
/// # Safety
/// The tile contract, and `value` is not junk.
#[inline(always)]
pub(crate) unsafe fn reduce<B: Backend, T: NoUninit>(
    mut value: Packed<T>,
    combine: &impl Combine<T>,
    width: u32,
) -> Packed<T> {
    // SAFETY: the caller owes the same, and all sources lie in this lane's tile.
    unsafe {
        // Any lane of the sibling run will do, and within a row the mirror image is the cheapest.
        macro_rules! levels {
            ($($size:literal: $n:literal),*) => {$(if width > $size {
                let other = value.map(
                    #[inline(always)]
                    |_, word| B::partner(word, $n, 2 * $size),
                );
                let is_lower = B::lane_id() & $size == 0;
                value = combine.join(value.or_else(is_lower, other), other.or_else(is_lower, value));
            })*};
        }
        levels!(1: 1, 2: 3, 4: 7, 8: 15, 16: 16);
        if width > 32 {
            let lower = fetch!(value, Index 0 in 64);
            value = combine.join(lower, fetch!(value, Index 32 in 64));
        }
    }
    value
}

/// The pairwise tree over the wave's first `count` lanes, for lane 0 alone.
///
/// # Safety
/// All lanes call that have not exited, with the same `count`. That many are there, with no junk.
#[inline(always)]
pub(super) unsafe fn reduce_first<B: Backend, T: NoUninit>(
    mut value: Packed<T>,
    combine: &impl Combine<T>,
    count: u32,
) -> Packed<T> {
    let lane = B::lane_id();
    macro_rules! levels {
        ($pattern:ident, $($size:literal in $width:expr),*) => {$(if count > $size {
            // SAFETY: the caller owes the same, and only lanes below the count are joined.
            unsafe {
                let upper = fetch!(value, $pattern $size in $width);
                if (lane % (2 * $size) == 0) & (lane + $size < count) {
                    value = combine.join(value, upper);
                }
            }
        })*};
    }
    levels!(Down, 1 in row::<B>(), 2 in row::<B>(), 4 in row::<B>(), 8 in ROW);
    levels!(Index, 16 in 32, 32 in 64);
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
    macro_rules! levels {
        ($($size:literal: $pattern:ident $n:literal in $width:expr, if $has_source:expr;)*) => {$(
            if count > $size {
                // SAFETY: the caller owes the same, and only lanes of this one's run are joined.
                unsafe {
                    let lower = fetch!(value, $pattern $n in $width);
                    if $has_source {
                        value = combine.join(lower, value);
                    }
                }
            }
        )*};
    }
    levels! {
        1: Up 1 in row::<B>(), if position % ROW >= 1;
        2: Up 2 in row::<B>(), if position % ROW >= 2;
        4: Up 4 in row::<B>(), if position % ROW >= 4;
        8: Up 8 in ROW, if position % ROW >= 8;
        16: Index 15 in 32, if position & 16 != 0;
        32: Index 31 in 64, if position & 32 != 0;
    }
    value
}
