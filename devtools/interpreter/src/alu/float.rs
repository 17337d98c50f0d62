//! Floating-point instructions, which scalar and vector mnemonics share.

use std::num::FpCategory;

use super::function::{Function, Mode, Value, op};

pub trait Float: Value + num_traits::Float + Into<f64> {
    const FRACTION_BITS: i32;
    const BIAS: i32;
    /// The power of two by which a division's operands are moved away from the ends of the range.
    const DIVISION_SCALE: i32;
    /// The difference of exponents at which a quotient counts as close to overflow.
    const DIVISION_LIMIT: i32;
    fn round_from(value: f64) -> Self;
}

impl Float for f32 {
    const FRACTION_BITS: i32 = 23;
    const BIAS: i32 = 127;
    const DIVISION_SCALE: i32 = 64;
    const DIVISION_LIMIT: i32 = 96;
    fn round_from(value: f64) -> Self {
        value as f32
    }
}

impl Float for f64 {
    const FRACTION_BITS: i32 = 52;
    const BIAS: i32 = 1023;
    const DIVISION_SCALE: i32 = 128;
    const DIVISION_LIMIT: i32 = 768;
    fn round_from(value: f64) -> Self {
        value
    }
}

/// `name` is a mnemonic without its `s_` or `v_`.
pub fn lookup(name: &str) -> Option<Function> {
    specific(name).or_else(|| match name.rsplit_once('_')? {
        (operation, "f32") => generic::<f32>(operation),
        (operation, "f64") => generic::<f64>(operation),
        _ => None,
    })
}

fn specific(name: &str) -> Option<Function> {
    Some(match name {
        "cvt_f32_u32" => op(|a: u32| a as f32),
        "cvt_f32_i32" => op(|a: i32| a as f32),
        "cvt_f32_f64" => op(|a: f64| a as f32),
        "cvt_f64_u32" => op(|a: u32| f64::from(a)),
        "cvt_f64_i32" => op(|a: i32| f64::from(a)),
        "cvt_f64_f32" => op(|a: f32| f64::from(a)),
        "cvt_u32_f32" => op(|a: f32| a as u32),
        "cvt_i32_f32" => op(|a: f32| a as i32),
        "cvt_pk_u16_f32" => op(|a: f32, b: f32| u32::from(a as u16) | u32::from(b as u16) << 16),
        "cvt_u32_f64" => op(|a: f64| a as u32),
        "cvt_i32_f64" => op(|a: f64| a as i32),
        "cvt_flr_i32_f32" | "cvt_floor_i32_f32" => op(|a: f32| a.floor() as i32),
        "cvt_f32_ubyte0" => byte_to_float(0),
        "cvt_f32_ubyte1" => byte_to_float(1),
        "cvt_f32_ubyte2" => byte_to_float(2),
        "cvt_f32_ubyte3" => byte_to_float(3),
        "mad_f32" | "mac_f32" | "madak_f32" | "madmk_f32" => {
            op(|a: f32, b: f32, c: f32| flush(flush(flush(a) * flush(b)) + flush(c)))
        }
        "rcp_f32" | "rcp_iflag_f32" => approximation(f64::recip),
        "sqrt_f32" => approximation(f64::sqrt),
        "rsq_f32" => approximation(|a| a.sqrt().recip()),
        "exp_f32" => approximation(libm::exp2),
        "log_f32" => approximation(libm::log2),
        "rcp_f64" => op(f64::recip),
        "sqrt_f64" => op(f64::sqrt),
        "rsq_f64" => op(|a: f64| a.sqrt().recip()),
        _ => return None,
    })
}

