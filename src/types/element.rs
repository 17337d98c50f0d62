//! The types that reductions and scans work on.

use bytemuck::Pod;

use super::op_kind::{OpKind, arithmetic};

/// An integer of up to 64 bits, `f32` or `f64`. The feature `half` adds that crate's `f16` and `bf16`,
/// which are widened to `f32`, combined, and rounded once.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a number that a wave can reduce or scan",
    note = "use an integer of up to 64 bits, `f32` or `f64`, or call `wave::reduce_with`"
)]
#[expect(private_bounds, reason = "it seals this trait, and hides its items")]
pub trait Number: Pod + Element {}

pub trait Integer: Number {}

/// The kinds of number that the hardware computes with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    U32,
    I32,
    F32,
    U64,
    I64,
    F64,
}

impl Format {
    #[inline(always)]
    pub(crate) const fn bits(self) -> u32 {
        match self {
            Self::U32 | Self::I32 | Self::F32 => 32,
            Self::U64 | Self::I64 | Self::F64 => 64,
        }
    }

    /// The stored bits of a float's significand. An integer has none.
    #[inline(always)]
    pub(crate) const fn fraction_bits(self) -> u32 {
        match self {
            Self::F32 => f32::MANTISSA_DIGITS - 1,
            Self::F64 => f64::MANTISSA_DIGITS - 1,
            Self::U32 | Self::I32 | Self::U64 | Self::I64 => 0,
        }
    }

    #[inline(always)]
    pub(crate) const fn is_float(self) -> bool {
        self.fraction_bits() != 0
    }
}

/// A number that a lane may hold. The layers below the public API see only [`Self::Native`] ones.
pub(crate) trait Element: Pod + PartialEq {
    /// The type in which it is combined.
    type Native: Element;
    /// The unsigned integer of that type's size.
    type NativeBits: Element;
    /// That type's format.
    const FORMAT: Format;

    /// The operator's identity, which leaves any other value unchanged bit for bit.
    fn identity(op: OpKind) -> Self;
    fn combine(self, op: OpKind, other: Self) -> Self;
    /// The bits of the native value, zero-extended.
    fn to_raw(self) -> u64;
    /// Ignores bits beyond the native type's size.
    fn from_raw(bits: u64) -> Self;

    #[inline(always)]
    fn widen(self) -> Self::Native {
        Element::from_raw(self.to_raw())
    }

    #[inline(always)]
    fn narrow(native: Self::Native) -> Self {
        Self::from_raw(native.to_raw())
    }

    /// A native value that has this one's place in the total order, and keeps every bit.
    #[inline(always)]
    fn to_key(self) -> Self::Native {
        self.widen()
    }

    #[inline(always)]
    fn from_key(key: Self::Native) -> Self {
        Self::narrow(key)
    }

    /// Undoes the combination with `part`, if the operator has an exact inverse. Subtracting a float would
    /// round, and turn an infinity into NaN.
    #[inline(always)]
    fn without(self, op: OpKind, part: Self) -> Option<Self> {
        match op {
            _ if Self::FORMAT.is_float() => None,
            OpKind::Add => Some(Self::from_raw(self.to_raw().wrapping_sub(part.to_raw()))),
            OpKind::Xor => Some(self.combine(op, part)),
            _ => None,
        }
    }
}

macro_rules! elements {
    ($($class:ident $native:ty: $format:ident, $bits:ty, [$($type:ty),*];)*) => {$($(
        impl Number for $type {}
        elements!($class $type);

        impl Element for $type {
            type Native = $native;
            type NativeBits = $bits;
            const FORMAT: Format = Format::$format;

            arithmetic!($class);

            #[inline(always)]
            fn to_raw(self) -> u64 {
                <$bits>::from_ne_bytes((self as $native).to_ne_bytes()) as u64
            }

            #[inline(always)]
            fn from_raw(bits: u64) -> Self {
                <$native>::from_ne_bytes((bits as $bits).to_ne_bytes()) as Self
            }
        }
    )*)*};
    (integer $type:ty) => { impl Integer for $type {} };
    (float $type:ty) => {};
}

// Each native type, with its format, its bits, and the types that are combined in it.
elements! {
    integer u32: U32, u32, [u8, u16, u32];
    integer i32: I32, u32, [i8, i16, i32];
    integer u64: U64, u64, [u64, usize];
    integer i64: I64, u64, [i64, isize];
    float f32: F32, u32, [f32];
    float f64: F64, u64, [f64];
}
