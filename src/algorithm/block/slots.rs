//! The shared memory in which a block's waves leave their totals and find their results.

use bytemuck::NoUninit;

use crate::backend::{Backend, Scratch};
use crate::types::{Element, Packed};

/// Half of a [`Scratch`], seen as an array of `T`. Slots that nobody has written hold junk.
#[derive(Clone, Copy)]
pub(super) struct Slots<T>(*mut T);

/// Neighbouring slots, aligned so that they move together.
#[repr(C, align(16))]
struct Run<T, const COUNT: usize>([T; COUNT]);

impl<T: Element> Slots<T> {
    /// The totals and the results.
    #[inline(always)]
    pub(super) fn of(scratch: Scratch) -> (Self, Self) {
        // SAFETY: this is the middle of the scratch.
        let results = unsafe { scratch.start.add(scratch.room.units(scratch.waves) / 2) };
        (Self(scratch.start.cast()), Self(results.cast()))
    }

    #[inline(always)]
    pub(super) fn from(self, index: u32) -> Self {
        Self(self.0.wrapping_add(index as usize))
    }

    /// # Safety
    /// The scratch has this slot, and no other thread uses it before the next barrier.
    #[inline(always)]
    pub(super) unsafe fn write<B: Backend>(self, index: u32, value: T) {
        // SAFETY: the caller owes the same.
        unsafe { self.0.add(index as usize).write(B::for_store(value)) }
    }

    /// # Safety
    /// The scratch has this slot, and no thread is writing to it.
    #[inline(always)]
    pub(super) unsafe fn read(self, index: u32) -> T {
        // SAFETY: the caller owes the same, and any bits are a number.
        unsafe { self.0.add(index as usize).read() }
    }

    /// # Safety
    /// As for [`Self::read`] of each, and they start at a multiple of four slots.
    #[inline(always)]
    pub(super) unsafe fn first<const COUNT: usize>(self) -> [T; COUNT] {
        // SAFETY: the caller owes the same, and any bits are a number.
        unsafe { self.0.cast::<Run<T, COUNT>>().read().0 }
    }

    /// # Safety
    /// As for [`Self::write`] of each, and they start at a multiple of four slots.
    #[inline(always)]
    pub(super) unsafe fn set_first(self, values: [T; 4]) {
        // SAFETY: the caller owes the same.
        unsafe { self.0.cast::<Run<T, 4>>().write(Run(values)) }
    }
}

/// Here a slot has the size of the value.
impl Slots<u32> {
    /// # Safety
    /// As for [`Self::write`].
    #[inline(always)]
    pub(super) unsafe fn write_packed<B: Backend, T: NoUninit>(self, index: u32, value: Packed<T>) {
        value.map(
            #[inline(always)]
            |place, word| {
                // SAFETY: the caller owes the same.
                unsafe { self.from(index * value.words).write::<B>(place, word) };
                word
            },
        );
    }

    /// # Safety
    /// As for [`Self::read`].
    #[inline(always)]
    pub(super) unsafe fn read_packed<T: NoUninit>(self, index: u32, like: Packed<T>) -> Packed<T> {
        like.map(
            #[inline(always)]
            // SAFETY: the caller owes the same.
            |place, _| unsafe { self.from(index * like.words).read(place) },
        )
    }
}