fn generic<F: Float>(operation: &str) -> Option<Function> {
    let (min, max) = (by_mode(min_number::<F>), by_mode(max_number::<F>));
    Some(match operation {
        "add" => op(|a: F, b: F| a + b),
        "sub" => op(|a: F, b: F| a - b),
        "subrev" => op(|a: F, b: F| b - a),
        "mul" => op(|a: F, b: F| a * b),
        "fma" | "fmac" | "fmaak" | "fmamk" => op(F::mul_add),
        "floor" => op(F::floor),
        "ceil" => op(F::ceil),
        "trunc" => op(F::trunc),
        "rndne" => op(|a: F| F::round_from(f64::round_ties_even(a.into()))),
        "fract" => op(|a: F| minimum(a - a.floor(), F::from_bits(F::one().to_bits() - 1))),
        "ldexp" => op(ldexp::<F>),
        "frexp_mant" => op(|a: F| F::round_from(libm::frexp(a.into()).0)),
        "frexp_exp_i32" => op(|a: F| libm::frexp(a.into()).1),
        "div_scale" => op(divide_scale::<F>),
        "div_fmas" => op(divide_fma::<F>),
        "div_fixup" => op(divide_fixup::<F>),
        "min" => op(min),
        "max" => op(max),
        "min3" => op(move |a: F, b: F, c: F, mode: Mode| min(min(a, b, mode), c, mode)),
        "max3" => op(move |a: F, b: F, c: F, mode: Mode| max(max(a, b, mode), c, mode)),
        "minmax" => op(move |a: F, b: F, c: F, mode: Mode| max(min(a, b, mode), c, mode)),
        "maxmin" => op(move |a: F, b: F, c: F, mode: Mode| min(max(a, b, mode), c, mode)),
        "med3" => op(move |a: F, b: F, c: F, mode: Mode| {
            median(a, b, c).unwrap_or_else(|| min(min(a, b, mode), c, mode))
        }),
        "min_num" => op(min_number::<F>),
        "max_num" => op(max_number::<F>),
        "min3_num" => chain::<F>(min_number, min_number),
        "max3_num" => chain::<F>(max_number, max_number),
        "minmax_num" => chain::<F>(min_number, max_number),
        "maxmin_num" => chain::<F>(max_number, min_number),
        "med3_num" => op(|a: F, b: F, c: F| {
            median(a, b, c).unwrap_or_else(|| min_number(min_number(a, b), c))
        }),
        "minimum" => op(minimum::<F>),
        "maximum" => op(maximum::<F>),
        "minimum3" => chain::<F>(minimum, minimum),
        "maximum3" => chain::<F>(maximum, maximum),
        "minimummaximum" => chain::<F>(minimum, maximum),
        "maximumminimum" => chain::<F>(maximum, minimum),
        _ => return None,
    })
}

fn byte_to_float(byte: usize) -> Function {
    op(move |a: u32| f32::from(a.to_le_bytes()[byte]))
}

/// The `f32` approximations flush denormals whatever the mode says.
fn approximation(function: fn(f64) -> f64) -> Function {
    op(move |a: f32| flush(function(flush(a).into()) as f32))
}

fn chain<F: Float>(first: fn(F, F) -> F, second: fn(F, F) -> F) -> Function {
    op(move |a: F, b: F, c: F| second(first(a, b), c))
}

pub fn flush<F: Float>(value: F) -> F {
    if value.is_subnormal() {
        F::zero().copysign(value)
    } else {
        value
    }
}

fn quiet<F: Float>(nan: F) -> F {
    F::from_bits(nan.to_bits() | 1 << (F::FRACTION_BITS - 1))
}

fn is_signalling<F: Float>(value: F) -> bool {
    value.is_nan() && quiet(value).to_bits() != value.to_bits()
}

/// The bit of a class mask that stands for `value`.
pub fn class<F: Float>(value: F) -> u32 {
    let from_zero = match value.classify() {
        FpCategory::Nan => return u32::from(!is_signalling(value)),
        FpCategory::Zero => 0,
        FpCategory::Subnormal => 1,
        FpCategory::Normal => 2,
        FpCategory::Infinite => 3,
    };
    if value.is_sign_negative() {
        5 - from_zero
    } else {
        6 + from_zero
    }
}

/// Like `<`, but -0 is below +0.
fn below<F: Float>(a: F, b: F) -> bool {
    a < b || a == b && a.is_sign_negative()
}

fn number<F: Float>(a: F, b: F, prefer_a: bool) -> F {
    match (a.is_nan(), b.is_nan()) {
        (true, true) => quiet(a),
        (false, true) => a,
        (false, false) if prefer_a => a,
        _ => b,
    }
}

pub fn min_number<F: Float>(a: F, b: F) -> F {
    number(a, b, below(a, b))
}

pub fn max_number<F: Float>(a: F, b: F) -> F {
    number(a, b, below(b, a))
}

fn minimum<F: Float>(a: F, b: F) -> F {
    first_nan(a, b).unwrap_or(min_number(a, b))
}

