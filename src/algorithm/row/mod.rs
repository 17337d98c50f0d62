//! Sorting and selecting the keys of a row that a tile or a block holds, several in each thread.
//!
//! C passes the row's shape as arguments, which become constants only in the user's kernel. So every loop over a
//! thread's items is unrolled there. Indices are computed without branches,
//! so that the items can then stay in registers.
//!
//! Every function here needs the contract of [`crate::row`]. Keys are 32-bit words.

/// Defines a subroutine of a [`Row`], which it takes as separate scalars.
macro_rules! row_function {
    ($(#[$meta:meta])* $visibility:vis unsafe fn $name:ident<$B:ident>(
        $row:ident: Row $(, $parameter:ident: $type:ty)* $(,)?
    ) $(-> $result:ty)? $body:block) => {
        $(#[$meta])*
        #[inline(always)]
        #[allow(clippy::too_many_arguments)]
        $visibility unsafe fn $name<$B: Backend>(row: Row $(, $parameter: $type)*) $(-> $result)? {
            subroutine! {
                #[allow(clippy::too_many_arguments, unused_unsafe)]
                unsafe fn apart<$B: Backend>(
                    count: u32, threads: u32, thread: u32, reach: u32, scratch: *mut u32 $(, $parameter: $type)*
                ) $(-> $result)? {
                    let $row = Row { count, threads, thread, reach, scratch };
                    // SAFETY: the row's contract holds, and the function's comment says what else it needs.
                    unsafe { $body }
                }
            }
            let Row { count, threads, thread, reach, scratch } = row;
            // SAFETY: it has this function's contract.
            unsafe { apart::<$B>(count, threads, thread, reach, scratch $(, $parameter)*) }
        }
    };
}

mod argsort;
mod layout;
mod network;
mod team;
mod top_k;
mod tournament;
mod transfer;

pub(crate) use transfer::{load, store};

use self::layout::{Words, each};
use crate::backend::Backend;
use crate::types::Format;
use crate::types::by_words::{from_ordered, to_ordered};
use crate::types::events::{Amount, Barrier, Excess};
use crate::types::row::{MAX_COUNT, MAX_KEYS, Order, scratch_bytes};

/// A row's shape, and this thread's place in it.
#[derive(Clone, Copy)]
pub(crate) struct Row {
    /// The keys in each thread.
    count: u32,
    threads: u32,
    thread: u32,
    /// Each aligned group of this many threads can shuffle. The others meet in the scratch.
    reach: u32,
    scratch: *mut u32,
}

impl Row {
    /// `width` is at most the wave's size.
    #[inline(always)]
    pub(crate) fn of_tile<B: Backend>(count: u32, width: u32) -> Self {
        Self::new::<B>(count, width, B::lane_id() & (width - 1), width)
    }

    #[inline(always)]
    pub(crate) fn of_block<B: Backend>(count: u32, threads: u32) -> Self {
        // A driver that assigns threads to waves keeps them in order only in a block of one dimension.
        let size = B::this_block_size();
        let may_be_out_of_order = B::wave_and_waves().is_some() && size.y * size.z != 1;
        let reach = if may_be_out_of_order {
            1
        } else {
            B::num_lanes()
        };
        Self::new::<B>(count, threads, B::flat_thread_id(), reach)
    }

    #[inline(always)]
    fn new<B: Backend>(count: u32, threads: u32, thread: u32, reach: u32) -> Self {
        if count.wrapping_sub(1) >= MAX_COUNT {
            B::refuse(Excess::Count(count));
        }
        if count * threads > MAX_KEYS {
            B::refuse(Excess::Keys { count, threads });
        }
        let scratch = core::ptr::null_mut();
        Self {
            count,
            threads,
            thread,
            reach,
            scratch,
        }
    }

    /// Takes `scratch` into use, once all threads have finished with it.
    ///
    /// # Safety
    /// All the row's threads call.
    #[inline(always)]
    pub(crate) unsafe fn with_scratch<B: Backend>(self, scratch: *mut u32, is_block: bool) -> Self {
        B::note_scratch(scratch.cast(), scratch_bytes(self.count, self.threads), 16);
        B::note_amount(Amount::Count(self.count));
        // SAFETY: all the row's threads call, by this function's contract.
        unsafe {
            if is_block {
                B::note_barrier(Barrier::Shared);
                B::sync_threads_shared();
            } else {
                self.sync_wave::<B>();
            }
        }
        Self { scratch, ..self }
    }

    #[inline(always)]
    fn capacity(self) -> u32 {
        self.count * self.threads
    }

    #[inline(always)]
    fn with_count(self, count: u32) -> Self {
        Self { count, ..self }
    }
}

/// Sorts `keys` and, if there are `positions`, moves those with them.
///
/// # Safety
/// The row's contract. The pointers are to `row.count` values of this thread's own.
#[inline(always)]
pub(crate) unsafe fn sort<B: Backend>(
    row: Row,
    keys: *mut u32,
    positions: Option<*mut u32>,
    format: Format,
    order: Order,
) {
    let (keys, flips) = (Words(keys), order.flips());
    // SAFETY: the row's contract holds, by this function's.
    unsafe {
        convert::<B>(row, keys, format, flips, true);
        match positions {
            Some(positions) => {
                note_positions::<B>(row, Words(positions));
                argsort::sort::<B>(row, keys, Words(positions), row.capacity(), format);
            }
            None => network::sort::<B>(row, keys),
        }
        convert::<B>(row, keys, format, flips, false);
    }
}

/// # Safety
/// As for [`sort`].
#[inline(always)]
pub(crate) unsafe fn top_k<B: Backend>(
    row: Row,
    keys: *mut u32,
    positions: *mut u32,
    k: u32,
    format: Format,
) {
    if k > row.capacity() {
        B::refuse(Excess::K(k, row.capacity()));
    }
    B::note_amount(Amount::K(k));
    // SAFETY: the row's contract holds, by this function's.
    unsafe {
        note_positions::<B>(row, Words(positions));
        top_k::select::<B>(row, Words(keys), Words(positions), k, format);
    }
}

/// # Safety
/// There are `row.count` positions.
#[inline(always)]
unsafe fn note_positions<B: Backend>(row: Row, positions: Words) {
    if const { B::IS_CHECKED } {
        each::<B>(row.count, |item| {
            // SAFETY: the item is below the count.
            let position = unsafe { positions.get(item) };
            if position >= row.capacity() {
                B::refuse(Excess::Position(position, row.capacity()));
            }
        });
    }
}

/// The bits of the key that comes last in `order`.
#[inline(always)]
pub(crate) fn last_key(format: Format, order: Order) -> u32 {
    unordered(!order.flips(), format)
}

/// The unsigned integer that has the place of these bits in the total order of their `format`.
#[inline(always)]
fn ordered(bits: u32, format: Format) -> u32 {
    match format {
        Format::F32 => to_ordered(f32::from_bits(bits)),
        Format::I32 => to_ordered(bits as i32),
        _ => bits,
    }
}

#[inline(always)]
fn unordered(word: u32, format: Format) -> u32 {
    match format {
        // In this form NVIDIA needs two instructions, not three.
        Format::F32 => word ^ ((word >> 31).wrapping_sub(1) | 1 << 31),
        Format::I32 => from_ordered::<i32>(word) as u32,
        _ => word,
    }
}

row_function! {
    /// Turns keys into unsigned integers that ascend in the wanted order, or back.
    unsafe fn convert<B>(row: Row, keys: Words, format: Format, flips: u32, is_inward: bool) {
        each::<B>(row.count, #[inline(always)] |item| {
            let word = keys.get(item);
            keys.set(item, match is_inward {
                true => ordered(B::opaque(word), format) ^ flips,
                false => unordered(word ^ flips, format),
            });
        });
    }
}
