//! The `k` greatest keys of a row, in order.
//!
//! The keys are dealt into at least `2 * k` groups. At least `k` keys reach the `k`-th greatest of the groups' maxima,
//! and usually about `1.4 * k` do. Only that shortlist is sorted. If it is too long, bisection finds a tighter bound.

use core::hint::select_unpredictable;
use core::mem::MaybeUninit;

use super::layout::*;
use super::team::{count_marks, in_any_row, word_of};
use super::{Row, argsort, convert, network, ordered, tournament, unordered};
use crate::backend::Backend;
use crate::types::Format;
use crate::types::row::{MAX_COUNT, MAX_SHORTLIST, longest_shortlist};
use crate::types::words::join;

/// How many NaNs have each sign.
pub(super) const NANS: u32 = (1 << Format::F32.fraction_bits()) - 1;

/// A key's *rank* is an unsigned integer that is less for a greater key. So positive NaNs come first, and negative ones
/// last. This moves the positive ones to just before the negative ones.
#[inline(always)]
fn with_nans_last(rank: u32) -> u32 {
    let moved = select_unpredictable(rank < NANS, 2 * NANS, NANS);
    select_unpredictable(rank > !NANS, rank, rank.wrapping_sub(moved))
}

#[inline(always)]
fn with_nans_back(rank: u32) -> u32 {
    let moved = select_unpredictable(rank > !(2 * NANS), 2 * NANS, NANS);
    select_unpredictable(rank > !NANS, rank, rank.wrapping_add(moved))
}

row_function! {
    unsafe fn move_nans<B>(row: Row, ranks: Words, is_back: bool) {
        each::<B>(row.count, #[inline(always)] |item| {
            let rank = ranks.get(item);
            // Otherwise clang keeps both terms of the sum through a bisection, and spills them.
            ranks.set(item, B::distinct(if is_back { with_nans_back(rank) } else { with_nans_last(rank) }));
        });
    }
}

row_function! {
    pub(super) unsafe fn select<B>(row: Row, keys: Words, positions: Words, k: u32, format: Format) {
        if k == 0 || tournament::suits(row, k) && tournament::play::<B>(row, keys, positions, format) {
            return;
        }
        // LLVM would turn `1 / threads + 1` into a choice of two constants, and take that for a constant.
        let per_thread = |keys: u32| quotient(keys + row.threads - 1, row.threads);
        let (listed, mut sorted, mut limit) = (per_thread(2 * k), row, row.capacity());
        let has_shortlist = listed <= longest_shortlist(row.count);
        // Most keys then never need a rank.
        let compares_floats = B::TUNING.compares_floats && format == Format::F32 && has_shortlist;
        let mut has_moved_nans = format == Format::F32 && !compares_floats;
        if !compares_floats {
            convert::<B>(row, keys, format, !0, true);
        }
        if has_moved_nans {
            move_nans::<B>(row, keys, false);
        }
        if has_shortlist {
            sorted = row.with_count(listed);
            has_moved_nans |= shortlist::<B>(row, keys, positions, k, listed, compares_floats);
            limit += sorted.capacity();
        }
        argsort::sort::<B>(sorted, keys, positions, limit, format);
        let kept = per_thread(k);
        if sorted.count > 1 {
            stripe::<B>(sorted, keys, kept);
            stripe::<B>(sorted, positions, kept);
        }
        if has_moved_nans {
            move_nans::<B>(row.with_count(kept), keys, true);
        }
        convert::<B>(row.with_count(kept), keys, format, !0, false);
    }
}

