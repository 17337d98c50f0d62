//! The functions of `f32` and `f64` that `std` has and `core` lacks.
//!
//! A kernel calls them as ordinary methods, with no import, because on a GPU this crate adds them to the floats. Import
//! [`Float`] for [`rsqrt`](Float::rsqrt), for generic code, or in a `no_std` build for a CPU.
//!
//! ```
//! use gpuintrin::{Buffer, cpu::Launch, grid, math::Float};
//!
//! gpuintrin::kernel! {
//!     pub fn bell(variance: f32, values: Buffer<f32>) {
//!         let (index, scale) = (grid::global_id().x, (core::f32::consts::TAU * variance).rsqrt());
//!         values.write(index, scale * (values.read(index).powi(2) / (-2.0 * variance)).exp());
//!     }
//! }
//!
//! let mut values = [0.0, 1.0];
//! let buffer = Buffer::new(&mut values);
//! Launch::new(1, 2).run(|| bell(1.0, buffer))?;
//! assert!((values[1] - 0.24197).abs() < 1e-5);
//! # Ok::<(), gpuintrin::cpu::Error>(())
//! ```
//!
//! # Accuracy
//! Each method states its greatest error in units in the last place (ulp) of the exact result. That holds in
//! both types, on every device, and for all arguments, denormal ones too. Zeros, infinities and NaNs are
//! treated as by `std`. Where the error is above 0.5, devices may differ in the last bits, and so may `std`'s
//! own method, which is the one that `x.exp()` calls on a CPU.
//!
//! # Speed
//! Rounding and `mul_add` are instructions. `sqrt`, `rsqrt` and the `f32` `exp`, `exp2` and `powf` build on
//! the hardware's, and on AMD so do the `f32` logarithms. The rest are polynomials, because the hardware's
//! forms have no bound on their relative error. Rust never fuses `a * b + c`: write `mul_add`.

use core::ops::{Add, Div, Mul, Neg, Sub};

use crate::algorithm::math;
use crate::backend::{Active, Exact};

mod sealed {
    pub trait Sealed {}
}

