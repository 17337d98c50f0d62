//! The elementary functions, each written once for `f32` and `f64`. Only rare cases branch.

mod exponential;
mod logarithm;
mod power;
mod trigonometry;

pub(crate) use self::exponential::{cosh, exp, exp_m1, exp2, sinh, tanh};
pub(crate) use self::logarithm::{acosh, asinh, atanh, ln, ln_1p, log2, log10};
pub(crate) use self::power::{cbrt, hypot, powf, powi, rsqrt};
pub(crate) use self::trigonometry::{acos, asin, atan2, sin_cos, tan};
use crate::backend::Exact;
use crate::types::unroll::for_16;

/// Horner's rule, unrolled so that the coefficients become immediate operands.
#[inline(always)]
fn polynomial<F: Exact>(x: F, coefficients: &[F]) -> F {
    let (mut sum, mut rest) = (coefficients[coefficients.len() - 1], coefficients.len() - 1);
    let mut step = || {
        if rest > 0 {
            rest -= 1;
            sum = sum.fma(x, coefficients[rest]);
        }
    };
    for_16!(_INDEX => { step(); step() });
    sum
}

/// Rounds `x * factor`, which must be small, to an integer `n`. Returns `-n` as a float, and `n`.
#[inline(always)]
fn nearest<F: Exact>(x: F, factor: F) -> (F, i32) {
    // A sum with this offset has no fraction bits left, so the addition itself rounds to an integer.
    let offset = F::of(1.5) * F::power_of_two(F::DIGITS - 1);
    let sum = x.fma(factor, offset);
    (offset - sum, sum.low_bits().wrapping_sub(offset.low_bits()))
}

/// Splits a positive finite `x` into a factor from √½ to √2 and an exponent of two.
#[inline(always)]
fn split<F: Exact>(x: F) -> (F, i32) {
    let is_denormal = x < F::power_of_two(1 - F::MAX_EXPONENT);
    let shift = if is_denormal { F::DIGITS } else { 0 };
    let (factor, exponent) = (x * F::power_of_two(shift)).split_normal();
    (factor, exponent - shift)
}

#[inline(always)]
pub(crate) fn round<F: Exact>(x: F) -> F {
    // With exactly 0.5, the largest float below 0.5 would be rounded up to 1.
    let almost_half = F::of(0.5) - F::power_of_two(-F::DIGITS - 1);
    (x + almost_half.copysign(x)).toward_zero()
}

#[inline(always)]
pub(crate) fn div_euclid<F: Exact>(x: F, divisor: F) -> F {
    let quotient = (x / divisor).toward_zero();
    match x % divisor < F::of(0.0) {
        true => quotient - F::of(1.0).copysign(divisor),
        false => quotient,
    }
}

#[inline(always)]
pub(crate) fn rem_euclid<F: Exact>(x: F, divisor: F) -> F {
    let rest = x % divisor;
    match rest < F::of(0.0) {
        true => rest + divisor.abs(),
        false => rest,
    }
}
