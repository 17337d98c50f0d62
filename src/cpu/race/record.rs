//! What is kept of an access, and when a later one races with it.

use core::ops::Range;
use std::collections::BTreeSet;

use super::clock::{Clock, Height};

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

const BYTES: u32 = 0xF;
const WRITES: u32 = 1 << 4;
const ATOMICITY_SHIFT: u32 = 5;
const ORIGIN_SHIFT: u32 = 7;
const KIND: u32 = (1 << ORIGIN_SHIFT) - 1;

/// An access to one word. A record of no bytes is empty.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(in super::super) struct Record {
    /// The thread's number in the grid.
    pub(in super::super) thread: u32,
    pub(super) time: u32,
    /// From the lowest on: a bit for each byte of the word, whether it writes, its atomicity and its origin's number.
    bits: u32,
}

impl Record {
    #[inline(always)]
    pub(super) fn new(
        thread: u32,
        time: u32,
        writes: bool,
        atomicity: Atomicity,
        origin: u32,
    ) -> Self {
        let bits = origin << ORIGIN_SHIFT
            | (atomicity as u32) << ATOMICITY_SHIFT
            | (u32::from(writes) * WRITES);
        Self { thread, time, bits }
    }

    #[inline(always)]
    pub(super) fn bytes(self) -> u8 {
        (self.bits & BYTES) as u8
    }

    #[inline(always)]
    pub(super) fn with_bytes(self, bytes: u8) -> Self {
        let bits = self.bits & !BYTES | u32::from(bytes);
        Self { bits, ..self }
    }

    #[inline(always)]
    pub(super) fn forget(&mut self, bytes: u8) {
        self.bits &= !u32::from(bytes);
    }

    #[inline(always)]
    pub(in super::super) fn writes(self) -> bool {
        self.bits & WRITES != 0
    }

    #[inline(always)]
    pub(in super::super) fn atomicity(self) -> Atomicity {
        match (self.bits & KIND) >> ATOMICITY_SHIFT {
            0 => Atomicity::Plain,
            1 => Atomicity::Block,
            _ => Atomicity::Device,
        }
    }

    pub(in super::super) fn origin(self) -> u32 {
        self.bits >> ORIGIN_SHIFT
    }

    /// The bytes, whether it writes, and the atomicity.
    #[inline(always)]
    pub(super) fn kind(self) -> u32 {
        self.bits & KIND
    }

    #[inline(always)]
    pub(in super::super) fn is_plain_write(self) -> bool {
        self.kind() & !BYTES == WRITES
    }

    /// Whether both are the same sort of access, and this one has all the bytes of `other`.
    #[inline(always)]
    pub(super) fn covers(self, other: Self) -> bool {
        self.kind() == other.kind() | self.bits & BYTES
    }
}

/// The thread that makes an access.
pub(super) struct Witness<'a> {
    /// The threads of its block.
    pub(super) block: Range<u32>,
    pub(super) known: &'a Clock,
    pub(super) height: Height,
    /// The first thread of each block that has released to the device.
    pub(super) releasers: &'a BTreeSet<u32>,
}

impl Witness<'_> {
    #[inline(always)]
    pub(super) fn races(&self, earlier: Record, access: Record) -> bool {
        let needed = || match self.block.contains(&earlier.thread) {
            true => Atomicity::Block,
            false => Atomicity::Device,
        };
        earlier.bytes() & access.bytes() != 0
            && (earlier.writes() || access.writes())
            && earlier.thread != access.thread
            && earlier.atomicity().min(access.atomicity()) < needed()
            && earlier.time > self.known.get(self.height, earlier.thread)
    }

    /// Whether all that would race with `access` also races with `earlier`. Nothing is ordered after a block that has
    /// ended without a release.
    #[inline(always)]
    pub(super) fn is_redundant(&self, earlier: Record, access: Record) -> bool {
        let first = || earlier.thread - earlier.thread % self.block.len() as u32;
        !self.block.contains(&earlier.thread)
            && earlier.covers(access)
            && !access.is_plain_write()
            && (self.releasers.is_empty() || !self.releasers.contains(&first()))
    }
}
