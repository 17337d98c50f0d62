//! The accesses to memory that a later one may still race with.
//!
//! A word of 4 bytes has 28 of history, with room for two records. Further ones go to a [`Crowd`], which mostly lasts
//! only until the next barrier or the end of the block. What is left of it then becomes one of the [`Patterns`].

use core::ops::Range;
use std::boxed::Box;
use std::vec::Vec;

use super::crowd::Crowd;
use super::patterns::Patterns;
use super::record::{Record, Witness};
use crate::cpu::map::Map;

const WORD: usize = 4;
const WORDS_IN_PAGE: usize = 64;
/// Pages are allocated in chunks of doubling size, up to this many. ThreadSanitizer shadows only small allocations.
const MOST_PAGES_IN_CHUNK: usize = 1024;

/// All zeros are a word that nobody has accessed.
struct Word {
    few: [Record; 2],
    form: Form,
    /// A bit for each byte.
    written: u8,
    is_listed: bool,
}

/// Where a word's records are. An enum with fields would make the word larger.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
enum Form {
    Few = 0,
    /// In the crowd whose number is `few[0].thread`.
    Crowd,
    /// In the pattern whose number is `few[0].thread`, with the offset `few[1].thread`.
    Pattern,
}

#[derive(Default)]
struct Overflow {
    crowds: Vec<Crowd>,
    spare_crowds: Vec<u32>,
    patterns: Patterns,
}

/// A chunk, and the index of a word in it.
type Slot = (u32, u32);

#[derive(Default)]
pub(super) struct History {
    pages: Map<Slot>,
    chunks: Vec<Box<[Word]>>,
    /// How many words of the last chunk belong to pages.
    words_taken: usize,
    overflow: Overflow,
    /// The words that have been accessed since they were last tidied: all in shared memory, and otherwise crowded ones.
    listed: Vec<Slot>,
    /// The earlier accesses that race with the latest.
    pub(super) rivals: Vec<Record>,
}

/// The key of the page that has the word with this `index`.
#[inline(always)]
fn page_of(index: usize) -> (usize, usize) {
    (index / WORDS_IN_PAGE + 1, 0)
}

/// A bit for each of `bytes` that lies in the word with this `index`.
#[inline(always)]
fn part_of_word(index: usize, bytes: &Range<usize>) -> u8 {
    let below = |end: usize| (1_u32 << end.saturating_sub(index * WORD).min(WORD)) - 1;
    (below(bytes.end) & !below(bytes.start)) as u8
}

impl History {
    /// Records the access and finds its [rivals](Self::rivals). Returns whether any of `bytes` had been written.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        bytes: Range<usize>,
        access: Record,
        witness: &Witness,
        is_shared: bool,
    ) -> bool {
        if bytes.len() == WORD && bytes.start.is_multiple_of(WORD) {
            return self.add_to_word(
                bytes.start / WORD,
                access.with_bytes(0xF),
                witness,
                is_shared,
            );
        }
        self.add_to_words(bytes, access, witness, is_shared)
    }

    fn add_to_words(
        &mut self,
        bytes: Range<usize>,
        access: Record,
        witness: &Witness,
        is_shared: bool,
    ) -> bool {
        let mut was_written = false;
        for index in bytes.start / WORD..bytes.end.div_ceil(WORD) {
            let access = access.with_bytes(part_of_word(index, &bytes));
            was_written |= self.add_to_word(index, access, witness, is_shared);
        }
        was_written
    }

    #[inline(always)]
    fn add_to_word(
        &mut self,
        index: usize,
        access: Record,
        witness: &Witness,
        is_shared: bool,
    ) -> bool {
        let (chunk, first) = match self.pages.get(page_of(index)) {
            Some(slot) => slot,
            None => self.add_page(index),
        };
        let slot = (chunk, first + (index % WORDS_IN_PAGE) as u32);
        let word = &mut self.chunks[slot.0 as usize][slot.1 as usize];
        let was_written = word.written & access.bytes() != 0;
        if access.writes() {
            word.written |= access.bytes();
        }
        if word.form != Form::Few || !word.add(access, witness, &mut self.rivals) {
            (self.overflow.crowd_of(word)).add(access, witness, &mut self.rivals);
        }
        if !word.is_listed && (is_shared || word.form == Form::Crowd) {
            word.is_listed = true;
            self.listed.push(slot);
        }
        was_written
    }

    #[cold]
    fn add_page(&mut self, index: usize) -> Slot {
        let room = self.chunks.last().map_or(0, |it| it.len());
        if self.words_taken == room {
            let words = (2 * room).clamp(WORDS_IN_PAGE, MOST_PAGES_IN_CHUNK * WORDS_IN_PAGE);
            // SAFETY: all zeros are a valid `Word`.
            self.chunks
                .push(unsafe { Box::new_zeroed_slice(words).assume_init() });
            self.words_taken = 0;
        }
        let slot = (self.chunks.len() as u32 - 1, self.words_taken as u32);
        self.words_taken += WORDS_IN_PAGE;
        self.pages.insert(page_of(index), slot);
        slot
    }

    /// All accesses to shared memory so far happen before all later ones.
    pub(super) fn order_all(&mut self) {
        for (chunk, index) in self.listed.drain(..) {
            let word = &mut self.chunks[chunk as usize][index as usize];
            if word.form == Form::Crowd {
                self.overflow.free(word.few[0].thread);
            }
            (word.few, word.form, word.is_listed) = (Default::default(), Form::Few, false);
        }
    }

    /// Makes shared memory unwritten, for another block.
    pub(super) fn reset(&mut self) {
        self.order_all();
        let words = self.chunks.iter_mut().flatten();
        words.for_each(|word| word.written = 0);
    }

    /// A later access to global memory comes after all accesses of these `threads` so far, or after none of them. So
    /// one of each kind is enough.
    pub(super) fn keep_one_of(&mut self, threads: Range<u32>) {
        for (chunk, index) in self.listed.drain(..) {
            let word = &mut self.chunks[chunk as usize][index as usize];
            self.overflow.crowd_of(word).keep_one_of(&threads);
            self.overflow.pack(word);
            word.is_listed = false;
        }
    }

    pub(super) fn forget(&mut self, bytes: Range<usize>) {
        let words = bytes.start / WORD..bytes.end.div_ceil(WORD);
        for number in words.start / WORDS_IN_PAGE..words.end.div_ceil(WORDS_IN_PAGE) {
            let Some((chunk, first)) = self.pages.get(page_of(number * WORDS_IN_PAGE)) else {
                continue;
            };
            let page = &mut self.chunks[chunk as usize][first as usize..][..WORDS_IN_PAGE];
            for (word, index) in page.iter_mut().zip(number * WORDS_IN_PAGE..) {
                let part = part_of_word(index, &bytes);
                match word.form {
                    Form::Few => word.few.iter_mut().for_each(|it| it.forget(part)),
                    Form::Crowd => self.overflow.crowd_of(word).forget(part),
                    Form::Pattern => {
                        self.overflow.crowd_of(word).forget(part);
                        self.overflow.pack(word);
                    }
                }
            }
        }
    }
}

