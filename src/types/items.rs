//! A thread's own array, of a length that may be known only at run time.

use core::marker::PhantomData;

/// A mutable slice that is `Copy` and has no bounds checks, whose panics could not be exported to C.
#[derive(Clone, Copy)]
pub(crate) struct Items<'a, T> {
    start: *mut T,
    pub(crate) count: u32,
    lent: PhantomData<&'a ()>,
}

impl<'a, T: Copy> Items<'a, T> {
    #[inline(always)]
    pub(crate) fn of(values: &'a mut [T]) -> Self {
        // SAFETY: the slice is borrowed for as long as the result lives.
        unsafe { Self::at(values.as_mut_ptr(), values.len() as u32) }
    }

    /// # Safety
    /// There are `count` values, which nothing else uses meanwhile.
    #[inline(always)]
    pub(crate) unsafe fn at(start: *mut T, count: u32) -> Self {
        let lent = PhantomData;
        Self { start, count, lent }
    }

    /// Up to `most` of them, after the first `skipped`.
    #[inline(always)]
    pub(crate) fn part(self, skipped: u32, most: u32) -> Self {
        Self {
            start: self.start.wrapping_add(skipped as usize),
            count: self.count.saturating_sub(skipped).min(most),
            ..self
        }
    }

    /// # Safety
    /// `index` is below the count.
    #[inline(always)]
    pub(crate) unsafe fn get(self, index: u32) -> T {
        // SAFETY: `index` is below the count, by this function's contract.
        unsafe { self.start.add(index as usize).read() }
    }

    /// # Safety
    /// `index` is below the count.
    #[inline(always)]
    pub(crate) unsafe fn set(self, index: u32, value: T) {
        // SAFETY: `index` is below the count, by this function's contract.
        unsafe { self.start.add(index as usize).write(value) }
    }
}
