//! The few greatest keys of a short row, by a tournament of sorted lists.
//!
//! As in an argsort, a word has a key's leading bits above its position. Two lists of words play by merging, and the
//! better half goes on. Only the bits that did not fit can make the winners wrong, and the tournament then gives up.

use core::mem::MaybeUninit;

use super::layout::{Words, bits_for, each, quotient};
use super::network::{halve, sort_spans};
use super::top_k::NANS;
use super::{Row, ordered};
use crate::backend::Backend;
use crate::types::Format;
use crate::types::row::MAX_COUNT;

/// The length of a list.
const WINNERS: u32 = 8;

/// In a longer row, it takes less to draw up a shortlist.
const MOST_KEYS: u32 = 128;

#[inline(always)]
pub(super) fn suits(row: Row, k: u32) -> bool {
    let is_tile = row.threads == row.reach;
    k <= WINNERS && row.count.is_multiple_of(WINNERS) && is_tile && row.capacity() <= MOST_KEYS
}

row_function! {
    /// Returns whether it has put the results in `keys` and `positions`. Otherwise it leaves those as they were.
    pub(super) unsafe fn play<B>(row: Row, keys: Words, positions: Words, format: Format) -> bool {
        let low = (1 << bits_for(row.capacity() - 1)) - 1;
        // A sample finds most rows of small integers or of clustered keys, before any work is lost.
        if B::any(!0, (keys.get(0) ^ keys.get(1)).wrapping_sub(1) < low) {
            return false;
        }
        let (mut words, mut lost_bits) = (MaybeUninit::<[u32; MAX_COUNT as usize]>::uninit(), 0);
        let (words, list) = (Words(words.as_mut_ptr().cast()), row.with_count(WINNERS));
        each::<B>(row.count, #[inline(always)] |item| {
            let key = B::opaque(keys.get(item));
            row.write::<B>(positions.get(item), key);
            words.set(item, !ordered(key, format) & !low | positions.get(item));
            lost_bits |= key;
        });
        sort_spans::<B>(row, words, WINNERS);
        let mut runner_up = u32::MAX;
        let own_rounds = row.count / WINNERS - 1;
        B::unrolled(own_rounds + bits_for(row.threads - 1), #[inline(always)] |done| {
            let (start, distance) = match done < own_rounds {
                true => ((done + 1) * WINNERS, 0),
                false => (WINNERS, 1 << (done - own_rounds)),
            };
            runner_up = runner_up.min(round::<B>(list, words, start, distance));
        });

        // Each lane has seen the runner-up of its own rounds.
        let mut closest = words.get(WINNERS - 1) ^ runner_up;
        each::<B>(WINNERS - 1, #[inline(always)] |item| closest = closest.min(words.get(item) ^ words.get(item + 1)));
        let may_lead_with_nan = format == Format::F32 && words.get(0) <= NANS;
        row.sync::<B>();
        if B::any(!0, (closest <= low) | may_lead_with_nan) && B::any(!0, (lost_bits & low != 0) | may_lead_with_nan) {
            core::hint::cold_path();
            return false;
        }
        each::<B>(WINNERS, #[inline(always)] |rank| {
            let (item, thread) = (quotient(rank, row.threads), rank & (row.threads - 1));
            let is_own = (thread == 0) | (thread == row.thread);
            positions.set(item, if is_own { words.get(rank) } else { positions.get(item) });
        });
        each::<B>(quotient(WINNERS - 1, row.threads) + 1, #[inline(always)] |item| {
            positions.set(item, positions.get(item) & low);
            keys.set(item, row.read::<B>(positions.get(item)));
        });
        true
    }
}

row_function! {
    /// Plays the first list against the one from `start` on, which first comes from the lane `distance` away unless
    /// that is 0. Returns the best of the losers.
    unsafe fn round<B>(list: Row, words: Words, start: u32, distance: u32) -> u32 {
        if distance != 0 {
            each::<B>(WINNERS, #[inline(always)] |item| {
                words.set(start + item, B::partner(words.get(item), distance, 2 * distance));
            });
        }
        let (orderer, mut runner_up) = (B::orderer(), u32::MAX);
        each::<B>(WINNERS, #[inline(always)] |item| {
            let (winner, loser) = B::order(orderer, words.get(item), words.get(start + WINNERS - 1 - item), item);
            words.set(item, winner);
            runner_up = runner_up.min(loser);
        });
        halve::<B>(list, words, WINNERS);
        runner_up
    }
}
