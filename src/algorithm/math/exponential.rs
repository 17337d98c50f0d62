//! `exp`, `exp2`, `exp_m1` and the hyperbolic functions.

use core::f64::consts::LN_2;

use super::{nearest, polynomial};
use crate::backend::{Backend, Exact};

/// Unlike `min` and `max`, this returns NaN for NaN.
#[inline(always)]
fn clamp<F: Exact>(x: F, least: f64, greatest: f64) -> F {
    let (least, greatest) = (F::of(least), F::of(greatest));
    let x = if x < least { least } else { x };
    if x > greatest { greatest } else { x }
}

/// Clamps `x` so that half of `x / unit` is a valid exponent. Beyond that range every result is 0 or infinite.
#[inline(always)]
fn clamp_exponent<F: Exact>(x: F, unit: f64) -> F {
    let limit = unit * f64::from(F::MAX_EXPONENT + 2 * F::DIGITS);
    clamp(x, -limit, limit)
}

#[inline(always)]
fn small_exp_m1<F: Exact>(r: F) -> F {
    (r * r).fma(polynomial(r, F::EXP), r)
}

/// Range reduction: returns `r` and `n` such that `x = r + n ln 2`.
#[inline(always)]
fn reduce<F: Exact>(x: F) -> (F, i32) {
    let (minus_n, n) = nearest(x, F::LOG2_E[0]);
    (minus_n.fma(F::LN_2[1], minus_n.fma(F::LN_2[0], x)), n)
}

/// Returns `exp(r) * 2^n`. It scales in two steps, so that only the second can overflow or round to a denormal.
#[inline(always)]
fn assemble<F: Exact>(r: F, n: i32) -> F {
    let first = F::power_of_two(n >> 1);
    small_exp_m1(r).fma(first, first) * F::power_of_two(n - (n >> 1))
}

/// Returns `exp(x + low)`, where `low` is a correction of at most a few ulp of `x`.
#[inline(always)]
pub(super) fn exp_of_sum<B: Backend, F: Exact>(x: F, low: Option<F>) -> F {
    // `n` is clamped to the normal exponents. Any excess, infinity or NaN of `x` ends up in `rest`.
    let limit = |exponent: i32| F::of(LN_2 * f64::from(exponent));
    let normal = x
        .max(limit(1 - F::MAX_EXPONENT))
        .min(limit(F::MAX_EXPONENT));
    let (minus_n, n) = nearest(normal, F::LOG2_E[0]);
    let rest = x.fma(F::LOG2_E[1], x.fma(F::LOG2_E[0], minus_n));
    let rest = low.map_or(rest, |low| low.fma(F::LOG2_E[0], rest));
    B::scaled_exp2(
        rest,
        F::power_of_two(n),
        #[inline(always)]
        |_| {
            let (r, n) = reduce(clamp_exponent(x, LN_2));
            assemble(low.map_or(r, |low| r + low), n)
        },
    )
}

#[inline(always)]
pub(crate) fn exp<B: Backend, F: Exact>(x: F) -> F {
    exp_of_sum::<B, F>(x, None)
}

#[inline(always)]
pub(crate) fn exp2<B: Backend, F: Exact>(x: F) -> F {
    let (shift, scale) = match x < F::of(f64::from(1 - F::MAX_EXPONENT)) {
        true => (F::of(64.0), F::power_of_two(-64)),
        false => (F::of(0.0), F::of(1.0)),
    };
    B::scaled_exp2(
        x + shift,
        scale,
        #[inline(always)]
        |_| {
            let x = clamp_exponent(x, 1.0);
            let (minus_n, n) = nearest(x, F::of(1.0));
            let rest = x + minus_n;
            assemble(rest.fma(F::LN_2[0], rest * F::LN_2[1]), n)
        },
    )
}

#[inline(always)]
pub(crate) fn exp_m1<F: Exact>(x: F) -> F {
    let past_overflow = LN_2 * (f64::from(F::MAX_EXPONENT) + 1.25);
    let (r, n) = reduce(clamp(x, -f64::from(F::DIGITS), past_overflow));
    let (small, half_scale) = (small_exp_m1(r), F::power_of_two(n.wrapping_sub(1)));
    let half = half_scale.fma(small, half_scale - F::of(0.5));
    if n == 0 {
        small.copysign(x)
    } else {
        half + half
    }
}

/// Returns `exp(x) / 2`, which is still finite where `exp(x)` just overflows.
#[inline(always)]
fn half_exp<F: Exact>(x: F) -> F {
    let (r, n) = reduce(clamp_exponent(x, LN_2));
    assemble(r, n.wrapping_sub(1))
}

#[inline(always)]
pub(crate) fn sinh<F: Exact>(x: F) -> F {
    let magnitude = if x.abs() < F::of(f64::from(F::DIGITS)) {
        let t = exp_m1(x.abs());
        F::of(0.5) * (t + t / (t + F::of(1.0)))
    } else {
        half_exp(x.abs())
    };
    magnitude.copysign(x)
}

#[inline(always)]
pub(crate) fn cosh<F: Exact>(x: F) -> F {
    let half = half_exp(x.abs());
    half + F::of(0.25) / half
}

#[inline(always)]
pub(crate) fn tanh<F: Exact>(x: F) -> F {
    let t = exp_m1(clamp(x.abs() * F::of(2.0), -1.0, f64::from(F::DIGITS)));
    (t / (t + F::of(2.0))).copysign(x)
}