fn maximum<F: Float>(a: F, b: F) -> F {
    first_nan(a, b).unwrap_or(max_number(a, b))
}

/// The first operand that is a NaN, made quiet.
fn first_nan<F: Float>(a: F, b: F) -> Option<F> {
    [a, b].into_iter().find(|x| x.is_nan()).map(quiet)
}

/// Before gfx12, `min` and `max` in IEEE mode return NaN if either operand is a signalling NaN.
fn by_mode<F: Float>(choose: fn(F, F) -> F) -> impl Fn(F, F, Mode) -> F + Copy {
    move |a, b, mode| {
        let signals = |x: &F| mode.ieee() && is_signalling(*x);
        [a, b].into_iter().find(signals).map_or(choose(a, b), quiet)
    }
}

fn median<F: Float>(a: F, b: F, c: F) -> Option<F> {
    let ordered = !(a.is_nan() || b.is_nan() || c.is_nan());
    ordered.then(|| max_number(min_number(a, b), min_number(max_number(a, b), c)))
}

fn ldexp<F: Float>(value: F, exponent: i32) -> F {
    F::round_from(libm::ldexp(value.into(), exponent))
}

fn biased_exponent<F: Float>(value: F) -> i32 {
    (value.abs().to_bits() >> F::FRACTION_BITS) as i32
}

/// `v_div_scale`: scales `value`, which is the denominator or the numerator, so that Newton's iteration meets no
/// denormals. The flag says that only one of the two is scaled, which `divide_fma` has to undo.
fn divide_scale<F: Float>(value: F, denominator: F, numerator: F) -> (F, bool) {
    let [up, down] = [1, -1].map(|sign| ldexp(value, sign * F::DIVISION_SCALE));
    let only = |operand: F, scaled: F| (if value == operand { scaled } else { value }, true);
    let tiny_reciprocal = denominator.recip().is_subnormal();
    let tiny_quotient = (numerator / denominator).abs() < F::min_positive_value();
    if numerator.is_zero() || denominator.is_zero() {
        (F::nan(), false)
    } else if biased_exponent(numerator) - biased_exponent(denominator) >= F::DIVISION_LIMIT {
        only(denominator, up)
    } else if denominator.is_subnormal() {
        (up, false)
    } else if tiny_reciprocal && tiny_quotient {
        only(denominator, down)
    } else if tiny_reciprocal {
        (down, false)
    } else if tiny_quotient {
        only(numerator, up)
    } else if biased_exponent(numerator) <= F::FRACTION_BITS + 1 {
        (up, false)
    } else {
        (value, false)
    }
}

fn divide_fma<F: Float>(a: F, b: F, quotient: F, scaled: bool) -> F {
    let sum = a.mul_add(b, quotient);
    if !scaled {
        return sum;
    }
    if biased_exponent(quotient) > F::BIAS {
        return ldexp(sum, F::DIVISION_SCALE);
    }
    // The hardware rounds once. Rounding twice differs only if the first rounding made a tie.
    let result = ldexp(sum, -F::DIVISION_SCALE);
    let dropped = sum - ldexp(result, F::DIVISION_SCALE);
    let tie = dropped.abs() == ldexp(F::from_bits(1), F::DIVISION_SCALE - 1);
    let error = a.mul_add(b, quotient - sum);
    if tie && !error.is_zero() && error.signum() == dropped.signum() {
        ldexp(sum + dropped, -F::DIVISION_SCALE)
    } else {
        result
    }
}

fn divide_fixup<F: Float>(quotient: F, denominator: F, numerator: F) -> F {
    if let Some(nan) = first_nan(numerator, denominator) {
        return nan;
    }
    let vanishes = denominator.is_infinite() || numerator.is_zero();
    let diverges = denominator.is_zero() || numerator.is_infinite();
    let underflows =
        biased_exponent(denominator) - biased_exponent(numerator) > F::BIAS + F::FRACTION_BITS;
    let magnitude = match (vanishes, diverges) {
        (true, true) => return -F::nan(),
        (_, false) if vanishes || underflows => F::zero(),
        // An overflow during the iteration leaves a NaN.
        _ if diverges || quotient.is_nan() => F::infinity(),
        _ => quotient.abs(),
    };
    magnitude * numerator.signum() * denominator.signum()
}
