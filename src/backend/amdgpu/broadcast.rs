//! Giving each group of lanes the value of its first one.
//!
//! Only scalar registers carry the value. So where the compiler knows that all lanes have the same mask,
//! the result stays in one, as it does with clang's header.

use core::hint::cold_path;

use bytemuck::NoUninit;

use super::exchange::{first_word, lanes_where, word_of_lane};
use super::family::is_wave64;
use super::running::{omits_a_running_lane, running};
use crate::backend::gpu::is_constant;
use crate::types::words::{map_words, split};

/// The value of the first running lane, whatever its group.
#[inline(always)]
pub(super) fn of_wave<T: NoUninit>(value: T) -> T {
    // SAFETY: all words come from one lane's valid value.
    unsafe { map_words(value, first_word) }
}

#[inline(always)]
pub(super) fn of_group<T: NoUninit>(mask: u64, value: T) -> T {
    let mut result = of_wave(value);
    if has_one_mask(mask) {
        return result;
    }
    cold_path();
    let names = |lane: u32| mask.wrapping_shr(lane) & 1 != 0;
    // Each round serves the group of the lowest waiting lane. That lane is done even if its own mask omits
    // it, so the loop always ends.
    let without_group = |waiting: u64| {
        waiting & waiting.wrapping_sub(1) & !lanes_where(names(waiting.trailing_zeros()))
    };
    let mut waiting = without_group(running());
    while waiting != 0 {
        let first = waiting.trailing_zeros();
        // SAFETY: all words come from one running lane's valid value.
        let of_first = unsafe { map_words(value, |word| word_of_lane(word, first)) };
        result = if names(first) { of_first } else { result };
        waiting = without_group(waiting);
    }
    result
}

/// Whether all running lanes have the same mask. That folds for all ones and for a `running()` in the
/// same basic block, and from LLVM 22 on for every mask that is known to be uniform.
#[inline(always)]
fn has_one_mask(mask: u64) -> bool {
    let omits_a_lane = omits_a_running_lane(mask);
    if is_constant(omits_a_lane.into()) && !omits_a_lane {
        return true;
    }
    // LLVM folds a `readlane` of a uniform value, and not a `readfirstlane`.
    let (first, (low, high)) = (running().trailing_zeros(), split(mask));
    let differs = |word| word_of_lane(word, first) != word;
    lanes_where(differs(low) | (is_wave64() & differs(high))) == 0
}
