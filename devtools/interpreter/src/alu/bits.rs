//! Bit operations that scalar and vector instructions share.

use crate::wave::low_bits;

/// The two-input logic operations, by the name they have in scalar mnemonics.
pub fn bitwise(name: &str) -> Option<fn(u64, u64) -> u64> {
    Some(match name {
        "and" => |a, b| a & b,
        "or" => |a, b| a | b,
        "xor" => |a, b| a ^ b,
        "nand" => |a, b| !(a & b),
        "nor" => |a, b| !(a | b),
        "xnor" => |a, b| !(a ^ b),
        "andn1" | "and_not0" => |a, b| !a & b,
        "andn2" | "and_not1" => |a, b| a & !b,
        "orn1" | "or_not0" => |a, b| !a | b,
        "orn2" | "or_not1" => |a, b| a | !b,
        _ => return None,
    })
}

/// The result of a bit search, which is all ones if no bit was found.
pub fn found(count: u32, width: u32) -> u32 {
    if count == width { u32::MAX } else { count }
}

pub fn leading_sign_bits(value: i32) -> u32 {
    found((value ^ value >> 31).leading_zeros(), 32)
}

pub fn unsigned_field(value: u64, offset: u32, width: u32) -> u64 {
    value >> offset & low_bits(width)
}

pub fn signed_field(value: i64, offset: u32, width: u32) -> i64 {
    let spare = 64 - width.min(64);
    (value >> offset).unbounded_shl(spare).unbounded_shr(spare)
}

pub fn unsigned_high_product(a: u32, b: u32) -> u32 {
    ((u64::from(a) * u64::from(b)) >> 32) as u32
}

pub fn signed_high_product(a: i32, b: i32) -> i32 {
    ((i64::from(a) * i64::from(b)) >> 32) as i32
}
