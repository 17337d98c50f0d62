//! Operands on which implementations tend to fail.

use super::{Format, exact::quarter_turn_fractions, two_to};
use std::f64::consts::{E, FRAC_1_SQRT_2, FRAC_PI_2, FRAC_PI_4, LN_2, SQRT_2};

pub fn generate(function: &str, format: Format, seed: u64, random: usize) -> Vec<[f64; 3]> {
    let rng = fastrand::Rng::with_seed(0);
    let mut source = Source { format, rng };
    let mut all = source.edges(function);
    let listed = all.len();
    // Some families of hard cases are too large to list, so a sample with a fixed seed represents them.
    let sample = if arity(function) == 1 { 60 } else { 300 };
    all.extend((0..sample).map(|_| source.hard(function)));
    source.rng.seed(seed);
    all.extend((0..random).map(|index| match index % 6 {
        0 => [(); 3].map(|()| source.any_bits()),
        1 => [(); 3].map(|()| source.uniform_in_range(function)),
        2 => [(); 3].map(|()| source.log_uniform(-30, 30)),
        _ => source.hard(function),
    }));
    let is_logarithm = matches!(function, "ln" | "log2" | "log10" | "log");
    let positive_domain = is_logarithm || matches!(function, "sqrt" | "rsqrt" | "acosh");
    for (index, operands) in all.iter_mut().enumerate() {
        // Most negative operands would only repeat the same NaN.
        if positive_domain && index >= listed && index % 11 != 0 {
            *operands = operands.map(f64::abs);
        }
        *operands = operands.map(|x| format.round(x));
        operands[arity(function)..].fill(0.0);
    }
    all
}

fn arity(function: &str) -> usize {
    match function {
        "mul_add" => 3,
        "hypot" | "div_euclid" | "rem_euclid" | "log" | "powf" | "atan2" => 2,
        _ => 1,
    }
}

fn both_signs(values: &[f64]) -> Vec<f64> {
    values.iter().flat_map(|&x| [x, -x]).collect()
}

/// Each pair of `specials`, with each of `thirds` for the third operand.
fn every_pair(specials: &[f64], thirds: &[f64]) -> Vec<[f64; 3]> {
    let with = |x, y| thirds.iter().map(move |&z| [x, y, z]);
    let pairs = |&x| specials.iter().flat_map(move |&y| with(x, y));
    specials.iter().flat_map(pairs).collect()
}

/// For each exponent, the number nearest to a multiple of pi/2. Its significand is the last
/// denominator that fits in the continued fraction of `2^exponent * 2/pi`.
fn worst_reductions(format: Format) -> impl Iterator<Item = f64> {
    let (precision, _, top) = format.limits();
    quarter_turn_fractions(1 - precision..top + 2 - precision).map(move |(exponent, fraction)| {
        let (mut a, mut b, mut previous, mut denominator) = (u128::MAX, fraction, 0, 1);
        while (a / b) * denominator + previous < 1 << precision {
            (previous, denominator) = (denominator, (a / b) * denominator + previous);
            (a, b) = (b, a % b);
        }
        denominator as f64 * two_to(exponent) * if exponent % 2 == 0 { 1.0 } else { -1.0 }
    })
}

struct Source {
    format: Format,
    rng: fastrand::Rng,
}

impl Source {
    /// The base-2 logarithms at which results overflow, become denormal, and underflow to zero.
    fn thresholds(&self) -> [f64; 5] {
        let (precision, bottom, top) = self.format.limits();
        [top + 1, top, bottom + precision - 1, bottom, bottom - 1].map(f64::from)
    }

