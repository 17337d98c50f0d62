//! The accesses to memory that a later one may still race with.

use core::cmp::Reverse;
use core::ops::Range;
use core::panic::Location;
use std::boxed::Box;
use std::collections::BTreeMap;
use std::vec::Vec;

use crate::cpu::site::Stack;

/// The size of a word, whose bytes share their lists of records.
const WORD: usize = 8;
const WORDS_IN_PAGE: usize = 64;

/// How many of the earlier blocks' reads or atomic updates of the same bytes are kept. Any one of them is
/// enough to show a race, unless an atomic has ordered exactly that one.
const KEPT_OF_OTHER_BLOCKS: usize = 4;

/// Where in the kernel an access is made.
#[derive(Clone, Copy)]
pub enum Origin {
    /// A line of Rust.
    Rust(&'static Location<'static>),
    /// A return address.
    C(usize),
    /// A call of the library from C.
    CallFromC(&'static Stack),
}

/// The threads among which an access is atomic.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Atomicity {
    /// The access is not atomic.
    Plain,
    /// The threads of its block.
    Block,
    /// All threads of the grid.
    Device,
}

#[derive(Clone, Copy)]
pub(in super::super) struct Record {
    pub(in super::super) origin: Origin,
    /// The thread's number in the grid.
    pub(in super::super) thread: u32,
    pub(super) time: u32,
    pub(in super::super) writes: bool,
    pub(in super::super) atomicity: Atomicity,
    /// A bit for each byte of the word.
    pub(super) bytes: u8,
}

/// The thread that makes an access.
pub(super) struct Witness<'a> {
    /// The threads of its block.
    pub(super) block: Range<u32>,
    pub(super) comes_after: &'a dyn Fn(&Record) -> bool,
}

#[derive(Default)]
struct List {
    records: Vec<Record>,
    /// Whether some record is not atomic at device scope. If none is, no such atomic can race with them.
    has_weak: bool,
}

#[derive(Default)]
struct Word {
    reads: List,
    writes: List,
    written: u8,
    era: u32,
}

#[derive(Default)]
pub(super) struct History {
    pages: BTreeMap<usize, Box<[Word; WORDS_IN_PAGE]>>,
    /// Records of an earlier era happen before every later access.
    era: u32,
}

/// A bit for each of `bytes` that lies in the word with this `index`.
fn part_of_word(index: usize, bytes: &Range<usize>) -> u8 {
    let below = |end: usize| (1_u32 << end.saturating_sub(index * WORD).min(WORD)) - 1;
    (below(bytes.end) & !below(bytes.start)) as u8
}

impl History {
    pub(super) fn order_all(&mut self) {
        self.era += 1;
    }

    pub(super) fn forget(&mut self, bytes: Range<usize>) {
        let words = bytes.start / WORD..bytes.end.div_ceil(WORD);
        let pages = words.start / WORDS_IN_PAGE..words.end.div_ceil(WORDS_IN_PAGE);
        for (number, page) in self.pages.range_mut(pages) {
            for (word, index) in page.iter_mut().zip(number * WORDS_IN_PAGE..) {
                if words.contains(&index) {
                    word.forget(part_of_word(index, &bytes));
                }
            }
        }
    }

    /// Records the access. Returns an earlier access that races with it, or else whether any of `bytes` had
    /// been written.
    pub(super) fn add(
        &mut self,
        bytes: Range<usize>,
        mut access: Record,
        witness: &Witness,
    ) -> Result<bool, Record> {
        let (mut was_written, mut outcome) = (false, Ok(()));
        for index in bytes.start / WORD..bytes.end.div_ceil(WORD) {
            access.bytes = part_of_word(index, &bytes);
            let new_page = || Box::new(core::array::from_fn(|_| Word::default()));
            let page = self.pages.entry(index / WORDS_IN_PAGE);
            let word = &mut page.or_insert_with(new_page)[index % WORDS_IN_PAGE];
            if word.era != self.era {
                word.era = self.era;
                word.forget(!0);
            }
            was_written |= word.written & access.bytes != 0;
            outcome = outcome.and(word.add(access, witness));
        }
        outcome.map(|()| was_written)
    }
}

impl Word {
    fn add(&mut self, access: Record, witness: &Witness) -> Result<(), Record> {
        let outcome = self.writes.check(&access, witness);
        if !access.writes {
            self.reads.push(access, witness);
            return outcome;
        }
        let outcome = outcome.and(self.reads.check(&access, witness));
        if access.atomicity == Atomicity::Plain {
            // Any later access that races with those records also races with this one.
            self.forget(access.bytes);
        }
        self.written |= access.bytes;
        self.writes.push(access, witness);
        outcome
    }

    fn forget(&mut self, bytes: u8) {
        for list in [&mut self.reads, &mut self.writes] {
            list.records.retain_mut(|record| {
                record.bytes &= !bytes;
                record.bytes != 0
            });
            list.has_weak &= !list.records.is_empty();
        }
    }
}

impl List {
    fn check(&self, access: &Record, witness: &Witness) -> Result<(), Record> {
        if access.atomicity == Atomicity::Device && !self.has_weak {
            return Ok(());
        }
        let races = |earlier: &&Record| {
            let needed = match witness.block.contains(&earlier.thread) {
                true => Atomicity::Block,
                false => Atomicity::Device,
            };
            earlier.bytes & access.bytes != 0
                && earlier.atomicity.min(access.atomicity) < needed
                && !(witness.comes_after)(earlier)
        };
        self.records
            .iter()
            .find(races)
            .map_or(Ok(()), |it| Err(*it))
    }

    fn push(&mut self, access: Record, witness: &Witness) {
        let is_of_another_block = |it: &Record| !witness.block.contains(&it.thread);
        let length = self.records.len();
        let may_go =
            length > KEPT_OF_OTHER_BLOCKS && is_of_another_block(&self.records[length - 1]);
        if may_go || length == self.records.capacity() {
            self.thin_out(is_of_another_block);
            self.records.reserve_exact(self.records.len().max(2));
        }
        self.has_weak |= access.atomicity != Atomicity::Device;
        self.records.push(access);
    }

    /// Keeps each thread's latest record of each kind of access.
    fn thin_out(&mut self, is_of_another_block: impl Fn(&Record) -> bool) {
        let sort = |it: &Record| (it.bytes, it.atomicity);
        (self.records).sort_unstable_by_key(|it| (sort(it), Reverse((it.thread, it.time))));
        self.records.dedup_by_key(|it| (sort(it), it.thread));
        let (mut last, mut count) = (None, 0);
        self.records.retain(|it| {
            if last.replace(sort(it)) != Some(sort(it)) {
                count = 0;
            }
            count += usize::from(is_of_another_block(it));
            count <= KEPT_OF_OTHER_BLOCKS || !is_of_another_block(it)
        });
    }
}
