//! Results of any type as bits that can be compared.

use core::cmp::Ordering;
use core::num::FpCategory;

/// A value's low and high 64 bits, and a flag that says whether it overflowed or is `None`.
pub type Outcome = [u64; 3];

pub(crate) trait ToOutcome {
    fn outcome(self) -> Outcome;
}

macro_rules! by_cast {
    ($($type:ty),*) => {$(
        impl ToOutcome for $type {
            fn outcome(self) -> Outcome {
                [self as u64, (self as u128 >> 64) as u64, 0]
            }
        }
    )*};
}
by_cast!(u8, u16, u32, u64, u128, i8, i16, i32, i64, i128);
by_cast!(bool, Ordering, FpCategory);

/// All NaNs compare as equal, since Rust does not specify their sign and payload. An operation that must preserve those
/// calls `to_bits` itself.
macro_rules! floats {
    ($($type:ty),*) => {$(
        impl ToOutcome for $type {
            fn outcome(self) -> Outcome {
                (!self.is_nan()).then_some(self.to_bits()).outcome()
            }
        }
    )*};
}
floats!(f32, f64);

impl<T: ToOutcome> ToOutcome for (T, bool) {
    fn outcome(self) -> Outcome {
        let [low, high, inner] = self.0.outcome();
        [low, high, inner << 1 | u64::from(self.1)]
    }
}

impl<T: ToOutcome> ToOutcome for Option<T> {
    fn outcome(self) -> Outcome {
        self.map_or([0, 0, 1], |value| (value, false).outcome())
    }
}

impl<T: ToOutcome> ToOutcome for Result<T, T> {
    fn outcome(self) -> Outcome {
        match self {
            Ok(value) => (value, false).outcome(),
            Err(value) => (value, true).outcome(),
        }
    }
}

impl ToOutcome for Outcome {
    fn outcome(self) -> Outcome {
        self
    }
}
