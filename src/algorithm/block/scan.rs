//! Block scans with the built-in operators.

use super::slots::Slots;
use super::{by_barriers, combine_before, rake};
use super::{has_full_waves, is_one_wave};
use crate::algorithm::{tile, wave};
use crate::backend::Backend;
use crate::types::events::Amount;
use crate::types::lanes::{Direction, Participants};
use crate::types::scratch::ScratchSize;
use crate::types::{Element, Items, OpKind, Pattern, Route};

/// # Safety
/// The block contract.
#[inline(always)]
pub(crate) unsafe fn scan<B: Backend, T: Element>(value: T, op: OpKind) -> T {
    // SAFETY: all threads of the block call, by the block contract.
    unsafe { either_scan::<B, T, false>(value, op) }.0
}

/// Also returns the total.
///
/// # Safety
/// The block contract.
#[inline(always)]
pub(crate) unsafe fn exclusive_sum<B: Backend, T: Element>(value: T) -> (T, T) {
    // SAFETY: all threads of the block call, by the block contract.
    let (before, total) = unsafe { either_scan::<B, T, true>(value, OpKind::Add) };
    (zero_in_first_thread::<B, T>(before), total)
}

/// Scans in place, where each thread's items follow those of the thread before.
///
/// # Safety
/// The block contract, with the same number of items in every thread.
#[inline(always)]
pub(crate) unsafe fn scan_items<B: Backend, T: Element>(items: Items<T>, op: OpKind) {
    B::note_amount(Amount::Count(items.count));
    // SAFETY: all threads call, by the block contract, and each index is below the count.
    unsafe {
        let (before, _) = either_scan::<B, T, true>(scan_own::<B, T>(items, op), op);
        B::repeat::<16>(
            items.count,
            #[inline(always)]
            |index| items.set(index, B::combine_if(true, items.get(index), op, before)),
        );
    }
}

/// The exclusive form of [`scan_items`] for sums. It returns the block's total.
///
/// # Safety
/// The block contract, with the same number of items in every thread.
#[inline(always)]
pub(crate) unsafe fn exclusive_sum_items<B: Backend, T: Element>(items: Items<T>) -> T {
    B::note_amount(Amount::Count(items.count));
    let op = OpKind::Add;
    // SAFETY: all threads call, by the block contract, and each index is below the count.
    unsafe {
        let (before, total) = either_scan::<B, T, true>(scan_own::<B, T>(items, op), op);
        let mut sum = zero_in_first_thread::<B, T>(before);
        B::repeat::<16>(
            items.count,
            #[inline(always)]
            |index| {
                let next = B::combine_if(true, items.get(index), op, before);
                items.set(index, sum);
                sum = next;
            },
        );
        total
    }
}

/// Scans this thread's items alone, and returns their total, which is 0 if there are none.
#[inline(always)]
fn scan_own<B: Backend, T: Element>(items: Items<T>, op: OpKind) -> T {
    let mut total = T::zeroed();
    B::repeat::<16>(
        items.count,
        #[inline(always)]
        // SAFETY: each index is below the count.
        |index| unsafe {
            let item = match T::FORMAT.is_float() {
                true => items.get(index),
                false => B::opaque(items.get(index)),
            };
            total = match index {
                0 => item,
                _ => B::combine_if(true, total, op, item),
            };
            items.set(index, total);
        },
    );
    total
}

/// An exclusive sum starts from +0.0, but the identity of float addition is -0.0.
#[inline(always)]
fn zero_in_first_thread<B: Backend, T: Element>(sum: T) -> T {
    match T::FORMAT.is_float() && B::flat_thread_id() == 0 {
        true => T::zeroed(),
        false => sum,
    }
}

/// Scans each wave, then adds the prefix of the earlier waves. Returns the scan and the block's total. An
/// `EXCLUSIVE` scan starts from the identity. The total is undefined for an inclusive one.
///
/// # Safety
/// The block contract.
#[inline(always)]
unsafe fn either_scan<B: Backend, T: Element, const EXCLUSIVE: bool>(
    value: T,
    op: OpKind,
) -> (T, T) {
    // SAFETY: all threads call.
    unsafe {
        if const { B::TUNING.rakes } && rake::can_scan::<B, T>() {
            return rake::scan::<B, T, EXCLUSIVE>(value, op);
        }
        if B::waves_are_out_of_order() {
            let [inclusive, exclusive, total] = by_barriers::scan::<B, T>(value, op);
            return (if EXCLUSIVE { exclusive } else { inclusive }, total);
        }
        let wave = B::wave_id();
        let mut scanned = scan_wave::<B, T>(value, op);
        let (before, total) = scan_totals::<B, T, EXCLUSIVE>(scanned, op, wave);
        if EXCLUSIVE {
            let first = T::identity(op);
            scanned = tile::without_own::<B, T>(scanned, value, op, B::num_lanes(), first);
        }
        (B::combine_if(wave != 0, scanned, op, before), total)
    }
}

