//! The shared memory in which a block's waves leave their totals and find their results.

use crate::backend::Scratch;
use crate::types::Element;

/// Half of a [`Scratch`], seen as a `T` for each wave. Slots that nobody has written hold junk.
#[derive(Clone, Copy)]
pub(super) struct Slots<T>(*mut T);

/// The first slots, aligned so that they load together.
#[repr(C, align(16))]
struct First<T, const COUNT: usize>([T; COUNT]);

impl<T: Element> Slots<T> {
    /// The totals and the results.
    #[inline(always)]
    pub(super) fn of(scratch: Scratch) -> (Self, Self) {
        // SAFETY: this is the middle of the scratch.
        let results = unsafe { scratch.start.add(scratch.waves as usize / 2) };
        (Self(scratch.start.cast()), Self(results.cast()))
    }

    /// # Safety
    /// The scratch has room for wave `index`, and no other thread uses the slot before the next barrier.
    #[inline(always)]
    pub(super) unsafe fn write(self, index: u32, value: T) {
        // SAFETY: the caller owes the same.
        unsafe { self.0.add(index as usize).write(value) }
    }

    /// # Safety
    /// The scratch has room for wave `index`, and no thread is writing to the slot.
    #[inline(always)]
    pub(super) unsafe fn read(self, index: u32) -> T {
        // SAFETY: the caller owes the same, and any bits are a number.
        unsafe { self.0.add(index as usize).read() }
    }

    /// # Safety
    /// `COUNT` is at most 8, and no thread is writing to these slots.
    #[inline(always)]
    pub(super) unsafe fn first<const COUNT: usize>(self) -> [T; COUNT] {
        // SAFETY: the scratch is aligned and large enough, and any bits are a number.
        unsafe { self.0.cast::<First<T, COUNT>>().read().0 }
    }
}
