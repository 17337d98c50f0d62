//! Sorting and selecting within a *row*: up to 4,096 keys that a tile or a block holds, up to 32 in each thread.
//!
//! ```
//! use gpuintrin::row::{Order::Descending, TileRow};
//! use gpuintrin::{Buffer, cpu::Launch, grid, shared};
//!
//! // Each tile of 4 lanes sorts a row of up to 12 keys.
//! type Row = TileRow<3, 4>;
//! let rows = [[2.0, 9.0, -1.0, 9.0, 5.0], [0.0, 1.0, 2.0, 3.0, 4.0]];
//! let mut places = [0; 10];
//! let all_places = Buffer::new(&mut places);
//! Launch::new(1, 8).run(|| {
//!     let (row, at) = (Row::new(shared![u32; 2 * Row::SCRATCH]), grid::thread_id().x as usize / 4);
//!     // SAFETY: all lanes call, with the positions of `load`, and each tile writes its own part of the output.
//!     unsafe {
//!         let (keys, positions) = row.load::<f32>(&rows[at], Descending);
//!         let (_, positions) = row.argsort(keys, positions, Descending);
//!         row.store(positions, all_places.slice(5 * at..5 * at + 5).unwrap());
//!     }
//! })?;
//! assert_eq!(places, [1, 3, 4, 0, 2, 4, 3, 2, 1, 0]);
//! # Ok::<(), gpuintrin::cpu::Error>(())
//! ```
//!
//! # The row contract
//! Threads exchange keys at addresses that come from other threads, so these functions are `unsafe`. The caller must
//! ensure that:
//!
//! - the threads keep the [tile contract](crate::tile#the-tile-contract) or the
//!   [block contract](crate::block#the-block-contract);
//! - the scratch is shared memory, which nothing else uses from the start of a call until the next barrier. Every call
//!   but a load starts with such a barrier, so calls may follow each other;
//! - the positions in a row all differ, and are below its capacity.

use crate::algorithm::row as algorithm;
use crate::backend::{Active, CheckerHooks, Derived, Primitives};
use crate::buffer::Buffer;
use crate::tile::lanes_in;
use crate::types::Width;
pub use crate::types::row::{Key, Order};
use crate::types::row::{MAX_COUNT, MAX_KEYS, scratch_bytes};

/// A row of `COUNT` keys in each lane of a tile. If a wave has fewer than `LANES` lanes, a tile is a whole wave, and
/// the capacity is smaller.
pub type TileRow<const COUNT: usize, const LANES: u32> = Row<COUNT, LANES, false>;

/// A row of `COUNT` keys in each thread of a block that has `THREADS` threads.
pub type BlockRow<const COUNT: usize, const THREADS: u32> = Row<COUNT, THREADS, true>;

/// A [`TileRow`] or a [`BlockRow`]. Any count works, and one whose odd factor is small is fastest. A shape past the
/// limits does not compile:
///
/// ```compile_fail,E0080
/// let words = gpuintrin::row::BlockRow::<32, 256>::SCRATCH;
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Row<const COUNT: usize, const THREADS: u32, const IS_BLOCK: bool> {
    scratch: *mut u32,
}

impl<const COUNT: usize, const THREADS: u32, const IS_BLOCK: bool> Row<COUNT, THREADS, IS_BLOCK> {
    /// The words of shared memory that one row needs.
    pub const SCRATCH: usize = {
        assert!(
            COUNT >= 1 && COUNT <= MAX_COUNT as usize,
            "a thread holds 1 to 32 keys of a row"
        );
        assert!(
            IS_BLOCK || Width::new(THREADS).is_some(),
            "a width is a power of two from 1 to 64"
        );
        assert!(
            THREADS >= 1 && THREADS <= 1024 && COUNT as u32 * THREADS <= MAX_KEYS,
            "a row has at most 4,096 keys, in 1 to 1,024 threads"
        );
        scratch_bytes(COUNT as u32, THREADS) / size_of::<u32>()
    };

