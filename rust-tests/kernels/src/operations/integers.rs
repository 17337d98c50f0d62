//! Integer arithmetic, and the casts from integers.

use super::{Operand, Table, table};

macro_rules! integer {
    ($kernel:ident, $type:ident, |$a:ident, $b:ident, $c:ident| $($own:expr,)*) => {
        table! {
            $kernel, Operand::Integer { bits: $type::BITS }, |[a, b, c]| {
                let ($a, $b, $c) = (a as $type, b as $type, c as $type);
                let amount = $b as u32;
                let top = |value: $type, bits| value >> $type::BITS.saturating_sub(bits);
            }
            $a.wrapping_add($b), $a.checked_add($b), $a.saturating_add($b), $a.overflowing_add($b),
            $a.wrapping_sub($b), $a.checked_sub($b), $a.saturating_sub($b), $a.overflowing_sub($b),
            $a.wrapping_mul($b), $a.checked_mul($b), $a.saturating_mul($b), $a.overflowing_mul($b),
            $a.wrapping_mul($b).wrapping_add($c),
            $a.checked_div($b), $a.checked_rem($b),
            $a.checked_div_euclid($b), $a.checked_rem_euclid($b),
            ($b != 0).then(|| $a.overflowing_div($b)), ($b != 0).then(|| $a.overflowing_rem($b)),
            ($b != 0).then(|| $a.saturating_div($b)),
            $a / 7, $a % 10, $a / 16,
            // Back ends use shorter instruction sequences for operands that they know to be narrow.
            top($a, 16).checked_div(top($b, 16)), top($a, 16).checked_rem(top($b, 16)),
            top($a, 24).checked_div(top($b, 24)), top($a, 24).checked_rem(top($b, 24)),
            top($a, 32).checked_div(top($b, 32)), top($a, 32).checked_rem(top($b, 32)),
            top($a, 24) / 3, top($a, 24) % 3, top($a, 24) as f32, top($a, 32) as f64,
            top($a, 24).wrapping_mul(top($b, 24)), top($a, 32).wrapping_mul(top($b, 32)),
            ($a.wrapping_add(1) as u128 <= 1).then(|| ($a << ($type::BITS - 1)) as i64),
            $a.wrapping_neg() as i64, $a.wrapping_neg() > 0, $a.wrapping_neg().max($b),
            $a.wrapping_neg() >> 1, $a.wrapping_neg() as f32, $a.wrapping_sub($b) as i64,
            $a.wrapping_neg().wrapping_mul($b), $a.wrapping_neg() < $b, (!$a) as i64, (!$a) as f32,
            $a.abs_diff($b) as f32, $a.wrapping_add($b) as f32, $a.wrapping_add($b).min($c),
            $a.min($b).min($c), $a.max($b).max($c), $a.wrapping_mul($b) as i64, ($a >> 1) as f32,
            $a.wrapping_neg(), $a.checked_neg(), $a.abs_diff($b), $a.midpoint($b),
            $a.overflowing_pow(amount % 8), $a.saturating_pow(amount % 8),
            $a.checked_ilog2(), $a.checked_ilog10(),
            $a & $b, $a | $b, $a ^ $b, !$a, $a & $b | !$a & $c,
            $a.overflowing_shl(amount), $a.checked_shl(amount), $a.unbounded_shl(amount),
            $a.overflowing_shr(amount), $a.checked_shr(amount), $a.unbounded_shr(amount),
            $a.rotate_left(amount), $a.rotate_right(amount), $a.rotate_left(5), $a >> 3 & 15,
            $a.count_ones(), $a.count_zeros(), $a.leading_zeros(), $a.trailing_zeros(),
            $a.leading_ones(), $a.trailing_ones(), $a.reverse_bits(), $a.swap_bytes(),
            $a == $b, $a < $b, $a <= $b, $a.cmp(&$b),
            $a.min($b), $a.max($b), $a.clamp($b.min($c), $b.max($c)), $a.clamp(3, 100),
            $a as u8, $a as u16, $a as u32, $a as u64, $a as u128,
            $a as i8, $a as i16, $a as i32, $a as i64, $a as i128, $a as f32, $a as f64,
            $($own,)*
        }
    };
}

macro_rules! integers {
    ($($unsigned_kernel:ident: $unsigned:ident, $signed_kernel:ident: $signed:ident;)*) => {
        pub(crate) const TABLES: &[Table] = &[$(
            integer! {
                $unsigned_kernel, $unsigned, |a, b, c|
                a.isqrt(), a.is_power_of_two(), a.checked_next_power_of_two(),
                (b != 0).then(|| a.div_ceil(b)), a.checked_next_multiple_of(b),
                a.overflowing_add_signed(b as $signed), a.saturating_add_signed(b as $signed),
                a.carrying_add(b, c & 1 == 1), a.borrowing_sub(b, c & 1 == 1),
                a.carrying_mul(b, c).0, a.carrying_mul(b, c).1,
            },
            integer! {
                $signed_kernel, $signed, |a, b, c|
                a.checked_isqrt(), a.signum(), a.saturating_neg(),
                a.overflowing_abs(), a.saturating_abs(), a.unsigned_abs(),
                a.wrapping_abs() < 0, a.wrapping_abs().max(b), a.unsigned_abs() as f32,
                a.unsigned_abs() as f64, a.unsigned_abs() >> 1, a.unsigned_abs() < b as $unsigned,
                a.unsigned_abs().checked_div(b as $unsigned), a.wrapping_abs() as f32,
                a.clamp(-128, 127), a.clamp(0, 127), a.wrapping_add(b).max(0), a.min(b).max(0),
                a.overflowing_add_unsigned(b as $unsigned), a.saturating_sub_unsigned(b as $unsigned),
            },
        )*];
    };
}

integers! {
    of_u8: u8, of_i8: i8;
    of_u16: u16, of_i16: i16;
    of_u32: u32, of_i32: i32;
    of_u64: u64, of_i64: i64;
    of_u128: u128, of_i128: i128;
}
