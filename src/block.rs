//! Barriers, reductions and scans among all threads of a block.
//!
//! # The block contract
//! Every thread of the block must make the same call. So a thread that has no work must not return early, but pass the
//! operator's identity. On a GPU, only [`sync`] and [`sync_shared`] also work after some threads have exited, and a CPU
//! launch reports even that as an error. [Breaking the contract](crate#broken-contracts) is a bug, but is not unsafe.
//!
//! A block may have any shape and size, and calls may follow each other without a barrier between.
//! They are faster after [`assume_block_size`](crate::grid::assume_block_size).
//!
//! ```
//! use gpuintrin::op::{Add, Max};
//! use gpuintrin::{block, cpu::Launch, grid};
//!
//! Launch::new(1, [18, 10]).run(|| {
//!     let id = grid::flat_thread_id();
//!     assert_eq!(block::reduce(id, Max), 179);
//!     assert_eq!(block::scan(0.5, Add), 0.5 * f64::from(id + 1));
//!     assert_eq!(block::sync_count(id % 3 == 0), 60);
//! })?;
//! # Ok::<(), gpuintrin::cpu::Error>(())
//! ```

use bytemuck::{CheckedBitPattern, NoUninit};

use crate::algorithm::block;
use crate::backend::{Active, CheckerHooks, Derived, Primitives};
use crate::buffer::Buffer;
use crate::moved::Moved;
use crate::op::Operator;
use crate::types::by_words::{from_entry, to_entry};
use crate::types::events::Barrier;
use crate::types::row::Key;
use crate::types::scratch::MAX_VALUE;
use crate::types::{Items, Number, OpKind, Operand, Packed};

/// Waits for the block's threads, and makes their earlier memory accesses visible to each other.
#[inline(always)]
#[track_caller]
pub fn sync() {
    Active::note_caller();
    Active::note_barrier(Barrier::Block);
    // SAFETY: a broken contract leads to no bad access; see the crate's docs.
    unsafe { Active::sync_threads() }
}

/// [`sync`] for shared memory only. On AMDGPU it does not wait for global stores.
#[inline(always)]
#[track_caller]
pub fn sync_shared() {
    Active::note_caller();
    Active::note_barrier(Barrier::Shared);
    // SAFETY: a broken contract leads to no bad access; see the crate's docs.
    unsafe { Active::sync_threads_shared() }
}

/// A [`sync`] that returns the number of threads whose `condition` is true.
#[inline(always)]
#[track_caller]
pub fn sync_count(condition: bool) -> u32 {
    Active::note_caller();
    Active::note_barrier(Barrier::Vote);
    // SAFETY: a broken contract leads to no bad access; see the crate's docs.
    unsafe { block::sync_count::<Active>(condition) }
}

/// A [`sync`] that returns whether `condition` is true in some thread.
#[inline(always)]
#[track_caller]
pub fn sync_any(condition: bool) -> bool {
    sync_count(condition) != 0
}

/// A [`sync`] that returns whether `condition` is true in every thread.
#[inline(always)]
#[track_caller]
pub fn sync_all(condition: bool) -> bool {
    !sync_any(!condition)
}

/// Combines the values of all threads of the block, and gives each the result.
///
/// Floats combine as the pairwise tree over flat thread ids, so a block gives the same bits on
/// every GPU and in either wave size.
#[inline(always)]
#[track_caller]
pub fn reduce<T: Operand, O: Operator<T>>(value: T, _operator: O) -> T {
    Active::note_caller();
    value.map_parts(
        #[inline(always)]
        // SAFETY: a broken contract leads to no bad access; see the crate's docs.
        |part| unsafe { block::reduce::<Active, _>(part, O::KIND) },
    )
}

