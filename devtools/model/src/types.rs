//! The value types, and arithmetic on values that are held as bits.

use std::cmp::Ordering;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    U32,
    U64,
    I32,
    I64,
    F32,
    F64,
}

impl Type {
    pub const ALL: [Self; 6] = [
        Self::U32,
        Self::U64,
        Self::I32,
        Self::I64,
        Self::F32,
        Self::F64,
    ];
    /// The types that sums and data movement come in.
    pub const COMMON: [Self; 4] = [Self::U32, Self::U64, Self::F32, Self::F64];
    /// The types of a row's keys, and of a value that comes with an index.
    pub const KEYS: [Self; 3] = [Self::U32, Self::I32, Self::F32];

    pub fn bits(self) -> u32 {
        match self {
            Self::U32 | Self::I32 | Self::F32 => 32,
            Self::U64 | Self::I64 | Self::F64 => 64,
        }
    }

    pub fn all_ones(self) -> u64 {
        low_bits(self.bits())
    }

    pub fn sign_bit(self) -> u64 {
        1 << (self.bits() - 1)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    /// The type of the same bits in [`Self::COMMON`].
    pub fn without_sign(self) -> Self {
        match self {
            Self::I32 => Self::U32,
            Self::I64 => Self::U64,
            _ => self,
        }
    }

    /// The bits of a float's significand, the implicit one included.
    pub fn precision(self) -> u32 {
        if self == Self::F32 { 24 } else { 53 }
    }

    pub(crate) fn fraction_mask(self) -> u64 {
        low_bits(self.precision() - 1)
    }

    pub fn quiet_bit(self) -> u64 {
        1 << (self.precision() - 2)
    }

    /// The exact value of a float's bits.
    pub fn decode(self, bits: u64) -> f64 {
        match self {
            Self::F32 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    /// The bits of the nearest float of this type.
    pub fn encode(self, value: f64) -> u64 {
        match self {
            Self::F32 => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        }
    }

    pub fn is_nan(self, bits: u64) -> bool {
        self.is_float() && self.decode(bits).is_nan()
    }

    pub fn add(self, a: u64, b: u64) -> u64 {
        match self.is_float() {
            // An f64 is so much wider than an f32 that rounding twice equals rounding once.
            true => self.encode(self.decode(a) + self.decode(b)),
            false => a.wrapping_add(b) & self.all_ones(),
        }
    }

    /// `None` when one is a NaN.
    pub fn compare(self, a: u64, b: u64) -> Option<Ordering> {
        match self.is_float() {
            true => self.decode(a).partial_cmp(&self.decode(b)),
            false => Some(self.total_order(a, b)),
        }
    }

    /// The order of a sort, which has a place for each NaN and each zero.
    pub(crate) fn total_order(self, a: u64, b: u64) -> Ordering {
        match self {
            Self::U32 | Self::U64 => a.cmp(&b),
            Self::I32 => (a as i32).cmp(&(b as i32)),
            Self::I64 => (a as i64).cmp(&(b as i64)),
            Self::F32 => f32::from_bits(a as u32).total_cmp(&f32::from_bits(b as u32)),
            Self::F64 => f64::from_bits(a).total_cmp(&f64::from_bits(b)),
        }
    }
}

/// The suffix of C names.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// A mask of the lowest `count` bits, for `count` up to 64.
pub fn low_bits(count: u32) -> u64 {
    u64::MAX.checked_shr(64 - count).unwrap_or(0)
}

/// The positions of the set bits, in ascending order.
pub fn lanes_of(mask: u64) -> impl DoubleEndedIterator<Item = usize> + Clone {
    (0..64).filter(move |lane| mask >> lane & 1 == 1)
}
