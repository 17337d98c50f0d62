//! Reductions and scans: DPP for a full or a short wave, and the tree for any other lanes.
//!
//! DPP passes partial results from lane to lane, so it cannot get past a lane that is not running.
//! Whole-wave mode would lend it those lanes, but LLVM then shares their registers with the caller's
//! live values.
//!
//! Each function works as if the wave were full and starts again if it is not. An `else` would cost
//! the usual case several instructions of control flow.

mod reduce;
mod scan;

use core::hint::cold_path;

use super::exchange::{Exchange, exchange, lanes_where, pin};
use super::{IS_GFX9, eligible, has_split_permute, is_one_group, is_wave64, num_lanes, running};
use crate::number::{Class, Native};
use crate::op::Kind;
use crate::portable::{self, Direction, Members, Step};
use crate::words::{join, split, zip};

/// Whether every lane of the wave is running, and all are one group. The lanes agree on that without
/// a vote: if one's mask names them all, all have passed that mask.
#[inline(always)]
fn is_full(mask: u64) -> bool {
    eligible(mask) == !0 >> (64 - num_lanes())
}

/// Whether the running lanes are one group, from lane 0 up without a gap.
#[inline(always)]
fn is_short(mask: u64) -> bool {
    let running = running();
    is_one_group(mask) & (running & running.wrapping_add(1) == 0)
}

/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn reduce<T: Native>(mask: u64, value: T, kind: Kind) -> T {
    let value = pin(value);
    let total = reduce::of_full_wave(value, kind);
    if is_full(mask) {
        return total;
    }
    cold_path();
    if is_short(mask) {
        return reduce::of_short_wave(value, kind);
    }
    by_tree(
        mask,
        value,
        kind,
        #[inline(always)]
        // SAFETY: the caller owes the mask contract.
        |members, total, size| unsafe { portable::reduce_level(members, total, kind, size) },
    )
}

/// # Safety
/// All lanes of the wave call, though it may be short.
#[inline(always)]
pub(crate) unsafe fn reduce_without_gaps<T: Native>(value: T, kind: Kind, is_full: bool) -> T {
    let value = pin(value);
    let total = reduce::of_full_wave(value, kind);
    if is_full {
        return total;
    }
    cold_path();
    reduce::of_short_wave(value, kind)
}

/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn scan<T: Native>(mask: u64, value: T, kind: Kind, direction: Direction) -> T {
    let value = pin(value);
    let scanned = exchange(
        #[inline(always)]
        |lanes| scan::inclusive(lanes, value, kind, direction),
    );
    if has_no_gaps(mask) {
        return scanned;
    }
    // SAFETY: the caller owes the same.
    unsafe { scan_by_tree(mask, value, kind, direction) }
}

/// # Safety
/// All lanes of the wave call, though it may be short.
#[inline(always)]
pub(crate) unsafe fn scan_without_gaps<T: Native>(value: T, kind: Kind) -> T {
    exchange(
        #[inline(always)]
        |lanes| scan::inclusive(lanes, pin(value), kind, Direction::Prefix),
    )
}

/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn exclusive_sum<T: Native>(mask: u64, value: T) -> T {
    let value = pin(value);
    let sum = exchange(
        #[inline(always)]
        |lanes| scan::exclusive_sum(lanes, value),
    );
    if has_no_gaps(mask) {
        return sum;
    }
    // SAFETY: the caller owes the mask contract.
    unsafe {
        let inclusive = scan_by_tree(mask, value, Kind::Add, Direction::Prefix);
        portable::from_previous(eligible(mask), inclusive)
    }
}

/// [`is_short`], which a full wave is too, but quicker for that.
#[inline(always)]
fn has_no_gaps(mask: u64) -> bool {
    is_full(mask) || {
        cold_path();
        is_short(mask)
    }
}

/// # Safety
/// The mask contract.
#[inline(always)]
unsafe fn scan_by_tree<T: Native>(mask: u64, value: T, kind: Kind, direction: Direction) -> T {
    by_tree(
        mask,
        value,
        kind,
        #[inline(always)]
        // SAFETY: the caller owes the mask contract.
        |members, scanned, size| unsafe {
            portable::scan_level(members, scanned, kind, direction, size)
        },
    )
}

