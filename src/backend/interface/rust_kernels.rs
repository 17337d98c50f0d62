//! What only kernels in Rust use. C has these from its compiler. The defaults are for a CPU.

use core::ptr;
use core::sync::atomic::{self, Ordering};

use crate::types::Element;

/// Evaluates `$body` for each word of `$size` bytes, where `$word` is the widest atomic type that fits.
macro_rules! each_word {
    ($size:expr, $word:ident, $index:ident => $body:expr) => {
        each_word!($size, $word, $index => $body; 1: AtomicU8, 2: AtomicU16, 4: AtomicU32, _: AtomicUsize)
    };
    ($size:expr, $word:ident, $index:ident => $body:expr; $($bytes:tt: $atomic:ident),*) => {
        match $size {
            $($bytes => {
                type $word = atomic::$atomic;
                for $index in 0..$size / size_of::<$word>() {
                    $body
                }
            })*
        }
    };
}

pub(crate) trait RustKernels {
    /// Returns the start of the block's dynamic shared memory, which is aligned to 16, and its size in bytes.
    #[inline(always)]
    fn dynamic_shared() -> (*mut u8, usize) {
        (ptr::dangling_mut::<u128>().cast(), 0)
    }

    /// Copies `size` bytes of a `Buffer` with relaxed atomic loads. A GPU does that in one instruction.
    ///
    /// # Safety
    /// `size` is a power of two up to 16, both pointers are valid for it, `from` is aligned to it, and no other thread
    /// uses `to`.
    #[inline(always)]
    unsafe fn load_piece(from: *const u8, to: *mut u8, size: usize) {
        // SAFETY: both pointers are valid and `from` is aligned, by this function's contract.
        each_word!(size, Word, index => unsafe {
            let bits = (*from.cast::<Word>().add(index)).load(Ordering::Relaxed);
            to.cast::<Word>().add(index).write_unaligned(Word::new(bits));
        })
    }

    /// Likewise with stores.
    ///
    /// # Safety
    /// `size` is a power of two up to 16, both pointers are valid for it, `to` is aligned to it, and no other thread
    /// uses `from`.
    #[inline(always)]
    unsafe fn store_piece(to: *mut u8, from: *const u8, size: usize) {
        // SAFETY: both pointers are valid and `to` is aligned, by this function's contract.
        each_word!(size, Word, index => unsafe {
            let bits = from.cast::<Word>().add(index).read_unaligned().into_inner();
            (*to.cast::<Word>().add(index)).store(bits, Ordering::Relaxed);
        })
    }

    /// Panics, and needs no panic handler.
    #[inline(always)]
    #[track_caller]
    fn fail(message: &'static str) -> ! {
        panic!("{message}")
    }

    /// Fails if `mask` lacks this lane, where that would be undefined behaviour.
    #[inline(always)]
    fn require_own_lane(_mask: u64) {}

    /// Returns a `value` that was read from a block's scratch, such that all its uses see the same bits even if the
    /// read was part of a race.
    #[inline(always)]
    fn settled<T: Element>(value: T) -> T {
        value
    }

    /// Called in a loop's header, this asks for the loop to be unrolled by `FACTOR`, or in full if that is 0.
    #[inline(always)]
    fn unroll<const FACTOR: u32>() {}
}
