//! Computes C's operators for one thread.

use super::program::Operator;
use gpuintrin_model::{Expected, Type};
use std::cmp::Ordering;

/// Returns the result in type `to`. The first operand has type `from`. If an operand has more than one allowed
/// value, the result is unspecified.
pub fn apply(operator: Operator, from: Type, to: Type, operands: &[Expected]) -> Expected {
    use Operator::*;
    if let (Select, &[Expected::Bits(condition), then, otherwise]) = (operator, operands) {
        return if condition != 0 { then } else { otherwise };
    }
    let mut bits = [0; 3];
    for (bits, operand) in bits.iter_mut().zip(operands) {
        let Expected::Bits(known) = *operand else {
            return Expected::Unspecified;
        };
        *bits = known;
    }
    let [a, b, c] = bits;
    let result = match operator {
        // When LLVM knows that the first operand is zero, it may negate the second: see docs/compiler-faults.md.
        Subtract if to.is_float() && (a, b) == (0, 0) => return Expected::EitherZero(to),
        // LLVM may turn a choice on `-0.0 < 0.0` into a minimum or a maximum, which takes the other zero: see there too.
        Less if from.is_float() && (a, b) == (from.encode(-0.0), 0) => {
            return Expected::Unspecified;
        }
        Less => (from.compare(a, b) == Some(Ordering::Less)).into(),
        Equal => (from.compare(a, b) == Some(Ordering::Equal)).into(),
        // Computed through an f64, these two would be rounded twice.
        Convert if (from, to) == (Type::U64, Type::F32) => (a as f32).to_bits().into(),
        MultiplyAdd if to == Type::F32 => {
            let [a, b, c] = bits.map(|bits| f32::from_bits(bits as u32));
            a.mul_add(b, c).to_bits().into()
        }
        Convert if to.is_float() && from.is_float() => to.encode(from.decode(a)),
        Convert if to.is_float() => to.encode(a as f64),
        Add if to.is_float() => to.add(a, b),
        Subtract if to.is_float() => to.encode(to.decode(a) - to.decode(b)),
        Multiply if to.is_float() => to.encode(to.decode(a) * to.decode(b)),
        MultiplyAdd if to.is_float() => to.encode(to.decode(a).mul_add(to.decode(b), to.decode(c))),
        Convert => a,
        Add => a.wrapping_add(b),
        Subtract => a.wrapping_sub(b),
        Multiply => a.wrapping_mul(b),
        MultiplyAdd => a.wrapping_mul(b).wrapping_add(c),
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        ShiftLeft => a << (b % u64::from(to.bits())),
        ShiftRight => a >> (b % u64::from(to.bits())),
        Select => unreachable!("a known condition has been dealt with"),
    };
    Expected::computed(to, result & to.all_ones())
}