    fn edges(&self, function: &str) -> Vec<[f64; 3]> {
        let format = self.format;
        let (precision, bottom, top) = format.limits();
        let (least, normal) = (two_to(bottom), two_to(bottom + precision - 1));
        let (max, integral) = (format.step(f64::INFINITY, -1), two_to(precision));
        let (below_one, above_one) = (format.step(1.0, -1), format.step(1.0, 1));
        let (infinity, nan) = (f64::INFINITY, f64::NAN);
        let mut specials = both_signs(&[0.0, least, 1.0, max, infinity]);
        specials.push(nan);
        if arity(function) == 3 {
            let addends = [0.0, -0.0, least, -1.0, -max, infinity, -infinity, nan];
            return every_pair(&specials, &addends);
        }
        let more = [3.0 * least, normal, 0.5, below_one, above_one, 2.0, 3.0];
        specials.extend(both_signs(&more));
        specials.extend(both_signs(&[2.5, 10.0, integral - 1.0, integral]));
        if arity(function) == 2 {
            return every_pair(&specials, &[0.0]);
        }

        // Exponents at which implementations cut a series short, or where squares and sums overflow or lose all
        // precision.
        let half = precision / 2;
        let mut centres = vec![normal, normal.sqrt(), least.sqrt()];
        centres.extend([-precision - 1, -precision, -half - 1, -half, -1].map(two_to));
        centres.extend([0, 1, half, half + 2, top / 2 + 1, top].map(two_to));
        match function {
            "floor" | "ceil" | "trunc" | "round" | "round_ties_even" | "fract" => {
                centres.extend([1.5, 2.5, 3.5]);
                centres.extend([31, 32, 63, 64].map(two_to));
                centres.extend((2..=precision).flat_map(|e| [two_to(e) - 0.5, two_to(e) + 0.5]));
            }
            "exp" | "exp2" | "exp_m1" | "sinh" | "cosh" | "tanh" => {
                let unit = if function == "exp2" { 1.0 } else { LN_2 };
                let mut logs = self.thresholds().to_vec();
                // Where `exp_m1` and `tanh` saturate.
                logs.extend([precision, precision + 1, precision + 2].map(f64::from));
                logs.extend([0.5, 1.0, 1.5, 3.0, f64::from(top + 2)]);
                centres.extend(logs.iter().flat_map(|log| [log * unit, log * unit / 2.0]));
                centres.extend([two_to(31), two_to(32), two_to(63)].map(|x| x * unit));
            }
            "sin" | "cos" | "tan" => centres.extend((1..=8).map(|k| f64::from(k) * FRAC_PI_4)),
            "log10" => centres.extend((1..=23).map(|k| 10f64.powi(k))),
            "sqrt" | "rsqrt" | "cbrt" => centres.extend([4.0, 8.0, 9.0, 27.0, 0.125, 0.25]),
            _ => {
                centres.extend([E, SQRT_2, FRAC_1_SQRT_2, SQRT_2 - 1.0]);
                centres.extend([1.0 - FRAC_1_SQRT_2, SQRT_2 + 1.0, 0.75, 1.5]);
            }
        }
        let around = |x| (-2..=2).map(move |ulps| format.step(x, ulps));
        specials.extend(both_signs(&centres).into_iter().flat_map(around));
        if matches!(function, "sin" | "cos" | "tan") {
            specials.extend(worst_reductions(format));
            specials.push(1e22);
        }
        specials.into_iter().map(|x| [x, 0.0, 0.0]).collect()
    }

