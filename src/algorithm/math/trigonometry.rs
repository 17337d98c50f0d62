//! Trigonometric functions. They do not use the hardware's sine and cosine, which bound only the absolute error, and
//! whose error grows with the angle.

use core::f64::consts::FRAC_2_PI;

use super::{nearest, polynomial};
use crate::backend::Exact;
use crate::types::Real;

/// The bits of 2/π, starting 64 bits before the binary point.
#[rustfmt::skip]
static TWO_OVER_PI: [u64; 20] = [
    0, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
    0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
    0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
];

/// π/4, times 2⁶⁴.
const QUARTER_PI: u128 = 0xc90f_daa2_2168_c235;

/// Payne and Hanek's range reduction, in integers: [`reduce`] for a finite `x` above 1.
#[inline(always)]
fn reduce_large(x: f64) -> (f64, i32) {
    let bits = x.to_bits();
    let significand = u128::from(bits & ((1 << 52) - 1) | 1 << 52);
    // The bits of 2/π before `start` would only add multiples of 2π to the angle.
    let start = ((bits >> 52) as usize).clamp(1013, 2046) - 1013;
    let term = |index: usize| {
        let (at, shift) = (start / 64 + index, start % 64);
        significand
            * u128::from(TWO_OVER_PI[at] << shift | TWO_OVER_PI[at + 1] >> 1 >> (63 - shift))
    };
    let turns = (term(0) << 64).wrapping_add(term(1) + (term(2) >> 64));

    let rest = (turns << 2).cast_signed();
    let zeros = (rest.unsigned_abs() | 1).leading_zeros();
    let angle = (((rest.unsigned_abs() << zeros >> 64) * QUARTER_PI) >> 64) as u64 as f64;
    let angle = angle * f64::power_of_two(-63 - zeros as i32);
    let quarters = (turns >> 126) as i32 + i32::from(rest < 0);
    (if rest < 0 { -angle } else { angle }, quarters)
}

/// Range reduction of a non-negative `x`: returns `r` and `n` such that `x = r + n π/2`, modulo 2π.
#[inline(always)]
fn reduce<F: Exact>(x: F) -> (F, i32) {
    if x > F::power_of_two(F::DIGITS / 2 + 4) && x.is_finite() {
        core::hint::cold_path();
        let (r, n) = reduce_large(x.wide());
        return (F::of(r), n);
    }
    let (minus_n, n) = nearest(x, F::of(FRAC_2_PI));
    let less = |r, part: usize| minus_n.fma(F::HALF_PI[part], r);
    (less(less(less(x, 0), 1), 2), n)
}

#[inline(always)]
pub(crate) fn sin_cos<F: Exact>(x: F) -> (F, F) {
    let (r, n) = reduce(x.abs());
    let square = r * r;
    let sine = (r * square).fma(polynomial(square, F::SIN), r);
    let tail = square.fma(polynomial(square, F::COS), F::of(-0.5));
    let cosine = square.fma(tail, F::of(1.0));
    let (sine, cosine) = if n & 1 == 0 {
        (sine, cosine)
    } else {
        (cosine, sine)
    };
    let signed = |value: F, is_negative| if is_negative { -value } else { value };
    (
        signed(sine, (n & 2 != 0) != x.is_sign_negative()),
        signed(cosine, n.wrapping_add(1) & 2 != 0),
    )
}

#[inline(always)]
pub(crate) fn tan<F: Exact>(x: F) -> F {
    let (sine, cosine) = sin_cos(x);
    sine / cosine
}

#[inline(always)]
pub(crate) fn atan2<F: Exact>(y: F, x: F) -> F {
    let (is_steep, [high, low, _]) = (y.abs() > x.abs(), F::HALF_PI);
    let (short, long) = if is_steep { (x, y) } else { (y, x) };
    let slope = match short.abs() == long.abs() {
        // Dividing two zeros or two infinities would give NaN.
        true => F::of(if long == F::of(0.0) { 0.0 } else { 1.0 }),
        false => (short / long).abs(),
    };
    let square = slope * slope;
    let small = (slope * square).fma(polynomial(square, F::ATAN), slope);
    let angle = match (is_steep, x.is_sign_negative()) {
        (false, false) => small,
        (true, false) => high - (small - low),
        (true, true) => high + (small + low),
        (false, true) => (high + high) - (small - (low + low)),
    };
    angle.copysign(y)
}

#[inline(always)]
fn other_leg<F: Exact>(x: F) -> F {
    x.fma(-x, F::of(1.0)).square_root()
}

#[inline(always)]
pub(crate) fn asin<F: Exact>(x: F) -> F {
    atan2(x, other_leg(x))
}

#[inline(always)]
pub(crate) fn acos<F: Exact>(x: F) -> F {
    atan2(other_leg(x), x)
}
