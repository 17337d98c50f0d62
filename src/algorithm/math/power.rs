//! Powers and roots.

use super::exponential::{exp_of_sum, exp2};
use super::logarithm::{log2, or_special};
use super::{polynomial, split};
use crate::backend::{Backend, Exact};

// `product` and `sum` work in double-word arithmetic: a number is a rounded float and its rounding error.

#[inline(always)]
fn product<F: Exact>([a, a_low]: [F; 2], [b, b_low]: [F; 2]) -> [F; 2] {
    let high = a * b;
    [high, a_low.fma(b, a.fma(b_low, a.fma(b, -high)))]
}

/// `a` must have the larger magnitude, or be 0.
#[inline(always)]
fn sum<F: Exact>([a, a_low]: [F; 2], [b, b_low]: [F; 2]) -> [F; 2] {
    let high = a + b;
    [high, (b - (high - a)) + (a_low + b_low)]
}

/// `ln x` as a double word. `powf` needs that, because it magnifies the logarithm's error up to a thousand times.
#[inline(always)]
fn precise_ln<F: Exact>(x: F) -> [F; 2] {
    let (zero, one) = (F::of(0.0), F::of(1.0));
    let (m, exponent) = split(x);
    // ln m = 2 atanh s, where s = (m - 1) / (m + 1).
    let (above, below) = (m - one, m + one);
    let inverse = one / below;
    let high = above * inverse;
    let rest = high.fma(-below, above) - high * (m - (below - one));
    let s = [high, rest * inverse];

    let square = product(s, s);
    let tail = square[0] * polynomial(square[0], F::ATANH);
    let series = product(square, sum(F::TWO_THIRDS, [tail, zero]));
    let small = product(s, sum([F::of(2.0), zero], series));
    sum(product([F::of(exponent.into()), zero], F::LN_2), small)
}

#[inline(always)]
pub(crate) fn powf<B: Backend, F: Exact>(x: F, y: F) -> F {
    let (zero, one) = (F::of(0.0), F::of(1.0));
    let [logarithm, low] = precise_ln(x.abs());
    let [high, low] = product([or_special(x.abs(), logarithm), low], [y, zero]);
    // Where the result overflows or underflows anyway, `low` may be large or NaN.
    let is_in_range = high.abs() < F::of(F::MAX_EXPONENT.into());
    let magnitude = exp_of_sum::<B, F>(high, Some(if is_in_range { low } else { zero }));

    let is_whole = |y: F| y.toward_zero() == y;
    let is_one = y == zero || x == one || x == -one && is_whole(y);
    let magnitude = if is_one { one } else { magnitude };
    if is_whole(y) && !is_whole(y * F::of(0.5)) {
        magnitude.copysign(x)
    } else if !is_whole(y) && x < zero && x.is_finite() {
        F::of(f64::NAN)
    } else {
        magnitude
    }
}

#[inline(always)]
pub(crate) fn powi<F: Exact>(mut x: F, n: i32) -> F {
    let (mut power, mut bits) = (F::of(1.0), n.unsigned_abs());
    while bits != 0 {
        if bits % 2 == 1 {
            power = power * x;
        }
        (x, bits) = (x * x, bits / 2);
    }
    if n < 0 { F::of(1.0) / power } else { power }
}

#[inline(always)]
pub(crate) fn rsqrt<B: Backend, F: Exact>(x: F) -> F {
    B::rsqrt(x, |x| F::of(1.0) / x.square_root())
}

#[inline(always)]
pub(crate) fn cbrt<B: Backend, F: Exact>(x: F) -> F {
    let (factor, exponent) = split(x.abs());
    let third = exponent / 3;
    let small = factor * F::power_of_two(exponent - 3 * third);
    let guess = exp2::<B, F>(log2::<B, F>(small) * F::of(1.0 / 3.0));
    // One step of Newton's method, with the residual computed in extra precision.
    let square = guess * guess;
    let excess = (guess.fma(guess, -square)).fma(guess, square.fma(guess, -small));
    let root = (guess - excess / (F::of(3.0) * square)) * F::power_of_two(third);
    match x.is_finite() && x != F::of(0.0) {
        true => root.copysign(x),
        false => x,
    }
}

#[inline(always)]
pub(crate) fn hypot<F: Exact>(x: F, y: F) -> F {
    let (larger, third) = (x.abs().max(y.abs()), F::MAX_EXPONENT / 3);
    // Scale both operands so that the square of the larger one is a normal number.
    let shift = if larger > F::power_of_two(third) {
        -2 * third
    } else if larger < F::power_of_two(-third) {
        2 * third + F::DIGITS / 2
    } else {
        0
    };
    let (x, y) = (x * F::power_of_two(shift), y * F::power_of_two(shift));
    match larger == F::of(f64::INFINITY) {
        true => larger,
        false => x.fma(x, y * y).square_root() * F::power_of_two(-shift),
    }
}
