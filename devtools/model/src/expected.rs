//! The results that the contract allows.

use crate::Type;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expected {
    Bits(u64),
    AnyNan(Type),
    EitherZero(Type),
    Near {
        ty: Type,
        value: f64,
        tolerance: f64,
    },
    Unspecified,
}

impl Expected {
    pub fn allows(self, bits: u64) -> bool {
        let float = |ty: Type| (bits <= ty.all_ones()).then(|| ty.decode(bits));
        match self {
            Self::Bits(expected) => bits == expected,
            Self::AnyNan(ty) => float(ty).is_some_and(f64::is_nan),
            Self::EitherZero(ty) => float(ty) == Some(0.0),
            Self::Near {
                ty,
                value,
                tolerance,
            } => float(ty).is_some_and(|got| (got - value).abs() <= tolerance),
            Self::Unspecified => true,
        }
    }

    /// The result of arithmetic, which need not keep a NaN's payload.
    pub fn computed(ty: Type, bits: u64) -> Self {
        if ty.is_nan(bits) {
            Self::AnyNan(ty)
        } else {
            Self::Bits(bits)
        }
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Bits(bits) => write!(f, "{bits:#x}"),
            Self::AnyNan(_) => f.write_str("a NaN"),
            Self::EitherZero(_) => f.write_str("+0.0 or -0.0"),
            Self::Near {
                ty,
                value,
                tolerance,
            } => {
                write!(f, "{:#x} ({value:e} +- {tolerance:e})", ty.encode(value))
            }
            Self::Unspecified => f.write_str("anything"),
        }
    }
}
