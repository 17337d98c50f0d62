//! Vector integer instructions. A `bool` is the lane's bit of a mask.

use super::bits::{
    found, leading_sign_bits, signed_field, signed_high_product, unsigned_field,
    unsigned_high_product,
};
use super::function::{Function, Lane, Value, op};
use crate::wave::low_bits;

/// `name` is a mnemonic without its `v_`.
pub fn lookup(name: &str) -> Option<Function> {
    arithmetic(name).or_else(|| logic(name).or_else(|| ordering(name)))
}

fn arithmetic(name: &str) -> Option<Function> {
    Some(match name {
        "add_u32" | "add_nc_u32" | "add_i32" | "add_nc_i32" => op(u32::wrapping_add),
        "sub_u32" | "sub_nc_u32" | "sub_i32" | "sub_nc_i32" => op(u32::wrapping_sub),
        "subrev_u32" | "subrev_nc_u32" => op(|a: u32, b: u32| b.wrapping_sub(a)),
        "add_u16" | "add_nc_u16" | "add_i16" | "add_nc_i16" => op(u16::wrapping_add),
        "sub_u16" | "sub_nc_u16" | "sub_i16" | "sub_nc_i16" => op(u16::wrapping_sub),
        "subrev_u16" => op(|a: u16, b: u16| b.wrapping_sub(a)),
        "add_co_u32" => op(u32::overflowing_add),
        "sub_co_u32" => op(u32::overflowing_sub),
        "subrev_co_u32" => op(|a: u32, b: u32| b.overflowing_sub(a)),
        "addc_co_u32" | "add_co_ci_u32" => op(u32::carrying_add),
        "subb_co_u32" | "sub_co_ci_u32" => op(u32::borrowing_sub),
        "subbrev_co_u32" | "subrev_co_ci_u32" => {
            op(|a: u32, b: u32, borrow: bool| b.borrowing_sub(a, borrow))
        }
        "add3_u32" => op(|a: u32, b: u32, c: u32| a.wrapping_add(b).wrapping_add(c)),
        "xad_u32" => op(|a: u32, b: u32, c: u32| (a ^ b).wrapping_add(c)),
        "sad_u32" => op(|a: u32, b: u32, c: u32| a.abs_diff(b).wrapping_add(c)),
        "add_lshl_u32" => op(|a: u32, b: u32, c: u32| a.wrapping_add(b).wrapping_shl(c)),
        "lshl_add_u32" => op(|a: u32, b: u32, c: u32| a.wrapping_shl(b).wrapping_add(c)),
        "lshl_add_u64" => op(|a: u64, b: u32, c: u64| (a << (b & 7)).wrapping_add(c)),
        "mul_lo_u16" => op(u16::wrapping_mul),
        "mul_lo_u32" => op(u32::wrapping_mul),
        "mul_hi_u32" => op(unsigned_high_product),
        "mul_hi_i32" => op(signed_high_product),
        "mul_u32_u24" => op(|a: u32, b: u32| product_u24(a, b) as u32),
        "mul_i32_i24" => op(|a: i32, b: i32| product_i24(a, b) as i32),
        "mul_hi_u32_u24" => op(|a: u32, b: u32| (product_u24(a, b) >> 32) as u32),
        "mul_hi_i32_i24" => op(|a: i32, b: i32| (product_i24(a, b) >> 32) as i32),
        "mad_u32_u24" => op(|a: u32, b: u32, c: u32| c.wrapping_add(product_u24(a, b) as u32)),
        "mad_i32_i24" => op(|a: i32, b: i32, c: i32| c.wrapping_add(product_i24(a, b) as i32)),
        "mad_u16" | "mad_i16" | "mad_legacy_u16" | "mad_legacy_i16" => {
            op(|a: u16, b: u16, c: u16| a.wrapping_mul(b).wrapping_add(c))
        }
        "mad_u32_u16" => op(|a: u16, b: u16, c: u32| c.wrapping_add(u32::from(a) * u32::from(b))),
        "mad_i32_i16" => op(|a: i16, b: i16, c: i32| c.wrapping_add(i32::from(a) * i32::from(b))),
        "mad_u64_u32" | "mad_co_u64_u32" => {
            op(|a: u32, b: u32, c: u64| c.overflowing_add(u64::from(a) * u64::from(b)))
        }
        "mad_i64_i32" | "mad_co_i64_i32" => op(|a: i32, b: i32, c: i64| {
            let sum = i128::from(a) * i128::from(b) + i128::from(c);
            (sum as i64, sum < 0)
        }),
        "dot4_u32_u8" => op(|a: u32, b: u32, c: u32| {
            let pairs = a.to_le_bytes().into_iter().zip(b.to_le_bytes());
            c.wrapping_add(pairs.map(|(a, b)| u32::from(a) * u32::from(b)).sum())
        }),
        _ => return None,
    })
}

