//! Where a row's keys lie: in a thread's registers, and in memory, which takes several with each instruction.

use super::Row;
use crate::backend::Backend;
use crate::types::words::{join, split};

/// Calls `step` with each index below `count`, in a loop that a GPU's compiler unrolls if it knows `count`.
#[inline(always)]
pub(super) fn each<B: Backend>(count: u32, step: impl FnMut(u32)) {
    B::unrolled(count, step);
}

/// A division that cannot panic, which an export to C could not do. No divisor here is 0.
#[inline(always)]
pub(super) fn quotient(dividend: u32, divisor: u32) -> u32 {
    dividend / divisor.max(1)
}

#[inline(always)]
pub(super) fn remainder(dividend: u32, divisor: u32) -> u32 {
    dividend % divisor.max(1)
}

/// The bits that a number up to `most` needs.
#[inline(always)]
pub(super) fn bits_for(most: u32) -> u32 {
    u32::BITS - most.leading_zeros()
}

/// A thread's own words. There are no bounds checks, for the same reason.
#[derive(Clone, Copy)]
pub(super) struct Words(pub(super) *mut u32);

impl Words {
    /// # Safety
    /// The array has this index.
    #[inline(always)]
    pub(super) unsafe fn get(self, index: u32) -> u32 {
        // SAFETY: the array has this index, by this function's contract.
        unsafe { self.0.add(index as usize).read() }
    }

    /// # Safety
    /// The array has this index.
    #[inline(always)]
    pub(super) unsafe fn set(self, index: u32, word: u32) {
        // SAFETY: the array has this index, by this function's contract.
        unsafe { self.0.add(index as usize).write(word) }
    }
}

/// How many of `count` neighbouring words one instruction moves: a chunk of 1, 2 or 4.
#[inline(always)]
pub(super) fn chunk_of(count: u32) -> u32 {
    1 << (count | 4).trailing_zeros()
}

/// As separate words, compilers would merge some of a chunk's accesses with unaligned ones in other branches.
#[derive(Clone, Copy)]
#[cfg_attr(gpu, repr(simd))]
#[cfg_attr(not(gpu), repr(C, align(16)))]
struct Quad([u32; 4]);

/// Up to four words. LLVM would turn an array into a vector wherever a [`Quad`] may fill it.
#[derive(Clone, Copy)]
pub(super) struct Chunk(
    pub(super) u32,
    pub(super) u32,
    pub(super) u32,
    pub(super) u32,
);

impl Chunk {
    /// The first `chunk` words are those that `word` gives.
    #[inline(always)]
    pub(super) fn gather(chunk: u32, word: impl Fn(u32) -> u32) -> Self {
        match chunk {
            4 => Self(word(0), word(1), word(2), word(3)),
            2 => Self(word(0), word(1), 0, 0),
            _ => Self(word(0), 0, 0, 0),
        }
    }

    /// Calls `step` with the index and the value of each of the first `chunk` words.
    #[inline(always)]
    pub(super) fn each(self, chunk: u32, step: impl Fn(u32, u32)) {
        step(0, self.0);
        if chunk > 1 {
            step(1, self.1);
        }
        if chunk > 2 {
            step(2, self.2);
            step(3, self.3);
        }
    }
}

/// Reads `chunk` words into the first places of the result.
///
/// # Safety
/// They are aligned to their size, and nobody is writing them.
#[inline(always)]
pub(super) unsafe fn read_chunk<B: Backend>(from: *const u32, chunk: u32) -> Chunk {
    B::note_access(from.cast(), 4 * chunk as usize, false);
    // SAFETY: the words are aligned and readable, by this function's contract.
    unsafe {
        match chunk {
            4 => {
                let [x, y, z, w] = core::mem::transmute::<Quad, [u32; 4]>(*from.cast());
                Chunk(x, y, z, w)
            }
            2 => {
                let (low, high) = split(*from.cast());
                Chunk(low, high, 0, 0)
            }
            _ => Chunk(*from, 0, 0, 0),
        }
    }
}

/// # Safety
/// There are `chunk` words at `to`, aligned to their size, and no other thread is using them.
#[inline(always)]
pub(super) unsafe fn write_chunk<B: Backend>(to: *mut u32, chunk: u32, words: Chunk) {
    B::note_access(to.cast(), 4 * chunk as usize, true);
    // SAFETY: the words are aligned and writable, by this function's contract.
    unsafe {
        match chunk {
            4 => *to.cast() = Quad([words.0, words.1, words.2, words.3]),
            2 => *to.cast() = join(words.0, words.1),
            _ => *to = words.0,
        }
    }
}

