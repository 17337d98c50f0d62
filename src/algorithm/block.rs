//! Block reductions and scans: each wave does its own, and the totals meet in shared memory.
//!
//! With few waves, every thread reads all totals and combines them itself. With many, the first
//! wave, which is then a full one, does it for everybody. Either way a call has two barriers, and
//! nothing that it reads after the second is written by the next call before its first.

use super::position::{num_waves, threads_in_block, wave_id};
use super::slots::Slots;
use super::wave;
use crate::backend::Backend;
use crate::types::lanes::{Callers, Direction};
use crate::types::{Element, Kind};

/// # Safety
/// All lanes of the wave call, and it is not a short one if it `is_full`.
#[inline(always)]
unsafe fn reduce_wave<B: Backend, T: Element>(value: T, kind: Kind, is_full: bool) -> T {
    // SAFETY: the caller owes the same.
    unsafe { wave::reduce::<B, T>(Callers::All { is_full }, value, kind, B::num_lanes()) }
}

/// # Safety
/// All lanes of the wave call.
#[inline(always)]
unsafe fn scan_wave<B: Backend, T: Element>(value: T, kind: Kind) -> T {
    let callers = Callers::All { is_full: false };
    // SAFETY: the caller owes the same.
    unsafe { wave::scan::<B, T>(callers, value, kind, Direction::Prefix, B::num_lanes()) }
}

/// The pairwise tree over the `totals` before `end`, or junk if there is none.
#[inline(always)]
fn combine_before<B: Backend, T: Element, const COUNT: usize>(
    mut totals: [T; COUNT],
    end: u32,
    kind: Kind,
) -> T {
    for level in 0..COUNT.ilog2() {
        for pair in 0..COUNT >> (level + 1) {
            let exists = ((2 * pair as u32 + 1) << level) < end;
            totals[pair] = B::combine_if(exists, totals[2 * pair], kind, totals[2 * pair + 1]);
        }
    }
    totals[0]
}

/// Reduces each wave, then the waves' totals.
///
/// # Safety
/// The block contract.
#[inline(always)]
pub(crate) unsafe fn reduce<B: Backend, T: Element>(value: T, kind: Kind) -> T {
    let all_full = threads_in_block::<B>().is_multiple_of(B::num_lanes());
    // SAFETY: all threads call.
    unsafe {
        let of_wave = reduce_wave::<B, T>(value, kind, all_full);
        reduce_totals::<B, T>(of_wave, kind, false)
    }
}

/// A full barrier that counts the true conditions.
///
/// # Safety
/// The block contract.
#[inline(always)]
pub(crate) unsafe fn sync_count<B: Backend>(condition: bool) -> u32 {
    // SAFETY: all threads call, so all lanes of each wave do.
    unsafe {
        if let Some(count) = B::sync_threads_count(condition) {
            return count;
        }
        reduce_totals::<B, u32>(B::ballot(!0, condition).count_ones(), Kind::Add, true)
    }
}

/// Combines one value from each wave, which all its lanes hold.
///
/// # Safety
/// The block contract.
#[inline(always)]
unsafe fn reduce_totals<B: Backend, T: Element>(of_wave: T, kind: Kind, orders_all: bool) -> T {
    let (lane, wave, waves) = (B::lane_id(), wave_id::<B>(), num_waves::<B>());
    // SAFETY: all threads call, and a barrier lies between each write and the reads of it.
    B::with_scratch(
        #[inline(always)]
        |scratch| unsafe {
            let (totals, results) = Slots::of(scratch);
            if lane == 0 {
                totals.write(wave, of_wave);
            }
            match orders_all {
                true => B::sync_threads(),
                false => B::sync_threads_shared(),
            }
            if waves <= 4 {
                let totals = totals.first::<4>();
                B::sync_threads_shared();
                return combine_before::<B, T, 4>(totals, waves, kind);
            }
            if wave == 0 {
                let result = if waves <= 8 {
                    // The first five totals exist for certain.
                    combine_before::<B, T, 8>(totals.first(), waves.max(5), kind)
                } else {
                    reduce_slots::<B, T>(totals, waves, scratch.waves, kind)
                };
                if lane == 0 {
                    results.write(0, result);
                }
            }
            B::sync_threads_shared();
            results.read(0)
        },
    )
}

