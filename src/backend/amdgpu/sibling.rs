//! How the portable tree finds its source lanes and loops over its levels on AMDGPU.

use bytemuck::NoUninit;

use super::exchange::{lanes_where, pin};
use super::family::{has_split_permute, is_wave64};
use crate::types::lanes::{Direction, Members};

/// Takes `value` through each `level` until every group lies within one aligned segment. Unlike unrolled
/// code, a loop adds little code to each call, and LLVM hoists none of it into the hot path.
#[inline(always)]
pub(super) fn climb<T: NoUninit>(members: Members, mut value: T, level: impl Fn(T, u32) -> T) -> T {
    let first = match is_wave64() {
        true => members.mask.trailing_zeros(),
        false => (members.mask as u32).trailing_zeros(),
    };
    let reach = members.lane ^ first;
    let any_reaches = |size| lanes_where(reach >= size) != 0;
    // Where reading the other half of a wave64 is expensive, the level that does so stays out of the loop.
    let (last_apart, mut size) = (has_split_permute(), 1);
    loop {
        value = level(value, if last_apart { size % 32 } else { size });
        size *= 2;
        if last_apart && size == 32 || !any_reaches(size) {
            break;
        }
    }
    if last_apart && any_reaches(32) {
        value = level(value, 32);
    }
    pin(value)
}

/// AMDGPU's `last_of_sibling`. It shifts the wanted end of the sibling segment to the same end of the mask,
/// which takes few instructions for any `size`.
#[inline(always)]
pub(super) fn last_member(members: Members, size: u32, direction: Direction) -> (u32, bool) {
    let (mask, own) = (members.mask, members.lane);
    let start = (own ^ size) & size.wrapping_neg();
    // The hardware's bit scans give all ones for an empty mask, so these selects cost nothing.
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
    // An undefined lane in the other half would cost an extra round where `ds_bpermute` does not reach that half.
    let is_free = exists || !has_split_permute();
    (if is_free { lane } else { own }, exists)
}
