//! What only kernels in Rust use. C has these from its compiler. The defaults are for a CPU.

use core::ptr;
use core::sync::atomic::{AtomicUsize, Ordering};

const WORDS_IN_16_BYTES: usize = 16 / size_of::<usize>();

pub(crate) trait RustKernels {
    /// Returns the start of the block's dynamic shared memory, which is aligned to 16, and its size in bytes.
    #[inline(always)]
    fn dynamic_shared() -> (*mut u8, usize) {
        (ptr::dangling_mut::<u128>().cast(), 0)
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