impl Row {
    /// The distance between the threads' runs in the scratch. It is an odd number of chunks, which avoids bank conflicts.
    #[inline(always)]
    pub(super) fn stride(self) -> u32 {
        self.count + 4 * u32::from(self.count.is_multiple_of(8))
    }

    /// Threads exchange their keys through a run of places for each.
    #[inline(always)]
    pub(super) fn run_of(self, thread: u32) -> u32 {
        thread * self.stride()
    }

    /// Where the rank that is [striped](Self::striped) to this item lies, once each thread has [stored its run](store_run).
    #[inline(always)]
    pub(super) fn place_of_striped(self, item: u32, chunk: u32) -> u32 {
        let place = |rank| rank + quotient(rank, self.count) * (self.stride() - self.count);
        // If the two parts of the rank cannot carry into another run, all items share one address register.
        let (own, step) = (self.thread * chunk, self.threads * chunk);
        let never_carry = (remainder(step, self.count) == 0) | (remainder(self.count, step) == 0);
        let (apart, joined) = (
            place(own) + place(item * self.threads),
            place(own + item * self.threads),
        );
        core::hint::select_unpredictable(never_carry, apart, joined)
    }

    /// The place of an item if neighbouring threads hold neighbouring chunks, as they do for coalesced accesses.
    #[inline(always)]
    pub(super) fn striped(self, item: u32, chunk: u32) -> u32 {
        let within = item & (chunk - 1);
        self.thread * chunk + ((item - within) * self.threads + within)
    }

    /// The scratch starts with a word for each thread, through which waves exchange single values.
    #[inline(always)]
    pub(super) fn mailbox(self, thread: u32) -> *mut u32 {
        self.scratch.wrapping_add(thread as usize)
    }

    /// The places follow the mailboxes.
    #[inline(always)]
    pub(super) fn at(self, place: u32) -> *mut u32 {
        self.mailbox(self.threads.next_multiple_of(4))
            .wrapping_add(place as usize)
    }

    /// # Safety
    /// The scratch has this place, and nobody is writing it.
    #[inline(always)]
    pub(super) unsafe fn read<B: Backend>(self, place: u32) -> u32 {
        // SAFETY: the word is readable, by this function's contract.
        unsafe { read_chunk::<B>(self.at(place), 1).0 }
    }

    /// # Safety
    /// The scratch has this place, and no other thread is using it.
    #[inline(always)]
    pub(super) unsafe fn write<B: Backend>(self, place: u32, word: u32) {
        // SAFETY: the word is writable, by this function's contract.
        unsafe { write_chunk::<B>(self.at(place), 1, Chunk(word, 0, 0, 0)) }
    }
}

row_function! {
    /// Copies this thread's words to the scratch, in chunks that lie `step` apart from `start` on.
    pub(super) unsafe fn store_chunks<B>(row: Row, words: Words, start: u32, step: u32) {
        let chunk = chunk_of(row.count);
        each::<B>(quotient(row.count, chunk), #[inline(always)] |index| {
            let own = Chunk::gather(chunk, #[inline(always)] |at| words.get(index * chunk + at));
            write_chunk::<B>(row.at(start + index * step), chunk, own);
        });
    }
}

/// # Safety
/// No other thread is using this one's run.
#[inline(always)]
pub(super) unsafe fn store_run<B: Backend>(row: Row, words: Words) {
    // SAFETY: the run is free, by this function's contract.
    unsafe { store_chunks::<B>(row, words, row.run_of(row.thread), chunk_of(row.count)) }
}

row_function! {
    /// Reads this thread's words from the places from `start` on, which nobody may be writing.
    pub(super) unsafe fn load_chunks<B>(row: Row, words: Words, start: u32) {
        let chunk = chunk_of(row.count);
        each::<B>(quotient(row.count, chunk), #[inline(always)] |index| {
            let read = read_chunk::<B>(row.at(start + index * chunk), chunk);
            read.each(chunk, #[inline(always)] |at, word| words.set(index * chunk + at, word));
        });
    }
}
