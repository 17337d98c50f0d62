//! How the public API tells the CPU launch what a kernel is doing, so that the launch can check it.
//! On every other back end these calls compile to nothing.

use super::Primitives;
use crate::types::Width;
use crate::types::events::{Amount, Barrier, Excess, Use};

pub(crate) trait CheckerHooks: Primitives {
    /// Whether to make the checks that would slow a GPU down.
    const IS_CHECKED: bool = false;

    /// Ends the launch.
    #[inline(always)]
    fn refuse(_: Excess) -> ! {
        Self::trap()
    }

    /// The function that is starting needs these bytes of shared memory, aligned to `alignment`.
    #[inline(always)]
    fn note_scratch(_start: *const u8, _size: usize, _alignment: usize) {}

    /// The function that is running is about to access the kernel's memory.
    #[inline(always)]
    fn note_access(_start: *const u8, _size: usize, _writes: bool) {}

    /// Attributes the calls that follow to the caller's source line.
    #[inline(always)]
    fn note_caller() {}

    /// The calls that follow need the tile contract, for tiles of this width.
    #[inline(always)]
    fn note_tiles(_: Width) {}

    /// The calls that follow are a shuffle that the kernel asked for, in segments of this width.
    #[inline(always)]
    fn note_shuffle(_: Width) {}

    /// The tile or block function that is starting has this argument.
    #[inline(always)]
    fn note_amount(_: Amount) {}

    /// The kernel itself asked for the next barrier. Barriers inside an algorithm order none of its memory.
    #[inline(always)]
    fn note_barrier(_: Barrier) {}

    /// The caller's source line is about to access `element`.
    ///
    /// # Safety
    /// `element` points into a buffer.
    #[inline(always)]
    unsafe fn note_use<T>(_element: *const T, _: Use) {}

    /// [`Primitives::running`], among the lanes that go on to make a `Call`. The type tells apart the
    /// instances of a generic function, which share a source line.
    #[inline(always)]
    fn running_for<Call>() -> u64 {
        Self::running()
    }

    /// Returns this block's copy of an array of `shared!`. If the copy is made now, `spoil` fills it
    /// with a byte that makes uninitialised reads stand out.
    #[cfg(not(gpu))]
    #[inline(always)]
    fn shared_array(
        original: *mut u8,
        _: core::alloc::Layout,
        _spoil: impl FnOnce(*mut u8, u8),
    ) -> *mut u8 {
        original
    }
}
