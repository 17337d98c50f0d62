//! The logarithms and the inverse hyperbolic functions.

use super::{polynomial, split};
use crate::backend::{Backend, Exact};

/// Range reduction: returns `ln m` and `n` such that `x = m * 2^n`, with `m` from √½ to √2.
#[inline(always)]
fn reduce<F: Exact>(x: F) -> (F, F) {
    let (factor, exponent) = split(x);
    let f = factor - F::of(1.0);
    let tail = f.fma(polynomial(f, F::LN), F::of(-0.5));
    ((f * f).fma(tail, f), F::of(exponent.into()))
}

/// Returns `usual` if `x` is positive and finite, and otherwise the logarithm's special value for `x`.
#[inline(always)]
pub(super) fn or_special<F: Exact>(x: F, usual: F) -> F {
    let special = if x == F::of(0.0) {
        f64::NEG_INFINITY
    } else if x > F::of(0.0) {
        f64::INFINITY
    } else {
        f64::NAN
    };
    match x > F::of(0.0) && x.is_finite() {
        true => usual,
        false => F::of(special),
    }
}

#[inline(always)]
pub(crate) fn ln<B: Backend, F: Exact>(x: F) -> F {
    B::scaled_log2(
        x,
        F::LN_2[0],
        #[inline(always)]
        |x| {
            let (small, n) = reduce(x);
            or_special(x, n.fma(F::LN_2[0], n.fma(F::LN_2[1], small)))
        },
    )
}

#[inline(always)]
pub(crate) fn log2<B: Backend, F: Exact>(x: F) -> F {
    B::scaled_log2(
        x,
        F::of(1.0),
        #[inline(always)]
        |x| {
            let (small, n) = reduce(x);
            or_special(x, n + small.fma(F::LOG2_E[0], small * F::LOG2_E[1]))
        },
    )
}

#[inline(always)]
pub(crate) fn log10<B: Backend, F: Exact>(x: F) -> F {
    B::scaled_log2(
        x,
        F::LOG10_2[0],
        #[inline(always)]
        |x| {
            let (small, n) = reduce(x);
            let low = n.fma(F::LOG10_2[1], small * F::LOG10_E[1]);
            or_special(x, n.fma(F::LOG10_2[0], small.fma(F::LOG10_E[0], low)))
        },
    )
}

#[inline(always)]
pub(crate) fn ln_1p<F: Exact>(x: F) -> F {
    let sum = F::of(1.0) + x;
    let (small, n) = reduce(sum);
    let lost = (x - (sum - F::of(1.0))) / sum;
    let usual = n.fma(F::LN_2[0], small + n.fma(F::LN_2[1], lost));
    or_special(sum, usual.copysign(x))
}

/// Finishes `asinh` or `acosh` as `ln_1p(excess)`. For a large `x`, where `x²` may overflow, it returns `ln(2x)`.
#[inline(always)]
fn area<F: Exact>(x: F, excess: F) -> F {
    let is_large = x > F::power_of_two(F::DIGITS);
    let logarithm = ln_1p(if is_large { x } else { excess });
    logarithm + if is_large { F::LN_2[0] } else { F::of(0.0) }
}

#[inline(always)]
pub(crate) fn asinh<F: Exact>(x: F) -> F {
    let (a, one) = (x.abs(), F::of(1.0));
    area(a, a.fma(a / (one + a.fma(a, one).square_root()), a)).copysign(x)
}

#[inline(always)]
pub(crate) fn acosh<F: Exact>(x: F) -> F {
    let t = x - F::of(1.0);
    match x < F::of(1.0) {
        true => F::of(f64::NAN),
        false => area(x, t + t.fma(t, t + t).square_root()),
    }
}

#[inline(always)]
pub(crate) fn atanh<F: Exact>(x: F) -> F {
    let a = x.abs();
    (F::of(0.5) * ln_1p((a + a) / (F::of(1.0) - a))).copysign(x)
}