/// The saturating form of an integer instruction, which the `clamp` modifier selects.
pub fn saturating(name: &str) -> Option<Function> {
    Some(match name {
        "add_u32" | "add_nc_u32" => op(u32::saturating_add),
        "sub_u32" | "sub_nc_u32" => op(u32::saturating_sub),
        "subrev_u32" | "subrev_nc_u32" => op(|a: u32, b: u32| b.saturating_sub(a)),
        "add_i32" | "add_nc_i32" => op(i32::saturating_add),
        "sub_i32" | "sub_nc_i32" => op(i32::saturating_sub),
        "add_u16" | "add_nc_u16" => op(u16::saturating_add),
        "sub_u16" | "sub_nc_u16" => op(u16::saturating_sub),
        "subrev_u16" => op(|a: u16, b: u16| b.saturating_sub(a)),
        "add_i16" | "add_nc_i16" => op(i16::saturating_add),
        "sub_i16" | "sub_nc_i16" => op(i16::saturating_sub),
        _ => return None,
    })
}

fn logic(name: &str) -> Option<Function> {
    Some(match name {
        "mov_b16" => op(|a: u16| a),
        "mov_b32" | "movrels_b32" | "movreld_b32" | "movrelsd_b32" => op(|a: u32| a),
        "accvgpr_read_b32" | "accvgpr_write_b32" | "accvgpr_mov_b32" => op(|a: u32| a),
        "mov_b64" => op(|a: u64| a),
        "cndmask_b16" => op(|a: u16, b: u16, take_b: bool| if take_b { b } else { a }),
        "cndmask_b32" => op(|a: u32, b: u32, take_b: bool| if take_b { b } else { a }),
        "cvt_u32_u16" => op(|a: u16| u32::from(a)),
        "cvt_i32_i16" => op(|a: i16| i32::from(a)),
        "cvt_pk_u16_u32" => op(|a: u32, b: u32| a.min(0xffff) | b.min(0xffff) << 16),
        "not_b16" => op(|a: u16| !a),
        "and_b16" => op(|a: u16, b: u16| a & b),
        "or_b16" => op(|a: u16, b: u16| a | b),
        "xor_b16" => op(|a: u16, b: u16| a ^ b),
        "not_b32" => op(|a: u32| !a),
        "and_b32" => op(|a: u32, b: u32| a & b),
        "or_b32" => op(|a: u32, b: u32| a | b),
        "xor_b32" => op(|a: u32, b: u32| a ^ b),
        "xnor_b32" => op(|a: u32, b: u32| !(a ^ b)),
        "or3_b32" => op(|a: u32, b: u32, c: u32| a | b | c),
        "xor3_b32" => op(|a: u32, b: u32, c: u32| a ^ b ^ c),
        "and_or_b32" => op(|a: u32, b: u32, c: u32| a & b | c),
        "lshl_or_b32" => op(|a: u32, b: u32, c: u32| a.wrapping_shl(b) | c),
        "lshlrev_b16" => op(|n: u16, a: u16| a.wrapping_shl(n.into())),
        "lshrrev_b16" => op(|n: u16, a: u16| a.wrapping_shr(n.into())),
        "ashrrev_i16" => op(|n: u16, a: i16| a.wrapping_shr(n.into())),
        "lshlrev_b32" => op(|n: u32, a: u32| a.wrapping_shl(n)),
        "lshrrev_b32" => op(|n: u32, a: u32| a.wrapping_shr(n)),
        "ashrrev_i32" => op(|n: u32, a: i32| a.wrapping_shr(n)),
        "lshlrev_b64" => op(|n: u32, a: u64| a.wrapping_shl(n)),
        "lshrrev_b64" => op(|n: u32, a: u64| a.wrapping_shr(n)),
        "ashrrev_i64" => op(|n: u32, a: i64| a.wrapping_shr(n)),
        "alignbit_b32" => op(|a: u32, b: u32, n: u32| (join(a, b) >> (n & 31)) as u32),
        "alignbyte_b32" => op(|a: u32, b: u32, n: u32| (join(a, b) >> (8 * (n & 3))) as u32),
        "perm_b32" => op(permute_bytes),
        "bfe_u32" => op(|a: u32, b: u32, c: u32| unsigned_field(a.into(), b & 31, c & 31) as u32),
        "bfe_i32" => op(|a: i32, b: u32, c: u32| signed_field(a.into(), b & 31, c & 31) as i32),
        "bfi_b32" => op(|mask: u32, a: u32, b: u32| mask & a | !mask & b),
        "bfm_b32" => {
            op(|width: u32, offset: u32| (low_bits(width & 31) as u32).wrapping_shl(offset))
        }
        "bfrev_b32" => op(u32::reverse_bits),
        "bcnt_u32_b32" => op(|a: u32, b: u32| b.wrapping_add(a.count_ones())),
        "ffbl_b32" | "ctz_i32_b32" => op(|a: u32| found(a.trailing_zeros(), 32)),
        "ffbh_u32" | "clz_i32_u32" => op(|a: u32| found(a.leading_zeros(), 32)),
        "ffbh_i32" | "cls_i32" => op(leading_sign_bits),
        "mbcnt_lo_u32_b32" => op(|mask: u32, a: u32, Lane(lane)| count_below(mask, lane, a)),
        "mbcnt_hi_u32_b32" => {
            op(|mask: u32, a: u32, Lane(lane)| count_below(mask, lane.saturating_sub(32), a))
        }
        _ => return None,
    })
}

