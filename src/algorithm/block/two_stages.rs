//! The reduction of a block that is one row of whole waves, as kernels write it by hand: each wave reduces its own
//! values and then, after one barrier, all the waves' totals.

use super::reduce::by_chunks;
use super::slots::Slots;
use crate::algorithm::tile::WHOLE_TILES;
use crate::algorithm::wave;
use crate::backend::Backend;
use crate::types::events::{Barrier, Excess};
use crate::types::scratch::{MAX_THREADS, ScratchSize};
use crate::types::{Element, OpKind};

/// A reduction in the library's own scratch, with a second barrier that frees it for the next call.
///
/// # Safety
/// The block contract, in a block of one dimension that has whole waves.
#[inline(always)]
pub(super) unsafe fn reduce<B: Backend, T: Element>(value: T, op: OpKind) -> T {
    B::with_scratch(
        ScratchSize::Elements,
        #[inline(always)]
        // SAFETY: all threads call, and the scratch has a slot for each wave.
        |scratch| unsafe { through::<B, T>(Slots::of(scratch).0, value, op, false) },
    )
}

/// A reduction in the kernel's `scratch`.
///
/// # Safety
/// As for [`reduce`]. `scratch` is shared memory with a `T` for each wave, which nobody has used since the last barrier.
#[inline(always)]
pub(crate) unsafe fn reduce_in<B: Backend, T: Element>(value: T, op: OpKind, scratch: *mut T) -> T {
    let (size, lanes) = (B::num_threads(), B::num_lanes());
    if B::IS_CHECKED && (size.y * size.z != 1 || size.x & (lanes - 1) != 0) {
        B::refuse(Excess::Shape);
    }
    let bytes = size_of::<T>();
    B::note_scratch(scratch.cast(), (size.x / lanes) as usize * bytes, bytes);
    // SAFETY: all threads call, and the scratch is free, by this function's contract.
    unsafe { through::<B, T>(Slots::at(scratch), value, op, true) }
}

/// # Safety
/// As for [`reduce_in`].
#[inline(always)]
unsafe fn through<B: Backend, T: Element>(
    totals: Slots<T>,
    value: T,
    op: OpKind,
    is_kernels: bool,
) -> T {
    let (thread, lanes) = (B::thread_id().x, B::num_lanes());
    let waves = B::num_threads().x / lanes;
    let note = {
        #[inline(always)]
        move |slot, writes| {
            if is_kernels {
                B::note_access(totals.address(slot), size_of::<T>(), writes);
            }
        }
    };
    // SAFETY: all threads call, all waves are whole, and a barrier lies between each write and the reads of it.
    unsafe {
        let of_wave = wave::reduce::<B, T>(WHOLE_TILES, value, op, lanes);
        if waves <= 1 {
            return of_wave;
        }
        if thread & (lanes - 1) == 0 {
            note(thread / lanes, true);
            totals.write::<B>(thread / lanes, of_wave);
        }
        if is_kernels {
            B::note_barrier(Barrier::Shared);
        }
        B::sync_threads_shared();

        // Each tile that has a lane for every wave finds the result by itself.
        let most = match B::has_assumed_size() && !B::reduces_at_once::<T>(op) {
            true => waves.next_power_of_two(),
            false => MAX_THREADS / lanes,
        };
        let width = most.min(lanes);
        let reduce_chunk = {
            #[inline(always)]
            move |start: u32, end: u32| {
                let slot = start + (thread & (width - 1));
                let mut total = T::identity(op);
                if slot < end {
                    note(slot, false);
                    total = totals.read::<B>(slot);
                }
                if !is_kernels {
                    B::sync_threads_shared();
                }
                wave::reduce::<B, T>(WHOLE_TILES, total, op, width)
            }
        };
        if const { !B::TUNING.has_narrow_waves } || waves <= lanes {
            return reduce_chunk(0, waves);
        }
        // With more waves than lanes, the first wave works in place, before a further barrier.
        if thread < lanes {
            let write = |slot, total| totals.write::<B>(slot, total);
            let total = by_chunks::<B, T>(waves, reduce_chunk, write);
            B::sync_lanes(!0);
            if thread == 0 {
                write(0, total);
            }
        }
        B::sync_threads_shared();
        note(0, false);
        totals.read::<B>(0)
    }
}
