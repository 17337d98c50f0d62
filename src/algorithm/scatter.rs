//! Scatter-add through a block's cache, so that the additions to a hot bin meet in shared memory.
//!
//! The cache is direct-mapped. The first key to reach a slot keeps it, which favours frequent keys, and the others go
//! straight to their bins.

use crate::backend::Backend;
use crate::types::atomic::{Atom, Operation};
use crate::types::events::{Barrier, Excess};
use crate::types::words::map_words;
use crate::types::{Element, OpKind, Scope};

use super::matching;

/// The key of a free slot. It is never cached.
const FREE: u32 = u32::MAX;

/// A sum for each slot, and then a key for each.
#[derive(Clone, Copy)]
pub(crate) struct Cache<T> {
    sums: *mut T,
    slots: u32,
}

impl<T: Atom + Element> Cache<T> {
    #[inline(always)]
    pub(crate) fn at<B: Backend>(start: *mut T, slots: u32) -> Self {
        if slots == 0 {
            B::refuse(Excess::NoSlots);
        }
        B::note_scratch(
            start.cast(),
            slots as usize * (size_of::<T>() + 4),
            size_of::<T>(),
        );
        Self { sums: start, slots }
    }

    #[inline(always)]
    fn slot(self, index: u32) -> (*mut u32, *mut T) {
        let keys = self.sums.wrapping_add(self.slots as usize).cast::<u32>();
        let index = index as usize;
        (keys.wrapping_add(index), self.sums.wrapping_add(index))
    }

    /// Frees every slot, between two barriers. If there are `bins`, it first adds the slot's sum to its bin.
    ///
    /// # Safety
    /// The block contract. With `bins`, the cache has been emptied before, and all its keys are indices of those.
    #[inline(always)]
    pub(crate) unsafe fn empty<B: Backend>(self, bins: Option<*mut T>) {
        // SAFETY: all threads call, and each slot belongs to one thread between the barriers.
        unsafe {
            B::note_barrier(Barrier::Shared);
            B::sync_threads_shared();
            // If the step might be 0, a cache of one slot would leave a loop that breaks Intel's compiler for CPUs.
            let (mut index, threads) = (B::flat_thread_id(), B::threads_in_block().max(1));
            while index < self.slots {
                let (key, sum) = self.slot(index);
                B::note_access(key.cast(), size_of::<u32>(), true);
                B::note_access(sum.cast(), size_of::<T>(), true);
                if let Some(bins) = bins
                    && *key != FREE
                {
                    B::atomic(bins.add(*key as usize), Operation::Add(*sum), Scope::Device);
                }
                (*key, *sum) = (FREE, T::identity(OpKind::Add));
                index += threads;
            }
            B::note_barrier(Barrier::Shared);
            B::sync_threads_shared();
        }
    }

    /// # Safety
    /// The mask contract, with the same cache and `bins` in all lanes. The cache has been emptied, and `key` is an
    /// index of `bins`.
    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn add<B: Backend>(self, mask: u64, bins: *mut T, key: u32, mut value: T) {
        // SAFETY: all lanes of `mask` call, and every access to the cache and the bins is atomic.
        unsafe {
            // Fibonacci hashing spreads both neighbouring keys and keys with a common stride.
            let hash = u64::from(key.wrapping_mul(0x9E37_79B1)) * u64::from(self.slots);
            let (slot_key, sum) = self.slot((hash >> 32) as u32);
            let mut holder = B::atomic(slot_key, Operation::Load, Scope::Block);
            if holder == FREE {
                let (expected, new) = (FREE, key);
                let claim = Operation::CompareExchange { expected, new };
                holder = match B::atomic(slot_key, claim, Scope::Block) {
                    FREE => key,
                    other => other,
                };
            }
            let is_cached = holder == key && key != FREE;
            if const { B::TUNING.sums_equal_keys && (T::IS_FLOAT || size_of::<T>() == 8) } {
                // A match takes a step for each different key. So only keys that are likely to repeat take part: the
                // cached ones, and those of a run.
                let (lane, own) = (B::lane_id(), 1 << B::lane_id());
                let neighbour = lane ^ (mask >> (lane ^ 1)) as u32 & 1;
                let may_repeat = is_cached | (B::read_lane(mask, key, neighbour, 64) == key);
                let candidates = B::ballot(mask, may_repeat);
                if candidates.count_ones() > 1 {
                    let equal = matching::any::<B, u32>(mask, if may_repeat { key } else { FREE });
                    let group = if may_repeat { equal & candidates } else { own };
                    value = sum_up_to_own::<B, T>(mask, group, value);
                    if B::highest_lane(group) != lane {
                        return;
                    }
                }
            }
            if is_cached {
                B::atomic(sum, Operation::Add(value), Scope::Block);
            } else {
                B::atomic(bins.add(key as usize), Operation::Add(value), Scope::Device);
            }
        }
    }
}

/// An inclusive sum within each `group`, by pointer jumping. It takes only as many rounds as the largest group needs.
///
/// # Safety
/// The mask contract, and each lane's `group` names it and lies within the mask.
#[inline(always)]
unsafe fn sum_up_to_own<B: Backend, T: Element>(mask: u64, group: u64, mut value: T) -> T {
    const NONE: u32 = u32::MAX;
    let below = group & B::lanes_below();
    let mut source = if below != 0 {
        B::highest_lane(below)
    } else {
        NONE
    };
    // SAFETY: all lanes of `mask` stay in the loop to its end, and any bits are a valid number.
    unsafe {
        while B::any(mask, source != NONE) {
            let lane = if source != NONE { source } else { B::lane_id() };
            let fetched = map_words(value, |word| B::read_lane(mask, word, lane, 64));
            value = B::combine_if(source != NONE, value, OpKind::Add, fetched);
            source = B::read_lane(mask, source, lane, 64);
        }
    }
    value
}
