//! For a block whose threads do not fill its waves in order. No wave takes part: each level of the pairwise
//! tree goes through shared memory.
//!
//! Every function here needs the block contract, and a scratch with room for waves of 4 lanes.

use bytemuck::NoUninit;

use super::own::broadcast;
use super::slots::Slots;
use crate::algorithm::own::Combine;
use crate::algorithm::position::{flat_thread_id, threads_in_block, wave_id};
use crate::backend::{Backend, Room};
use crate::types::{Element, Kind, Packed};

/// # Safety
/// The block contract.
#[inline(always)]
pub(super) unsafe fn are_needed<B: Backend>() -> bool {
    if const { !B::CHOOSES_ITS_WAVES } {
        return false;
    }
    let size = B::this_block_size();
    let is_misplaced = wave_id::<B>() * B::num_lanes() + B::lane_id() != flat_thread_id::<B>();
    // SAFETY: the caller owes the same.
    size.y * size.z != 1 && unsafe { B::count_in_block(is_misplaced) } != Some(0)
}

/// An inclusive scan, whose last value is the pairwise tree. `meet` gets each run that is joined to this
/// thread's, from the nearest on.
///
/// # Safety
/// See the module. The value is not junk, and fits the `room`.
#[inline(always)]
pub(super) unsafe fn scan_with<B: Backend, T: NoUninit>(
    room: Room,
    mut value: Packed<T>,
    combine: &impl Combine<T>,
    mut meet: impl FnMut(Packed<T>),
) -> Packed<T> {
    let (thread, mut level) = (flat_thread_id::<B>(), 0);
    // SAFETY: all threads call, and a barrier lies on both sides of the reads.
    B::with_scratch(
        room,
        #[inline(always)]
        |scratch| unsafe {
            let (slots, _) = Slots::of(scratch);
            while 1 << level < threads_in_block::<B>() {
                let (size, pair) = (1 << level, thread >> level >> 1);
                if thread & (2 * size - 1) == size - 1 {
                    slots.write_packed::<B, _>(pair, value);
                }
                B::sync_threads_shared();
                if thread & size != 0 {
                    let lower = slots.read_packed(pair, value);
                    meet(lower);
                    value = combine.join(lower, value);
                }
                B::sync_threads_shared();
                level += 1;
            }
            value
        },
    )
}

/// # Safety
/// See the module.
#[inline(always)]
pub(super) unsafe fn of_last<B: Backend, T: NoUninit>(value: Packed<T>) -> Packed<T> {
    // SAFETY: the caller owes the same.
    unsafe { broadcast::<B, T>(value, threads_in_block::<B>() - 1) }
}

/// The inclusive scan, the exclusive one from the identity, and the total.
///
/// # Safety
/// See the module.
#[inline(always)]
pub(super) unsafe fn scan<B: Backend, T: Element>(value: T, kind: Kind) -> [T; 3] {
    let (combine, mut before) = (
        |lower: T, upper| lower.combine(kind, upper),
        T::identity(kind),
    );
    // SAFETY: the caller owes the same, and any bits are a number.
    unsafe {
        let scanned = scan_with::<B, T>(
            Room::Elements,
            Packed::new(value),
            &combine,
            #[inline(always)]
            |lower| before = combine(lower.unpack(), before),
        );
        [scanned.unpack(), before, of_last::<B, T>(scanned).unpack()]
    }
}