impl Overflow {
    /// Moves the word's records to a crowd, unless they are in one.
    #[inline(always)]
    fn crowd_of(&mut self, word: &mut Word) -> &mut Crowd {
        if word.form != Form::Crowd {
            self.unpack(word);
        }
        &mut self.crowds[word.few[0].thread as usize]
    }

    fn unpack(&mut self, word: &mut Word) {
        let number = self.spare_crowds.pop().unwrap_or_else(|| {
            self.crowds.push(Crowd::default());
            self.crowds.len() as u32 - 1
        });
        let (crowd, [first, second]) = (&mut self.crowds[number as usize], word.few);
        match word.form {
            Form::Few => word.few.into_iter().for_each(|it| crowd.insert(it)),
            _ => {
                (self.patterns.records(first.thread, second.thread)).for_each(|it| crowd.insert(it))
            }
        }
        (word.few[0].thread, word.form) = (number, Form::Crowd);
    }

    /// Gives a crowded word the smallest form that holds its records.
    fn pack(&mut self, word: &mut Word) {
        let number = word.few[0].thread;
        let crowd = &mut self.crowds[number as usize];
        if crowd.records().count() <= word.few.len() {
            let mut records = crowd.records();
            word.few = [records.next(), records.next()].map(Option::unwrap_or_default);
            word.form = Form::Few;
        } else if let Some(pattern) = self.patterns.add(crowd.records()) {
            (word.few[0].thread, word.few[1].thread) = pattern;
            word.form = Form::Pattern;
        } else {
            return crowd.shrink();
        }
        self.free(number);
    }

    fn free(&mut self, crowd: u32) {
        self.crowds[crowd as usize].clear();
        self.spare_crowds.push(crowd);
    }
}

impl Word {
    /// As [`Crowd::add`], but returns false if there is no room for the record. Adding it again is harmless.
    #[inline(always)]
    fn add(&mut self, access: Record, witness: &Witness, rivals: &mut Vec<Record>) -> bool {
        let mut is_redundant = false;
        for earlier in &mut self.few {
            if earlier.bytes() & access.bytes() == 0 {
                continue;
            }
            if witness.races(*earlier, access) {
                rivals.push(*earlier);
            }
            // Any later access that races with such a record also races with this one.
            if access.is_plain_write() || earlier.thread == access.thread && access.covers(*earlier)
            {
                earlier.forget(access.bytes());
            } else {
                is_redundant |= witness.is_redundant(*earlier, access);
            }
        }
        if is_redundant {
            return true;
        }
        let room = self.few.iter_mut().find(|it| it.bytes() == 0);
        room.map(|room| *room = access).is_some()
    }
}

#[test]
fn only_the_running_blocks_words_take_more_than_28_bytes() {
    use super::{Access, Origin, Races};
    const THREADS: u32 = 64;
    for has_released in [false, true] {
        let mut races = Races::new(100 * THREADS);
        for first in (0..100).map(|block| block * THREADS) {
            races.start_block(first..first + THREADS);
            for (id, step) in (0..THREADS).flat_map(|id| [(id, 0), (id, 1)]) {
                let read = Access::plain((first + id + step) as usize, 1, false, Origin::C(1));
                races.access(id, read, step, false);
            }
            races.fence(0, super::Atomicity::Device, false, has_released);
        }
        let crowds = races.global.history.overflow.crowds.len();
        assert!(
            size_of::<Word>() <= 28 && crowds <= THREADS as usize,
            "{crowds}"
        );
    }
}