/// A [`reduce`] with the same bits, one barrier and no shared memory of its own, for a block of one dimension that
/// consists of whole waves.
///
/// ```
/// use gpuintrin::{block, cpu::Launch, grid, op::Add, shared};
///
/// Launch::new(1, 128).run(|| {
///     // SAFETY: every thread makes this call, and nothing else uses the scratch.
///     assert_eq!(unsafe { block::reduce_in(grid::thread_id().x, Add, shared![u32; 32]) }, 8128);
/// })?;
/// # Ok::<(), gpuintrin::cpu::Error>(())
/// ```
///
/// # Safety
/// The [block contract](self#the-block-contract), in such a block. `scratch` is shared memory. A barrier must lie
/// between this call and any other use of it, including another such call. The function cannot be safe, because
/// it uses plain accesses, and a `Buffer` may be any memory that others use.
///
/// # Panics
/// Unless `scratch` has an element for each wave. A `T` of less than 32 bits does not compile.
#[inline(always)]
#[track_caller]
pub unsafe fn reduce_in<T: Number, O: Operator<T>>(
    value: T,
    _operator: O,
    scratch: Buffer<T>,
) -> T {
    const { assert!(size_of::<T>() >= 4, "widen the value to 32 bits") };
    Active::note_caller();
    let waves = Active::num_threads().x / Active::num_lanes();
    assert!(
        waves as usize <= scratch.len(),
        "the scratch needs an element for each wave"
    );
    // SAFETY: all threads call and the scratch is free, by this function's contract. A `T` is as large as its native type.
    T::narrow(unsafe {
        block::reduce_in::<Active, _>(value.widen(), O::KIND, scratch.as_ptr().cast())
    })
}

/// As [`tile::argmax_indexed`](crate::tile::argmax_indexed), for the block.
#[inline(always)]
#[track_caller]
pub fn argmax_indexed<T: Number + Key>(value: T, index: u32) -> (T, u32) {
    best(value, index, OpKind::Max)
}

/// As [`argmax_indexed`], for the least value.
#[inline(always)]
#[track_caller]
pub fn argmin_indexed<T: Number + Key>(value: T, index: u32) -> (T, u32) {
    best(value, index, OpKind::Min)
}

#[inline(always)]
#[track_caller]
fn best<T: Number>(value: T, index: u32, op: OpKind) -> (T, u32) {
    Active::note_caller();
    // SAFETY: a broken contract leads to no bad access; see the crate's docs.
    let best = unsafe { block::best_entry::<Active>(to_entry(value.widen(), index, op)) };
    let (value, index) = from_entry(best, op);
    (T::narrow(value), index)
}

/// Combines this thread's value with those of all threads before it in flat order.
///
/// With [`Add`](crate::op::Add), threads holding 1, 2 and 4 get 1, 3 and 7. Floats round the same
/// way on each run, but not on each GPU.
#[inline(always)]
#[track_caller]
pub fn scan<T: Operand, O: Operator<T>>(value: T, _operator: O) -> T {
    Active::note_caller();
    value.map_parts(
        #[inline(always)]
        // SAFETY: a broken contract leads to no bad access; see the crate's docs.
        |part| unsafe { block::scan::<Active, _>(part, O::KIND) },
    )
}

/// The sum of the values of all threads before this one, and the sum of all. The first thread gets 0.
///
/// Threads holding 1, 2 and 4 get `(0, 7)`, `(1, 7)` and `(3, 7)`. Floats round as in [`scan`].
#[inline(always)]
#[track_caller]
pub fn exclusive_sum<T: Operand>(mut value: T) -> (T, T) {
    Active::note_caller();
    let mut total = value;
    T::each_index(
        #[inline(always)]
        |index| {
            // SAFETY: a broken contract leads to no bad access; see the crate's docs.
            let (before, of_all) = unsafe { block::exclusive_sum::<Active, _>(value.part(index)) };
            value.set_part(index, before);
            total.set_part(index, of_all);
        },
    );
    (value, total)
}

