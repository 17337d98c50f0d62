//! Reference results: std's for the special cases, and 128-bit floats for the rest.

use super::{Case, Format, two_to};
use dashu_float::{ConstCache, Context, FBig, round::mode::HalfEven};
use std::{ops::Range, sync::LazyLock};

type Big = FBig<HalfEven>;

const BITS: usize = 128;
/// Below this magnitude, two terms of a Taylor series are accurate to `BITS` bits.
const TINY: f64 = 1e-20;
/// `exp` of this is far outside both formats. Clamping to it keeps the big floats small.
const HUGE_LOG: f64 = 1500.0;

static LN_2: LazyLock<Big> = LazyLock::new(|| limited(big(2.0)).ln());
static LN_10: LazyLock<Big> = LazyLock::new(|| limited(big(10.0)).ln());

/// The exact result in ulps: `(whole_ulps + excess_ulps) * 2^ulp_exponent`.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub whole_ulps: f64,
    pub excess_ulps: f64,
    pub ulp_exponent: i32,
}

/// What std computes in `format`.
pub fn std_result(function: &str, format: Format, operands: [f64; 3]) -> f64 {
    macro_rules! call {
        ($operands:expr) => {
            call!($operands; sqrt cbrt floor ceil trunc round round_ties_even fract exp exp2 exp_m1
                ln log2 log10 ln_1p sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh;
                hypot div_euclid rem_euclid log powf atan2)
        };
        ($operands:expr; $($unary:ident)*; $($binary:ident)*) => {{
            let [x, y, z] = $operands;
            match function {
                $(stringify!($unary) => x.$unary(),)*
                $(stringify!($binary) => x.$binary(y),)*
                "rsqrt" => x.sqrt().recip(),
                "mul_add" => x.mul_add(y, z),
                _ => panic!("unknown function `{function}`"),
            }
        }};
    }
    match format {
        Format::F32 => call!(operands.map(|x| x as f32)).into(),
        Format::F64 => call!(operands),
    }
}

/// The first 128 bits after the point of `2^exponent * 2/pi`, for each exponent.
pub fn quarter_turn_fractions(exponents: Range<i32>) -> impl Iterator<Item = (i32, u128)> {
    let turns = big(2.0) / Big::pi(1200);
    exponents.map(move |exponent| {
        let fraction = (turns.clone() << exponent as isize).fract() << 128;
        let bits = fraction.trunc().to_int().value();
        (exponent, bits.try_into().unwrap())
    })
}

/// Converts `x` to unlimited precision, so that sums and products are exact.
fn big(x: f64) -> Big {
    unlimited(Big::try_from(x).unwrap())
}

fn unlimited(x: Big) -> Big {
    x.with_precision(0).value()
}

fn limited(x: Big) -> Big {
    x.with_precision(BITS).value()
}

fn approximate(x: &Big) -> f64 {
    x.to_f64().value()
}

/// Calls a function of `dashu_float::Context`. The operands must lie within its domain.
macro_rules! wide {
    ($model:ident.$function:ident($($x:expr),*)) => {
        Context::<HalfEven>::new(BITS).$function($($x.repr(),)* Some(&mut $model.constants)).unwrap().value()
    };
}

pub struct Model<'a> {
    function: &'a str,
    format: Format,
    constants: ConstCache,
}

impl<'a> Model<'a> {
    pub fn new(function: &'a str, format: Format) -> Self {
        Self {
            function,
            format,
            constants: ConstCache::new(),
        }
    }

    pub fn case(&mut self, operands: [f64; 3]) -> Case {
        let by_std = std_result(self.function, self.format, operands);
        let real = match (!by_std.is_nan()).then(|| self.real(operands)).flatten() {
            None if by_std.is_finite() && by_std != 0.0 => Some(big(by_std)),
            real => real,
        };
        // The sign of an exact zero is a matter of convention, so std's result is used.
        let located = real.filter(|it| *it != Big::ZERO).map(|it| self.locate(it));
        Case {
            operands,
            format: self.format,
            rounded: located.map_or(by_std, |it| it.0),
            place: located.map(|it| it.1),
        }
    }

    /// Returns `real` correctly rounded, and its exact place among the format's values.
    fn locate(&self, real: Big) -> (f64, Place) {
        let (precision, bottom, top) = self.format.limits();
        let sign = if real < Big::ZERO { -1.0 } else { 1.0 };
        let binade = real.repr().exponent() as i32 + real.repr().digits() as i32 - 1;
        let ulp_exponent = (binade.min(top) + 1 - precision).max(bottom);
        let ulps = unlimited(real) >> ulp_exponent as isize;
        let whole_ulps = approximate(&Big::from(ulps.to_int().value())).clamp(f64::MIN, f64::MAX);
        let excess_ulps = approximate(&(ulps - big(whole_ulps)));
        let rounded = self.format.round(whole_ulps * two_to(ulp_exponent));
        let place = Place {
            whole_ulps,
            excess_ulps,
            ulp_exponent,
        };
        (rounded.copysign(sign), place)
    }

