//! Arithmetic on floats of either width that are held as bits.

use crate::api::{Type, low_bits};

impl Type {
    /// The bits of a float's significand, the implicit one included.
    pub(crate) fn precision(self) -> u32 {
        if self == Self::F32 {
            f32::MANTISSA_DIGITS
        } else {
            f64::MANTISSA_DIGITS
        }
    }

    /// The exact value of a float's bits.
    pub fn decode(self, bits: u64) -> f64 {
        if self == Self::F32 {
            f32::from_bits(bits as u32).into()
        } else {
            f64::from_bits(bits)
        }
    }

    /// The bits of the nearest float of this type.
    pub fn encode(self, value: f64) -> u64 {
        if self == Self::F32 {
            (value as f32).to_bits().into()
        } else {
            value.to_bits()
        }
    }

    pub(crate) fn largest(self) -> f64 {
        if self == Self::F32 {
            f32::MAX.into()
        } else {
            f64::MAX
        }
    }

    pub(crate) fn fraction_mask(self) -> u64 {
        low_bits(self.precision() - 1)
    }

    pub(crate) fn quiet_bit(self) -> u64 {
        1 << (self.precision() - 2)
    }

    pub(crate) fn add_floats(self, a: u64, b: u64) -> u64 {
        // An f64 is so much wider than an f32 that rounding twice equals rounding once.
        self.encode(self.decode(a) + self.decode(b))
    }
}

/// The largest power of two that divides `value`, which is finite and not zero.
pub(crate) fn grain(value: f64) -> f64 {
    let value = value.abs();
    let bits = value.to_bits();
    if bits & Type::F64.fraction_mask() == 0 {
        value
    } else {
        value - f64::from_bits(bits & (bits - 1))
    }
}
