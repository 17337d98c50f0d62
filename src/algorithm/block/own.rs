//! Block collectives of the caller's types, of at most [`MAX_VALUE`](crate::backend::MAX_VALUE) bytes.
//!
//! Every function here needs the block contract, and a value of such a size that is not junk.

use bytemuck::NoUninit;

use super::reduce::by_runs;
use super::slots::Slots;
use super::{by_barriers, rake};
use crate::algorithm::own::{self, Combine};
use crate::algorithm::position::{flat_thread_id, lanes_in_wave, num_waves, wave_id};
use crate::backend::{Amount, Backend, Room};
use crate::types::Packed;

/// Junk if there is no such thread.
///
/// # Safety
/// See the module. All threads name the same `source`.
#[inline(always)]
pub(crate) unsafe fn broadcast<B: Backend, T: NoUninit>(
    value: Packed<T>,
    source: u32,
) -> Packed<T> {
    B::note_amount(Amount::Source(source));
    // SAFETY: all threads call, and a barrier lies on both sides of the reads.
    B::with_scratch(
        Room::Elements,
        #[inline(always)]
        |scratch| unsafe {
            let (slots, _) = Slots::of(scratch);
            if flat_thread_id::<B>() == source {
                slots.write_packed::<B, _>(0, value);
            }
            B::sync_threads_shared();
            let result = slots.read_packed(0, value);
            B::sync_threads_shared();
            result
        },
    )
}

/// The pairwise tree over flat thread ids.
///
/// # Safety
/// See the module.
#[inline(always)]
pub(crate) unsafe fn reduce_with<B: Backend, T: NoUninit>(
    value: Packed<T>,
    combine: &impl Combine<T>,
) -> Packed<T> {
    B::note_amount(Amount::Words(value.words));
    if const { B::RAKES } && rake::can_reduce_with::<B>(value.words) {
        // SAFETY: the caller owes the same.
        return unsafe { rake::reduce_with::<B, T>(value, combine) };
    }
    // SAFETY: the caller owes the same.
    unsafe {
        if by_barriers::are_needed::<B>() {
            let scanned = by_barriers::scan_with::<B, T>(Room::Values, value, combine, drop);
            return by_barriers::of_last::<B, T>(scanned);
        }
    }
    let (lane, lanes, wave) = (B::lane_id(), B::num_lanes(), wave_id::<B>());
    // SAFETY: all threads call, and a barrier lies between each write and the reads of it.
    B::with_scratch(
        Room::Values,
        #[inline(always)]
        |scratch| unsafe {
            let (totals, results) = Slots::of(scratch);
            let count = lanes_in_wave::<B>();
            let of_wave = own::reduce_first::<B, T>(value, combine, count, count == lanes);
            if lane == 0 {
                totals.write_packed::<B, _>(wave, of_wave);
            }
            B::sync_threads_shared();
            if wave == 0 {
                let total = by_runs::<B, _>(
                    num_waves::<B>(),
                    #[inline(always)]
                    |start, end| {
                        let count = lanes.min(end - start);
                        let padded = count.next_power_of_two();
                        let total = totals.read_packed(start + (lane & (padded - 1)), value);
                        own::reduce_first::<B, T>(total, combine, count, count == padded)
                    },
                    #[inline(always)]
                    |index, total| totals.write_packed::<B, _>(index, total),
                );
                if lane == 0 {
                    results.write_packed::<B, _>(0, total);
                }
            }
            B::sync_threads_shared();
            results.read_packed(0, value)
        },
    )
}

/// # Safety
/// See the module.
#[inline(always)]
pub(crate) unsafe fn scan_with<B: Backend, T: NoUninit>(
    value: Packed<T>,
    combine: &impl Combine<T>,
) -> Packed<T> {
    // SAFETY: the caller owes the same.
    unsafe {
        if by_barriers::are_needed::<B>() {
            return by_barriers::scan_with::<B, T>(Room::Values, value, combine, drop);
        }
    }
    let (lane, lanes, wave) = (B::lane_id(), B::num_lanes(), wave_id::<B>());
    // SAFETY: all threads call, and a barrier lies between each write and the reads of it.
    B::with_scratch(
        Room::Values,
        #[inline(always)]
        |scratch| unsafe {
            let (totals, results) = Slots::of(scratch);
            let scanned = own::scan::<B, T>(value, combine, lane, lanes);
            if lane == lanes - 1 {
                totals.write_packed::<B, _>(wave, scanned);
            }
            B::sync_threads_shared();
            // Nobody needs the last wave's total.
            let (mut start, end) = (0, num_waves::<B>() - 1);
            while wave == 0 && start < end {
                let (index, count) = (start + lane, lanes.min(end - start));
                let total = totals.read_packed(index & (scratch.waves - 1), value);
                let position = if index < end { lane } else { 0 };
                let mut total = own::scan::<B, T>(total, combine, position, count);
                if index < end {
                    if const { B::HAS_NARROW_WAVES } && start != 0 {
                        total = combine.join(results.read_packed(start - 1, value), total);
                    }
                    results.write_packed::<B, _>(index, total);
                }
                if const { !B::HAS_NARROW_WAVES } {
                    break;
                }
                B::sync_lanes(!0);
                start += lanes;
            }
            B::sync_threads_shared();
            match wave {
                0 => scanned,
                _ => combine.join(results.read_packed(wave - 1, value), scanned),
            }
        },
    )
}
