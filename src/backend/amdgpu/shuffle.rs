//! Shuffles in which each lane may read any other.

use core::mem::transmute_copy;

use bytemuck::NoUninit;

use super::exchange::{Exchange, each_word, exchange, lanes_where, pin};
use super::family::{HAS_PERMLANE64, IS_GENERIC, has_split_permute, num_lanes};
use super::fixed_shuffle;
use super::running::{lane_id, running};
use crate::backend::gpu::is_constant;
use crate::types::words::{join, map_words, split};
use crate::types::{Element, Pattern, Route};

/// # Safety
/// The result is a valid `T`.
#[inline(always)]
pub(super) unsafe fn shuffle<T: NoUninit>(value: T, route: Route) -> T {
    let Route { pattern, n, width } = route;
    if const { size_of::<T>() == 8 } {
        // SAFETY: `T` has no padding.
        let (low, high) = split(unsafe { transmute_copy(&value) });
        // Two words that are pinned together share one wait for their `ds_bpermute`s.
        let moved = exchange(
            #[inline(always)]
            |lanes| {
                join(
                    shuffle_word(lanes, low, pattern, n, width),
                    shuffle_word(lanes, high, pattern, n, width),
                )
            },
        );
        // SAFETY: the result is a valid `T`, by this function's contract.
        return unsafe { transmute_copy(&moved) };
    }
    let one = |word| {
        exchange(
            #[inline(always)]
            |lanes| shuffle_word(lanes, word, pattern, n, width),
        )
    };
    // SAFETY: as above.
    unsafe { map_words(value, one) }
}

subroutine! {
    fn shuffle_word(lanes: Exchange, word: u32, pattern: Pattern, n: u32, width: u32) -> u32 {
        let (route, has_fixed_width) = (Route { pattern, n, width }, is_constant(width));
        if has_fixed_width
            && is_constant(n)
            && let Some(moved) = fixed_shuffle::shuffle(lanes, word, route)
        {
            return moved;
        }
        let lane = lane_id();
        let source = match pattern {
            _ if !has_fixed_width || width != num_lanes() => route.source(lane),
            // The hardware wraps at the wave's size by itself.
            Pattern::Index => n,
            Pattern::RotateUp => lane.wrapping_sub(n),
            Pattern::RotateDown => lane.wrapping_add(n),
            _ => route.source(lane),
        };
        word_of(lanes, word, source, width)
    }
}

/// [`shuffle`] by a constant xor, without the code for the other patterns.
#[inline(always)]
pub(super) fn partner<T: Element>(value: T, n: u32, width: u32) -> T {
    exchange(
        #[inline(always)]
        |lanes| {
            each_word(
                value,
                #[inline(always)]
                |word| match fixed_shuffle::xor(lanes, word, n) {
                    Some(moved) => moved,
                    None => word_of(lanes, word, lane_id() ^ n, width),
                },
            )
        },
    )
}

#[inline(always)]
pub(super) fn first_of_half(word: u32, is_upper: bool, width: u32) -> u32 {
    let source = lane_id() & width.wrapping_neg() | (u32::from(is_upper) * width / 2);
    exchange(
        #[inline(always)]
        |lanes| match fixed_shuffle::first_of_half(lanes, word, is_upper, width) {
            Some(moved) => moved,
            // A group of up to 32 lanes lies within one half of the wave.
            None => lanes.permute(word, source),
        },
    )
}

#[inline(always)]
pub(super) fn read_lane(word: u32, lane: u32, span: u32) -> u32 {
    exchange(
        #[inline(always)]
        |lanes| word_of(lanes, word, lane, span),
    )
}

/// The word of `lane`, modulo the wave's size. `lane` lies in this lane's aligned group of `span` lanes.
#[inline(always)]
fn word_of(lanes: Exchange, word: u32, lane: u32, span: u32) -> u32 {
    let stays_in_half = span < 64;
    if !has_split_permute() || is_constant(stays_in_half.into()) && stays_in_half {
        return lanes.permute(word, lane);
    }
    // LLVM may put an instruction that crosses the halves in place of a `permute` whose lanes it knows.
    // So nothing here counts on a `permute` staying in its half, unless its lanes are pinned.
    let lane = if IS_GENERIC { pin(lane) } else { lane };
    let mut result = lanes.permute(word, lane);
    let crosses = (lane ^ lane_id()) & 32 != 0;
    let mut waiting = lanes_where(crosses);
    if HAS_PERMLANE64 && waiting != 0 {
        let relayed = lanes.permute(lanes.other_half(pin(word)), lane ^ 32);
        result = if crosses { relayed } else { result };
        // The lane that relays the word from the other half may not be running.
        waiting &= lanes_where(running().wrapping_shr(lane ^ 32) & 1 == 0);
    }
    if IS_GENERIC && waiting != 0 {
        // On most GPUs `ds_bpermute` does reach the other half. Permuting the lane id shows whether this one
        // does. An inactive lane gives 0.
        let arrived = lanes.permute(pin(lane_id() + 1), lane);
        waiting &= lanes_where(arrived != lane % 64 + 1);
    }
    // Otherwise only a scalar register reaches the other half: one round for each lane that is read.
    while waiting != 0 {
        let source = lanes.value_of(lane, waiting.trailing_zeros());
        let (served, fetched) = (lane == source, lanes.value_of(word, source));
        result = if served { fetched } else { result };
        waiting &= !lanes_where(served);
    }
    result
}
