//! Raking: all threads leave their values in shared memory, and a few waves combine them, each lane a
//! run of neighbours. That takes far fewer shuffles than if every wave did its own.
//!
//! The block's size is a constant here, so all choices fold. They are those that were fastest on Hopper.

use bytemuck::NoUninit;

use super::combine_before;
use super::slots::Slots;
use crate::algorithm::own::{self, Combine};
use crate::algorithm::position::{flat_thread_id, has_full_waves, threads_in_block};
use crate::algorithm::tile::{self, CALLERS};
use crate::algorithm::wave;
use crate::backend::{Backend, MAX_THREADS, Room};
use crate::types::lanes::Direction;
use crate::types::{Element, Kind, Packed};

/// The threads whose values a wave rakes at four to a lane.
const STRIP: u32 = 128;

#[inline(always)]
pub(super) fn can_reduce<B: Backend, T: Element>() -> bool {
    size_of::<T>() == 4
        && B::has_assumed_size()
        && has_full_waves::<B>()
        && threads_in_block::<B>() >= STRIP
}

#[inline(always)]
pub(super) fn can_scan<B: Backend, T: Element>() -> bool {
    can_reduce::<B, T>() && matches!(threads_in_block::<B>(), 128 | 256)
}

#[inline(always)]
pub(super) fn can_reduce_with<B: Backend>(words: u32) -> bool {
    can_scan::<B, u32>() && words * threads_in_block::<B>() < MAX_THREADS
}

/// Where a block has more than one thread, its scratch outlives the call.
#[inline(always)]
fn halves<B: Backend, T: Element>(room: Room) -> (Slots<T>, Slots<T>) {
    B::with_scratch(room, Slots::of)
}

/// The pairwise tree. Every thread combines the last four parts itself, which saves two shuffles.
///
/// # Safety
/// The block contract, where it [can](can_reduce).
#[inline(always)]
pub(super) unsafe fn reduce<B: Backend, T: Element>(value: T, kind: Kind) -> T {
    let (id, threads) = (flat_thread_id::<B>(), threads_in_block::<B>());
    let (padded, at_once) = (threads.next_power_of_two(), B::reduces_at_once::<T>(kind));
    let run = if padded > if at_once { 4 * STRIP } else { STRIP } {
        8
    } else {
        4
    };
    let rakers = padded / run;
    let width = if at_once { B::num_lanes() } else { rakers / 4 };
    let (values, _) = match threads <= 2 * STRIP {
        true => halves::<B, T>(Room::Values),
        false => halves::<B, T>(Room::Threads),
    };
    let (_, parts) = halves::<B, T>(Room::Elements);
    // SAFETY: all threads call, whole waves rake, and a barrier lies between each write and its reads.
    unsafe {
        values.write::<B>(id, value);
        B::sync_threads_shared();
        if id < rakers {
            let own = values.from(id * run);
            let of_run = match run {
                _ if padded != threads && id * run >= threads => T::identity(kind),
                4 => combine_before::<B, T, 4>(own.first(), 4, kind),
                _ => combine_before::<B, T, 8>(own.first(), 8, kind),
            };
            B::note_whole_wave();
            let part = wave::reduce::<B, T>(CALLERS, of_run, kind, width);
            if id & (width - 1) == 0 {
                parts.write::<B>(id >> width.trailing_zeros(), part);
            }
        }
        B::sync_threads_shared();
        combine_before::<B, T, 4>(parts.first(), rakers >> width.trailing_zeros(), kind)
    }
}

/// The pairwise tree, all of it in one wave, since the caller's operator may be dear.
///
/// # Safety
/// The block contract, where it [can](can_reduce_with), and `value` is not junk.
#[inline(always)]
pub(super) unsafe fn reduce_with<B: Backend, T: NoUninit>(
    value: Packed<T>,
    combine: &impl Combine<T>,
) -> Packed<T> {
    let (id, threads, lanes) = (
        flat_thread_id::<B>(),
        threads_in_block::<B>(),
        B::num_lanes(),
    );
    let (values, _) = halves::<B, u32>(Room::Threads);
    let (_, result) = halves::<B, u32>(Room::Elements);
    // SAFETY: all threads call, a whole wave rakes, and a barrier lies between each write and its reads.
    unsafe {
        // Each word has its own row, which is padded against conflicts of banks.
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
            // One at a time, since to load all at once takes too many registers.
            macro_rules! tree {
                ($index:literal) => {
                    value.map(
                        #[inline(always)]
                        |place, _| own.read(place * row + $index),
                    )
                };
                (($lower:tt $upper:tt)) => {
                    combine.join(tree!($lower), tree!($upper))
                };
            }
            let mut of_run = tree!(((0 1) (2 3)));
            if threads > STRIP {
                of_run = combine.join(of_run, tree!(((4 5) (6 7))));
            }
            B::note_whole_wave();
            let total = own::reduce_first::<B, T>(of_run, combine, lanes, true);
            if id == 0 {
                result.write_packed::<B, _>(0, total);
            }
        }
        B::sync_threads_shared();
        result.read_packed(0, value)
    }
}

/// Also returns the total, if the scan is `EXCLUSIVE`.
///
/// # Safety
/// The block contract, where it [can](can_scan).
#[inline(always)]
pub(super) unsafe fn scan<B: Backend, T: Element, const EXCLUSIVE: bool>(
    value: T,
    kind: Kind,
) -> (T, T) {
    let (id, threads, lanes) = (
        flat_thread_id::<B>(),
        threads_in_block::<B>(),
        B::num_lanes(),
    );
    let (values, results) = halves::<B, T>(Room::Values);
    let (_, strips) = halves::<B, T>(Room::Elements);
    let has_two = threads > STRIP;
    let join = |left, right| B::combine_if(true, left, kind, right);
    // SAFETY: all threads call, whole waves rake, and a barrier lies between each write and its reads.
    unsafe {
        values.write::<B>(id, value);
        B::sync_threads_shared();
        if id < threads / 4 {
            let [first, second, third, fourth] = values.from(4 * id).first();
            let two = join(first, second);
            let (three, four) = (join(two, third), join(two, join(third, fourth)));
            B::note_whole_wave();
            let scanned = wave::scan::<B, T>(CALLERS, four, kind, Direction::Prefix, lanes);
            let before = tile::without_own::<B, T>(scanned, four, kind, lanes, T::identity(kind));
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
        let (in_strip, first_strip) = (results.read(id), strips.read(0));
        if !has_two {
            return (in_strip, first_strip);
        }
        let scanned = B::combine_if(id >= STRIP, in_strip, kind, first_strip);
        (scanned, join(first_strip, strips.read(1)))
    }
}
