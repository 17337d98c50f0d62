//! The types that reductions and scans work on.

use bytemuck::Pod;

use crate::op::Kind;

/// An integer of up to 64 bits, `f32` or `f64`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a number that a wave can reduce or scan",
    note = "use an integer of up to 64 bits, `f32` or `f64`, or call `wave::reduce_with`"
)]
pub trait Number: Widen {}

pub trait Integer: Number {}

/// How a number is held in registers.
pub trait Widen: Pod {
    type Native: Native;
    fn widen(self) -> Self::Native;
    fn narrow(native: Self::Native) -> Self;
}

impl Kind {
    /// Whether combining a value with itself leaves it unchanged.
    #[inline(always)]
    pub(crate) fn is_idempotent(self) -> bool {
        !matches!(self, Self::Add | Self::Xor)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Unsigned,
    Signed,
    Float,
}

/// A number of one or two words, which the hardware computes with directly.
pub trait Native: Pod {
    /// The unsigned integer of the same size.
    type Bits: Native;
    const CLASS: Class;
    const IS_WIDE: bool = size_of::<Self>() == 8;

    /// The value that leaves any other unchanged, to the bit.
    fn identity(kind: Kind) -> Self;
    fn combine(self, kind: Kind, other: Self) -> Self;
    fn negated(self) -> Self;
    /// The bits, zero-extended.
    fn to_raw(self) -> u64;
    /// Ignores bits beyond the type's size.
    fn from_raw(bits: u64) -> Self;
}

macro_rules! numbers {
    ($($number:ty => $native:ty),*) => {$(
        impl Number for $number {}
        impl Widen for $number {
            type Native = $native;
            #[inline(always)]
            fn widen(self) -> $native {
                self as $native
            }
            #[inline(always)]
            fn narrow(native: $native) -> Self {
                native as Self
            }
        }
    )*};
}

macro_rules! integers {
    ($($integer:ty => $native:ty),*) => {
        numbers!($($integer => $native),*);
        $(impl Integer for $integer {})*
    };
}

numbers!(f32 => f32, f64 => f64);
integers!(u8 => u32, u16 => u32, u32 => u32, u64 => u64, usize => u64);
integers!(i8 => i32, i16 => i32, i32 => i32, i64 => i64, isize => i64);

macro_rules! native_integers {
    ($($integer:ty: $class:ident, $bits:ty;)*) => {$(
        impl Native for $integer {
            type Bits = $bits;
            const CLASS: Class = Class::$class;
            #[inline(always)]
            fn identity(kind: Kind) -> Self {
                match kind {
                    Kind::Add | Kind::Or | Kind::Xor => 0,
                    Kind::And => !0,
                    Kind::Min => Self::MAX,
                    Kind::Max => Self::MIN,
                }
            }
            #[inline(always)]
            fn combine(self, kind: Kind, other: Self) -> Self {
                match kind {
                    Kind::Add => self.wrapping_add(other),
                    Kind::Min => self.min(other),
                    Kind::Max => self.max(other),
                    Kind::And => self & other,
                    Kind::Or => self | other,
                    Kind::Xor => self ^ other,
                }
            }
            #[inline(always)]
            fn negated(self) -> Self {
                self.wrapping_neg()
            }
            #[inline(always)]
            fn to_raw(self) -> u64 {
                self as $bits as u64
            }
            #[inline(always)]
            fn from_raw(bits: u64) -> Self {
                bits as Self
            }
        }
    )*};
}
native_integers!(u32: Unsigned, u32; i32: Signed, u32; u64: Unsigned, u64; i64: Signed, u64;);

// The bitwise operators take only integers, so anything but `Min` and `Max` is `Add` here.
macro_rules! native_floats {
    ($($float:ty: $bits:ty),*) => {$(
        impl Native for $float {
            type Bits = $bits;
            const CLASS: Class = Class::Float;
            #[inline(always)]
            fn identity(kind: Kind) -> Self {
                match kind {
                    Kind::Min | Kind::Max => Self::NAN,
                    _ => -0.0,
                }
            }
            #[inline(always)]
            fn combine(self, kind: Kind, other: Self) -> Self {
                match kind {
                    Kind::Min => self.min(other),
                    Kind::Max => self.max(other),
                    _ => self + other,
                }
            }
            #[inline(always)]
            fn negated(self) -> Self {
                -self
            }
            #[inline(always)]
            fn to_raw(self) -> u64 {
                self.to_bits() as u64
            }
            #[inline(always)]
            fn from_raw(bits: u64) -> Self {
                Self::from_bits(bits as $bits)
            }
        }
    )*};
}
native_floats!(f32: u32, f64: u64);
