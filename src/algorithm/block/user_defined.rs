//! Block collectives of user-defined types, of at most [`MAX_VALUE`](crate::types::scratch::MAX_VALUE) bytes.
//!
//! Every function here needs the block contract, and a value of such a size that is defined.

use bytemuck::NoUninit;

use super::lanes_in_wave;
use super::reduce::by_chunks;
use super::slots::Slots;
use super::{by_barriers, rake};
use crate::algorithm::user_defined::{self, Combine};
use crate::backend::Backend;
use crate::types::Packed;
use crate::types::events::Amount;
use crate::types::scratch::ScratchSize;

/// The result is undefined if there is no thread `source`.
///
/// # Safety
/// The block contract. All threads name the same `source`.
#[inline(always)]
pub(crate) unsafe fn broadcast<B: Backend, T: NoUninit>(
    value: Packed<T>,
    source: u32,
) -> Packed<T> {
    B::note_amount(Amount::Source(source));
    // SAFETY: all threads call, and a barrier lies on both sides of the reads.
    B::with_scratch(
        ScratchSize::Elements,
        #[inline(always)]
        |scratch| unsafe {
            let (slots, _) = Slots::of(scratch);
            if B::flat_thread_id() == source {
                slots.write_packed::<B, _>(0, value);
            }
            B::sync_threads_shared();
            let result = slots.read_packed::<B, _>(0, value);
            B::sync_threads_shared();
            result
        },
    )
}

/// Reduces in the order of the pairwise tree over flat thread ids.
///
/// # Safety
/// The block contract.
#[inline(always)]
pub(crate) unsafe fn reduce_with<B: Backend, T: NoUninit>(
    value: Packed<T>,
    combine: &impl Combine<T>,
) -> Packed<T> {
    B::note_amount(Amount::Words(value.words));
    if const { B::TUNING.rakes } && rake::can_reduce_with::<B>(value.words) {
        // SAFETY: all threads of the block call, by the block contract.
        return unsafe { rake::reduce_with::<B, T>(value, combine) };
    }
    // SAFETY: all threads of the block call, by the block contract.
    unsafe {
        if B::waves_are_out_of_order() {
            let scanned = by_barriers::scan_with::<B, T>(ScratchSize::Values, value, combine, drop);
            return by_barriers::of_last::<B, T>(scanned);
        }
    }
    let (lane, lanes, wave) = (B::lane_id(), B::num_lanes(), B::wave_id());
    // SAFETY: all threads call, and a barrier lies between each write and the reads of it.
    B::with_scratch(
        ScratchSize::Values,
        #[inline(always)]
        |scratch| unsafe {
            let (totals, results) = Slots::of(scratch);
            let count = lanes_in_wave::<B>();
            let of_wave = user_defined::reduce_first::<B, T>(value, combine, count, count == lanes);
            if lane == 0 {
                totals.write_packed::<B, _>(wave, of_wave);
            }
            B::sync_threads_shared();
            if wave == 0 {
                let total = by_chunks::<B, _>(
                    B::num_waves(),
                    #[inline(always)]
                    |start, end| {
                        let count = lanes.min(end - start);
                        let padded = count.next_power_of_two();
                        let total =
                            totals.read_packed::<B, _>(start + (lane & (padded - 1)), value);
                        user_defined::reduce_first::<B, T>(total, combine, count, count == padded)
                    },
                    #[inline(always)]
                    |index, total| totals.write_packed::<B, _>(index, total),
                );
                if lane == 0 {
                    results.write_packed::<B, _>(0, total);
                }
            }
            B::sync_threads_shared();
            results.read_packed::<B, _>(0, value)
        },
    )
}

/// # Safety
/// The block contract.
#[inline(always)]
pub(crate) unsafe fn scan_with<B: Backend, T: NoUninit>(
    value: Packed<T>,
    combine: &impl Combine<T>,
) -> Packed<T> {
    // SAFETY: all threads of the block call, by the block contract.
    unsafe {
        if B::waves_are_out_of_order() {
            return by_barriers::scan_with::<B, T>(ScratchSize::Values, value, combine, drop);
        }
    }
    let (lane, lanes, wave) = (B::lane_id(), B::num_lanes(), B::wave_id());
    // SAFETY: all threads call, and a barrier lies between each write and the reads of it.
    B::with_scratch(
        ScratchSize::Values,
        #[inline(always)]
        |scratch| unsafe {
            let (totals, results) = Slots::of(scratch);
            let scanned = user_defined::scan::<B, T>(value, combine, lane, lanes);
            if lane == lanes - 1 {
                totals.write_packed::<B, _>(wave, scanned);
            }
            B::sync_threads_shared();
            // Nobody needs the last wave's total.
            let (mut start, end) = (0, B::num_waves() - 1);
            while wave == 0 && start < end {
                let (index, count) = (start + lane, lanes.min(end - start));
                let total = totals.read_packed::<B, _>(index & (scratch.waves - 1), value);
                let position = if index < end { lane } else { 0 };
                let mut total = user_defined::scan::<B, T>(total, combine, position, count);
                if index < end {
                    if const { B::TUNING.has_narrow_waves } && start != 0 {
                        total = combine.join(results.read_packed::<B, _>(start - 1, value), total);
                    }
                    results.write_packed::<B, _>(index, total);
                }
                if const { !B::TUNING.has_narrow_waves } {
                    break;
                }
                B::sync_lanes(!0);
                start += lanes;
            }
            B::sync_threads_shared();
            match wave {
                0 => scanned,
                _ => combine.join(results.read_packed::<B, _>(wave - 1, value), scanned),
            }
        },
    )
}
