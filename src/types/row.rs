//! The limits of a row, its keys and their order, and the size of its scratch.

use bytemuck::Pod;

use super::Format;

/// The most keys in one thread.
pub(crate) const MAX_COUNT: u32 = 32;

/// The most keys in a row.
pub(crate) const MAX_KEYS: u32 = 4096;

/// The most keys in each thread on top-k's shortlist.
pub(crate) const MAX_SHORTLIST: u32 = 8;

/// The direction of a sort.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Order {
    /// The least key comes first.
    Ascending,
    /// The greatest key comes first, as in top-k.
    Descending,
}

impl Order {
    /// The bits to flip in an unsigned key, so that it ascends in this order.
    #[inline(always)]
    pub(crate) fn flips(self) -> u32 {
        match self {
            Self::Ascending => 0,
            Self::Descending => !0,
        }
    }
}

/// The most keys in each thread on the shortlist of a row with this `count`.
#[inline(always)]
pub(crate) const fn longest_shortlist(count: u32) -> u32 {
    if count / 2 < MAX_SHORTLIST {
        count / 2
    } else {
        MAX_SHORTLIST
    }
}

/// For each thread, a mailbox, its keys, and room for the shortlist, which also serves as padding. The last term puts
/// narrow tiles, whose scratches follow each other, in different banks. `__GPU_TILE_SCRATCH` has the same formula.
#[inline(always)]
pub(crate) const fn scratch_bytes(count: u32, threads: u32) -> usize {
    let words = (threads * (1 + count + longest_shortlist(count)) + 6).next_multiple_of(32);
    4 * (words + if threads < 4 { 4 * threads } else { 16 }) as usize
}

/// What a row can hold: `u32`, `i32`, `f32` and, with the feature `half`, that crate's `f16` and `bf16`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the key of a row",
    note = "use `u32`, `i32`, `f32` or a 16-bit float"
)]
#[expect(private_bounds, reason = "it seals this trait, and hides its items")]
pub trait Key: Pod + AsWord {}

pub(crate) trait AsWord: Pod {
    /// The format in which the words have the keys' order.
    const FORMAT: Format;

    /// A short key is the word's upper half.
    #[inline(always)]
    fn to_word(self) -> u32 {
        match size_of::<Self>() {
            2 => u32::from(bytemuck::cast::<_, u16>(self)) << 16,
            _ => bytemuck::cast(self),
        }
    }

    #[inline(always)]
    fn from_word(word: u32) -> Self {
        match size_of::<Self>() {
            2 => bytemuck::cast((word >> 16) as u16),
            _ => bytemuck::cast(word),
        }
    }

    /// Like [`Self::to_word`], and a NaN becomes a NaN.
    #[inline(always)]
    fn to_word_with_nans(self) -> u32 {
        self.to_word()
    }

    #[inline(always)]
    fn from_word_with_nans(word: u32) -> Self {
        Self::from_word(word)
    }
}

macro_rules! keys {
    ($($type:ty: $format:ident),*) => {$(
        impl Key for $type {}
        impl AsWord for $type {
            const FORMAT: Format = Format::$format;
        }
    )*};
}
keys!(u32: U32, i32: I32, f32: F32);
#[cfg(feature = "half")]
keys!(half::bf16: F32);

#[cfg(feature = "half")]
impl Key for half::f16 {}

#[cfg(feature = "half")]
impl AsWord for half::f16 {
    const FORMAT: Format = Format::F32;

    /// The lower half keeps the bits.
    #[inline(always)]
    fn to_word_with_nans(self) -> u32 {
        let exponent = if self.is_nan() { 0x7FFF_0000 } else { 0 };
        self.to_word() | exponent | u32::from(self.to_bits())
    }

    #[inline(always)]
    fn from_word_with_nans(word: u32) -> Self {
        Self::from_bits(word as u16)
    }
}
