//! A stable sort of keys with their positions, which moves only one word for each.
//!
//! That word has the key's leading bits above its position. After a sort of the words, only keys that agree in those
//! bits can be out of order. They are usually few, and swaps of neighbours mend them. Otherwise each such group gets a
//! number, and the words are sorted again by that number and the key's next bits.

use core::mem::MaybeUninit;

use super::layout::{Words, bits_for, each};
use super::team::{any, count_marks, greatest, word_of};
use super::{Row, network};
use crate::backend::Backend;
use crate::types::Format;
use crate::types::row::MAX_COUNT;

/// Floats seldom agree in all their other bits, so finding their range would not pay.
const MOST_BITS_OFF_A_FLOAT: u32 = 10;

impl Row {
    /// The place of a position's key in the table of keys. If the row is already sorted, threads read
    /// positions that lie `count` apart. Skipping a word now and then keeps those in different banks.
    #[inline(always)]
    fn entry_of(self, position: u32) -> u32 {
        let skipped = position / 32 * u32::from(self.count.is_multiple_of(16));
        position + skipped
    }
}

row_function! {
    /// Sorts unsigned keys that were of that `format`. Their positions differ, and are below `limit`. The scratch has
    /// that many places.
    pub(super) unsafe fn sort<B>(row: Row, keys: Words, positions: Words, limit: u32, format: Format) {
        let mut words = MaybeUninit::<[u32; MAX_COUNT as usize]>::uninit();
        let (words, low_bits) = (Words(words.as_mut_ptr().cast()), bits_for(limit - 1));
        let position = |item| words.get(item) & ((1 << low_bits) - 1);
        let entry = |item| row.entry_of(positions.get(item));
        each::<B>(row.count, #[inline(always)] |item| words.set(item, positions.get(item)));
        let mut unsorted_bits = low_bits;
        if format == Format::F32 && low_bits <= MOST_BITS_OFF_A_FLOAT {
            each::<B>(row.count, #[inline(always)] |item| {
                words.set(item, keys.get(item) >> low_bits << low_bits | words.get(item));
            });
        } else {
            unsorted_bits = add_leading_bits::<B>(row, keys, words, low_bits);
        }
        loop {
            B::unroll::<1>();
            network::sort::<B>(row, words);
            // The table takes the place of the runs, so the keys have waited in registers.
            row.sync::<B>();
            each::<B>(row.count, #[inline(always)] |item| row.write::<B>(entry(item), keys.get(item)));
            row.sync::<B>();
            each::<B>(row.count, #[inline(always)] |item| keys.set(item, row.read::<B>(row.entry_of(position(item)))));
            if mend::<B>(row, keys, words, low_bits) {
                break;
            }
            core::hint::cold_path();
            unsorted_bits = regroup::<B>(row, keys, words, low_bits, unsorted_bits);
            each::<B>(row.count, #[inline(always)] |item| keys.set(item, row.read::<B>(entry(item))));
            row.sync::<B>();
        }
        each::<B>(row.count, #[inline(always)] |item| positions.set(item, position(item)));
    }
}

row_function! {
    /// Puts each key's leading bits above its position, and returns how many of its bits did not fit. Only the range
    /// of the row's keys takes up bits, so that small integers lose none. Padding does not count towards that range.
    unsafe fn add_leading_bits<B>(row: Row, keys: Words, words: Words, low_bits: u32) -> u32 {
        let (mut least, mut end) = (u32::MAX, 0);
        each::<B>(row.count, #[inline(always)] |item| {
            least = least.min(keys.get(item));
            end = end.max(keys.get(item).wrapping_add(1));
        });
        let (least, most) = (!greatest::<B>(row, !least), greatest::<B>(row, end).wrapping_sub(1));
        // The slack is for rounding both ends, and for the padding's own value.
        let range = (most - least).saturating_add(2 << low_bits);
        let dropped = low_bits.saturating_sub(range.leading_zeros());
        let (first, padding) = (least >> dropped, (most >> dropped).wrapping_add(1));
        each::<B>(row.count, #[inline(always)] |item| {
            let leading = (keys.get(item) >> dropped).min(padding).wrapping_sub(first);
            words.set(item, (leading << low_bits) + words.get(item));
        });
        dropped
    }
}

row_function! {
    /// Swaps neighbours that are out of order, for a few rounds. Returns whether the keys are then sorted.
    /// It gives up at once on a group that fills a thread, if that is too long for those rounds.
    unsafe fn mend<B>(row: Row, keys: Words, words: Words, low_bits: u32) -> bool {
        let (last, above, below) = (row.count - 1, row.thread + 1, row.thread.wrapping_sub(1));
        // A round moves a key up to two places. A longer row has longer groups, and takes longer to sort again.
        let (mut round, rounds) = (0, bits_for((row.capacity() - 1) >> 7).clamp(1, 4) + u32::from(row.count == 1));
        let mut next_key = word_of::<B>(row, keys.get(0), above);
        loop {
            B::unroll::<1>();
            let mut passes_up = (above < row.threads) & (next_key < keys.get(last));
            let mut is_unsorted = passes_up;
            each::<B>(last, #[inline(always)] |item| is_unsorted |= keys.get(item + 1) < keys.get(item));
            let is_one_group = (words.get(0) ^ words.get(last)) >> low_bits == 0;
            if !any::<B>(row, is_unsorted) {
                return true;
            } else if round == rounds || row.count > 4 * rounds && any::<B>(row, is_unsorted & is_one_group) {
                return false;
            }
            round += 1;

            let next_word = word_of::<B>(row, words.get(0), above);
            let previous_key = word_of::<B>(row, keys.get(last), below);
            let previous_word = word_of::<B>(row, words.get(last), below);
            let mut passes_down = (row.thread != 0) & (keys.get(0) < previous_key);
            if row.count == 1 {
                // A thread's only key cannot go both ways at once.
                let looks_up = (row.thread + round).is_multiple_of(2);
                (passes_up, passes_down) = (passes_up & looks_up, passes_down & !looks_up);
            }
            let replace = {
                #[inline(always)]
                move |condition: bool, item, key, word| {
                    keys.set(item, if condition { key } else { keys.get(item) });
                    words.set(item, if condition { word } else { words.get(item) });
                }
            };
            replace(passes_up, last, next_key, next_word);
            replace(passes_down, 0, previous_key, previous_word);
            swap_pairs::<B>(row, keys, words, 1);
            swap_pairs::<B>(row, keys, words, 0);
            // Clang 23 puts SPIR-V's blocks in an invalid order if a loop ends with another.
            next_key = word_of::<B>(row, keys.get(0), above);
        }
    }
}

row_function! {
    /// Orders this thread's pairs of neighbours, from the item `first` on.
    unsafe fn swap_pairs<B>(row: Row, keys: Words, words: Words, first: u32) {
        let orderer = B::orderer();
        each::<B>((row.count - first) / 2, #[inline(always)] |pair| {
            let (lower, upper) = (first + 2 * pair, first + 2 * pair + 1);
            let (a, b, swaps) = (words.get(lower), words.get(upper), keys.get(upper) < keys.get(lower));
            words.set(lower, if swaps { b } else { a });
            words.set(upper, if swaps { a } else { b });
            let (least, greatest) = B::order(orderer, keys.get(lower), keys.get(upper), 0);
            keys.set(lower, least);
            keys.set(upper, greatest);
        });
    }
}

row_function! {
    /// Replaces the leading bits by the number of their group and as many of the key's `unsorted_bits` as fit, which
    /// is at least 7. Returns how many are left.
    unsafe fn regroup<B>(row: Row, keys: Words, words: Words, low_bits: u32, unsorted_bits: u32) -> u32 {
        let (mut previous, mut heads) = (word_of::<B>(row, words.get(row.count - 1), row.thread.wrapping_sub(1)), 0);
        each::<B>(row.count, #[inline(always)] |item| {
            heads |= u32::from((words.get(item) ^ previous) >> low_bits != 0) << item;
            previous = words.get(item);
        });
        heads &= !u32::from(row.thread == 0);
        let (mut group, last_group) = count_marks::<B>(row, heads);
        let digit_bits = unsorted_bits.min(u32::BITS - low_bits - bits_for(last_group));
        let left = unsorted_bits - digit_bits;
        each::<B>(row.count, #[inline(always)] |item| {
            group += heads >> item & 1;
            let leading = group << digit_bits | keys.get(item) >> left & ((1 << digit_bits) - 1);
            words.set(item, leading << low_bits | words.get(item) & ((1 << low_bits) - 1));
        });
        left
    }
}
