//! Atomics and fences with a scope. The defaults are for a CPU.

use core::sync::atomic::{self, AtomicU32, AtomicUsize, Ordering};

use crate::types::Scope;
use crate::types::atomic::{Atom, Operation};

pub(crate) trait Atomics {
    /// A relaxed atomic operation. Unless it is a store, it returns the old value.
    ///
    /// # Safety
    /// `at` is valid, aligned and accessed only atomically. A `T` has 4 bytes, or the size of a pointer.
    #[inline(always)]
    #[track_caller]
    unsafe fn atomic<T: Atom>(at: *mut T, operation: Operation<T>, _: Scope) -> T {
        macro_rules! update {
            ($atomic:ty) => {{
                let result = |old| Some(operation.result(T::from_word(old as u64))?.to_word() as _);
                // SAFETY: `at` is valid, aligned and accessed only atomically, by this function's contract.
                let atomic = unsafe { <$atomic>::from_ptr(at.cast()) };
                let (Ok(old) | Err(old)) =
                    atomic.try_update(Ordering::Relaxed, Ordering::Relaxed, result);
                T::from_word(old as u64)
            }};
        }
        match size_of::<T>() {
            4 => update!(AtomicU32),
            _ => update!(AtomicUsize),
        }
    }

    /// `ordering` is `Acquire`, `Release` or `SeqCst`.
    #[inline(always)]
    fn atomic_fence(ordering: Ordering, _: Scope) {
        atomic::fence(ordering);
    }
}
