//! What only kernels in Rust use. C has these from its compiler. The defaults are for a CPU.

use core::ptr;
use core::sync::atomic::{self, AtomicU32, AtomicUsize, Ordering};

use crate::types::Scope;
use crate::types::atomic::{Atom, Operation};

const WORDS_IN_16_BYTES: usize = 16 / size_of::<usize>();

pub(crate) trait RustKernels {
    /// Returns the start of the block's dynamic shared memory, which is aligned to 16, and its size in bytes.
    #[inline(always)]
    fn dynamic_shared() -> (*mut u8, usize) {
        (ptr::dangling_mut::<u128>().cast(), 0)
    }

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

    /// Copies 16 bytes, with a relaxed atomic load of each word. A GPU does that in one instruction.
    ///
    /// # Safety
    /// Both pointers are valid for 16 bytes, `from` is aligned to 16, and no other thread uses `to`.
    #[inline(always)]
    unsafe fn load_16(from: *const u8, to: *mut u8) {
        // SAFETY: both pointers are valid for 16 bytes and `from` is aligned, by this function's contract.
        unsafe {
            let words = &*from.cast::<[AtomicUsize; WORDS_IN_16_BYTES]>();
            let values = words.each_ref().map(|it| it.load(Ordering::Relaxed));
            to.cast::<[usize; WORDS_IN_16_BYTES]>()
                .write_unaligned(values);
        }
    }

    /// Copies 16 bytes, with a relaxed atomic store of each word. A GPU does that in one instruction.
    ///
    /// # Safety
    /// Both pointers are valid for 16 bytes, `to` is aligned to 16, and no other thread uses `from`.
    #[inline(always)]
    unsafe fn store_16(to: *mut u8, from: *const u8) {
        // SAFETY: both pointers are valid for 16 bytes and `to` is aligned, by this function's contract.
        unsafe {
            let values = from.cast::<[usize; WORDS_IN_16_BYTES]>().read_unaligned();
            let words = &*to.cast::<[AtomicUsize; WORDS_IN_16_BYTES]>();
            for (word, value) in words.iter().zip(values) {
                word.store(value, Ordering::Relaxed);
            }
        }
    }

    /// Called in a loop's header, this asks for the loop to be unrolled by `FACTOR`, or in full if that is 0.
    #[inline(always)]
    fn unroll<const FACTOR: u32>() {}
}
