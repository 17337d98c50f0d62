//! Barriers, reductions and scans among all threads of a block.
//!
//! # The block contract
//! The caller promises that every thread of the block makes the same call. So a thread that has no
//! work must not return early, but bring a value that changes nothing. A GPU lets [`sync`] and
//! [`sync_shared`] alone pass without threads that have exited, but a CPU launch reports that too.
//!
//! A block may have any shape and size, and calls may follow each other without a barrier between.
//!
//! ```
//! use gpuintrin::op::{Add, Max};
//! use gpuintrin::{block, cpu::Launch, grid};
//!
//! Launch::new(1, [18, 10]).run(|| {
//!     let id = grid::flat_thread_id();
//!     // SAFETY: every thread makes these calls.
//!     unsafe {
//!         assert_eq!(block::reduce(id, Max), 179);
//!         assert_eq!(block::scan(0.5, Add), 0.5 * f64::from(id + 1));
//!         assert_eq!(block::sync_count(id % 3 == 0), 60);
//!     }
//! })?;
//! # Ok::<(), gpuintrin::cpu::Error>(())
//! ```

use crate::algorithm::block;
use crate::backend::{Active, Backend};
use crate::op::Operator;
use crate::types::Number;

/// Waits for the block's threads, and makes their earlier memory accesses visible to each other.
///
/// # Safety
/// The [block contract](self#the-block-contract).
#[inline(always)]
#[track_caller]
pub unsafe fn sync() {
    Active::note_caller();
    // SAFETY: the caller owes the same.
    unsafe { Active::sync_threads() }
}

/// [`sync`] for shared memory only. On AMDGPU it does not wait for global stores.
///
/// # Safety
/// The [block contract](self#the-block-contract).
#[inline(always)]
#[track_caller]
pub unsafe fn sync_shared() {
    Active::note_caller();
    // SAFETY: the caller owes the same.
    unsafe { Active::sync_threads_shared() }
}

/// [`sync`], and the number of threads whose `condition` is true.
///
/// # Safety
/// The [block contract](self#the-block-contract).
#[inline(always)]
#[track_caller]
pub unsafe fn sync_count(condition: bool) -> u32 {
    Active::note_caller();
    // SAFETY: the caller owes the same.
    unsafe { block::sync_count::<Active>(condition) }
}

/// [`sync`], and whether `condition` is true in some thread.
///
/// # Safety
/// The [block contract](self#the-block-contract).
#[inline(always)]
#[track_caller]
pub unsafe fn sync_any(condition: bool) -> bool {
    // SAFETY: the caller owes the same.
    unsafe { sync_count(condition) != 0 }
}

/// [`sync`], and whether `condition` is true in every thread.
///
/// # Safety
/// The [block contract](self#the-block-contract).
#[inline(always)]
#[track_caller]
pub unsafe fn sync_all(condition: bool) -> bool {
    // SAFETY: the caller owes the same.
    unsafe { !sync_any(!condition) }
}

/// Combines the values of all threads of the block, and gives each the result.
///
/// Floats combine as the pairwise tree over flat thread ids, so a block gives the same bits on
/// every GPU and in either wave size.
///
/// # Safety
/// The [block contract](self#the-block-contract).
#[inline(always)]
#[track_caller]
pub unsafe fn reduce<T: Number, O: Operator<T>>(value: T, _operator: O) -> T {
    Active::note_caller();
    // SAFETY: the caller owes the same.
    T::narrow(unsafe { block::reduce::<Active, _>(value.widen(), O::KIND) })
}

/// Combines this thread's value with those of all threads before it in flat order.
///
/// With [`Add`](crate::op::Add), threads holding 1, 2 and 4 get 1, 3 and 7. Floats round the same
/// way on each run, but not on each GPU.
///
/// # Safety
/// The [block contract](self#the-block-contract).
#[inline(always)]
#[track_caller]
pub unsafe fn scan<T: Number, O: Operator<T>>(value: T, _operator: O) -> T {
    Active::note_caller();
    // SAFETY: the caller owes the same.
    T::narrow(unsafe { block::scan::<Active, _>(value.widen(), O::KIND) })
}
