//! Scalar integer instructions. A `bool` is SCC.

use super::bits::{
    bitwise, found, leading_sign_bits, signed_field, signed_high_product, unsigned_field,
    unsigned_high_product,
};
use super::function::{Function, op};
use crate::wave::low_bits;

/// `name` is a mnemonic without its `s_`.
pub fn lookup(name: &str) -> Option<Function> {
    plain(name).or_else(|| flagging_nonzero(name).map(Function::flag_nonzero))
}

fn plain(name: &str) -> Option<Function> {
    Some(match name {
        "mov_b32" | "movrels_b32" | "movreld_b32" => op(|a: u32| a),
        "mov_b64" | "movrels_b64" | "movreld_b64" => op(|a: u64| a),
        "movk_i32" => op(|k: i16| i32::from(k)),
        "cmov_b32" | "cselect_b32" => op(|a: u32, b: u32, scc: bool| if scc { a } else { b }),
        "cmov_b64" | "cselect_b64" => op(|a: u64, b: u64, scc: bool| if scc { a } else { b }),
        "cmovk_i32" => op(|k: i16, old: i32, scc: bool| if scc { k.into() } else { old }),
        "add_u32" | "add_co_u32" => op(u32::overflowing_add),
        "sub_u32" | "sub_co_u32" => op(u32::overflowing_sub),
        "add_i32" | "add_co_i32" => op(i32::overflowing_add),
        "sub_i32" | "sub_co_i32" => op(i32::overflowing_sub),
        "addc_u32" | "add_co_ci_u32" => op(u32::carrying_add),
        "subb_u32" | "sub_co_ci_u32" => op(u32::borrowing_sub),
        "addk_i32" | "addk_co_i32" => op(|k: i16, old: i32| old.overflowing_add(k.into())),
        "add_nc_u64" => op(u64::wrapping_add),
        "sub_nc_u64" => op(u64::wrapping_sub),
        "lshl1_add_u32" => shift_add(1),
        "lshl2_add_u32" => shift_add(2),
        "lshl3_add_u32" => shift_add(3),
        "lshl4_add_u32" => shift_add(4),
        "mul_i32" => op(u32::wrapping_mul),
        "mulk_i32" => op(|k: i16, old: i32| old.wrapping_mul(k.into())),
        "mul_u64" => op(u64::wrapping_mul),
        "mul_hi_u32" => op(unsigned_high_product),
        "mul_hi_i32" => op(signed_high_product),
        "min_u32" => op(|a: u32, b: u32| (a.min(b), a < b)),
        "min_i32" => op(|a: i32, b: i32| (a.min(b), a < b)),
        "max_u32" => op(|a: u32, b: u32| (a.max(b), a > b)),
        "max_i32" => op(|a: i32, b: i32| (a.max(b), a > b)),
        "sext_i32_i8" => op(|a: u32| i32::from(a as i8)),
        "sext_i32_i16" => op(|a: u32| i32::from(a as i16)),
        "brev_b32" => op(u32::reverse_bits),
        "brev_b64" => op(u64::reverse_bits),
        "ff0_i32_b32" => op(|a: u32| found(a.trailing_ones(), 32)),
        "ff0_i32_b64" => op(|a: u64| found(a.trailing_ones(), 64)),
        "ff1_i32_b32" | "ctz_i32_b32" => op(|a: u32| found(a.trailing_zeros(), 32)),
        "ff1_i32_b64" | "ctz_i32_b64" => op(|a: u64| found(a.trailing_zeros(), 64)),
        "flbit_i32_b32" | "clz_i32_u32" => op(|a: u32| found(a.leading_zeros(), 32)),
        "flbit_i32_b64" | "clz_i32_u64" => op(|a: u64| found(a.leading_zeros(), 64)),
        "flbit_i32" | "cls_i32" => op(leading_sign_bits),
        "flbit_i32_i64" | "cls_i32_i64" => op(|a: i64| found((a ^ a >> 63).leading_zeros(), 64)),
        "bitset0_b32" => op(|bit: u32, old: u32| old & !(1 << (bit & 31))),
        "bitset0_b64" => op(|bit: u32, old: u64| old & !(1 << (bit & 63))),
        "bitset1_b32" => op(|bit: u32, old: u32| old | 1 << (bit & 31)),
        "bitset1_b64" => op(|bit: u32, old: u64| old | 1 << (bit & 63)),
        "bitcmp0_b32" => op(|a: u32, bit: u32| a.wrapping_shr(bit) & 1 == 0),
        "bitcmp0_b64" => op(|a: u64, bit: u32| a.wrapping_shr(bit) & 1 == 0),
        "bitcmp1_b32" => op(|a: u32, bit: u32| a.wrapping_shr(bit) & 1 == 1),
        "bitcmp1_b64" => op(|a: u64, bit: u32| a.wrapping_shr(bit) & 1 == 1),
        "bfm_b32" => {
            op(|width: u32, offset: u32| (low_bits(width & 31) as u32).wrapping_shl(offset))
        }
        "bfm_b64" => op(|width: u32, offset: u32| low_bits(width & 63).wrapping_shl(offset)),
        "pack_ll_b32_b16" => op(|a: u32, b: u32| a & 0xffff | b << 16),
        "pack_lh_b32_b16" => op(|a: u32, b: u32| a & 0xffff | b & !0xffff),
        "pack_hl_b32_b16" => op(|a: u32, b: u32| a >> 16 | b << 16),
        "pack_hh_b32_b16" => op(|a: u32, b: u32| a >> 16 | b & !0xffff),
        _ => return None,
    })
}

fn flagging_nonzero(name: &str) -> Option<Function> {
    Some(match name {
        "not_b32" => op(|a: u32| !a),
        "not_b64" => op(|a: u64| !a),
        "abs_i32" => op(i32::wrapping_abs),
        "absdiff_i32" => op(|a: i32, b: i32| a.wrapping_sub(b).wrapping_abs()),
        "lshl_b32" => op(u32::wrapping_shl),
        "lshl_b64" => op(u64::wrapping_shl),
        "lshr_b32" => op(u32::wrapping_shr),
        "lshr_b64" => op(u64::wrapping_shr),
        "ashr_i32" => op(i32::wrapping_shr),
        "ashr_i64" => op(i64::wrapping_shr),
        "bcnt0_i32_b32" => op(u32::count_zeros),
        "bcnt0_i32_b64" => op(u64::count_zeros),
        "bcnt1_i32_b32" => op(u32::count_ones),
        "bcnt1_i32_b64" => op(u64::count_ones),
        "bfe_u32" => op(|a: u32, b: u32| unsigned_field(a.into(), b & 31, b >> 16 & 127) as u32),
        "bfe_i32" => op(|a: i32, b: u32| signed_field(a.into(), b & 31, b >> 16 & 127) as i32),
        "bfe_u64" => op(|a: u64, b: u32| unsigned_field(a, b & 63, b >> 16 & 127)),
        "bfe_i64" => op(|a: i64, b: u32| signed_field(a, b & 63, b >> 16 & 127)),
        _ => {
            let (operation, width) = name.rsplit_once('_')?;
            match (bitwise(operation)?, width) {
                (combine, "b32") => op(move |a: u32, b: u32| combine(a.into(), b.into()) as u32),
                (combine, "b64") => op(combine),
                _ => return None,
            }
        }
    })
}

fn shift_add(shift: u32) -> Function {
    op(move |a: u32, b: u32| {
        let sum = (u64::from(a) << shift) + u64::from(b);
        (sum as u32, sum >> 32 != 0)
    })
}
