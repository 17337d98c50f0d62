//! Shuffles in which each lane may read any other.

use super::llvm::is_constant;
use super::whole_wave::{enter, leave, per_lane};
use super::{BPERMUTE_CROSSES_HALVES, HAS_PERMLANE64, fixed_shuffle};
use super::{is_wave64, lane_id, lanes_where, llvm, num_lanes};
use crate::route::{Pattern, Route};

/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn shuffle(mask: u64, word: u32, route: Route) -> u32 {
    let has_fixed_width = is_constant(route.width);
    if has_fixed_width
        && is_constant(route.n)
        && let Some(moved) = fixed_shuffle::shuffle(word, route)
    {
        return moved;
    }
    let lane = lane_id();
    let source = match route.pattern {
        _ if !has_fixed_width || route.width != num_lanes() => route.source(lane),
        // The hardware wraps at the wave's size by itself.
        Pattern::Index => route.n,
        Pattern::RotateUp => lane.wrapping_sub(route.n),
        Pattern::RotateDown => lane.wrapping_add(route.n),
        _ => route.source(lane),
    };
    // SAFETY: the caller owes the same.
    unsafe { read_lane(mask, word, source, route.width) }
}

/// The word of `lane`, modulo the wave's size.
///
/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn read_lane(_mask: u64, word: u32, lane: u32, span: u32) -> u32 {
    let from_own_half = llvm::ds_bpermute(lane << 2, word);
    if BPERMUTE_CROSSES_HALVES || !is_wave64() || is_constant(span) && span <= 32 {
        return from_own_half;
    }
    let crosses = (lane ^ lane_id()) & 32 != 0;
    if !HAS_PERMLANE64 {
        return read_one_by_one(word, lane, crosses, from_own_half);
    }
    // The lane that relays the word from the other half may not be running.
    let (word, relay) = (per_lane(word), per_lane((lane ^ 32) << 2));
    let (swapped, relay) = (llvm::permlane64(enter(word, 0)), enter(relay, 0));
    let from_other_half = leave(llvm::ds_bpermute(relay, swapped));
    if crosses {
        from_other_half
    } else {
        from_own_half
    }
}

/// On gfx10 only a scalar register reaches the other half: one round for each lane that is read.
#[inline(always)]
fn read_one_by_one(word: u32, lane: u32, crosses: bool, mut result: u32) -> u32 {
    let mut waiting = lanes_where(crosses);
    while waiting != 0 {
        let source = llvm::readlane(lane, waiting.trailing_zeros());
        let (served, fetched) = (lane == source, llvm::readlane(word, source));
        result = if served { fetched } else { result };
        waiting &= !lanes_where(served);
    }
    result
}
