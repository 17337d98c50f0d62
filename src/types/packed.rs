//! A value of a user-defined type, as the words that move between threads.

use core::mem::MaybeUninit;
use core::ptr::copy_nonoverlapping;

use bytemuck::NoUninit;

use super::unroll::for_16;

/// The bytes of a `T`, or undefined ones. Only the first `words` words matter. That is less than the whole
/// where `T` is a buffer for a smaller value from C.
#[derive(Clone, Copy)]
pub(crate) struct Packed<T: NoUninit> {
    bytes: MaybeUninit<T>,
    pub(crate) words: u32,
}

impl<T: NoUninit> Packed<T> {
    const WORDS: u32 = size_of::<T>().div_ceil(4) as u32;

    #[inline(always)]
    pub(crate) fn new(value: T) -> Self {
        Self::start_of(value, Self::WORDS)
    }

    #[inline(always)]
    pub(crate) fn start_of(value: T, words: u32) -> Self {
        let (bytes, words) = (MaybeUninit::new(value), words.min(Self::WORDS));
        Self { bytes, words }
    }

    /// # Safety
    /// The bytes are those of a valid `T`.
    #[inline(always)]
    pub(crate) unsafe fn unpack(self) -> T {
        // SAFETY: the bytes are a defined `T`, by this function's contract.
        unsafe { self.bytes.assume_init() }
    }

    /// Replaces each word that matters, given its index and itself.
    #[inline(always)]
    pub(crate) fn map(mut self, replace: impl Fn(u32, u32) -> u32) -> Self {
        let count = self.words;
        for_16!(INDEX => if const { Self::WORDS > INDEX } && count > INDEX {
            self.set_word(INDEX, replace(INDEX, self.word(INDEX)));
        });
        if const { Self::WORDS > 16 } {
            for index in 16..count {
                self.set_word(index, replace(index, self.word(index)));
            }
        }
        self
    }

    /// The offset and the length of a word, of which the last may be short.
    #[inline(always)]
    fn place(index: u32) -> (usize, usize) {
        let offset = size_of::<T>().min(4 * index as usize);
        (offset, (size_of::<T>() - offset).min(4))
    }

    #[inline(always)]
    fn word(&self, index: u32) -> u32 {
        let ((offset, length), mut word) = (Self::place(index), 0);
        let from = self.bytes.as_ptr().cast::<u8>();
        // SAFETY: the place lies within the bytes, which are all set.
        unsafe { copy_nonoverlapping(from.add(offset), (&raw mut word).cast(), length) };
        word
    }

    #[inline(always)]
    fn set_word(&mut self, index: u32, word: u32) {
        let ((offset, length), to) = (Self::place(index), self.bytes.as_mut_ptr().cast::<u8>());
        // SAFETY: the place lies within the bytes.
        unsafe { copy_nonoverlapping((&raw const word).cast(), to.add(offset), length) };
    }
}
