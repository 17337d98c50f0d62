//! Block reductions with the built-in operators.

use super::slots::Slots;
use super::{by_barriers, combine_before, rake};
use crate::algorithm::position::{has_full_waves, lanes_in_wave, num_waves, wave_id};
use crate::algorithm::{batch, own, wave};
use crate::backend::{Amount, Backend, MAX_VALUE, Room};
use crate::types::lanes::Callers;
use crate::types::{Element, Items, Kind, Packed};

/// # Safety
/// All lanes of the wave call, and it is not a short one if it `is_full`.
#[inline(always)]
unsafe fn reduce_wave<B: Backend, T: Element>(value: T, kind: Kind, is_full: bool) -> T {
    // SAFETY: the caller owes the same.
    unsafe { wave::reduce::<B, T>(Callers::All { is_full }, value, kind, B::num_lanes()) }
}

/// Reduces each wave, then the waves' totals.
///
/// # Safety
/// The block contract.
#[inline(always)]
pub(crate) unsafe fn reduce<B: Backend, T: Element>(value: T, kind: Kind) -> T {
    // SAFETY: all threads call.
    unsafe {
        if const { B::RAKES } && rake::can_reduce::<B, T>() {
            return rake::reduce::<B, T>(value, kind);
        }
        if by_barriers::are_needed::<B>() {
            let [.., total] = by_barriers::scan::<B, T>(value, kind);
            return total;
        }
        let of_wave = reduce_wave::<B, T>(value, kind, has_full_waves::<B>());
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
        if let Some(count) = B::count_in_block(condition) {
            B::sync_threads();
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
        Room::Elements,
        #[inline(always)]
        |scratch| unsafe {
            let (totals, results) = Slots::of(scratch);
            if lane == 0 {
                totals.write::<B>(wave, of_wave);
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
                let result = reduce_many::<B, T>(totals, waves, kind);
                if lane == 0 {
                    results.write::<B>(0, result);
                }
            }
            B::sync_threads_shared();
            results.read(0)
        },
    )
}

/// Replaces each of `values` by its reduction, with two barriers for as many as fit the scratch.
///
/// # Safety
/// The block contract, with the same number of values in every thread.
#[inline(always)]
pub(crate) unsafe fn batch<B: Backend, T: Element>(values: Items<T>, kind: Kind) {
    B::note_amount(Amount::Count(values.count));
    // SAFETY: the caller owes the same, and each index is below the count.
    unsafe {
        if by_barriers::are_needed::<B>() {
            return B::repeat::<8>(
                values.count,
                #[inline(always)]
                move |index| {
                    values.set(index, by_barriers::scan::<B, T>(values.get(index), kind)[2])
                },
            );
        }
    }
    let (most, mut done) = ((MAX_VALUE / size_of::<T>()) as u32, 0);
    while done < values.count {
        let round = values.part(done, most);
        // SAFETY: the caller owes the same.
        unsafe {
            if const { B::SHARES_SHUFFLES } && has_full_waves::<B>() {
                batch::reduce::<B, T>(round, kind, B::num_lanes());
            } else {
                B::repeat::<8>(
                    round.count,
                    #[inline(always)]
                    move |index| round.set(index, reduce_one::<B, T>(round.get(index), kind)),
                );
            }
            reduce_rows::<B, T>(round, kind);
        }
        done += round.count;
    }
}

/// One value of a batch, for lane 0.
///
/// # Safety
/// All lanes of the wave call.
#[inline(always)]
unsafe fn reduce_one<B: Backend, T: Element>(value: T, kind: Kind) -> T {
    // SAFETY: the caller owes the same.
    unsafe {
        if const { !B::SHARES_SHUFFLES } {
            return reduce_wave::<B, T>(value, kind, has_full_waves::<B>());
        }
        // This is written out for each value and seldom runs, so it is the shortest way.
        let combine = |lower, upper| B::combine_if(true, lower, kind, upper);
        own::reduce_first::<B, T>(Packed::new(value), &combine, lanes_in_wave::<B>(), false)
            .unpack()
    }
}

/// [`reduce_totals`] of several values, each in a row of slots.
///
/// # Safety
/// The block contract, with values of at most [`MAX_VALUE`] bytes, which only lane 0 need have.
#[inline(always)]
unsafe fn reduce_rows<B: Backend, T: Element>(values: Items<T>, kind: Kind) {
    let (lane, wave, waves) = (B::lane_id(), wave_id::<B>(), num_waves::<B>());
    // SAFETY: all threads call, and a barrier lies between each write and the reads of it.
    B::with_scratch(
        Room::Values,
        #[inline(always)]
        move |scratch| unsafe {
            let (totals, results) = Slots::of(scratch);
            let row = move |index: u32| totals.from(index * scratch.waves);
            if lane == 0 {
                B::repeat::<8>(
                    values.count,
                    #[inline(always)]
                    move |index| row(index).write::<B>(wave, values.get(index)),
                );
            }
            B::sync_threads_shared();
            if waves <= 4 {
                B::repeat::<8>(
                    values.count,
                    #[inline(always)]
                    move |index| {
                        let total = combine_before::<B, T, 4>(row(index).first(), waves, kind);
                        values.set(index, total);
                    },
                );
                return B::sync_threads_shared();
            }
            // The first four waves are full ones, and share the rows.
            let mut index = if wave < 4 { wave } else { values.count };
            while index < values.count {
                let result = reduce_many::<B, T>(row(index), waves, kind);
                if lane == 0 {
                    results.write::<B>(index, result);
                }
                index += 4;
            }
            B::sync_threads_shared();
            B::repeat::<8>(
                values.count,
                #[inline(always)]
                move |index| values.set(index, results.read(index)),
            );
        },
    )
}

/// The pairwise tree over the first `count` slots, which are more than four. It may
/// overwrite them.
///
/// # Safety
/// All lanes of a full wave call, and no other uses the slots meanwhile.
#[inline(always)]
unsafe fn reduce_many<B: Backend, T: Element>(slots: Slots<T>, count: u32, kind: Kind) -> T {
    // SAFETY: the caller owes the same.
    unsafe {
        if count <= 8 {
            // The first five totals exist for certain.
            return combine_before::<B, T, 8>(slots.first(), count.max(5), kind);
        }
        by_runs::<B, T>(
            count,
            #[inline(always)]
            move |start, end| reduce_run::<B, T>(slots, start, end, kind),
            #[inline(always)]
            move |index, total| slots.write::<B>(index, total),
        )
    }
}

/// Reduces the first `count` slots into lane 0. `reduce_run` does that for a wave's worth,
/// given their start and the end of all.
///
/// # Safety
/// All lanes of a full wave call, unless there is only one slot.
#[inline(always)]
pub(super) unsafe fn by_runs<B: Backend, T>(
    mut count: u32,
    reduce_run: impl Fn(u32, u32) -> T,
    write: impl Fn(u32, T),
) -> T {
    let (lane, lanes) = (B::lane_id(), B::num_lanes());
    // Where there are more than a wave can hold, each wave's worth becomes one.
    while const { B::HAS_NARROW_WAVES } && count > lanes {
        let runs = count.div_ceil(lanes);
        // SAFETY: all lanes call.
        let sync = || unsafe { B::sync_lanes(!0) };
        for run in 0..runs {
            let total = reduce_run(run * lanes, count);
            sync();
            if lane == 0 {
                write(run, total);
            }
        }
        sync();
        count = runs;
    }
    reduce_run(0, count)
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
