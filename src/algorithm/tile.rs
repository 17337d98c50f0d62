//! What tiles have beyond a reduction and a scan.
//!
//! Every function here needs the tile contract of [`crate::tile`], with a `width` that is at most the
//! wave's size.

use super::wave;
use crate::backend::Backend;
use crate::types::by_words::{from_ordered, rank, to_ordered};
use crate::types::lanes::{self, Callers, Direction};
use crate::types::{Element, Kind, Pattern, Route};

pub(crate) const CALLERS: Callers = Callers::All { is_full: true };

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
    // SAFETY: the caller owes the same.
    unsafe {
        let inclusive = wave::scan::<B, T>(CALLERS, value, Kind::Add, Direction::Prefix, width);
        without_own::<B, T>(inclusive, value, Kind::Add, width, T::zeroed())
    }
}

/// The exclusive scan that goes with an `inclusive` one. It starts from `first`, which changes nothing.
///
/// # Safety
/// All lanes call that have not exited, and no run of `width` lanes has a gap.
#[inline(always)]
pub(super) unsafe fn without_own<B: Backend, T: Element>(
    inclusive: T,
    own: T,
    kind: Kind,
    width: u32,
    first: T,
) -> T {
    if let Some(exclusive) = inclusive.without(kind, own) {
        return exclusive;
    }
    let (pattern, n) = (Pattern::Up, 1);
    // SAFETY: the caller owes the same.
    let below = unsafe { B::shuffle_among_all(inclusive, Route { pattern, n, width }) };
    if B::lane_id() & (width - 1) == 0 {
        first
    } else {
        below
    }
}

/// The position of the first value that `kind` picks, or 0 if all are NaN.
///
/// # Safety
/// The tile contract.
#[inline(always)]
pub(crate) unsafe fn position_of<B: Backend, T: Element>(value: T, kind: Kind, width: u32) -> u32 {
    // SAFETY: the caller owes the same.
    unsafe {
        if T::FORMAT.is_float() && B::reduces_at_once::<T>(kind) && width == B::num_lanes() {
            // Such hardware takes only integers. A second reduction is less arithmetic than to turn the
            // extreme back into a float and search a ballot.
            let key = rank(value, kind);
            let is_holder = key == wave::reduce::<B, _>(CALLERS, key, kind, width);
            let lane = if is_holder { B::lane_id() } else { !0 };
            return wave::reduce::<B, u32>(CALLERS, lane, Kind::Min, width);
        }
        let extreme = wave::reduce::<B, T>(CALLERS, value, kind, width);
        match ballot::<B>(value == extreme, width) {
            0 if T::FORMAT.is_float() => 0,
            holders => B::lowest_lane(holders),
        }
    }
}

/// A key, and perhaps a word that moves with it and decides between equal keys.
#[derive(Clone, Copy)]
struct Entry<K> {
    key: K,
    value: Option<u32>,
}

/// A bitonic sort, in the form in which every run ascends: a merge starts with a mirror image.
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
    // No loop, so that every distance is a constant even where the width is not.
    macro_rules! merge {
        ($size:literal $(, $distance:literal)*) => {
            if width >= $size {
                // SAFETY: the caller owes the same, and all partners lie in this lane's tile.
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
    /// Trades with lane `lane_id ^ n`, in the other half of a run of `width`, if they are out of order.
    ///
    /// # Safety
    /// The tile contract, with at least this width.
    #[inline(always)]
    unsafe fn ordered_with<B: Backend>(self, n: u32, width: u32) -> Self {
        // SAFETY: the caller owes the same.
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
            let least = self.key.combine(Kind::Min, other.key);
            let greatest = self.key.combine(Kind::Max, other.key);
            let key = if is_lower { least } else { greatest };
            return Self { key, ..self };
        }
        let (own_key, other_key) = (self.key.to_raw(), other.key.to_raw());
        let is_less = (other_key < own_key) | (other_key == own_key) & (other.value < self.value);
        // Equal entries may trade or not.
        if is_less == is_lower { other } else { self }
    }
}