    /// Takes this thread's row's part of `scratch`, which has [`Self::SCRATCH`] words for each row of the block.
    ///
    /// # Panics
    /// If `scratch` is too short or is not aligned to 16 bytes, or if a [`BlockRow`]'s block has another size.
    #[inline(always)]
    #[track_caller]
    pub fn new(scratch: Buffer<'static, u32>) -> Self {
        let (threads, lanes) = (Active::threads_in_block(), Active::num_lanes());
        assert!(
            !IS_BLOCK || threads == THREADS,
            "the row is for a block of {THREADS} threads, not of {threads}"
        );
        let index = match IS_BLOCK {
            true => 0,
            false => (Active::flat_thread_id() / THREADS.min(lanes)) as usize,
        };
        let own = scratch.slice(index * Self::SCRATCH..(index + 1) * Self::SCRATCH);
        let own = own.expect("the scratch needs `SCRATCH` words for each row of the block");
        assert!(
            scratch.as_ptr().addr().is_multiple_of(16),
            "the scratch must be aligned to 16 bytes"
        );
        let scratch = own.as_ptr();
        Self { scratch }
    }

    #[inline(always)]
    #[track_caller]
    fn shape(self) -> algorithm::Row {
        if IS_BLOCK {
            Active::note_caller();
            return algorithm::Row::of_block::<Active>(COUNT as u32, THREADS);
        }
        // SAFETY: `SCRATCH` has checked the width.
        let width = unsafe { Width::new_unchecked(THREADS) };
        algorithm::Row::of_tile::<Active>(COUNT as u32, lanes_in(width))
    }

    /// # Safety
    /// The row contract.
    #[inline(always)]
    #[track_caller]
    unsafe fn start(self) -> algorithm::Row {
        // SAFETY: all the row's threads call, by the row contract.
        unsafe { self.shape().with_scratch::<Active>(self.scratch, IS_BLOCK) }
    }

    /// Returns this thread's share of `keys`, and the position of each, with coalesced loads. The row is filled to its
    /// capacity with the key that comes last in `order`. For [`top_k`](Self::top_k) that is [`Order::Descending`].
    ///
    /// # Safety
    /// The [row contract](self#the-row-contract), with the same `keys` in all threads. More keys than the capacity trap.
    #[inline(always)]
    #[track_caller]
    pub unsafe fn load<T: Key>(self, keys: &[T], order: Order) -> ([T; COUNT], [u32; COUNT]) {
        let (mut words, mut positions) = ([0; COUNT], [0; COUNT]);
        // SAFETY: both arrays have `COUNT` words, and the slice has its length.
        unsafe {
            algorithm::load::<Active>(
                self.shape(),
                words.as_mut_ptr(),
                positions.as_mut_ptr(),
                keys.as_ptr().cast(),
                keys.len().try_into().unwrap_or(u32::MAX),
                size_of::<T>() as u32,
                algorithm::last_key(T::FORMAT, order),
            );
        }
        (map(words, T::from_word), positions)
    }

    /// Fills `row` with the first of the `items` that a sort has left, with coalesced stores.
    ///
    /// # Safety
    /// The [row contract](self#the-row-contract), with the same `row` in all threads. No other thread may use that
    /// meanwhile. A `row` that is longer than the capacity traps.
    #[inline(always)]
    #[track_caller]
    pub unsafe fn store<T: Key>(self, items: [T; COUNT], row: Buffer<T>) {
        let (words, length) = (map(items, T::to_word), row.len().try_into());
        // SAFETY: the row contract holds, and the buffer has its length.
        unsafe {
            algorithm::store::<Active>(
                self.start(),
                words.as_ptr(),
                row.as_ptr().cast(),
                length.unwrap_or(u32::MAX),
                size_of::<T>() as u32,
            );
        }
    }

