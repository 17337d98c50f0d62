//! A sorting network in which each thread holds consecutive ranks, so that most steps stay in its registers.
//!
//! Each thread sorts its words with Batcher's odd-even network. Bitonic merges then join ever larger groups of
//! threads. A merge first compares words in mirrored order, so that all exchanges ascend. A missing thread can
//! therefore stand for infinite keys, and the number of threads need not be a power of two.

use super::Row;
use super::layout::*;
use crate::backend::Backend;

/// From this count on, all levels share one copy of a thread's own merge, which spares the instruction cache.
const SHARES_MERGES: u32 = 24;

row_function! {
    /// Sorts the row's unsigned words. The runs in the scratch must be free, and each thread may still be
    /// reading its own afterwards.
    pub(super) unsafe fn sort<B>(row: Row, words: Words) {
        sort_spans::<B>(row, words, row.count);
        let levels = bits_for(row.threads - 1);
        if B::TUNING.transposes_merges && row.count >= SHARES_MERGES {
            let mut level = 0;
            while level < levels {
                B::unroll::<1>();
                merge::<B>(row, words, level);
                level += 1;
            }
        } else {
            B::unrolled(levels, #[inline(always)] |level| merge::<B>(row, words, level));
        }
    }
}

row_function! {
    /// One layer of an odd-even merge of sorted sequences of `size`, within each `span` of this thread's words.
    /// With `distance == size` it is also a layer of a bitonic merge.
    unsafe fn layer<B>(row: Row, words: Words, span: u32, size: u32, distance: u32) {
        let orderer = B::orderer();
        each::<B>(row.count, #[inline(always)] |item| {
            let (lower, upper) = (remainder(item, span), remainder(item, span) + distance);
            let is_pair = (quotient(lower, distance).is_multiple_of(2) == (distance == size))
                & (quotient(lower, 2 * size) == quotient(upper, 2 * size))
                & (upper < span);
            if is_pair {
                let (least, greatest) = B::order(orderer, words.get(item), words.get(item + distance), item);
                words.set(item, least);
                words.set(item + distance, greatest);
            }
        });
    }
}

row_function! {
    /// Sorts each `span` of this thread's words.
    pub(super) unsafe fn sort_spans<B>(row: Row, words: Words, span: u32) {
        B::unrolled(bits_for(span - 1), #[inline(always)] |level| {
            B::unrolled(level + 1, #[inline(always)] |done| {
                layer::<B>(row, words, span, 1 << level, 1 << level >> done);
            });
        });
    }
}

row_function! {
    /// Splits each bitonic `span` of this thread's words in halves, for as long as those have an even length.
    pub(super) unsafe fn halve<B>(row: Row, words: Words, span: u32) {
        B::unrolled(span.trailing_zeros(), #[inline(always)] |done| {
            let half = span >> done >> 1;
            layer::<B>(row, words, 2 * half, half, half);
        });
    }
}

row_function! {
    /// Merges the two sorted halves of each aligned group of `2 << level` threads.
    unsafe fn merge<B>(row: Row, words: Words, level: u32) {
        let most = (1 << row.count.trailing_zeros()).min(row.reach);
        let can_transpose = B::TUNING.transposes_merges && most >= 4 && row.count >= 8 && row.threads & (most - 1) == 0;
        // The sizes are written out, so that they are constants even where the level is not.
        match 2 << level {
            2 => step::<B>(row, words, 2, true),
            4 if can_transpose => transposed_steps::<B>(row, words, 4, true),
            8 if can_transpose && most >= 8 => transposed_steps::<B>(row, words, 8, true),
            16 if can_transpose && most >= 16 => transposed_steps::<B>(row, words, 16, true),
            32 if can_transpose && most >= 32 => transposed_steps::<B>(row, words, 32, true),
            group if !can_transpose || row.threads > most => {
                step::<B>(row, words, group, true);
                let transposed = if can_transpose { most.trailing_zeros() } else { 0 };
                B::unrolled(level.saturating_sub(transposed), #[inline(always)] |done| {
                    step::<B>(row, words, group >> 1 >> done, false);
                });
                if can_transpose {
                    transposed_steps::<B>(row, words, most, false);
                }
            }
            _ => {}
        }
        halve::<B>(row, words, row.count);
        sort_spans::<B>(row, words, row.count >> row.count.trailing_zeros());
    }
}