fn ordering(name: &str) -> Option<Function> {
    match name.split_once('_')? {
        (operation, "u16") => ordering_of::<u16>(operation),
        (operation, "i16") => ordering_of::<i16>(operation),
        (operation, "u32") => ordering_of::<u32>(operation),
        (operation, "i32") => ordering_of::<i32>(operation),
        _ => None,
    }
}

fn ordering_of<T: Value + Ord>(operation: &str) -> Option<Function> {
    Some(match operation {
        "min" => op(T::min),
        "max" => op(T::max),
        "min3" => op(|a: T, b: T, c: T| a.min(b).min(c)),
        "max3" => op(|a: T, b: T, c: T| a.max(b).max(c)),
        "med3" => op(|a: T, b: T, c: T| c.clamp(a.min(b), a.max(b))),
        "minmax" => op(|a: T, b: T, c: T| a.min(b).max(c)),
        "maxmin" => op(|a: T, b: T, c: T| a.max(b).min(c)),
        _ => return None,
    })
}

/// The instructions whose `bitop3` modifier is a truth table.
pub fn truth_table(name: &str, table: u8) -> Option<Function> {
    let evaluate = move |a: u32, b: u32, c: u32| {
        let literal = |value: u32, set: u32| if set == 0 { !value } else { value };
        let rows = (0..8).filter(|row| table >> row & 1 != 0);
        rows.fold(0, |bits, row| {
            bits | literal(a, row & 4) & literal(b, row & 2) & literal(c, row & 1)
        })
    };
    match name {
        "bitop3_b32" => Some(op(evaluate)),
        "bitop3_b16" => Some(op(move |a: u16, b: u16, c: u16| {
            evaluate(a.into(), b.into(), c.into()) as u16
        })),
        _ => None,
    }
}

fn join(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

fn product_u24(a: u32, b: u32) -> u64 {
    u64::from(a & 0xff_ffff) * u64::from(b & 0xff_ffff)
}

fn product_i24(a: i32, b: i32) -> i64 {
    i64::from(a << 8 >> 8) * i64::from(b << 8 >> 8)
}

fn count_below(mask: u32, position: u32, addend: u32) -> u32 {
    addend.wrapping_add((u64::from(mask) & low_bits(position)).count_ones())
}

fn permute_bytes(high: u32, low: u32, selectors: u32) -> u32 {
    let bytes = join(high, low).to_le_bytes();
    let select = |selector: u8| match usize::from(selector) {
        index @ 0..8 => bytes[index],
        sign @ 8..12 => (bytes[2 * (sign - 8) + 1] as i8 >> 7) as u8,
        12 => 0,
        _ => 0xff,
    };
    u32::from_le_bytes(selectors.to_le_bytes().map(select))
}
