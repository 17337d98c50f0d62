//! Block functions for a block whose threads do not fill its waves in the order of their flat ids. They use
//! no wave operation: each level of the pairwise tree goes through shared memory.
//!
//! Every function here needs the block contract, and a scratch with room for waves of 4 lanes.

use bytemuck::NoUninit;

use super::slots::Slots;
use super::user_defined::broadcast;
use crate::algorithm::user_defined::Combine;
use crate::backend::Backend;
use crate::types::scratch::ScratchSize;
use crate::types::{Element, OpKind, Packed};

/// An inclusive scan, whose last value is the reduction in the order of the pairwise tree. It calls `meet` with the
/// total of each range of lower threads that goes into this thread's result, nearest range first.
///
/// # Safety
/// The block contract. The value is defined, and fits a slot of scratch memory of that `size`.
#[inline(always)]
pub(super) unsafe fn scan_with<B: Backend, T: NoUninit>(
    size: ScratchSize,
    mut value: Packed<T>,
    combine: &impl Combine<T>,
    mut meet: impl FnMut(Packed<T>),
) -> Packed<T> {
    let (thread, mut level) = (B::flat_thread_id(), 0);
    // SAFETY: all threads call, and there is a barrier before and after each level's reads.
    B::with_scratch(
        size,
        #[inline(always)]
        |scratch| unsafe {
            let (slots, _) = Slots::of(scratch);
            while 1 << level < B::threads_in_block() {
                let (size, pair) = (1 << level, thread >> level >> 1);
                if thread & (2 * size - 1) == size - 1 {
                    slots.write_packed::<B, _>(pair, value);
                }
                B::sync_threads_shared();
                if thread & size != 0 {
                    let lower = slots.read_packed::<B, _>(pair, value);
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
/// The block contract.
#[inline(always)]
pub(super) unsafe fn of_last<B: Backend, T: NoUninit>(value: Packed<T>) -> Packed<T> {
    // SAFETY: all threads of the block call, by the block contract.
    unsafe { broadcast::<B, T>(value, B::threads_in_block() - 1) }
}

/// Returns the inclusive scan, the exclusive scan that starts from the identity, and the total.
///
/// # Safety
/// The block contract.
#[inline(always)]
pub(super) unsafe fn scan<B: Backend, T: Element>(value: T, op: OpKind) -> [T; 3] {
    let (combine, mut before) = (|lower: T, upper| lower.combine(op, upper), T::identity(op));
    // SAFETY: all threads call, by the block contract, and any bits are a valid number.
    unsafe {
        let scanned = scan_with::<B, T>(
            ScratchSize::Elements,
            Packed::new(value),
            &combine,
            #[inline(always)]
            |lower| before = combine(lower.unpack(), before),
        );
        [scanned.unpack(), before, of_last::<B, T>(scanned).unpack()]
    }
}