row_function! {
    /// Moves the first ranks of a sorted row to the `kept` items that neighbouring threads hold in turn.
    unsafe fn stripe<B>(row: Row, words: Words, kept: u32) {
        row.sync::<B>();
        store_run::<B>(row, words);
        row.sync::<B>();
        each::<B>(kept, #[inline(always)] |item| words.set(item, row.read::<B>(row.place_of_striped(item, 1))));
    }
}

/// The list follows the keys.
#[inline(always)]
fn list_start(row: Row) -> u32 {
    row.capacity().next_multiple_of(4)
}

row_function! {
    /// Leaves the ranks of at least the `k` best keys, with their positions, in the first `listed` items of the threads.
    /// The rest of those items get the worst rank, and positions beyond the row.
    ///
    /// The keys are ranks unless `are_floats`. NaNs then reach the list only after a bisection, which moves them and
    /// returns true.
    unsafe fn shortlist<B>(row: Row, keys: Words, positions: Words, k: u32, listed: u32, are_floats: bool) -> bool {
        let (list, mut bests) = (row.with_count(listed), MaybeUninit::<[u32; MAX_SHORTLIST as usize]>::uninit());
        let bests = Words(bests.as_mut_ptr().cast());
        each::<B>(row.count, #[inline(always)] |item| {
            let key = keys.get(item);
            bests.set(remainder(item, listed), match (item < listed, are_floats) {
                (true, _) => key,
                (_, true) => f32::from_bits(key).max(f32::from_bits(bests.get(remainder(item, listed)))).to_bits(),
                (_, false) => key.min(bests.get(remainder(item, listed))),
            });
        });
        if are_floats {
            convert::<B>(list, bests, Format::F32, !0, true);
        }
        network::sort::<B>(list, bests);
        let bound = word_of::<B>(list, bests.get(remainder(k - 1, listed)), quotient(k - 1, listed));

        let (mut hits, float_bound) = (0, f32::from_bits(unordered(!bound, Format::F32)));
        each::<B>(row.count, #[inline(always)] |item| {
            hits = match are_floats {
                true => B::mark_if_at_least(hits, 1 << item, f32::from_bits(keys.get(item)), float_bound),
                false => hits | u32::from(keys.get(item) <= bound) << item,
            };
        });
        let (mut before, mut total) = count_marks::<B>(list, hits);
        let bisects = in_any_row::<B>(list, !(k..=list.capacity()).contains(&total));
        if bisects {
            core::hint::cold_path();
            // If each maximum stands for as many hits as those so far, this one gives a list of the right length.
            let thread = quotient(k * (k + list.capacity()) / 2, listed * total).min(row.threads - 1);
            let mut guesses = [word_of::<B>(list, bests.get(0), thread), bound, word_of::<B>(list, bests.get(0), 0)];
            if are_floats {
                convert::<B>(row, keys, Format::F32, !0, true);
                move_nans::<B>(row, keys, false);
                guesses = [with_nans_last(guesses[0]), with_nans_last(guesses[1]), with_nans_last(guesses[2])];
            }
            hits = bisect::<B>(row, keys, positions, k, listed, guesses[0], guesses[1], guesses[2]);
            (before, total) = count_marks::<B>(list, hits);
            if are_floats {
                convert::<B>(row, keys, Format::F32, !0, false);
            }
        }

        // Registers cannot be indexed, so all keys go to the scratch, and the list says which to take.
        let (chunk, mut places) = (chunk_of(row.count), MaybeUninit::<[u32; MAX_SHORTLIST as usize]>::uninit());
        let (places, own) = (Words(places.as_mut_ptr().cast()), row.striped(0, chunk));
        list.sync::<B>();
        store_chunks::<B>(row, keys, own, row.threads * chunk);
        while hits != 0 {
            B::unroll::<1>();
            let item = u32::BITS - 1 - hits.leading_zeros();
            row.write::<B>(list_start(row) + before, row.thread * MAX_COUNT + item);
            (hits, before) = (hits ^ 1 << item, before + 1);
        }
        let first = row.thread * listed;
        if const { B::IS_CHECKED } {
            // The rest of the list is read and ignored, which the checks would report.
            (total.max(first)..first + listed).for_each(|place| row.write::<B>(list_start(row) + place, 0));
        }
        list.sync::<B>();
        load_chunks::<B>(list, places, list_start(row) + first);
        each::<B>(listed, #[inline(always)] |item| {
            let hit = if first + item < total { places.get(item) } else { 0 };
            places.set(item, Row { thread: hit / MAX_COUNT, ..row }.striped(hit % MAX_COUNT, chunk));
            let key = row.read::<B>(places.get(item));
            let rank = if are_floats { !ordered(key, Format::F32) } else { key };
            keys.set(item, if first + item < total { rank } else { u32::MAX });
        });
        list.sync::<B>();
        store_chunks::<B>(row, positions, own, row.threads * chunk);
        list.sync::<B>();
        each::<B>(listed, #[inline(always)] |item| {
            let position = row.read::<B>(places.get(item));
            positions.set(item, if first + item < total { position } else { row.capacity() + first + item });
        });
        list.sync::<B>();
        are_floats & bisects
    }
}

row_function! {
    /// Marks at least the `k` best ranks and no more than fit the list, where ties go to the lower position.
    /// `likely` and `bound` are guesses at the `k`-th rank, and `best` at the first.
    unsafe fn bisect<B>(
        row: Row, ranks: Words, positions: Words, k: u32, listed: u32, likely: u32, bound: u32, best: u32,
    ) -> u32 {
        let (list, low_bits) = (row.with_count(listed), bits_for(row.capacity() - 1));
        let start_of = |rank: u32| u64::from(rank) << low_bits;
        // A limit is a rank above a position. Too few keys are below `low`, and too many below `high`.
        let (mut low, mut high) = (0, 1 << 32 << low_bits);
        // The first guess is right if all keys are equal, or if neighbours are alike, as in a sorted row.
        let mut guesses = [
            start_of(likely) + u64::from(k),
            start_of(likely) + start_of(1),
            start_of(bound) + start_of(1),
            start_of(best),
        ];
        let (mut limit, mut is_found) = (0, false);
        loop {
            B::unroll::<1>();
            if !is_found {
                let is_inside = (low < guesses[0]) & (guesses[0] < high);
                limit = if is_inside { guesses[0] } else { low + (high - low) / 2 };
            }
            guesses = [guesses[1], guesses[2], guesses[3], 0];
            let unpacked = join(limit as u32 & ((1 << low_bits) - 1), (limit >> low_bits) as u32);
            let mut hits = 0;
            each::<B>(row.count, #[inline(always)] |item| {
                hits |= u32::from(join(positions.get(item), ranks.get(item)) < unpacked) << item;
            });
            let (_, total) = count_marks::<B>(list, hits);
            // Positions that are not all different could leave no limit to find.
            is_found = (k..=list.capacity()).contains(&total) | (high - low <= 1);
            (low, high) = if total < k { (limit, high) } else { (low, limit) };
            if !in_any_row::<B>(list, !is_found) {
                return hits;
            }
        }
    }
}
