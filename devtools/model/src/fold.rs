//! Reductions and scans with the built-in operators.

use crate::{Expected, Op, Span, Type};

/// `ids` are the places of `values` in their wave or block, in ascending order.
pub fn reduce(op: Op, ty: Type, ids: &[usize], values: &[u64]) -> Expected {
    match op == Op::Add && ty.is_float() {
        true => Expected::computed(ty, pairwise_sum(ty, ids, values)),
        false => scan(Span::Prefix, op, ty, values).1,
    }
}

/// Adds 0 and 1, 2 and 3, then those pairs, and so on. Absent ids drop out.
fn pairwise_sum(ty: Type, ids: &[usize], values: &[u64]) -> u64 {
    let &[first, .., last] = ids else {
        return values[0];
    };
    let half = ids.partition_point(|id| id >> (first ^ last).ilog2() & 1 == 0);
    let lower = pairwise_sum(ty, &ids[..half], &values[..half]);
    ty.add(lower, pairwise_sum(ty, &ids[half..], &values[half..]))
}

/// The result for each value, and the total.
pub fn scan(span: Span, op: Op, ty: Type, values: &[u64]) -> (Vec<Expected>, Expected) {
    let mut results = match span {
        Span::Suffix => inclusive(op, ty, values.iter().copied().rev()),
        _ => inclusive(op, ty, values.iter().copied()),
    };
    let total = results.last().copied().unwrap_or(Expected::Bits(0));
    match span {
        Span::Suffix => results.reverse(),
        Span::Exclusive => {
            results.insert(0, Expected::Bits(0));
            results.pop();
        }
        _ => {}
    }
    (results, total)
}

fn inclusive(op: Op, ty: Type, values: impl Iterator<Item = u64>) -> Vec<Expected> {
    if op == Op::Add && ty.is_float() {
        let mut sum = UnorderedSum::new(ty);
        return values.map(|value| sum.add(value)).collect();
    }
    let mut total = None;
    let (mut positive_zero, mut negative_zero) = (false, false);
    values
        .map(|value| {
            let result = total.map_or(value, |total| op.combine(ty, total, value));
            total = Some(result);
            positive_zero |= value == 0;
            negative_zero |= value == ty.sign_bit();
            if ty.is_float() && positive_zero && negative_zero && ty.decode(result) == 0.0 {
                Expected::EitherZero(ty)
            } else {
                Expected::computed(ty, result)
            }
        })
        .collect()
}

/// The largest power of two that divides `value`, which is finite and not zero.
fn grain(value: f64) -> f64 {
    let value = value.abs();
    let bits = value.to_bits();
    if bits & Type::F64.fraction_mask() == 0 {
        value
    } else {
        value - f64::from_bits(bits & (bits - 1))
    }
}

/// What is known of a float sum whatever the order of its additions.
struct UnorderedSum {
    ty: Type,
    /// The finite terms: their sum in f64, the sum of their magnitudes, and their number.
    sum: f64,
    magnitude: f64,
    terms: u32,
    /// The largest power of two that divides every finite term.
    grain: f64,
    /// The sum of the infinities and NaNs.
    special: f64,
}

impl UnorderedSum {
    fn new(ty: Type) -> Self {
        Self {
            ty,
            sum: -0.0,
            magnitude: 0.0,
            terms: 0,
            grain: f64::INFINITY,
            special: 0.0,
        }
    }

    fn add(&mut self, bits: u64) -> Expected {
        let term = self.ty.decode(bits);
        if term.is_finite() {
            self.sum += term;
            self.magnitude += term.abs();
            self.terms += 1;
            if term != 0.0 {
                self.grain = self.grain.min(grain(term));
            }
        } else {
            self.special += term;
        }
        self.expected()
    }

    fn expected(&self) -> Expected {
        let ty = self.ty;
        let steps = (1_u64 << ty.precision()) as f64;
        if self.special.is_nan() {
            Expected::AnyNan(ty)
        } else if self.magnitude > ty.decode(ty.encode(f64::INFINITY) - 1) / 2.0 {
            // Some orders may overflow where others do not.
            Expected::Unspecified
        } else if self.special != 0.0 {
            Expected::Bits(ty.encode(self.special))
        } else if self.terms <= 2 || self.magnitude / self.grain < steps {
            // There is only one order, or every partial sum is representable.
            Expected::Bits(ty.encode(self.sum))
        } else {
            // Each of the terms - 1 additions errs by at most magnitude / steps, to first order.
            // Twice that covers the higher orders for f32, and `sum`'s own error for f64.
            let tolerance = self.magnitude * (2.0 * f64::from(self.terms) / steps);
            Expected::Near {
                ty,
                value: self.sum,
                tolerance,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bits(values: &[f32]) -> Vec<u64> {
        values.iter().map(|value| value.to_bits().into()).collect()
    }

    fn exactly(value: f32) -> Expected {
        Expected::Bits(value.to_bits().into())
    }

    #[test]
    fn a_float_sum_pairs_lanes_by_id_not_by_rank() {
        let sum = |ids| reduce(Op::Add, Type::F32, ids, &bits(&[1e8, -1e8, 1.0]));
        assert_eq!([sum(&[0, 1, 2]), sum(&[1, 2, 3])], [1.0, 0.0].map(exactly));
    }

    #[test]
    fn a_float_scan_is_exact_until_the_order_matters() {
        let values = bits(&[-0.0, 0.5, 0.25, 1e8]);
        let (scan, total) = scan(Span::Prefix, Op::Add, Type::F32, &values);
        assert_eq!(scan[..3], [-0.0, 0.5, 0.75].map(exactly));
        let is_allowed = [1e8, 1.00001e8, f32::NAN].map(|it| total.allows(it.to_bits().into()));
        assert_eq!(is_allowed, [true, false, false]);
    }

    #[test]
    fn minnum_skips_nans_and_leaves_the_sign_of_zero_open() {
        let values = bits(&[f32::NAN, 0.0, f32::NAN, -0.0, -2.0]);
        let (nan, zero) = (Expected::AnyNan(Type::F32), Expected::EitherZero(Type::F32));
        let (scan, _) = scan(Span::Prefix, Op::MinNum, Type::F32, &values);
        assert_eq!(scan, [nan, exactly(0.0), exactly(0.0), zero, exactly(-2.0)]);
    }
}