/// # Safety
/// All lanes of the wave call.
#[inline(always)]
unsafe fn scan_wave<B: Backend, T: Element>(value: T, op: OpKind) -> T {
    let participants = Participants::All { is_full: false };
    // SAFETY: all lanes of the wave call, by this function's contract.
    unsafe { wave::scan::<B, T>(participants, value, op, Direction::Prefix, B::num_lanes()) }
}

/// Returns the prefix of the waves before `wave`, and the block's total. The prefix is undefined in wave 0, and
/// the total unless `WITH_TOTAL`.
///
/// # Safety
/// The block contract.
#[inline(always)]
unsafe fn scan_totals<B: Backend, T: Element, const WITH_TOTAL: bool>(
    scanned: T,
    op: OpKind,
    wave: u32,
) -> (T, T) {
    let waves = B::num_waves();
    if is_one_wave::<B>() {
        let (pattern, n, width) = (Pattern::Index, B::threads_in_block() - 1, B::num_lanes());
        // SAFETY: all lanes call, and the last one exists.
        let last = || unsafe { B::shuffle_among_all(scanned, Route { pattern, n, width }) };
        return (scanned, if WITH_TOTAL { last() } else { scanned });
    }
    // Only the last wave can be short, and its total is needed only for the block's total.
    let ends_wave = (B::lane_id() == B::num_lanes() - 1)
        | (WITH_TOTAL
            && !has_full_waves::<B>()
            && B::flat_thread_id() == B::threads_in_block() - 1);
    // SAFETY: all threads call, and a barrier lies between each write and the reads of it.
    B::with_scratch(
        ScratchSize::Elements,
        #[inline(always)]
        |scratch| unsafe {
            let (totals, results) = Slots::of(scratch);
            if ends_wave {
                totals.write::<B>(wave, scanned);
            }
            B::sync_threads_shared();
            if waves <= 4 {
                let totals = totals.first::<B, 4>();
                B::sync_threads_shared();
                let before = combine_before::<B, T, 4>(totals, wave % 4, op);
                return (before, combine_before::<B, T, 4>(totals, waves, op));
            }
            if const { B::TUNING.few_waves == 8 } && waves <= 8 {
                let totals = totals.first::<B, 8>();
                B::sync_threads_shared();
                let before = combine_before::<B, T, 8>(totals, wave % 8, op);
                return (before, combine_before::<B, T, 8>(totals, waves.max(5), op));
            }
            if wave == 0 {
                B::note_whole_wave();
                scan_slots::<B, T>(totals, results, waves, scratch.waves, op);
            }
            B::sync_threads_shared();
            (
                results.read::<B>(wave.saturating_sub(1)),
                results.read::<B>(waves - 1),
            )
        },
    )
}

/// Scans the first `count` totals into the results, one for each lane at a time. There are `capacity` slots.
/// The undefined values beyond the last total reach only results that nobody reads.
///
/// # Safety
/// All lanes of a full wave call, and no other uses the slots meanwhile.
#[inline(always)]
unsafe fn scan_slots<B: Backend, T: Element>(
    totals: Slots<T>,
    results: Slots<T>,
    count: u32,
    capacity: u32,
    op: OpKind,
) {
    let (lane, lanes) = (B::lane_id(), B::num_lanes());
    // SAFETY: all lanes call, and a barrier lies between each write and the read of it.
    unsafe {
        let scanned = scan_wave::<B, T>(totals.read::<B>(lane & (capacity - 1)), op);
        if lane < capacity {
            results.write::<B>(lane, scanned);
        }
        let mut start = lanes;
        while const { B::TUNING.has_narrow_waves } && start < count {
            let scanned = scan_wave::<B, T>(totals.read::<B>(start + lane), op);
            B::sync_lanes(!0);
            results.write::<B>(
                start + lane,
                results.read::<B>(start - 1).combine(op, scanned),
            );
            start += lanes;
        }
    }
}
