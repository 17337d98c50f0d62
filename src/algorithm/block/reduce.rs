//! Block reductions with the built-in operators.

use super::slots::Slots;
use super::{by_barriers, combine_before, rake, two_stages};
use super::{has_full_waves, is_one_wave, lanes_in_wave};
use crate::algorithm::{batch, user_defined, wave};
use crate::backend::Backend;
use crate::types::events::Amount;
use crate::types::lanes::Participants;
use crate::types::scratch::{MAX_VALUE, ScratchSize};
use crate::types::{Element, Items, OpKind, Packed};

/// # Safety
/// All lanes of the wave call, and with `is_full` the wave has all its lanes.
#[inline(always)]
unsafe fn reduce_wave<B: Backend, T: Element>(value: T, op: OpKind, is_full: bool) -> T {
    // SAFETY: all lanes of the wave call, by this function's contract.
    unsafe { wave::reduce::<B, T>(Participants::All { is_full }, value, op, B::num_lanes()) }
}

/// Reduces each wave, then the waves' totals.
///
/// # Safety
/// The block contract.
#[inline(always)]
pub(crate) unsafe fn reduce<B: Backend, T: Element>(value: T, op: OpKind) -> T {
    // SAFETY: all threads call.
    unsafe {
        if const { B::TUNING.rakes } && rake::can_reduce::<B, T>() {
            return rake::reduce::<B, T>(value, op);
        }
        if const { B::TUNING.reduces_in_every_wave }
            && !B::has_assumed_size()
            && B::is_row_of_whole_waves()
        {
            return two_stages::reduce::<B, T>(value, op);
        }
        if B::waves_are_out_of_order() {
            let [.., total] = by_barriers::scan::<B, T>(value, op);
            return total;
        }
        let of_wave = reduce_wave::<B, T>(value, op, has_full_waves::<B>());
        match is_one_wave::<B>() {
            true => of_wave,
            false => reduce_totals::<B, T>(of_wave, op, false),
        }
    }
}

subroutine! {
    /// The greatest [entry](crate::types::by_words::to_entry).
    ///
    /// # Safety
    /// The block contract.
    pub(crate) unsafe fn best_entry<B: Backend>(entry: u64) -> u64 {
        // SAFETY: all threads call, by the block contract.
        unsafe { reduce::<B, u64>(entry, OpKind::Max) }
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
        B::sync_threads_count(
            condition,
            #[inline(always)]
            |it| reduce_totals::<B, u32>(B::ballot(!0, it).count_ones(), OpKind::Add, true),
        )
    }
}

/// Combines one value from each wave. With `orders_all`, its first barrier orders global memory too.
///
/// # Safety
/// The block contract.
#[inline(always)]
unsafe fn reduce_totals<B: Backend, T: Element>(of_wave: T, op: OpKind, orders_all: bool) -> T {
    let (lane, wave, waves) = (B::lane_id(), B::wave_id(), B::num_waves());
    // SAFETY: all threads call, and a barrier lies between each write and the reads of it.
    B::with_scratch(
        ScratchSize::Elements,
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
                let totals = totals.first::<B, 4>();
                B::sync_threads_shared();
                return combine_before::<B, T, 4>(totals, waves, op);
            }
            if wave == 0 {
                let result = reduce_many::<B, T>(totals, waves, op);
                if lane == 0 {
                    results.write::<B>(0, result);
                }
            }
            B::sync_threads_shared();
            results.read::<B>(0)
        },
    )
}

/// Replaces each of `values` by its reduction, with two barriers for as many as fit the scratch.
///
/// # Safety
/// The block contract, with the same number of values in every thread.
#[inline(always)]
pub(crate) unsafe fn batch<B: Backend, T: Element>(values: Items<T>, op: OpKind) {
    B::note_amount(Amount::Count(values.count));
    // SAFETY: all threads call, by the block contract, and each index is below the count.
    unsafe {
        if B::waves_are_out_of_order() {
            return B::repeat::<8>(
                values.count,
                #[inline(always)]
                move |index| values.set(index, by_barriers::scan::<B, T>(values.get(index), op)[2]),
            );
        }
    }
    let (most, mut done) = ((MAX_VALUE / size_of::<T>()) as u32, 0);
    while done < values.count {
        let round = values.part(done, most);
        // SAFETY: all threads of the block call, by the block contract.
        unsafe {
            if const { B::TUNING.transposes_batches } && has_full_waves::<B>() {
                batch::reduce::<B, T>(round, op, B::num_lanes());
            } else {
                B::repeat::<8>(
                    round.count,
                    #[inline(always)]
                    move |index| round.set(index, reduce_one::<B, T>(round.get(index), op)),
                );
            }
            if !(is_one_wave::<B>() && has_full_waves::<B>()) {
                reduce_rows::<B, T>(round, op);
            }
        }
        done += round.count;
    }
}

