//! Values of any type on their way between threads.

use core::mem::MaybeUninit;

use bytemuck::{CheckedBitPattern, NoUninit};

use crate::backend::{Active, RustKernels};

/// The bytes of a `T`. After a broken contract they may be any others.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Moved<T: Copy>(MaybeUninit<T>);

// SAFETY: it starts as a `T`, which has no padding, and collectives replace only whole bytes.
unsafe impl<T: NoUninit> NoUninit for Moved<T> {}

impl<T: NoUninit + CheckedBitPattern> Moved<T> {
    #[inline(always)]
    pub(crate) fn new(value: T) -> Self {
        Self(MaybeUninit::new(value))
    }

    /// The check costs nothing if all bits are a valid `T`.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn checked(self) -> T {
        // SAFETY: `T::Bits` has the layout of a `T`, and takes any bits.
        if !T::is_valid_bit_pattern(unsafe { &*self.0.as_ptr().cast() }) {
            Active::fail("the bits from another thread are no valid value of their type");
        }
        // SAFETY: the bits are valid.
        unsafe { self.0.assume_init() }
    }

    /// A user-defined operator that gets only valid values.
    #[inline(always)]
    pub(crate) fn checking(combine: impl Fn(T, T) -> T) -> impl Fn(Self, Self) -> Self {
        #[inline(always)]
        move |lower, upper| Self::new(combine(lower.checked(), upper.checked()))
    }
}