    fn hard(&mut self, function: &str) -> [f64; 3] {
        let (precision, bottom, top) = self.format.limits();
        let any = self.log_uniform(bottom, top);
        let moderate = self.log_uniform(-8, 8);
        let small = self.log_uniform(-precision - 2, -1);
        let near_one = self.format.round(1.0 + small);
        let integer = self.log_uniform(0, precision).trunc();
        let half_integer = moderate.round() / 2.0;
        let short = self.log_uniform(0, precision / 2).trunc();
        let denormal = self.log_uniform(bottom, bottom + precision);
        let huge = self.log_uniform(top - 2, top);
        let threshold = self.pick(self.thresholds()) + self.log_uniform(-precision, 2);
        let binade = self.rng.i32(bottom..=top);
        let inner_log = f64::from(binade) + self.rng.f64();
        let sign = self.pick([1.0, -1.0]);
        let (power_of_two, above_one) = (two_to(binade), 1.0 + small.abs());
        let x = match function {
            "sqrt" | "rsqrt" => {
                let tie = 1.0 + (2.0 * short.abs() + 1.0) * two_to(-precision);
                self.pick([short * short, tie * tie, power_of_two, denormal, near_one])
            }
            "cbrt" => self.pick([short.powi(3), power_of_two, denormal, huge]),
            "exp2" => self.pick([threshold, inner_log, f64::from(binade) / 2.0, small]),
            "exp" | "exp_m1" => LN_2 * self.pick([threshold, inner_log, half_integer, small]),
            "sinh" | "cosh" => {
                sign * LN_2 * self.pick([threshold + 1.0, inner_log, moderate, small])
            }
            "ln" | "log2" | "log10" => {
                let below_two = 1.0 + moderate.fract();
                self.pick([near_one, near_one, power_of_two, denormal, below_two])
            }
            "ln_1p" => self.pick([small, small.abs() - 1.0, any.abs(), moderate.abs()]),
            "sin" | "cos" | "tan" => {
                FRAC_PI_2 * self.pick([integer, short, integer + 0.5, short + small])
            }
            "asin" | "acos" | "atanh" => {
                sign * self.pick([1.0 - small.abs(), 0.5 + small / 2.0, small])
            }
            "acosh" => self.pick([above_one, 1.0 + moderate.abs(), any.abs() + 1.0, huge]),
            "atan" | "asinh" | "tanh" => self.pick([sign * near_one, small, moderate, 1.0 / small]),
            "hypot" | "atan2" => {
                let x = self.pick([any, moderate, denormal, huge]);
                let [close, smaller, scaled] = [near_one, small, moderate].map(|it| x * it);
                let y = self.pick([close, smaller, scaled, denormal, huge, moderate]);
                return self.pick([[x, sign * y, 0.0], [sign * y, x, 0.0]]);
            }
            "div_euclid" | "rem_euclid" => {
                let y = self.pick([any, moderate, denormal, short]);
                let x = self.pick([y * integer, y * short, y * small, huge]);
                return [self.nudge(x), y, 0.0];
            }
            "log" => {
                let base = self.pick([near_one, any.abs(), short.abs() + 1.0, 2.0, 10.0]);
                let power = base.powi(moderate as i32 / 8);
                let near_one = 1.0 + self.log_uniform(-precision, -1);
                let x = self.pick([power, near_one, huge, denormal]);
                return [x.abs(), base, 0.0];
            }
            "powf" => {
                let near_root = SQRT_2 + small / 4.0;
                let x = self.pick([near_one, near_one, any, moderate, near_root, short]);
                let x = self.format.round(x).abs();
                let y = self.pick([threshold, inner_log]) / x.log2();
                let other = self.pick([half_integer, integer, any, small]);
                let [x, y] = self.pick([[x, y], [x, y], [-x, y.round()], [sign * x, other]]);
                return [x, y, 0.0];
            }
            "mul_add" => {
                // The product of two half-width factors is often a tie, which a tiny addend breaks.
                let odd = 2.0 * self.log_uniform(precision / 2 - 1, precision / 2).trunc() + 1.0;
                let x = self.pick([any, moderate, near_one, huge, denormal]);
                let y = self.format.round(threshold.exp2().min(f64::MAX) / x);
                let y = self.pick([y, moderate, near_one]);
                let z = [self.nudge(-x * y), -x * y, x * y * small, denormal, -huge];
                let unrelated = [x, y, self.pick(z)];
                let addend = self.pick([denormal, small, 0.0]);
                let tie = [odd, odd + 2.0 * moderate.round(), addend];
                return self.pick([unrelated, unrelated, tie]);
            }
            _ => self.pick([integer, integer + 0.5, short + 0.5, small]),
        };
        [self.nudge(x), 0.0, 0.0]
    }

    fn uniform_in_range(&mut self, function: &str) -> f64 {
        let overflow = self.thresholds()[0];
        let (low, high) = match function {
            "exp2" => (self.thresholds()[4], overflow),
            "exp" | "sinh" | "cosh" => (-overflow * LN_2, overflow * LN_2),
            "asin" | "acos" | "atanh" => (-1.0, 1.0),
            "sqrt" | "rsqrt" | "ln" | "log2" | "log10" | "log" => (0.0, 4.0),
            "ln_1p" => (-1.0, 2.0),
            "acosh" => (1.0, 4.0),
            "powf" => (0.0, 20.0),
            _ => self.pick([(-2.0, 2.0), (-40.0, 40.0)]),
        };
        low + (high - low) * self.rng.f64()
    }

    /// A float with random bits. NaNs are made quiet, since C's Annex F does not specify signalling ones.
    fn any_bits(&mut self) -> f64 {
        let x = match self.format {
            Format::F32 => f32::from_bits(self.rng.u32(..)).into(),
            Format::F64 => f64::from_bits(self.rng.u64(..)),
        };
        if x.is_nan() { f64::NAN.copysign(x) } else { x }
    }

    /// A float of either sign, with a random exponent from `low` to `high`.
    fn log_uniform(&mut self, low: i32, high: i32) -> f64 {
        let x = (1.0 + self.rng.f64()) * two_to(self.rng.i32(low..=high));
        self.format.round(x) * self.pick([1.0, -1.0])
    }

    fn nudge(&mut self, x: f64) -> f64 {
        self.format.step(x, self.pick([-2, -1, 0, 0, 0, 1, 2]))
    }

    fn pick<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.rng.u32(..N as u32) as usize]
    }
}
