//! Raking: all threads leave their values in shared memory, and a few waves combine them. Each of their lanes
//! takes a segment of consecutive values. That needs far fewer shuffles than a reduction in every wave.
//!
//! The block's size is a constant here, so all branches on it fold. The thresholds are those that were fastest on Hopper.

use bytemuck::NoUninit;

use super::combine_before;
use super::has_full_waves;
use super::slots::Slots;
use crate::algorithm::tile::{self, WHOLE_TILES};
use crate::algorithm::user_defined::{self, Combine};
use crate::algorithm::wave;
use crate::backend::Backend;
use crate::types::lanes::Direction;
use crate::types::scratch::{MAX_THREADS, ScratchSize};
use crate::types::{Element, OpKind, Packed};

/// How many values one wave rakes, at four for each lane.
const STRIP: u32 = 128;

#[inline(always)]
pub(super) fn can_reduce<B: Backend, T: Element>() -> bool {
    size_of::<T>() == 4
        && B::has_assumed_size()
        && has_full_waves::<B>()
        && B::threads_in_block() >= STRIP
}

#[inline(always)]
pub(super) fn can_scan<B: Backend, T: Element>() -> bool {
    can_reduce::<B, T>() && matches!(B::threads_in_block(), 128 | 256)
}

#[inline(always)]
pub(super) fn can_reduce_with<B: Backend>(words: u32) -> bool {
    can_scan::<B, u32>() && words * B::threads_in_block() < MAX_THREADS
}

/// Returns both halves of the scratch memory. It outlives `with_scratch` wherever a block has several threads.
#[inline(always)]
fn halves<B: Backend, T: Element>(size: ScratchSize) -> (Slots<T>, Slots<T>) {
    B::with_scratch(size, Slots::of)
}

/// Reduces in the order of the pairwise tree. Every thread combines the last four parts itself, which saves two shuffles.
///
/// # Safety
/// The block contract, and [`can_reduce`] holds.
#[inline(always)]
pub(super) unsafe fn reduce<B: Backend, T: Element>(value: T, op: OpKind) -> T {
    let (id, threads) = (B::flat_thread_id(), B::threads_in_block());
    let (padded, at_once) = (threads.next_power_of_two(), B::reduces_at_once::<T>(op));
    let segment = if padded > if at_once { 4 * STRIP } else { STRIP } {
        8
    } else {
        4
    };
    let rakers = padded / segment;
    let width = if at_once { B::num_lanes() } else { rakers / 4 };
    let (values, _) = match threads <= 2 * STRIP {
        true => halves::<B, T>(ScratchSize::Values),
        false => halves::<B, T>(ScratchSize::Threads),
    };
    let (_, parts) = halves::<B, T>(ScratchSize::Elements);
    // SAFETY: all threads call, whole waves rake, and a barrier lies between each write and its reads.
    unsafe {
        values.write::<B>(id, value);
        B::sync_threads_shared();
        if id < rakers {
            let own = values.from(id * segment);
            let of_segment = match segment {
                _ if padded != threads && id * segment >= threads => T::identity(op),
                4 => combine_before::<B, T, 4>(own.first::<B, _>(), 4, op),
                _ => combine_before::<B, T, 8>(own.first::<B, _>(), 8, op),
            };
            B::note_whole_wave();
            let part = wave::reduce::<B, T>(WHOLE_TILES, of_segment, op, width);
            if id & (width - 1) == 0 {
                parts.write::<B>(id >> width.trailing_zeros(), part);
            }
        }
        B::sync_threads_shared();
        combine_before::<B, T, 4>(parts.first::<B, _>(), rakers >> width.trailing_zeros(), op)
    }
}

/// Reduces in the order of the pairwise tree, all in one wave, since a user-defined operator may be expensive.
///
/// # Safety
/// The block contract, [`can_reduce_with`] holds, and `value` is defined.
#[inline(always)]
pub(super) unsafe fn reduce_with<B: Backend, T: NoUninit>(
    value: Packed<T>,
    combine: &impl Combine<T>,
) -> Packed<T> {
    let (id, threads, lanes) = (B::flat_thread_id(), B::threads_in_block(), B::num_lanes());
    let (values, _) = halves::<B, u32>(ScratchSize::Threads);
    let (_, result) = halves::<B, u32>(ScratchSize::Elements);
    // SAFETY: all threads call, a whole wave rakes, and a barrier lies between each write and its reads.
    unsafe {
        // Each word has its own row, which is padded against bank conflicts.
        let slots_of = |thread: u32| values.from(thread + thread / lanes);
        let row = threads + threads / lanes;
        value.map(
            #[inline(always)]
            |place, word| {
                slots_of(id).write::<B>(place * row, word);
                word
            },
        );
        B::sync_threads_shared();
        if id < lanes {
            let own = slots_of(id * (threads / lanes));
            // Loading all values at once would take too many registers.
            macro_rules! tree {
                ($index:literal) => {
                    value.map(
                        #[inline(always)]
                        |place, _| own.read::<B>(place * row + $index),
                    )
                };
                (($lower:tt $upper:tt)) => {
                    combine.join(tree!($lower), tree!($upper))
                };
            }
            let mut of_segment = tree!(((0 1) (2 3)));
            if threads > STRIP {
                of_segment = combine.join(of_segment, tree!(((4 5) (6 7))));
            }
            B::note_whole_wave();
            let total = user_defined::reduce_first::<B, T>(of_segment, combine, lanes, true);
            if id == 0 {
                result.write_packed::<B, _>(0, total);
            }
        }
        B::sync_threads_shared();
        result.read_packed::<B, _>(0, value)
    }
}

/// Also returns the total, if the scan is `EXCLUSIVE`.
///
/// # Safety
/// The block contract, and [`can_scan`] holds.
#[inline(always)]
pub(super) unsafe fn scan<B: Backend, T: Element, const EXCLUSIVE: bool>(
    value: T,
    op: OpKind,
) -> (T, T) {
    let (id, threads, lanes) = (B::flat_thread_id(), B::threads_in_block(), B::num_lanes());
    let (values, results) = halves::<B, T>(ScratchSize::Values);
    let (_, strips) = halves::<B, T>(ScratchSize::Elements);
    let has_two = threads > STRIP;
    let join = |left, right| B::combine_if(true, left, op, right);
    // SAFETY: all threads call, whole waves rake, and a barrier lies between each write and its reads.
    unsafe {
        values.write::<B>(id, value);
        B::sync_threads_shared();
        if id < threads / 4 {
            let [first, second, third, fourth] = values.from(4 * id).first::<B, _>();
            let two = join(first, second);
            let (three, four) = (join(two, third), join(two, join(third, fourth)));
            B::note_whole_wave();
            let scanned = wave::scan::<B, T>(WHOLE_TILES, four, op, Direction::Prefix, lanes);
            let before = tile::without_own::<B, T>(scanned, four, op, lanes, T::identity(op));
            let (first, two, three) = (join(before, first), join(before, two), join(before, three));
            results.from(4 * id).set_first(match EXCLUSIVE {
                true => [before, first, two, three],
                false => [first, two, three, scanned],
            });
            if (EXCLUSIVE || has_two) && id % lanes == lanes - 1 {
                strips.write::<B>(id / lanes, scanned);
            }
        }
        B::sync_threads_shared();
        let (in_strip, first_strip) = (results.read::<B>(id), strips.read::<B>(0));
        if !has_two {
            return (in_strip, first_strip);
        }
        let scanned = B::combine_if(id >= STRIP, in_strip, op, first_strip);
        (scanned, join(first_strip, strips.read::<B>(1)))
    }
}
