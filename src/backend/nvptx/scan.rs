//! Scans of words on the predicate of `shfl.up`, which says whether a lane has a source.
//!
//! The weights of `combine` make each step quicker, but a call that is not in a loop pays more for
//! working them out than it gains. For wider values they are worth it.

use core::arch::asm;

use super::guards::{as_plain_bits, in_safe_code};
use crate::types::{Element, OpKind};

/// A sum or an exclusive or, of 32 bits. The other operators need no predicate.
///
/// # Safety
/// The tile contract.
#[inline(always)]
pub(super) unsafe fn of_tiles<T: Element>(value: T, op: OpKind, width: u32) -> T {
    let (mut word, segment) = (value.to_raw() as u32, 32_u32.wrapping_sub(width) << 8);
    for height in 0..width.trailing_zeros() {
        macro_rules! step {
            ($instruction:literal) => {
                asm!(
                    "{{ .reg .b32 below; .reg .pred exists;",
                    "shfl.sync.up.b32 below|exists, {0}, {1}, {2}, -1;",
                    concat!("@exists ", $instruction, " {0}, {0}, below; }}"),
                    inout(reg32) word,
                    in(reg32) 1_u32 << height,
                    in(reg32) in_safe_code(segment),
                    options(nomem, nostack),
                )
            };
        }
        // SAFETY: all lanes call, by the tile contract.
        unsafe {
            match (op == OpKind::Add, T::FORMAT.is_float()) {
                (true, true) => step!("add.rn.f32"),
                (true, false) => step!("add.u32"),
                (false, _) => step!("xor.b32"),
            }
        }
    }
    as_plain_bits(T::from_raw(word.into()))
}