/// [`scan`] of several items in each thread, which follow those of the thread before.
///
/// ```
/// use gpuintrin::{block, cpu::Launch, grid, op::Add};
///
/// Launch::new(1, 2).run(|| {
///     let id = grid::flat_thread_id() as usize;
///     let items = [[1, 2], [4, 8]][id];
///     assert_eq!(block::scan_items(items, Add), [[1, 3], [7, 15]][id]);
///     assert_eq!(block::exclusive_sum_items(items), ([[0, 1], [3, 7]][id], 15));
///     assert_eq!(block::batch(items, Add), [5, 10]);
/// })?;
/// # Ok::<(), gpuintrin::cpu::Error>(())
/// ```
#[inline(always)]
#[track_caller]
pub fn scan_items<T: Operand, O: Operator<T>, const N: usize>(
    items: [T; N],
    _operator: O,
) -> [T; N] {
    Active::note_caller();
    T::edit_parts(
        items,
        #[inline(always)]
        // SAFETY: a broken contract leads to no bad access; see the crate's docs.
        |_, parts| unsafe { block::scan_items::<Active, _>(Items::of(parts), O::KIND) },
    )
}

/// [`exclusive_sum`] of several items in each thread, as in [`scan_items`].
#[inline(always)]
#[track_caller]
pub fn exclusive_sum_items<T: Operand, const N: usize>(items: [T; N]) -> ([T; N], T) {
    Active::note_caller();
    let mut total = T::zeroed();
    let sums = T::edit_parts(
        items,
        #[inline(always)]
        |index, parts| {
            // SAFETY: a broken contract leads to no bad access; see the crate's docs.
            total.set_part(index, unsafe {
                block::exclusive_sum_items::<Active, _>(Items::of(parts))
            });
        },
    );
    (sums, total)
}

/// A [`reduce`] of each of `values`. The results have the same bits, but the reductions share their barriers.
#[inline(always)]
#[track_caller]
pub fn batch<T: Operand, O: Operator<T>, const N: usize>(values: [T; N], _operator: O) -> [T; N] {
    Active::note_caller();
    T::edit_parts(
        values,
        #[inline(always)]
        // SAFETY: a broken contract leads to no bad access; see the crate's docs.
        |_, parts| unsafe { block::batch::<Active, _>(Items::of(parts), O::KIND) },
    )
}

/// [`reduce`] with any associative operator, and any type of up to 32 bytes, in the same pairwise tree.
///
/// `combine` gets the totals of two adjacent ranges of threads, the lower one first, so it need not commute. Any thread
/// may call it. Some threads also call it with the operands in another order, and discard the result. A larger type
/// does not compile:
///
/// ```compile_fail,E0080
/// gpuintrin::block::reduce_with([0_u32; 9], |lower, _| lower);
/// ```
///
/// `combine` must not call wave, tile or block functions.
#[inline(always)]
#[track_caller]
pub fn reduce_with<T: NoUninit + CheckedBitPattern>(value: T, combine: impl Fn(T, T) -> T) -> T {
    Active::note_caller();
    // SAFETY: a broken contract leads to no bad access; see the crate's docs.
    unsafe { block::reduce_with::<Active, _>(pack(value), &Moved::checking(combine)).unpack() }
        .checked()
}

/// [`scan`] with any associative operator, and any type of up to 32 bytes, as in [`reduce_with`].
///
/// `combine` must not call wave, tile or block functions.
#[inline(always)]
#[track_caller]
pub fn scan_with<T: NoUninit + CheckedBitPattern>(value: T, combine: impl Fn(T, T) -> T) -> T {
    Active::note_caller();
    // SAFETY: a broken contract leads to no bad access; see the crate's docs.
    unsafe { block::scan_with::<Active, _>(pack(value), &Moved::checking(combine)).unpack() }
        .checked()
}

/// The `value`, of up to 32 bytes, of the thread with this [flat id](crate::grid::flat_thread_id). All threads must
/// pass the same id, and that thread must exist.
#[inline(always)]
#[track_caller]
pub fn broadcast<T: NoUninit + CheckedBitPattern>(value: T, flat_thread_id: u32) -> T {
    Active::note_caller();
    // SAFETY: a broken contract leads to no bad access; see the crate's docs.
    unsafe { block::broadcast::<Active, _>(pack(value), flat_thread_id).unpack() }.checked()
}

#[inline(always)]
fn pack<T: NoUninit + CheckedBitPattern>(value: T) -> Packed<Moved<T>> {
    const {
        assert!(
            size_of::<T>() <= MAX_VALUE,
            "a block function takes a value of at most 32 bytes; split it, or use shared memory"
        );
    }
    Packed::new(Moved::new(value))
}
