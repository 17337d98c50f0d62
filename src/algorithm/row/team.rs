//! The collectives of a row's threads, whether they are a tile or a block.
//!
//! Across waves, values go through the mailboxes. Each function ends with a barrier after its reads.

use super::Row;
use super::layout::{Chunk, read_chunk, write_chunk};
use crate::algorithm::wave;
use crate::backend::Backend;
use crate::types::events::Barrier;
use crate::types::lanes::{Direction, Participants};
use crate::types::{OpKind, Pattern, Route};

impl Row {
    #[inline(always)]
    pub(super) fn spans_waves(self) -> bool {
        self.threads > self.reach
    }

    #[inline(always)]
    fn participants(self) -> Participants {
        let is_full = self.threads & (self.reach - 1) == 0;
        Participants::All { is_full }
    }

    /// # Safety
    /// All lanes of the wave call.
    #[inline(always)]
    pub(super) unsafe fn sync_wave<B: Backend>(self) {
        B::note_barrier(Barrier::Lanes);
        // SAFETY: all lanes call, by this function's contract.
        unsafe { B::sync_lanes(!0) }
    }

    /// # Safety
    /// All the row's threads call.
    #[inline(always)]
    pub(super) unsafe fn sync<B: Backend>(self) {
        // SAFETY: all threads call, by this function's contract.
        unsafe {
            if !self.spans_waves() {
                return self.sync_wave::<B>();
            }
            B::note_barrier(Barrier::Shared);
            B::sync_threads_shared();
        }
    }

    /// # Safety
    /// Nobody is reading this thread's mailbox.
    #[inline(always)]
    unsafe fn post<B: Backend>(self, word: u32) {
        // SAFETY: the mailbox is free, by this function's contract.
        unsafe { write_chunk::<B>(self.mailbox(self.thread), 1, Chunk(word, 0, 0, 0)) }
    }

    /// # Safety
    /// `thread` has posted a word before a barrier.
    #[inline(always)]
    unsafe fn collect<B: Backend>(self, thread: u32) -> u32 {
        // SAFETY: the mailbox is written and at rest, by this function's contract.
        unsafe { read_chunk::<B>(self.mailbox(thread), 1).0 }
    }

    /// Calls `meet` with each wave's first thread and its `total`, which that wave's last thread gives.
    ///
    /// # Safety
    /// All the row's threads call.
    #[inline(always)]
    unsafe fn each_wave<B: Backend>(self, total: u32, mut meet: impl FnMut(u32, u32)) {
        let last_from = |thread: u32| (thread | (self.reach - 1)).min(self.threads - 1);
        // SAFETY: all threads call, and there is a barrier before and after the reads.
        unsafe {
            if self.thread == last_from(self.thread) {
                self.post::<B>(total);
            }
            self.sync::<B>();
            let mut first = 0;
            while first < self.threads {
                meet(first, self.collect::<B>(last_from(first)));
                first += self.reach;
            }
            self.sync::<B>();
        }
    }
}

row_function! {
    /// Returns the `word` of `thread`. The result is undefined if there is no such thread.
    pub(super) unsafe fn word_of<B>(row: Row, word: u32, thread: u32) -> u32 {
        if !row.spans_waves() {
            let (pattern, width) = (Pattern::Index, row.reach);
            let source = Route { pattern, n: thread, width }.source(B::lane_id());
            return B::read_lane(!0, word, source, width);
        }
        row.post::<B>(word);
        row.sync::<B>();
        let fetched = row.collect::<B>(thread.min(row.threads - 1));
        row.sync::<B>();
        fetched
    }
}

row_function! {
    /// Whether `condition` holds in some thread. The tiles of a wave get the same answer, and so stay together.
    pub(super) unsafe fn any<B>(row: Row, condition: bool) -> bool {
        if !row.spans_waves() {
            return B::any(!0, condition);
        }
        B::sync_threads_count(condition, #[inline(always)] |condition| {
            let (mut found, of_wave) = (0, B::any(!0, condition));
            row.each_wave::<B>(of_wave.into(), #[inline(always)] |_, total| found |= total);
            found
        }) != 0
    }
}

/// [`any`] of a `condition` that the threads of each row agree on.
///
/// # Safety
/// All the row's threads call.
#[inline(always)]
pub(super) unsafe fn in_any_row<B: Backend>(row: Row, condition: bool) -> bool {
    match row.spans_waves() {
        true => condition,
        // SAFETY: all lanes call, by this function's contract.
        false => unsafe { B::any(!0, condition) },
    }
}

row_function! {
    pub(super) unsafe fn greatest<B>(row: Row, word: u32) -> u32 {
        let mut greatest = wave::reduce::<B, u32>(row.participants(), word, OpKind::Max, row.reach);
        if row.spans_waves() {
            row.each_wave::<B>(greatest, #[inline(always)] |_, total| greatest = greatest.max(total));
        }
        greatest
    }
}

row_function! {
    /// Returns the sum of all threads' numbers above that of the earlier threads', in 16 bits each.
    unsafe fn packed_sums<B>(row: Row, number: u32) -> u32 {
        let inclusive = wave::scan::<B, u32>(row.participants(), number, OpKind::Add, Direction::Prefix, row.reach);
        let (mut before, mut all) = (inclusive - number, 0);
        if row.spans_waves() {
            row.each_wave::<B>(inclusive, #[inline(always)] |first, total| {
                before += if first + row.reach <= row.thread { total } else { 0 };
                all += total;
            });
        } else {
            all = word_of::<B>(row, inclusive, row.threads - 1);
        }
        all << 16 | before
    }
}

/// Counts the set bits of the earlier threads' `marks`, and those of all threads.
///
/// # Safety
/// All the row's threads call.
#[inline(always)]
pub(super) unsafe fn count_marks<B: Backend>(row: Row, marks: u32) -> (u32, u32) {
    // SAFETY: all threads call, by this function's contract.
    let sums = unsafe { packed_sums::<B>(row, marks.count_ones()) };
    (sums & 0xFFFF, sums >> 16)
}