    /// Sorts the row, so that rank `r` is item `r % COUNT` of thread `r / COUNT`. Floats are in their
    /// [total order](f32::total_cmp).
    ///
    /// # Safety
    /// The [row contract](self#the-row-contract), with the same `order` in all threads.
    #[inline(always)]
    #[track_caller]
    pub unsafe fn sort<T: Key>(self, keys: [T; COUNT], order: Order) -> [T; COUNT] {
        let mut words = map(keys, T::to_word);
        // SAFETY: the row contract holds, and the array has `COUNT` words.
        unsafe {
            algorithm::sort::<Active>(self.start(), words.as_mut_ptr(), None, T::FORMAT, order)
        };
        map(words, T::from_word)
    }

    /// A [`sort`](Self::sort) in which each position moves with its key. In either order, of equal keys the one with the
    /// lower position comes first.
    ///
    /// # Safety
    /// The [row contract](self#the-row-contract), with the same `order` in all threads.
    #[inline(always)]
    #[track_caller]
    pub unsafe fn argsort<T: Key>(
        self,
        keys: [T; COUNT],
        mut positions: [u32; COUNT],
        order: Order,
    ) -> ([T; COUNT], [u32; COUNT]) {
        let (mut words, moved) = (map(keys, T::to_word), Some(positions.as_mut_ptr()));
        // SAFETY: the row contract holds, and both arrays have `COUNT` words.
        unsafe {
            algorithm::sort::<Active>(self.start(), words.as_mut_ptr(), moved, T::FORMAT, order)
        };
        (map(words, T::from_word), positions)
    }

    /// Finds the `K` greatest keys and their positions. The `r`-th is item `r / threads` of thread `r % threads`, and
    /// the other items are unspecified. The order is that of a descending [`argsort`](Self::argsort), but all NaNs come last.
    ///
    /// ```
    /// use gpuintrin::row::{Order::Descending, TileRow};
    /// use gpuintrin::{cpu::Launch, grid, shared};
    ///
    /// Launch::new(1, 2).run(|| {
    ///     let row = TileRow::<4, 2>::new(shared![u32; TileRow::<4, 2>::SCRATCH]);
    ///     // SAFETY: both lanes call, with the positions of `load`.
    ///     let (best, positions) = unsafe {
    ///         let (keys, positions) = row.load(&[0.5, f32::NAN, 7.0, 3.0, 7.0], Descending);
    ///         row.top_k::<2, _>(keys, positions)
    ///     };
    ///     assert_eq!((best[0], positions[0]), (7.0, [2, 4][grid::lane_id() as usize]));
    /// })?;
    /// # Ok::<(), gpuintrin::cpu::Error>(())
    /// ```
    ///
    /// # Safety
    /// The [row contract](self#the-row-contract).
    #[inline(always)]
    #[track_caller]
    pub unsafe fn top_k<const K: u32, T: Key>(
        self,
        keys: [T; COUNT],
        mut positions: [u32; COUNT],
    ) -> ([T; COUNT], [u32; COUNT]) {
        const { assert!(K <= COUNT as u32 * THREADS, "`K` is at most the capacity") };
        let (mut words, moved) = (map(keys, T::to_word_with_nans), positions.as_mut_ptr());
        // SAFETY: the row contract holds, and both arrays have `COUNT` words.
        unsafe {
            algorithm::top_k::<Active>(self.start(), words.as_mut_ptr(), moved, K, T::FORMAT)
        };
        (map(words, T::from_word_with_nans), positions)
    }
}

/// `core`'s own `map` would keep the arrays on the stack.
#[inline(always)]
fn map<T: Copy, U: bytemuck::Pod, const COUNT: usize>(
    values: [T; COUNT],
    convert: impl Fn(T) -> U,
) -> [U; COUNT] {
    let mut converted = [U::zeroed(); COUNT];
    for index in crate::unroll(0..COUNT) {
        converted[index] = convert(values[index]);
    }
    converted
}