    /// The 128-bit result for operands within the function's domain, or `None` where std's result is exact.
    fn real(&mut self, operands: [f64; 3]) -> Option<Big> {
        let [x, y, z] = operands;
        let tiny = x.abs() < TINY;
        Some(match self.function {
            "floor" | "ceil" | "trunc" | "round" | "round_ties_even" => return None,
            "fract" | "div_euclid" | "rem_euclid" => return None,
            "atan" => self.atan2(x, 1.0),
            "atan2" => self.atan2(x, y),
            _ if !operands.iter().all(|x| x.is_finite()) => return None,
            "mul_add" => big(x) * big(y) + big(z),
            "hypot" => limited(big(x).sqr() + big(y).sqr()).sqrt(),
            "acos" => wide!(self.acos(big(if x.abs() < TINY * TINY { 0.0 } else { x }))),
            _ if x == 0.0 => return None,
            "sqrt" => limited(big(x)).sqrt(),
            "rsqrt" => big(1.0) / limited(big(x)).sqrt(),
            "cbrt" => limited(big(x)).nth_root(3),
            "exp" => self.exp(big(x)),
            "exp2" => self.power(LN_2.clone(), x),
            "powf" => {
                let log = wide!(self.ln(big(x.abs())));
                let power = self.power(log, y);
                let is_negative = x < 0.0 && y % 2.0 != 0.0;
                if is_negative { -power } else { power }
            }
            "log" if y == 0.0 || y == 1.0 => return None,
            "log" => wide!(self.ln(big(x))) / wide!(self.ln(big(y))),
            "log2" => wide!(self.ln(big(x))) / &*LN_2,
            "log10" => wide!(self.ln(big(x))) / &*LN_10,
            "ln" => wide!(self.ln(big(x))),
            "exp_m1" if tiny => big(x) + (big(x).sqr() >> 1),
            "ln_1p" if tiny => big(x) - (big(x).sqr() >> 1),
            "cos" | "cosh" if tiny => big(1.0),
            _ if tiny => big(x),
            "exp_m1" => wide!(self.exp_m1(big(x.clamp(-100.0, HUGE_LOG)))),
            "ln_1p" if x == -1.0 => return None,
            "ln_1p" => wide!(self.ln_1p(big(x))),
            "sin" => wide!(self.sin(big(x))),
            "cos" => wide!(self.cos(big(x))),
            "tan" => wide!(self.tan(big(x))),
            "asin" => wide!(self.asin(big(x))),
            "sinh" => wide!(self.sinh(big(x.clamp(-HUGE_LOG, HUGE_LOG)))),
            "cosh" => wide!(self.cosh(big(x.clamp(-HUGE_LOG, HUGE_LOG)))),
            "tanh" => wide!(self.tanh(big(x.clamp(-50.0, 50.0)))),
            "asinh" => wide!(self.asinh(big(x))),
            "acosh" => wide!(self.acosh(big(x))),
            "atanh" if x.abs() == 1.0 => return None,
            "atanh" => wide!(self.atanh(big(x))),
            function => unreachable!("no model of `{function}`"),
        })
    }

    fn exp(&mut self, x: Big) -> Big {
        match approximate(&x) {
            near if near.abs() < TINY => big(1.0) + x,
            near if near.abs() > HUGE_LOG => wide!(self.exp(big(HUGE_LOG.copysign(near)))),
            _ => wide!(self.exp(x)),
        }
    }

    fn power(&mut self, log_base: Big, exponent: f64) -> Big {
        // Dropping the uncertain bits restores exact results and exact ties.
        let power = self.exp(log_base * big(exponent));
        power.with_precision(BITS - 16).value()
    }

    fn atan2(&mut self, y: f64, x: f64) -> Big {
        let context = Context::<HalfEven>::new(BITS);
        let pi = context.pi(Some(&mut self.constants)).value();
        let (low, high) = (x.abs().min(y.abs()), x.abs().max(y.abs()));
        let mut angle = if low.is_infinite() {
            pi.clone() >> 2
        } else if low == 0.0 || high.is_infinite() {
            Big::ZERO
        } else {
            let ratio = limited(big(low)) / big(high);
            if low / high < TINY {
                // The second term breaks ties between denormals.
                unlimited(ratio.clone()) - unlimited(ratio.cubic() / big(3.0))
            } else {
                wide!(self.atan(ratio))
            }
        };
        if y.abs() > x.abs() {
            angle = (pi.clone() >> 1) - angle;
        }
        if x.is_sign_negative() {
            angle = pi - angle;
        }
        if y.is_sign_negative() { -angle } else { angle }
    }
}
