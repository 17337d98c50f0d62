//! Every method of `Float`, and the conversions of `half`.

use core::sync::atomic::Ordering::Relaxed;

use gpuintrin::{Buffer, grid, kernel, math::Float};
use half::{bf16, f16};

macro_rules! functions {
    (|$operands:pat_param| $($name:ident $arguments:tt),* $(,)?) => {
        pub const FUNCTIONS: &[&str] = &[$(stringify!($name)),*];

        #[inline(never)]
        pub fn evaluate<F: Float>(function: u32, $operands: [F; 3]) -> F {
            let mut numbers = 0..;
            $(if numbers.next() == Some(function) {
                return F::$name $arguments;
            })*
            unreachable!()
        }
    };
}
functions! {
    |[x, y, z]|
    floor(x), ceil(x), trunc(x), fract(x), round(x), round_ties_even(x), div_euclid(x, y), rem_euclid(x, y),
    mul_add(x, y, z), sqrt(x), rsqrt(x), cbrt(x), hypot(x, y), powf(x, y),
    exp(x), exp2(x), exp_m1(x), ln(x), log2(x), log10(x), log(x, y), ln_1p(x),
    sin(x), cos(x), tan(x), asin(x), acos(x), atan(x), atan2(x, y),
    sinh(x), cosh(x), tanh(x), asinh(x), acosh(x), atanh(x),
}

/// The error of `got` in ulps of an `f32`.
fn error(got: f32, exact: f64) -> f32 {
    if got.to_bits() == (exact as f32).to_bits() || got.is_nan() && exact.is_nan() {
        return 0.0;
    }
    let past_greatest = f64::from_bits((1023 + 128) << 52);
    let [got, exact] = [got.into(), exact].map(|it| it.clamp(-past_greatest, past_greatest));
    let exponent = (exact.abs().to_bits() >> 52).clamp(1023 - 126, 1023 + 127);
    ((got - exact) / f64::from_bits((exponent - 23) << 52)).abs() as f32
}

kernel! {
    /// Compares a function in `f32` with the same in `f64`, at every `stride`th `f32`. `worst` gets the greatest error
    /// in its high word, and the argument that caused it in its low word.
    pub fn every_f32(function: u32, stride: u64, worst: Buffer<u64>) {
        let step = u64::from(grid::num_blocks().x * grid::num_threads().x) * stride;
        let mut own = 0;
        for bits in (grid::global_id().x * stride..1 << 32).step_by(step as usize) {
            // A second operand lies between 2⁻⁸ and 2⁸, and has either sign.
            let other = ((bits as u32).wrapping_mul(0x9E37_79B9) & 0x87FF_FFFF) + (119 << 23);
            let case = [bits as u32, other, 0].map(f32::from_bits);
            let error = error(evaluate(function, case), evaluate(function, case.map(f64::from)));
            own = own.max(u64::from(error.to_bits()) << 32 | bits);
        }
        worst.atomic(0).fetch_max(own, Relaxed);
    }

    pub fn math_f32(function: u32, cases: &[[f32; 3]], results: Buffer<f32>) {
        let index = grid::global_id().x as usize;
        if let Some(&case) = cases.get(index) {
            results.write(index, evaluate(function, case));
        }
    }

    pub fn math_f64(function: u32, cases: &[[f64; 3]], results: Buffer<f64>) {
        let index = grid::global_id().x as usize;
        if let Some(&case) = cases.get(index) {
            results.write(index, evaluate(function, case));
        }
    }

    /// Tests `powi` and `sin_cos`, whose signatures do not fit [`evaluate`].
    pub fn powers_and_pairs(values: &[f64], results: Buffer<[u64; 3]>) {
        let index = grid::global_id().x as usize;
        let (x, n) = (values[index], index as i32 % 41 - 20);
        let is_pair = Float::sin_cos(x) == (Float::sin(x), Float::cos(x));
        let powers = (Float::powi(x, n), Float::powi(x as f32, n));
        results.write(index, [powers.0.to_bits(), powers.1.to_bits().into(), is_pair.into()]);
    }

    /// Converts each word from `f32` to both 16-bit formats, and its upper half from both formats to `f32`.
    pub fn conversions(words: &[u32], results: Buffer<[u32; 4]>) {
        let index = grid::global_id().x as usize;
        let (wide, narrow) = (f32::from_bits(words[index]), (words[index] >> 16) as u16);
        // A NaN's payload differs between devices, so every NaN is reported as all ones.
        let narrowed = [f16::from_f32(wide).to_bits(), bf16::from_f32(wide).to_bits()];
        let are_nan = [f16::from_bits(narrowed[0]).is_nan(), bf16::from_bits(narrowed[1]).is_nan()];
        let [a, b] = [0, 1].map(|i| if are_nan[i] { u32::MAX } else { narrowed[i].into() });
        let widened = [f16::from_bits(narrow).to_f32(), bf16::from_bits(narrow).to_f32()];
        let [c, d] = widened.map(|it| if it.is_nan() { u32::MAX } else { it.to_bits() });
        results.write(index, [a, b, c, d]);
    }
}
