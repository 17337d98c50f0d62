//! The built-in operators: their functions, their identities and their names for the hardware.
//!
//! No match here has a wildcard, so the compiler asks for all that a new operator must say.

/// A built-in operator as a value. It is always a constant, so matches on it cost nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpKind {
    Add,
    Min,
    Max,
    And,
    Or,
    Xor,
}

impl OpKind {
    /// In the order of their discriminants.
    pub(crate) const ALL: [Self; 6] = [
        Self::Add,
        Self::Min,
        Self::Max,
        Self::And,
        Self::Or,
        Self::Xor,
    ];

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
        fn identity(op: OpKind) -> Self {
            match op {
                OpKind::Add | OpKind::Or | OpKind::Xor => 0,
                OpKind::And => !0,
                OpKind::Min => Self::MAX,
                OpKind::Max => Self::MIN,
            }
        }

        #[inline(always)]
        fn combine(self, op: OpKind, other: Self) -> Self {
            match op {
                OpKind::Add => self.wrapping_add(other),
                OpKind::Min => self.min(other),
                OpKind::Max => self.max(other),
                OpKind::And => self & other,
                OpKind::Or => self | other,
                OpKind::Xor => self ^ other,
            }
        }
    };
    (float) => {
        #[inline(always)]
        fn identity(op: OpKind) -> Self {
            match op {
                OpKind::Add => -0.0,
                OpKind::Min | OpKind::Max => Self::NAN,
                OpKind::And | OpKind::Or | OpKind::Xor => unreachable!("these take only integers"),
            }
        }

        #[inline(always)]
        fn combine(self, op: OpKind, other: Self) -> Self {
            match op {
                OpKind::Add => self + other,
                OpKind::Min => self.min(other),
                OpKind::Max => self.max(other),
                OpKind::And | OpKind::Or | OpKind::Xor => unreachable!("these take only integers"),
            }
        }
    };
}
pub(super) use arithmetic;
