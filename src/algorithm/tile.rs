//! Votes, exclusive scans, argmin and argmax, and the sort of a tile.
//!
//! Every function here needs the tile contract of [`crate::tile`], with a `width` that is at most the
//! wave's size.

use super::wave;
use crate::backend::Backend;
use crate::types::by_words::{from_ordered, rank, to_ordered};
use crate::types::lanes::{self, Direction, Participants};
use crate::types::{Element, OpKind, Pattern, Route};

pub(crate) const WHOLE_TILES: Participants = Participants::All { is_full: true };

/// # Safety
/// The tile contract.
#[inline(always)]
pub(crate) unsafe fn ballot<B: Backend>(condition: bool, width: u32) -> u64 {
    // SAFETY: all lanes call.
    let of_wave = unsafe { B::ballot(!0, condition) };
    let start = B::lane_id() & width.wrapping_neg() & (B::num_lanes() - 1);
    // A shift of one word is cheaper.
    let shifted = match B::num_lanes() <= 32 {
        true => (of_wave as u32).wrapping_shr(start).into(),
        false => of_wave.wrapping_shr(start),
    };
    shifted & lanes::first(width)
}

/// # Safety
/// The tile contract.
#[inline(always)]
pub(crate) unsafe fn any<B: Backend>(condition: bool, width: u32) -> bool {
    // SAFETY: all lanes call.
    unsafe {
        match width == B::num_lanes() {
            true => B::any(!0, condition),
            false => ballot::<B>(condition, width) != 0,
        }
    }
}

/// # Safety
/// The tile contract.
#[inline(always)]
pub(crate) unsafe fn exclusive_sum<B: Backend, T: Element>(value: T, width: u32) -> T {
    // SAFETY: all lanes call, by the tile contract.
    unsafe {
        let inclusive =
            wave::scan::<B, T>(WHOLE_TILES, value, OpKind::Add, Direction::Prefix, width);
        without_own::<B, T>(inclusive, value, OpKind::Add, width, T::zeroed())
    }
}

/// Turns an `inclusive` scan into the exclusive one. A tile's first lane gets `first`, the operator's identity.
///
/// # Safety
/// Every lane that has not exited calls, and in each aligned group of `width` lanes no exited lane lies below
/// a running one.
#[inline(always)]
pub(super) unsafe fn without_own<B: Backend, T: Element>(
    inclusive: T,
    own: T,
    op: OpKind,
    width: u32,
    first: T,
) -> T {
    if let Some(exclusive) = inclusive.without(op, own) {
        return exclusive;
    }
    let (pattern, n) = (Pattern::Up, 1);
    // SAFETY: every lane that has not exited calls, by this function's contract.
    let below = unsafe { B::shuffle_among_all(inclusive, Route { pattern, n, width }) };
    if B::lane_id() & (width - 1) == 0 {
        first
    } else {
        below
    }
}

/// Returns the position in the tile of the first minimum or maximum, or 0 if all values are NaN.
///
/// # Safety
/// The tile contract.
#[inline(always)]
pub(crate) unsafe fn position_of<B: Backend, T: Element>(value: T, op: OpKind, width: u32) -> u32 {
    // SAFETY: all lanes call, by the tile contract.
    unsafe {
        if T::FORMAT.is_float() && B::reduces_at_once::<T>(op) && width == B::num_lanes() {
            // `redux.sync` takes only integers. A second reduction takes fewer instructions than turning the
            // extreme back into a float and searching a ballot.
            let key = rank(value, op);
            let is_holder = key == wave::reduce::<B, _>(WHOLE_TILES, key, op, width);
            let lane = if is_holder { B::lane_id() } else { !0 };
            return wave::reduce::<B, u32>(WHOLE_TILES, lane, OpKind::Min, width);
        }
        let extreme = wave::reduce::<B, T>(WHOLE_TILES, value, op, width);
        match ballot::<B>(value == extreme, width) {
            0 if T::FORMAT.is_float() => 0,
            holders => B::lowest_lane(holders),
        }
    }
}

/// A key, with an optional payload that moves with it and breaks ties.
#[derive(Clone, Copy)]
struct Entry<K> {
    key: K,
    value: Option<u32>,
}

/// A bitonic sort in which every sorted sequence ascends: each merge first compares lanes in mirrored order.
///
/// # Safety
/// The tile contract, and either all lanes have a `value` or none.
#[inline(always)]
pub(crate) unsafe fn sort<B: Backend, T: Element>(
    key: T,
    value: Option<u32>,
    width: u32,
) -> (T, Option<u32>) {
    let key = to_ordered(B::opaque(key));
    let mut entry = Entry { key, value };
    // Written without a loop, so that every distance is a constant even where the width is not.
    macro_rules! merge {
        ($size:literal $(, $distance:literal)*) => {
            if width >= $size {
                // SAFETY: all lanes call, by the tile contract, and each partner lies in this lane's tile.
                unsafe {
                    entry = entry.ordered_with::<B>($size - 1, $size);
                    $(entry = entry.ordered_with::<B>($distance, 2 * $distance);)*
                }
            }
        };
    }
    merge!(2);
    merge!(4, 1);
    merge!(8, 2, 1);
    merge!(16, 4, 2, 1);
    merge!(32, 8, 4, 2, 1);
    merge!(64, 16, 8, 4, 2, 1);
    (from_ordered(entry.key), entry.value)
}

impl<K: Element> Entry<K> {
    /// Compare-and-swap with lane `lane_id ^ n`, which lies in the other half of an aligned group of `width` lanes.
    ///
    /// # Safety
    /// The tile contract, with at least this width.
    #[inline(always)]
    unsafe fn ordered_with<B: Backend>(self, n: u32, width: u32) -> Self {
        // SAFETY: all lanes call, by the tile contract.
        let other = unsafe {
            Self {
                key: B::partner(self.key, n, width),
                value: self.value.map(
                    #[inline(always)]
                    |value| B::partner(value, n, width),
                ),
            }
        };
        let is_lower = B::lane_id() & (width / 2) == 0;
        if self.value.is_none() && size_of::<K>() == 4 {
            let least = self.key.combine(OpKind::Min, other.key);
            let greatest = self.key.combine(OpKind::Max, other.key);
            let key = if is_lower { least } else { greatest };
            return Self { key, ..self };
        }
        let (own_key, other_key) = (self.key.to_raw(), other.key.to_raw());
        let is_less = (other_key < own_key) | (other_key == own_key) & (other.value < self.value);
        // It does not matter whether equal entries are swapped.
        if is_less == is_lower { other } else { self }
    }
}
