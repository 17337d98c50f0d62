//! Lists of records that are the same but for an offset of all their threads.
//!
//! A regular kernel leaves the same pattern in word after word, such as four bytes by four threads in a row.

use std::collections::HashMap;
use std::vec::Vec;

use super::record::Record;

/// These bound the memory that an irregular kernel wastes, since no pattern is ever freed.
const MOST_PATTERNS: usize = 1 << 14;
const MOST_RECORDS: usize = 16;

#[derive(Default)]
pub(super) struct Patterns {
    all: Vec<Vec<Record>>,
    numbers: HashMap<Vec<Record>, u32>,
    latest: u32,
    /// The pattern that is being looked up.
    wanted: Vec<Record>,
}

fn shifted(mut record: Record, offset: u32) -> Record {
    record.thread = record.thread.wrapping_add(offset);
    record
}

impl Patterns {
    /// Returns the number of the records' pattern and their offset, if there is room for it.
    pub(super) fn add(
        &mut self,
        records: impl Iterator<Item = Record> + Clone,
    ) -> Option<(u32, u32)> {
        let offset = records.clone().next()?.thread;
        let relative = records.map(|it| shifted(it, offset.wrapping_neg()));
        self.wanted.clear();
        self.wanted.extend(relative.take(MOST_RECORDS + 1));
        if self.all.get(self.latest as usize) != Some(&self.wanted) {
            let has_room = self.wanted.len() <= MOST_RECORDS && self.all.len() < MOST_PATTERNS;
            self.latest = match self.numbers.get(&self.wanted) {
                Some(&number) => number,
                None if has_room => {
                    self.numbers
                        .insert(self.wanted.clone(), self.all.len() as u32);
                    self.all.push(self.wanted.clone());
                    self.all.len() as u32 - 1
                }
                None => return None,
            };
        }
        Some((self.latest, offset))
    }

    pub(super) fn records(&self, number: u32, offset: u32) -> impl Iterator<Item = Record> {
        (self.all[number as usize].iter()).map(move |&it| shifted(it, offset))
    }
}
