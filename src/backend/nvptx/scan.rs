//! Scans on the predicate of `shfl.up`, which says whether a lane has a source.
//!
//! The weights of `combine` make each step quicker, but a call that is not in a loop pays more for
//! working them out than it gains.

use core::arch::asm;

use super::guards::as_plain_bits;
use crate::types::Format::*;
use crate::types::{Element, Kind};

/// A sum or an exclusive or. The other operators need no predicate.
///
/// # Safety
/// The tile contract.
#[inline(always)]
pub(super) unsafe fn of_tiles<T: Element>(mut value: T, kind: Kind, width: u32) -> T {
    let segment = 32_u32.wrapping_sub(width) << 8;
    for height in 0..width.trailing_zeros() {
        // SAFETY: the caller owes the same.
        value = unsafe { step(value, kind, 1 << height, segment) };
    }
    as_plain_bits(value)
}

/// # Safety
/// The tile contract.
#[inline(always)]
unsafe fn step<T: Element>(value: T, kind: Kind, distance: u32, segment: u32) -> T {
    macro_rules! step {
        (32, $instruction:literal) => {
            step!(reg32: u32, $instruction, "{{ .reg .b32 below; .reg .pred exists;",
                "shfl.sync.up.b32 below|exists, {0}, {1}, {2}, -1;")
        };
        (64, $instruction:literal) => {
            step!(reg64: u64, $instruction,
                "{{ .reg .b32 low, high; .reg .b64 below; .reg .pred exists;",
                "mov.b64 {{low, high}}, {0}; shfl.sync.up.b32 low, low, {1}, {2}, -1;",
                "shfl.sync.up.b32 high|exists, high, {1}, {2}, -1; mov.b64 below, {{low, high}};")
        };
        ($class:ident: $bits:ty, $instruction:literal, $($fetch:literal),+) => {{
            let mut bits = value.to_raw() as $bits;
            // SAFETY: the caller owes the same.
            unsafe {
                asm!(
                    $($fetch),+,
                    concat!("@exists ", $instruction, " {0}, {0}, below; }}"),
                    inout($class) bits,
                    in(reg32) distance,
                    in(reg32) segment,
                    options(nomem, nostack),
                );
            }
            T::from_raw(bits.into())
        }};
    }
    match (kind == Kind::Add, T::FORMAT) {
        (true, U32 | I32) => step!(32, "add.u32"),
        (true, U64 | I64) => step!(64, "add.u64"),
        (true, F32) => step!(32, "add.rn.f32"),
        (true, F64) => step!(64, "add.rn.f64"),
        (false, U32 | I32 | F32) => step!(32, "xor.b32"),
        (false, U64 | I64 | F64) => step!(64, "xor.b64"),
    }
}
