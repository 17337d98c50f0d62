//! Coalesced loads and stores of a row of any length, whose elements have 2 or 4 bytes. An element of 2 bytes is the
//! upper half of its key.

use super::Row;
use super::layout::*;
use crate::backend::Backend;
use crate::types::events::Excess;
use crate::types::words::split;

/// Reads up to four elements, each into the upper bits of a word.
///
/// # Safety
/// They are readable, and aligned to their joint size.
#[inline(always)]
unsafe fn read_elements<B: Backend>(from: *const u8, chunk: u32, bytes: u32) -> Chunk {
    // SAFETY: the elements are readable and aligned, by this function's contract.
    unsafe {
        if bytes == 2 && chunk == 1 {
            B::note_access(from, 2, false);
            return Chunk(u32::from(*from.cast::<u16>()) << 16, 0, 0, 0);
        }
        let words = read_chunk::<B>(from.cast(), chunk * bytes / 4);
        match bytes {
            2 => Chunk(
                words.0 << 16,
                words.0 & !0xFFFF,
                words.1 << 16,
                words.1 & !0xFFFF,
            ),
            _ => words,
        }
    }
}

/// # Safety
/// The elements are writable, and aligned to their joint size.
#[inline(always)]
unsafe fn write_elements<B: Backend>(to: *mut u8, chunk: u32, bytes: u32, mut words: Chunk) {
    // SAFETY: the elements are writable and aligned, by this function's contract.
    unsafe {
        if bytes == 2 && chunk == 1 {
            B::note_access(to, 2, true);
            return *to.cast() = (words.0 >> 16) as u16;
        } else if bytes == 2 {
            words = Chunk(
                words.0 >> 16 | words.1 & !0xFFFF,
                words.2 >> 16 | words.3 & !0xFFFF,
                0,
                0,
            );
        }
        write_chunk::<B>(to.cast(), chunk * bytes / 4, words);
    }
}

/// Whether the row consists of aligned chunks.
#[inline(always)]
fn has_whole_chunks(row: Row, start: *const u8, length: u32, bytes: u32) -> bool {
    let (address, _) = split(start.addr() as u64);
    (address | (length * bytes)) & (chunk_of(row.count) * bytes - 1) == 0
}

#[inline(always)]
fn check_length<B: Backend>(row: Row, length: u32) {
    if B::in_any_running_lane(length > row.capacity()) {
        B::refuse(Excess::Length(length, row.capacity()));
    }
}

row_function! {
    /// Gives each key the element at its position, or `padding` from `length` on.
    pub(crate) unsafe fn load<B>(
        row: Row, keys: *mut u32, positions: *mut u32, from: *const u8, length: u32, bytes: u32, padding: u32,
    ) {
        check_length::<B>(row, length);
        let (keys, chunk) = (Words(keys), chunk_of(row.count));
        each::<B>(row.count, #[inline(always)] |item| Words(positions).set(item, row.striped(item, chunk)));
        let is_aligned = has_whole_chunks(row, from, length, bytes);
        if is_aligned & (length == row.capacity()) {
            load_keys::<B>(row, keys, from, u32::MAX, bytes, padding, chunk);
        } else if is_aligned {
            load_keys::<B>(row, keys, from, length, bytes, padding, chunk);
        } else {
            load_keys::<B>(row, keys, from, length, bytes, padding, 1);
        }
    }
}

row_function! {
    /// A `length` of all ones says that the row is full.
    unsafe fn load_keys<B>(row: Row, keys: Words, from: *const u8, length: u32, bytes: u32, padding: u32, chunk: u32) {
        let is_full = length == u32::MAX;
        let apart = |word| if is_full { word } else { B::distinct(word) };
        let first = row.striped(0, chunk_of(row.count));
        let own = from.wrapping_add((apart(first) * bytes) as usize);
        each::<B>(quotient(row.count, chunk), #[inline(always)] |index| {
            let offset = Row { thread: 0, ..row }.striped(index * chunk, chunk_of(row.count));
            let read = match is_full | (first + offset < length) {
                true => read_elements::<B>(own.add((offset * bytes) as usize), chunk, bytes),
                false => Chunk(padding, padding, padding, padding),
            };
            read.each(chunk, #[inline(always)] |at, word| keys.set(index * chunk + at, apart(word)));
        });
    }
}

row_function! {
    /// Writes the first `length` ranks, from items in the layout that a sort leaves.
    pub(crate) unsafe fn store<B>(row: Row, items: *const u32, to: *mut u8, length: u32, bytes: u32) {
        check_length::<B>(row, length);
        store_run::<B>(row, Words(items.cast_mut()));
        row.sync::<B>();
        if has_whole_chunks(row, to, length, bytes) {
            store_from_runs::<B>(row, to, length, bytes, chunk_of(row.count));
        } else {
            store_from_runs::<B>(row, to, length, bytes, 1);
        }
    }
}

row_function! {
    unsafe fn store_from_runs<B>(row: Row, to: *mut u8, length: u32, bytes: u32, chunk: u32) {
        let own = to.wrapping_add((row.thread * chunk * bytes) as usize);
        each::<B>(quotient(row.count, chunk), #[inline(always)] |index| {
            let words = read_chunk::<B>(row.at(row.place_of_striped(index * chunk, chunk)), chunk);
            if row.striped(index * chunk, chunk) < length {
                write_elements::<B>(own.add((index * chunk * row.threads * bytes) as usize), chunk, bytes, words);
            }
        });
    }
}
