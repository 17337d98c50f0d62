//! The built-in operators: their functions, their identities and their names for the hardware.
//!
//! No match here has a wildcard, so the compiler asks for all that a new operator must say.

/// A built-in operator as a value. It is always a constant, so matches on it cost nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Add,
    Min,
    Max,
    And,
    Or,
    Xor,
}

impl Kind {
    /// Whether combining a value with itself leaves it unchanged.
    #[inline(always)]
    pub(crate) fn is_idempotent(self) -> bool {
        match self {
            Self::Min | Self::Max | Self::And | Self::Or => true,
            Self::Add | Self::Xor => false,
        }
    }
}

/// An element's `identity` and `combine`, for an `integer` or a `float`.
macro_rules! arithmetic {
    (integer) => {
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
    };
    (float) => {
        #[inline(always)]
        fn identity(kind: Kind) -> Self {
            match kind {
                Kind::Add => -0.0,
                Kind::Min | Kind::Max => Self::NAN,
                Kind::And | Kind::Or | Kind::Xor => unreachable!("these take only integers"),
            }
        }

        #[inline(always)]
        fn combine(self, kind: Kind, other: Self) -> Self {
            match kind {
                Kind::Add => self + other,
                Kind::Min => self.min(other),
                Kind::Max => self.max(other),
                Kind::And | Kind::Or | Kind::Xor => unreachable!("these take only integers"),
            }
        }
    };
}
pub(super) use arithmetic;
