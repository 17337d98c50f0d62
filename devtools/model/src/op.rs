//! The built-in operators of reductions and scans.

use crate::Type;
use std::cmp::Ordering;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Add,
    And,
    Or,
    Xor,
    Min,
    Max,
    MinNum,
    MaxNum,
}

type Combine = fn(Type, u64, u64) -> u64;

impl Op {
    /// The types that the operator comes in, and what it makes of two values.
    fn definition(self) -> (&'static [Type], Combine) {
        use Type::*;
        match self {
            Self::Add => (&Type::COMMON, Type::add),
            Self::And => (&[U32, U64], |_, a, b| a & b),
            Self::Or => (&[U32, U64], |_, a, b| a | b),
            Self::Xor => (&[U32, U64], |_, a, b| a ^ b),
            Self::Min => (&[U32, U64, I32, I64], least),
            Self::Max => (&[U32, U64, I32, I64], greatest),
            Self::MinNum => (&[F32, F64], least),
            Self::MaxNum => (&[F32, F64], greatest),
        }
    }

    /// Every operator with each of its types.
    pub fn with_types() -> impl Iterator<Item = (Self, Type)> {
        use Op::*;
        let with_types = |op: Self| op.definition().0.iter().map(move |&ty| (op, ty));
        [Add, And, Or, Xor, Min, Max, MinNum, MaxNum]
            .into_iter()
            .flat_map(with_types)
    }

    pub fn is_bitwise(self) -> bool {
        matches!(self, Self::And | Self::Or | Self::Xor)
    }

    pub(crate) fn combine(self, ty: Type, a: u64, b: u64) -> u64 {
        self.definition().1(ty, a, b)
    }

    /// The value that leaves every other unchanged.
    pub fn identity(self, ty: Type) -> u64 {
        let ends = match ty.is_float() {
            true => [0.0, -0.0, 1.0, f64::NAN].map(|value| ty.encode(value)),
            false => [0, ty.sign_bit(), ty.sign_bit() - 1, ty.all_ones()],
        };
        let keeps_all = |&end: &u64| ends.iter().all(|&x| self.combine(ty, end, x) == x);
        ends.into_iter()
            .find(keeps_all)
            .expect("every operator has one")
    }
}

fn least(ty: Type, a: u64, b: u64) -> u64 {
    extreme(ty, Ordering::Less, a, b)
}

fn greatest(ty: Type, a: u64, b: u64) -> u64 {
    extreme(ty, Ordering::Greater, a, b)
}

/// A NaN loses to any number.
fn extreme(ty: Type, wanted: Ordering, a: u64, b: u64) -> u64 {
    match ty.compare(a, b) {
        Some(order) if order == wanted => a,
        None if ty.is_nan(b) => a,
        _ => b,
    }
}

/// The operator's part of C names.
impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
