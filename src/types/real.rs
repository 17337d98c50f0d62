//! What the elementary functions need to know of a float format.

use core::ops::{Add, Div, Mul, Neg, Rem, Sub};

/// Polynomials are minimax fits, lowest power first. A constant in several parts is their sum.
pub(crate) trait Real:
    'static
    + Copy
    + PartialOrd
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
{
    /// The number of bits in the significand.
    const DIGITS: i32;
    /// The exponent of the greatest finite power of two.
    const MAX_EXPONENT: i32;

    /// `(exp(r) - 1 - r) / r²`, up to half of ln 2.
    const EXP: &[Self];
    /// `(ln(1 + f) - f + f²/2) / f³`, for `1 + f` from √½ to √2.
    const LN: &[Self];
    /// `(2 atanh(s) - 2s - 2s³/3) / s⁵` in `s²`, for `s = f / (2 + f)`.
    const ATANH: &[Self];
    /// `(sin(r) - r) / r³` in `r²`, up to 0.8.
    const SIN: &[Self];
    /// `(cos(r) - 1 + r²/2) / r⁴` in `r²`, up to 0.8.
    const COS: &[Self];
    /// `(atan(z) - z) / z³` in `z²`, up to 1.
    const ATAN: &[Self];

    const LN_2: [Self; 2];
    const LOG2_E: [Self; 2];
    const LOG10_E: [Self; 2];
    const LOG10_2: [Self; 2];
    const TWO_THIRDS: [Self; 2];
    const HALF_PI: [Self; 3];

    fn of(value: f64) -> Self;
    fn wide(self) -> f64;
    fn abs(self) -> Self;
    fn copysign(self, sign: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn is_nan(self) -> bool;
    fn is_finite(self) -> bool;
    fn is_sign_negative(self) -> bool;
    fn low_bits(self) -> i32;
    /// The result is undefined unless that power is a normal number.
    fn power_of_two(exponent: i32) -> Self;
    /// A positive normal number as a factor from √½ to √2, and a power of two.
    fn split_normal(self) -> (Self, i32);

    /// Applies `single` to an `f32`, and `otherwise` to an `f64`.
    #[inline(always)]
    fn if_single(
        self,
        single: impl FnOnce(f32) -> f32,
        otherwise: impl FnOnce(Self) -> Self,
    ) -> Self {
        match Self::DIGITS == 24 {
            true => Self::of(single(self.wide() as f32).into()),
            false => otherwise(self),
        }
    }
}

macro_rules! methods {
    ($float:ident, $signed:ident) => {
        const DIGITS: i32 = $float::MANTISSA_DIGITS as i32;
        const MAX_EXPONENT: i32 = $float::MAX_EXP - 1;

        always_inline! {
            fn of(value: f64) -> Self { value as Self }
            fn wide(self) -> f64 { self.into() }
            fn abs(self) -> Self { $float::abs(self) }
            fn copysign(self, sign: Self) -> Self { $float::copysign(self, sign) }
            fn max(self, other: Self) -> Self { $float::max(self, other) }
            fn min(self, other: Self) -> Self { $float::min(self, other) }
            fn is_nan(self) -> bool { $float::is_nan(self) }
            fn is_finite(self) -> bool { $float::is_finite(self) }
            fn is_sign_negative(self) -> bool { $float::is_sign_negative(self) }
            fn low_bits(self) -> i32 { self.to_bits() as i32 }
        }

        #[inline(always)]
        fn power_of_two(exponent: i32) -> Self {
            let biased = $signed::from(exponent.wrapping_add(Self::MAX_EXPONENT));
            Self::from_bits((biased << (<Self as Real>::DIGITS - 1)).cast_unsigned())
        }

        #[inline(always)]
        fn split_normal(self) -> (Self, i32) {
            let (bits, shift) = (self.to_bits().cast_signed(), <Self as Real>::DIGITS - 1);
            let least = core::$float::consts::FRAC_1_SQRT_2.to_bits().cast_signed();
            let exponent = bits.wrapping_sub(least) >> shift;
            let factor = bits.wrapping_sub(exponent << shift);
            (Self::from_bits(factor.cast_unsigned()), exponent as i32)
        }
    };
}

#[rustfmt::skip]
impl Real for f32 {
    const EXP: &[Self] = &[0.5, 0.16666573, 0.041666362, 0.008363776, 0.0013942166];
    const LN: &[Self] = &[
        0.33333325, -0.2500028, 0.20001881, -0.16643488, 0.14190228, -0.129434, 0.12798968, -0.08305527,
    ];
    const ATANH: &[Self] = &[0.40000015, 0.28561994, 0.23058467];
    const SIN: &[Self] = &[-0.16666657, 0.008332229, -0.00019519932];
    const COS: &[Self] = &[0.04166665, -0.001388737, 2.443648e-5];
    const ATAN: &[Self] = &[
        -0.33333325, 0.1999935, -0.14272633, 0.109952554, -0.08526863, 0.060031697, -0.033209432,
        0.011988304, -0.0020302318,
    ];

    const LN_2: [Self; 2] = [core::f32::consts::LN_2, -1.9046542e-9];
    const LOG2_E: [Self; 2] = [core::f32::consts::LOG2_E, 1.925963e-8];
    const LOG10_E: [Self; 2] = [core::f32::consts::LOG10_E, -1.010305e-8];
    const LOG10_2: [Self; 2] = [core::f32::consts::LOG10_2, -1.4320989e-8];
    const TWO_THIRDS: [Self; 2] = [2.0 / 3.0, -1.9868216e-8];
    const HALF_PI: [Self; 3] = [core::f32::consts::FRAC_PI_2, -4.371139e-8, -1.7151245e-15];

    methods!(f32, i32);
}

#[rustfmt::skip]
impl Real for f64 {
    const EXP: &[Self] = &[
        0.5000000000000001, 0.16666666666666674, 0.04166666666662063, 0.008333333333321294,
        0.0013888888918943089, 0.00019841269889351839, 2.4801518636247676e-5, 2.7557239244458533e-6,
        2.762134077623349e-7, 2.511120397630789e-8,
    ];
    const LN: &[Self] = &[
        0.33333333333333337, -0.24999999999998576, 0.1999999999999193, -0.16666666667366517,
        0.14285714288175536, -0.1249999990034277, 0.11111110795252868, -0.10000006299498804,
        0.09090929881843753, -0.08333127468458996, 0.07691546237351969, -0.07146442388549752,
        0.06682643037035575, -0.06220557913743803, 0.05694502659041885, -0.05580732986582821,
        0.06364430289698605, -0.061268056407199484, 0.028568207147011127,
    ];
    const ATANH: &[Self] = &[
        0.4, 0.2857142857142943, 0.2222222222161587, 0.18181818344303657, 0.1538459402514525,
        0.13334854971275759, 0.11704906808173754, 0.11736922214427781,
    ];
    const SIN: &[Self] = &[
        -0.16666666666666652, 0.00833333333332598, -0.0001984126983183449, 2.7557314187203663e-6,
        -2.505081080230693e-8, 1.5898706977473066e-10,
    ];
    const COS: &[Self] = &[
        0.04166666666666662, -0.001388888888887749, 2.480158729108161e-5, -2.755731469554395e-7,
        2.08757564252845e-9, -1.1360770705400076e-11,
    ];
    const ATAN: &[Self] = &[
        -0.3333333333333332, 0.19999999999991705, -0.14285714284825096, 0.11111111071110621,
        -0.09090908101766765, 0.07692292297561473, -0.06666503174296606, 0.05881103546059172,
        -0.05256027678287038, 0.047306807815639666, -0.04240718989802953, 0.037074069377075705,
        -0.030579677267770656, 0.022805064569369673, -0.014664733232608574, 0.007732327421980577,
        -0.003158345160320381, 0.0009271252170123578, -0.00017276373598676105, 1.5274868944763552e-5,
    ];

    const LN_2: [Self; 2] = [core::f64::consts::LN_2, 2.3190468138462996e-17];
    const LOG2_E: [Self; 2] = [core::f64::consts::LOG2_E, 2.0355273740931033e-17];
    const LOG10_E: [Self; 2] = [core::f64::consts::LOG10_E, 1.098319650216765e-17];
    const LOG10_2: [Self; 2] = [core::f64::consts::LOG10_2, -2.8037281277851704e-18];
    const TWO_THIRDS: [Self; 2] = [2.0 / 3.0, 3.700743415417188e-17];
    const HALF_PI: [Self; 3] =
        [core::f64::consts::FRAC_PI_2, 6.123233995736766e-17, -1.4973849048591698e-33];

    methods!(f64, i64);
}