/// Takes `value` through each `level` of the tree until every group lies within one run. Unlike
/// unrolled code, a loop adds little to each call, and nothing of it is moved up into the usual path.
#[inline(always)]
fn by_tree<T: Native>(
    mask: u64,
    mut value: T,
    kind: Kind,
    level: impl Fn(Members, T, u32) -> Step<T>,
) -> T {
    let members = Members::from(eligible(mask));
    let first = match is_wave64() {
        true => members.mask.trailing_zeros(),
        false => (members.mask as u32).trailing_zeros(),
    };
    let reach = members.lane ^ first;
    let any_reaches = |size| lanes_where(reach >= size) != 0;
    // Where it is dear to cross the halves, the level that does so stays out of the loop.
    let (last_apart, mut size) = (has_split_permute(), 1);
    loop {
        value = level(members, value, if last_apart { size % 32 } else { size }).finish(kind);
        size *= 2;
        if last_apart && size == 32 || !any_reaches(size) {
            break;
        }
    }
    if last_apart && any_reaches(32) {
        value = level(members, value, 32).finish(kind);
    }
    pin(value)
}

/// The member of the sibling run of `size` lanes that a scan in `direction` reaches last, and whether
/// there is one. Shifting that end of the run to the mask's own takes few instructions for any `size`.
#[inline(always)]
pub(crate) fn last_of_sibling(members: Members, size: u32, direction: Direction) -> (u32, bool) {
    let Members { mask, lane: own } = members;
    let start = (own ^ size) & size.wrapping_neg();
    // The hardware gives all ones for no bit, so these choices cost nothing.
    let count = |word: u32, zeros: fn(u32) -> u32| if word == 0 { !0 } else { zeros(word) };
    let (lane, skipped) = match direction {
        Direction::Suffix => {
            let word = match is_wave64() {
                true => mask.wrapping_shr(start) as u32,
                false => (mask as u32).wrapping_shr(start),
            };
            let skipped = count(word, u32::trailing_zeros);
            (start.wrapping_add(skipped), skipped)
        }
        Direction::Prefix => {
            let end = (own ^ size) | (size - 1);
            let word = match is_wave64() {
                true => (mask.wrapping_shl(!end) >> 32) as u32,
                false => (mask as u32).wrapping_shl(!end),
            };
            let skipped = count(word, u32::leading_zeros);
            (end.wrapping_sub(skipped), skipped)
        }
    };
    let exists = skipped < size;
    // Junk that names the other half would cost a round where `ds_bpermute` does not reach it.
    let is_free = exists || !has_split_permute();
    (if is_free { lane } else { own }, exists)
}

/// Combines `value` with the one that the DPP `CONTROL` fetches, or with 0.
#[inline(always)]
fn step<const CONTROL: u32, T: Native>(lanes: Exchange, value: T, kind: Kind) -> T {
    combine(value, kind, lanes.fetch::<CONTROL, T>(value))
}

/// Whether to add 64-bit integers as three sums of words. On gfx9 each step of one must wait for the
/// last anyway, so the other two are free.
#[inline(always)]
fn sums_in_parts<T: Native>(kind: Kind) -> bool {
    IS_GFX9 && T::IS_WIDE && T::CLASS != Class::Float && kind == Kind::Add
}

/// Combines wide integers word by word. Left to itself, LLVM would take three additions for a sum,
/// and copy registers to pair them up for a choice.
#[inline(always)]
fn combine<T: Native>(left: T, kind: Kind, right: T) -> T {
    let (left_bits, right_bits) = (left.to_raw(), right.to_raw());
    match (kind, T::CLASS) {
        _ if !T::IS_WIDE => left.combine(kind, right),
        (Kind::Add, Class::Signed | Class::Unsigned) => {
            let (left, right) = (split(left_bits), split(right_bits));
            let (low, carry) = left.0.overflowing_add(right.0);
            let high = left.1.wrapping_add(right.1).wrapping_add(carry.into());
            T::from_raw(join(low, high))
        }
        (Kind::Max, Class::Unsigned) => {
            let is_left = left_bits > right_bits;
            zip(
                left,
                right,
                |left, right| if is_left { left } else { right },
            )
        }
        _ => left.combine(kind, right),
    }
}