/// Reduces one value of a batch over the wave. Only lane 0 is sure to get the result.
///
/// # Safety
/// All lanes of the wave call.
#[inline(always)]
unsafe fn reduce_one<B: Backend, T: Element>(value: T, op: OpKind) -> T {
    // SAFETY: all lanes of the wave call, by this function's contract.
    unsafe {
        if const { !B::TUNING.transposes_batches } {
            return reduce_wave::<B, T>(value, op, has_full_waves::<B>());
        }
        // This code is repeated for each value and runs only in a short wave, so size matters more than speed.
        let combine = |lower, upper| B::combine_if(true, lower, op, upper);
        user_defined::reduce_first::<B, T>(
            Packed::new(value),
            &combine,
            lanes_in_wave::<B>(),
            false,
        )
        .unpack()
    }
}

/// [`reduce_totals`] of several values, each in a row of slots.
///
/// # Safety
/// The block contract, with values of at most [`MAX_VALUE`] bytes, which are needed only in lane 0.
#[inline(always)]
unsafe fn reduce_rows<B: Backend, T: Element>(values: Items<T>, op: OpKind) {
    let (lane, wave, waves) = (B::lane_id(), B::wave_id(), B::num_waves());
    // SAFETY: all threads call, and a barrier lies between each write and the reads of it.
    B::with_scratch(
        ScratchSize::Values,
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
                        let total =
                            combine_before::<B, T, 4>(row(index).first::<B, _>(), waves, op);
                        values.set(index, total);
                    },
                );
                return B::sync_threads_shared();
            }
            // The first four waves are full, and each reduces every fourth row.
            let mut index = if wave < 4 { wave } else { values.count };
            while index < values.count {
                let result = reduce_many::<B, T>(row(index), waves, op);
                if lane == 0 {
                    results.write::<B>(index, result);
                }
                index += 4;
            }
            B::sync_threads_shared();
            B::repeat::<8>(
                values.count,
                #[inline(always)]
                move |index| values.set(index, results.read::<B>(index)),
            );
        },
    )
}

/// Reduces the first `count` slots, more than four, in the order of the pairwise tree. It may overwrite them.
///
/// # Safety
/// All lanes of a full wave call, and no other uses the slots meanwhile.
#[inline(always)]
unsafe fn reduce_many<B: Backend, T: Element>(slots: Slots<T>, count: u32, op: OpKind) -> T {
    // SAFETY: a full wave calls and nobody else writes the slots, by this function's contract.
    unsafe {
        if count <= 8 {
            // The first five totals exist for certain.
            return combine_before::<B, T, 8>(slots.first::<B, _>(), count.max(5), op);
        }
        by_chunks::<B, T>(
            count,
            #[inline(always)]
            move |start, end| reduce_chunk::<B, T>(slots, start, end, op),
            #[inline(always)]
            move |index, total| slots.write::<B>(index, total),
        )
    }
}

/// Reduces the first `count` slots into lane 0. `reduce_chunk(start, count)` must reduce the slots from `start`
/// on, one for each lane, as far as they lie below `count`.
///
/// # Safety
/// All lanes of a full wave call, unless there is only one slot.
#[inline(always)]
pub(super) unsafe fn by_chunks<B: Backend, T>(
    mut count: u32,
    reduce_chunk: impl Fn(u32, u32) -> T,
    write: impl Fn(u32, T),
) -> T {
    let (lane, lanes) = (B::lane_id(), B::num_lanes());
    // While there are more slots than lanes, reduce each chunk of one slot for each lane to a single slot.
    while const { B::TUNING.has_narrow_waves } && count > lanes {
        let chunks = count.div_ceil(lanes);
        // SAFETY: all lanes call.
        let sync = || unsafe { B::sync_lanes(!0) };
        for chunk in 0..chunks {
            let total = reduce_chunk(chunk * lanes, count);
            sync();
            if lane == 0 {
                write(chunk, total);
            }
        }
        sync();
        count = chunks;
    }
    reduce_chunk(0, count)
}

/// Reduces one slot for each lane, from `start` on, as far as they lie before `end`.
///
/// # Safety
/// All lanes of a full wave call, and nobody is writing to the slots.
#[inline(always)]
unsafe fn reduce_chunk<B: Backend, T: Element>(
    slots: Slots<T>,
    start: u32,
    end: u32,
    op: OpKind,
) -> T {
    let index = start + B::lane_id();
    // SAFETY: a full wave calls and nobody else writes the slots, by this function's contract.
    unsafe {
        let total = match index < end {
            true => slots.read::<B>(index),
            false => T::identity(op),
        };
        reduce_wave::<B, T>(total, op, true)
    }
}
