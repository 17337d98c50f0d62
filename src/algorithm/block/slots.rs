//! The shared memory in which a block's waves leave their totals and find their results.

use bytemuck::NoUninit;

use crate::backend::Backend;
use crate::types::scratch::Scratch;
use crate::types::unroll::for_16;
use crate::types::{Element, Packed};

/// Half of a [`Scratch`], seen as an array of `T`. Slots that nobody has written hold undefined values.
#[derive(Clone, Copy)]
pub(super) struct Slots<T>(*mut T);

/// Neighbouring slots, aligned so that one instruction can load or store them.
#[repr(C, align(16))]
struct Vector<T, const COUNT: usize>([T; COUNT]);

impl<T: Element> Slots<T> {
    /// Returns the half for the waves' totals, and the half for the results.
    #[inline(always)]
    pub(super) fn of(scratch: Scratch) -> (Self, Self) {
        // SAFETY: this is the middle of the scratch.
        let results = unsafe { scratch.start.add(scratch.size.units(scratch.waves) / 2) };
        (Self(scratch.start.cast()), Self(results.cast()))
    }

    #[inline(always)]
    pub(super) fn at(start: *mut T) -> Self {
        Self(start)
    }

    #[inline(always)]
    pub(super) fn address(self, index: u32) -> *const u8 {
        self.from(index).0.cast()
    }

    #[inline(always)]
    pub(super) fn from(self, index: u32) -> Self {
        Self(self.0.wrapping_add(index as usize))
    }

    /// # Safety
    /// The scratch has this slot, and no other thread uses it before the next barrier.
    #[inline(always)]
    pub(super) unsafe fn write<B: Backend>(self, index: u32, value: T) {
        #[cfg(all(test, cpu))]
        crate::algorithm::tests::note_access(self.from(index).0, true);
        // SAFETY: the slot exists and no other thread uses it, by this function's contract.
        unsafe { self.0.add(index as usize).write(B::for_store(value)) }
    }

    /// # Safety
    /// The scratch has this slot, and no thread is writing to it.
    #[inline(always)]
    pub(super) unsafe fn read<B: Backend>(self, index: u32) -> T {
        #[cfg(all(test, cpu))]
        crate::algorithm::tests::note_access(self.from(index).0, false);
        // SAFETY: the slot exists and no thread is writing to it, by the contract. Any bits are a valid number.
        B::settled(unsafe { self.0.add(index as usize).read() })
    }

    /// # Safety
    /// As for [`Self::read`] of each, and they start at a multiple of four slots.
    #[inline(always)]
    pub(super) unsafe fn first<B: Backend, const COUNT: usize>(self) -> [T; COUNT] {
        // SAFETY: the slots exist, are aligned and are not being written, by the contract. Any bits are valid numbers.
        let mut values = unsafe { self.0.cast::<Vector<T, COUNT>>().read().0 };
        for_16!(INDEX => if let Some(value) = values.get_mut(INDEX as usize) {
            *value = B::settled(*value);
        });
        values
    }

    /// # Safety
    /// As for [`Self::write`] of each, and they start at a multiple of four slots.
    #[inline(always)]
    pub(super) unsafe fn set_first(self, values: [T; 4]) {
        // SAFETY: the slots exist, are aligned and no other thread uses them, by this function's contract.
        unsafe { self.0.cast::<Vector<T, 4>>().write(Vector(values)) }
    }
}

/// For a user-defined type, a slot is as many words as the value has.
impl Slots<u32> {
    /// # Safety
    /// As for [`Self::write`].
    #[inline(always)]
    pub(super) unsafe fn write_packed<B: Backend, T: NoUninit>(self, index: u32, value: Packed<T>) {
        value.map(
            #[inline(always)]
            |place, word| {
                // SAFETY: the slots exist and no other thread uses them, by this function's contract.
                unsafe { self.from(index * value.words).write::<B>(place, word) };
                word
            },
        );
    }

    /// # Safety
    /// As for [`Self::read`].
    #[inline(always)]
    pub(super) unsafe fn read_packed<B: Backend, T: NoUninit>(
        self,
        index: u32,
        like: Packed<T>,
    ) -> Packed<T> {
        like.map(
            #[inline(always)]
            // SAFETY: the slots exist and no thread is writing them, by this function's contract.
            |place, _| unsafe { self.from(index * like.words).read::<B>(place) },
        )
    }
}
