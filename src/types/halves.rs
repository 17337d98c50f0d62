//! The `half` crate's floats, which are widened to `f32`, combined, and rounded once.

use half::{bf16, f16};

use super::operand::Parts;
use super::{Element, Format, Number, OpKind, Operand};

macro_rules! halves {
    ($($type:ty),*) => {$(
        impl Number for $type {}

        impl Element for $type {
            type Native = f32;
            type NativeBits = u32;
            const FORMAT: Format = Format::F32;

            #[inline(always)]
            fn identity(op: OpKind) -> Self {
                Self::narrow(f32::identity(op))
            }

            #[inline(always)]
            fn combine(self, op: OpKind, other: Self) -> Self {
                Self::narrow(self.widen().combine(op, other.widen()))
            }

            #[inline(always)]
            fn to_raw(self) -> u64 {
                self.to_f32().to_raw()
            }

            #[inline(always)]
            fn from_raw(bits: u64) -> Self {
                Self::from_f32(f32::from_raw(bits))
            }

            // Floats of every format sort by sign and magnitude bits, so shifting the bits up keeps their order.
            #[inline(always)]
            fn to_key(self) -> f32 {
                f32::from_bits(u32::from(self.to_bits()) << 16)
            }

            #[inline(always)]
            fn from_key(key: f32) -> Self {
                Self::from_bits((key.to_bits() >> 16) as u16)
            }
        }

        impl Operand for [$type; 2] {}

        impl Parts for [$type; 2] {
            type Part = f32;
            const IS_PAIR: bool = true;

            #[inline(always)]
            fn part(self, index: usize) -> f32 {
                self[index].widen()
            }

            #[inline(always)]
            fn set_part(&mut self, index: usize, part: f32) {
                self[index] = Element::narrow(part);
            }
        }
    )*};
}
halves!(f16, bf16);