macro_rules! functions {
    ($(
        $(#[$doc:meta])*
        fn $name:ident($x:ident $(, $operand:ident: $type:ty)*) -> $result:ty = $value:expr;
    )*) => {
        /// `f32` or `f64`. See [the module](self).
        pub trait Float:
            sealed::Sealed
            + Copy
            + PartialOrd
            + From<f32>
            + Neg<Output = Self>
            + Add<Output = Self>
            + Sub<Output = Self>
            + Mul<Output = Self>
            + Div<Output = Self>
        {
            /// `1 / sqrt(self)`, within 2 ulp.
            #[must_use]
            fn rsqrt(self) -> Self;
            $(
                $(#[$doc])*
                #[must_use]
                fn $name(self $(, $operand: $type)*) -> $result;
            )*
        }
        functions!(f32: $($name($x $(, $operand: $type)*) -> $result = $value;)*);
        functions!(f64: $($name($x $(, $operand: $type)*) -> $result = $value;)*);
    };
    ($float:ident: $($name:ident($x:ident $(, $operand:ident: $type:ty)*) -> $result:ty = $value:expr;)*) => {
        impl sealed::Sealed for $float {}

        impl Float for $float {
            #[inline(always)]
            fn rsqrt(self) -> Self {
                math::rsqrt::<Active, _>(self)
            }
            $(
                #[inline(always)]
                fn $name(self $(, $operand: $type)*) -> $result {
                    let $x = self;
                    $value
                }
            )*
        }

        // Inherent methods, as in `std`, so that a kernel which compiles for a CPU test also compiles for a GPU.
        #[cfg(gpu)]
        #[allow(missing_docs)]
        impl $float {$(
            #[rustc_allow_incoherent_impl]
            #[inline(always)]
            #[must_use]
            pub fn $name(self $(, $operand: $type)*) -> $result {
                Float::$name(self $(, $operand)*)
            }
        )*}
    };
}

functions! {
    /// The greatest integer that is not above `self`.
    fn floor(x) -> Self = x.downward();
    /// The least integer that is not below `self`.
    fn ceil(x) -> Self = x.upward();
    /// The integer part.
    fn trunc(x) -> Self = x.toward_zero();
    /// `self - self.trunc()`.
    fn fract(x) -> Self = x - x.toward_zero();
    /// The nearest integer, with ties rounded away from zero.
    fn round(x) -> Self = math::round(x);
    /// The nearest integer, with ties rounded to even. It is faster than [`round`](Self::round).
    fn round_ties_even(x) -> Self = x.nearest_even();
    /// The quotient that goes with [`rem_euclid`](Self::rem_euclid), as `std` computes it.
    fn div_euclid(x, divisor: Self) -> Self = math::div_euclid(x, divisor);
    /// The remainder that is not negative, as `std` computes it.
    fn rem_euclid(x, divisor: Self) -> Self = math::rem_euclid(x, divisor);

    /// `self * factor + addend`, within 0.5 ulp.
    fn mul_add(x, factor: Self, addend: Self) -> Self = x.fma(factor, addend);
    /// The square root, within 0.5 ulp.
    fn sqrt(x) -> Self = x.square_root();
    /// The cube root, within 1 ulp.
    fn cbrt(x) -> Self = math::cbrt::<Active, _>(x);
    /// `sqrt(self² + other²)`, within 2 ulp.
    fn hypot(x, other: Self) -> Self = math::hypot(x, other);
    /// A power by repeated squaring, as in `std`. The error grows with `exponent`.
    fn powi(x, exponent: i32) -> Self = math::powi(x, exponent);
    /// A power, within 4 ulp.
    fn powf(x, exponent: Self) -> Self = math::powf::<Active, _>(x, exponent);

    /// e to the `self`, within 3 ulp.
    fn exp(x) -> Self = math::exp::<Active, _>(x);
    /// 2 to the `self`, within 3 ulp.
    fn exp2(x) -> Self = math::exp2::<Active, _>(x);
    /// `exp(self) - 1`, within 3 ulp.
    fn exp_m1(x) -> Self = math::exp_m1(x);
    /// The natural logarithm, within 3 ulp.
    fn ln(x) -> Self = math::ln::<Active, _>(x);
    /// The logarithm to base 2, within 3 ulp.
    fn log2(x) -> Self = math::log2::<Active, _>(x);
    /// The logarithm to base 10, within 4 ulp.
    fn log10(x) -> Self = math::log10::<Active, _>(x);
    /// The logarithm to `base`, within 6 ulp.
    fn log(x, base: Self) -> Self = math::log2::<Active, _>(x) / math::log2::<Active, _>(base);
    /// `ln(1 + self)`, within 2 ulp.
    fn ln_1p(x) -> Self = math::ln_1p(x);

    /// The sine, within 3 ulp.
    fn sin(x) -> Self = math::sin_cos(x).0;
    /// The cosine, within 3 ulp.
    fn cos(x) -> Self = math::sin_cos(x).1;
    /// [`sin`](Self::sin) and [`cos`](Self::cos), for the price of one.
    fn sin_cos(x) -> (Self, Self) = math::sin_cos(x);
    /// The tangent, within 5 ulp.
    fn tan(x) -> Self = math::tan(x);
    /// The inverse sine, within 3 ulp.
    fn asin(x) -> Self = math::asin(x);
    /// The inverse cosine, within 3 ulp.
    fn acos(x) -> Self = math::acos(x);
    /// The inverse tangent, within 2 ulp.
    fn atan(x) -> Self = math::atan2(x, 1.0);
    /// The angle of the point (`x`, `self`), within 3 ulp.
    fn atan2(y, x: Self) -> Self = math::atan2(y, x);

    /// The hyperbolic sine, within 3 ulp.
    fn sinh(x) -> Self = math::sinh(x);
    /// The hyperbolic cosine, within 2 ulp.
    fn cosh(x) -> Self = math::cosh(x);
    /// The hyperbolic tangent, within 3 ulp.
    fn tanh(x) -> Self = math::tanh(x);
    /// The inverse hyperbolic sine, within 3 ulp.
    fn asinh(x) -> Self = math::asinh(x);
    /// The inverse hyperbolic cosine, within 3 ulp.
    fn acosh(x) -> Self = math::acosh(x);
    /// The inverse hyperbolic tangent, within 3 ulp.
    fn atanh(x) -> Self = math::atanh(x);
}
