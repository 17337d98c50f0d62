//! The numbers that have atomics with a scope, and the operations on them.

use bytemuck::Pod;

/// Not exported, which seals the public trait.
pub trait Atom: Pod + core::fmt::Debug {
    const IS_FLOAT: bool;
    const IS_SIGNED: bool;
    /// The integers of the same size.
    type Signed: Atom;
    type Unsigned: Atom;
    /// The value's bits, zero-extended.
    fn to_word(self) -> u64;
    fn from_word(word: u64) -> Self;
    fn plus(self, other: Self) -> Self;
    fn negated(self) -> Self;
    fn is_below(self, other: Self) -> bool;
    fn is_nan(self) -> bool;
}

macro_rules! atoms {
    ($($type:ty: $bits:ty, $signed:ty, $is_float:literal, $plus:expr, $negated:expr;)*) => {$(
        impl Atom for $type {
            const IS_FLOAT: bool = $is_float;
            const IS_SIGNED: bool = <$type>::MIN != 0 as $type;
            type Signed = $signed;
            type Unsigned = $bits;
            always_inline! {
                fn to_word(self) -> u64 { <$bits>::from_ne_bytes(self.to_ne_bytes()) as u64 }
                fn from_word(word: u64) -> Self { Self::from_ne_bytes((word as $bits).to_ne_bytes()) }
                fn plus(self, other: Self) -> Self { $plus(self, other) }
                fn negated(self) -> Self { $negated(self) }
                fn is_below(self, other: Self) -> bool { self < other }
                fn is_nan(self) -> bool { self.partial_cmp(&self).is_none() }
            }
        }
    )*};
}

atoms! {
    u32: u32, i32, false, u32::wrapping_add, u32::wrapping_neg;
    i32: u32, i32, false, i32::wrapping_add, i32::wrapping_neg;
    u64: u64, i64, false, u64::wrapping_add, u64::wrapping_neg;
    i64: u64, i64, false, i64::wrapping_add, i64::wrapping_neg;
    usize: usize, isize, false, usize::wrapping_add, usize::wrapping_neg;
    isize: usize, isize, false, isize::wrapping_add, isize::wrapping_neg;
    f32: u32, i32, true, core::ops::Add::add, core::ops::Neg::neg;
    f64: u64, i64, true, core::ops::Add::add, core::ops::Neg::neg;
}

/// Floats support only the operations up to `Add`.
#[derive(Clone, Copy)]
pub(crate) enum Operation<T> {
    Load,
    Store(T),
    Swap(T),
    CompareExchange { expected: T, new: T },
    Add(T),
    Min(T),
    Max(T),
    And(T),
    Or(T),
    Xor(T),
}

impl<T: Atom> Operation<T> {
    /// What it writes in place of `old`, if anything.
    #[inline]
    pub(crate) fn result(self, old: T) -> Option<T> {
        Some(match self {
            Self::Load => return None,
            Self::Store(new) | Self::Swap(new) => new,
            Self::CompareExchange { expected, new } => {
                (old.to_word() == expected.to_word()).then_some(new)?
            }
            Self::Add(value) => old.plus(value),
            Self::Min(value) if value.is_below(old) => value,
            Self::Max(value) if old.is_below(value) => value,
            Self::Min(_) | Self::Max(_) => old,
            Self::And(value) => T::from_word(old.to_word() & value.to_word()),
            Self::Or(value) => T::from_word(old.to_word() | value.to_word()),
            Self::Xor(value) => T::from_word(old.to_word() ^ value.to_word()),
        })
    }
}