row_function! {
    /// Orders each word with one in the other half of an aligned group of `size` threads.
    unsafe fn step<B>(row: Row, words: Words, size: u32, is_mirrored: bool) {
        let flips = if is_mirrored { size - 1 } else { size / 2 };
        let partner = row.thread ^ flips;
        let exists = row.threads.is_power_of_two() | (row.threads & (size - 1) == 0) | (partner < row.threads);
        let (orderer, is_upper) = (B::orderer(), row.thread & (size / 2) != 0);
        let facing = |item: u32| if is_mirrored { row.count - 1 - item } else { item };
        let meet = {
            #[inline(always)]
            move |item, other| {
                let other = if exists { other } else { u32::MAX };
                words.set(item, B::keep(orderer, words.get(item), other, is_upper));
            }
        };
        if !row.spans_waves() || size <= row.reach {
            return each::<B>(row.count, #[inline(always)] |item| {
                if item <= facing(item) {
                    let other = B::partner(words.get(facing(item)), flips, size);
                    if item != facing(item) {
                        meet(facing(item), B::partner(words.get(item), flips, size));
                    }
                    meet(item, other);
                }
            });
        }
        store_run::<B>(row, words);
        row.sync::<B>();
        let (chunk, run) = (chunk_of(row.count), row.run_of(if exists { partner } else { row.thread }));
        each::<B>(quotient(row.count, chunk), #[inline(always)] |index| {
            let others = read_chunk::<B>(row.at(run + index * chunk), chunk);
            others.each(chunk, #[inline(always)] |at, other| meet(facing(index * chunk + at), other));
        });
        row.sync::<B>();
    }
}

row_function! {
    /// All steps within aligned groups of `size` lanes. Each lane takes some columns of its group's runs, and so has
    /// the words that meet in its own registers. `size` divides the count.
    unsafe fn transposed_steps<B>(row: Row, words: Words, size: u32, is_mirrored: bool) {
        let (chunk, first) = (chunk_of(quotient(row.count, size)), row.run_of(row.thread & !(size - 1)));
        let own = (row.thread & (size - 1)) * chunk;
        // Chunk `index` comes from the run `index % size`, and its words go to registers that lie `size` apart.
        let column = |index: u32| (index & !(size - 1)) * chunk;
        let item = |index: u32, at: u32| column(index) + at * size + (index & (size - 1));

        store_run::<B>(row, words);
        row.sync_wave::<B>();
        each::<B>(quotient(row.count, chunk), #[inline(always)] |index| {
            let run = index & (size - 1);
            let is_reversed = is_mirrored & (run >= size / 2);
            let place = core::hint::select_unpredictable(
                is_reversed,
                first.wrapping_sub(own).wrapping_add(row.run_of(3 * size / 2 - 1 - run) + row.count - chunk - column(index)),
                first + own + (row.run_of(run) + column(index)),
            );
            let read = read_chunk::<B>(row.at(place), chunk);
            let flips = u32::from(is_reversed) * (chunk - 1);
            read.each(chunk, #[inline(always)] |at, word| words.set(item(index, at ^ flips), word));
        });
        halve::<B>(row, words, size);
        row.sync_wave::<B>();
        each::<B>(quotient(row.count, chunk), #[inline(always)] |index| {
            let place = first + own + (row.run_of(index & (size - 1)) + column(index));
            write_chunk::<B>(row.at(place), chunk, Chunk::gather(chunk, #[inline(always)] |at| words.get(item(index, at))));
        });
        row.sync_wave::<B>();
        load_chunks::<B>(row, words, row.run_of(row.thread));
    }
}
