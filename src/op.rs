//! The operators of reductions and scans.

use crate::types::{Integer, OpKind, Operand};

/// An operator that can reduce or scan values of type `T`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot reduce or scan `{T}`",
    note = "`Add`, `Min` and `Max` take any number; `And`, `Or` and `Xor` take integers",
    note = "for other types and operators, use `wave::reduce_with`"
)]
pub trait Operator<T>: Copy + sealed::Operator {}

/// Addition. Integers wrap, and the sum of only -0.0 is -0.0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Add;

/// The least value. Quiet NaNs are skipped unless all are NaN; either zero may stand for both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Min;

/// The greatest value. Quiet NaNs are skipped unless all are NaN; either zero may stand for both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Max;

/// Bitwise and.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct And;

/// Bitwise or.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Or;

/// Bitwise exclusive or.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Xor;

mod sealed {
    pub trait Operator {
        const KIND: super::OpKind;
    }
}

macro_rules! operators {
    ($($name:ident: $operands:ident),*) => {$(
        impl sealed::Operator for $name {
            const KIND: OpKind = OpKind::$name;
        }
        impl<T: $operands> Operator<T> for $name {}
    )*};
}
operators!(Add: Operand, Min: Operand, Max: Operand, And: Integer, Or: Integer, Xor: Integer);
