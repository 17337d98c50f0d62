//! The records of a word that has more than two.

use core::cmp::Reverse;
use core::ops::Range;
use std::vec::Vec;

use super::record::{Atomicity, Record, Witness};

/// How many of the earlier blocks' reads or atomic updates of the same bytes are kept. Any one of them is
/// enough to show a race, unless an atomic has ordered exactly that one.
const KEPT_OF_OTHER_BLOCKS: usize = 4;

#[derive(Default)]
struct List {
    records: Vec<Record>,
    /// Whether some record is not atomic at device scope. If none is, no such atomic can race with them.
    has_weak: bool,
}

#[derive(Default)]
pub(super) struct Crowd {
    reads: List,
    writes: List,
}

impl Crowd {
    /// Adds the earlier accesses that race with this one to `rivals`.
    #[inline(always)]
    pub(super) fn add(&mut self, access: Record, witness: &Witness, rivals: &mut Vec<Record>) {
        self.writes.check(access, witness, rivals);
        if access.writes() {
            self.reads.check(access, witness, rivals);
        }
        if access.is_plain_write() {
            self.forget(access.bytes());
        }
        self.list_for(access).push(access, witness);
    }

    #[inline(always)]
    fn list_for(&mut self, record: Record) -> &mut List {
        match record.writes() {
            true => &mut self.writes,
            false => &mut self.reads,
        }
    }

    /// Takes over a record that has been checked before.
    pub(super) fn insert(&mut self, record: Record) {
        self.list_for(record).append(record);
    }

    pub(super) fn records(&self) -> impl Iterator<Item = Record> + Clone {
        let all = self.writes.records.iter().chain(&self.reads.records);
        all.copied()
    }

    pub(super) fn forget(&mut self, bytes: u8) {
        for list in [&mut self.reads, &mut self.writes] {
            list.records.retain_mut(|record| {
                record.forget(bytes);
                record.bytes() != 0
            });
            list.has_weak &= !list.records.is_empty();
        }
    }

    pub(super) fn clear(&mut self) {
        for list in [&mut self.reads, &mut self.writes] {
            list.records.clear();
            list.has_weak = false;
        }
    }

    /// Keeps one record of each kind among those of these `threads`.
    pub(super) fn keep_one_of(&mut self, threads: &Range<u32>) {
        for list in [&mut self.reads, &mut self.writes] {
            let mut kinds = 0_u128;
            list.records.retain(|it| {
                let before = kinds;
                kinds |= u128::from(threads.contains(&it.thread)) << it.kind();
                kinds != before || !threads.contains(&it.thread)
            });
        }
    }

    /// Frees the room that a former owner has left.
    pub(super) fn shrink(&mut self) {
        for records in [&mut self.reads.records, &mut self.writes.records] {
            records.shrink_to(2 * records.len());
        }
    }
}

impl List {
    #[inline(always)]
    fn check(&self, access: Record, witness: &Witness, rivals: &mut Vec<Record>) {
        if self.has_weak || access.atomicity() != Atomicity::Device {
            for &earlier in &self.records {
                if witness.races(earlier, access) {
                    rivals.push(earlier);
                }
            }
        }
    }

    #[inline(always)]
    fn push(&mut self, access: Record, witness: &Witness) {
        let mut may_go = false;
        if let [.., last] = &mut *self.records {
            if last.thread == access.thread && access.covers(*last) {
                *last = access;
                return;
            }
            may_go = !witness.block.contains(&last.thread);
        }
        if may_go && self.has_stand_in(access, witness) {
            return;
        }
        let length = self.records.len();
        if may_go && length > KEPT_OF_OTHER_BLOCKS || length == self.records.capacity() {
            self.thin_out(&witness.block);
        }
        self.append(access);
    }

    #[inline(never)]
    fn has_stand_in(&self, access: Record, witness: &Witness) -> bool {
        (self.records.iter()).any(|&it| witness.is_redundant(it, access))
    }

    #[inline(always)]
    fn append(&mut self, record: Record) {
        self.has_weak |= record.atomicity() != Atomicity::Device;
        self.records.push(record);
    }

    /// Keeps each thread's latest record of each kind of access, and makes room for more.
    #[cold]
    fn thin_out(&mut self, block: &Range<u32>) {
        (self.records).sort_unstable_by_key(|it| (it.kind(), Reverse((it.thread, it.time))));
        self.records.dedup_by_key(|it| (it.kind(), it.thread));
        let (mut last, mut count) = (None, 0);
        self.records.retain(|it| {
            if last.replace(it.kind()) != Some(it.kind()) {
                count = 0;
            }
            count += usize::from(!block.contains(&it.thread));
            count <= KEPT_OF_OTHER_BLOCKS || block.contains(&it.thread)
        });
        self.records.reserve_exact(self.records.len().max(2));
    }
}