/// The pairwise tree over the first `count` of `room` slots, which it may overwrite.
///
/// # Safety
/// All lanes of a full wave call, and no other uses the slots meanwhile.
#[inline(always)]
unsafe fn reduce_slots<B: Backend, T: Element>(
    slots: Slots<T>,
    mut count: u32,
    room: u32,
    kind: Kind,
) -> T {
    let (lane, lanes) = (B::lane_id(), B::num_lanes());
    // SAFETY: all lanes call, and a barrier lies between each write and the reads around it.
    unsafe {
        // Where there are more than a wave can hold, each wave's worth becomes one.
        while room > lanes && count > lanes {
            let runs = count.div_ceil(lanes);
            for run in 0..runs {
                let total = reduce_run::<B, T>(slots, run * lanes, count, kind);
                B::sync_lanes(!0);
                if lane == 0 {
                    slots.write(run, total);
                }
            }
            B::sync_lanes(!0);
            count = runs;
        }
        reduce_run::<B, T>(slots, 0, count, kind)
    }
}

/// Reduces a wave's worth of slots from `start` on, as far as they lie before `end`.
///
/// # Safety
/// All lanes of a full wave call, and nobody is writing to the slots.
#[inline(always)]
unsafe fn reduce_run<B: Backend, T: Element>(
    slots: Slots<T>,
    start: u32,
    end: u32,
    kind: Kind,
) -> T {
    let index = start + B::lane_id();
    // SAFETY: the caller owes the same.
    unsafe {
        let total = match index < end {
            true => slots.read(index),
            false => T::identity(kind),
        };
        reduce_wave::<B, T>(total, kind, true)
    }
}

/// Scans each wave, then adds what comes before it.
///
/// # Safety
/// The block contract.
#[inline(always)]
pub(crate) unsafe fn scan<B: Backend, T: Element>(value: T, kind: Kind) -> T {
    let (lane, lanes) = (B::lane_id(), B::num_lanes());
    let (wave, waves) = (wave_id::<B>(), num_waves::<B>());
    // SAFETY: all threads call.
    let scanned = unsafe { scan_wave::<B, T>(value, kind) };
    // SAFETY: all threads call, and a barrier lies between each write and the reads of it.
    let before = B::with_scratch(
        #[inline(always)]
        |scratch| unsafe {
            let (totals, results) = Slots::of(scratch);
            // A short wave writes nothing, but it is the last, whose total nobody needs.
            if lane == lanes - 1 {
                totals.write(wave, scanned);
            }
            B::sync_threads_shared();
            if waves <= 4 {
                let totals = totals.first::<4>();
                B::sync_threads_shared();
                return combine_before::<B, T, 4>(totals, wave % 4, kind);
            }
            if waves <= 8 {
                let totals = totals.first::<8>();
                B::sync_threads_shared();
                return combine_before::<B, T, 8>(totals, wave % 8, kind);
            }
            if wave == 0 {
                scan_slots::<B, T>(totals, results, waves, scratch.waves, kind);
            }
            B::sync_threads_shared();
            results.read(wave.saturating_sub(1))
        },
    );
    B::combine_if(wave != 0, scanned, kind, before)
}

/// Scans the first `count` of `room` totals into the results, a wave's worth at a time. The junk
/// beyond the last total reaches only results that nobody reads.
///
/// # Safety
/// All lanes of a full wave call, and no other uses the slots meanwhile.
#[inline(always)]
unsafe fn scan_slots<B: Backend, T: Element>(
    totals: Slots<T>,
    results: Slots<T>,
    count: u32,
    room: u32,
    kind: Kind,
) {
    let (lane, lanes) = (B::lane_id(), B::num_lanes());
    // SAFETY: all lanes call, and a barrier lies between each write and the read of it.
    unsafe {
        let scanned = scan_wave::<B, T>(totals.read(lane & (room - 1)), kind);
        if lane < room {
            results.write(lane, scanned);
        }
        let mut start = lanes;
        while room > lanes && start < count {
            let scanned = scan_wave::<B, T>(totals.read(start + lane), kind);
            B::sync_lanes(!0);
            results.write(start + lane, results.read(start - 1).combine(kind, scanned));
            start += lanes;
        }
    }
}
