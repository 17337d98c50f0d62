//! Stands in for `compiler_builtins` on a GPU. The back ends expand wide arithmetic and memory
//! copies themselves, which leaves the comparison that `core` uses for slices, and the operations
//! that `ir::builtins` sends here.
#![feature(compiler_builtins)]
#![compiler_builtins]
#![no_std]

/// # Safety
/// Both pointers must be readable for `length` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn memcmp(left: *const u8, right: *const u8, length: usize) -> i32 {
    let mut index = 0;
    while index < length {
        // SAFETY: `index` is below `length`.
        let difference = unsafe { *left.add(index) as i32 - *right.add(index) as i32 };
        if difference != 0 {
            return difference;
        }
        index += 1;
    }
    0
}

/// Each function is exported under the name of the instruction that it replaces.
macro_rules! floats {
    ($($float:ident: $bits:ident, $llvm:literal;)*) => {$(const _: () = {
        const FRACTION_BITS: u32 = $float::MANTISSA_DIGITS - 1;
        const BIAS: u32 = $float::MAX_EXP as u32 - 1;
        /// The exponent that [`split`] gives where a significand counts ones.
        const WHOLE: u32 = BIAS + FRACTION_BITS - 1;

        /// The significand and exponent of `|value|`, in units of the least denormal.
        fn split(value: $float) -> ($bits, u32) {
            let bits = value.abs().to_bits();
            let exponent = (bits >> FRACTION_BITS).saturating_sub(1);
            (bits - (exponent << FRACTION_BITS), exponent as u32)
        }

        /// The least denormal times two to the `exponent`.
        fn unit(exponent: u32) -> $float {
            $float::from_bits(match exponent.checked_sub(FRACTION_BITS) {
                Some(excess) => (excess as $bits + 1) << FRACTION_BITS,
                None => 1 << exponent,
            })
        }

        /// Long division, a bit at a time, since a GPU has no integer divider. Nothing is rounded.
        #[unsafe(export_name = concat!("__gpuintrin_frem_", $llvm, "_", $llvm))]
        fn remainder(dividend: $float, divisor: $float) -> $float {
            if dividend.abs() < divisor.abs() {
                return dividend;
            }
            if !dividend.is_finite() || divisor.is_nan() || divisor == 0.0 {
                return $float::NAN;
            }
            let ((mut rest, high), (modulus, low)) = (split(dividend), split(divisor));
            // Lines a denormal up with the dividend, so that one subtraction a step is enough.
            let gap = modulus.leading_zeros() - ($bits::BITS - $float::MANTISSA_DIGITS);
            let reduce = |rest: $bits| rest.min(rest.wrapping_sub(modulus << gap));
            for _ in 0..high - low + gap {
                rest = reduce(rest) << 1;
            }
            ((reduce(rest) >> gap) as $float * unit(low)).copysign(dividend)
        }

        #[unsafe(export_name = concat!("__gpuintrin_uitofp_i128_", $llvm))]
        fn from_unsigned(value: u128) -> $float {
            let excess = 64 - ((value >> 64) as u64).leading_zeros();
            // The bits that are cut off matter only in that they break a tie.
            let is_inexact = value.trailing_zeros() < excess;
            ((value >> excess) as u64 | u64::from(is_inexact)) as $float * unit(WHOLE + excess)
        }

        #[unsafe(export_name = concat!("__gpuintrin_sitofp_i128_", $llvm))]
        fn from_signed(value: i128) -> $float {
            let magnitude = from_unsigned(value.unsigned_abs());
            if value < 0 { -magnitude } else { magnitude }
        }

        #[unsafe(export_name = concat!("__gpuintrin_fptoui_", $llvm, "_i128"))]
        fn to_unsigned(value: $float) -> u128 {
            let (significand, exponent) = split(value);
            match exponent.checked_sub(WHOLE) {
                _ if value.is_nan() || value < 1.0 => 0,
                None => (significand >> (WHOLE - exponent)).into(),
                Some(shift) if shift + FRACTION_BITS < 128 => u128::from(significand) << shift,
                Some(_) => u128::MAX,
            }
        }

        #[unsafe(export_name = concat!("__gpuintrin_fptosi_", $llvm, "_i128"))]
        fn to_signed(value: $float) -> i128 {
            let magnitude = to_unsigned(value.abs());
            match value < 0.0 {
                true => 0_i128.saturating_sub_unsigned(magnitude),
                false => 0_i128.saturating_add_unsigned(magnitude),
            }
        }
    };)*};
}

floats! {
    f32: u32, "float";
    f64: u64, "double";
}
