//! Conditional arithmetic in one instruction.
//!
//! LLVM would select the operand first, which adds an instruction to the chain of each step. Multiplying by a
//! weight of 0 or 1 does not, and has a shorter latency than a predicate. The explicit rounding
//! also stops a multiplication of the caller's from fusing into a sum.

use core::arch::asm;

use super::guards::as_plain_bits;
use crate::types::Format::*;
use crate::types::words::zip;
use crate::types::{Element, OpKind};

/// Runs `$template` with the result, `left`, `right` and `$last` as its operands 0 to 3.
macro_rules! compute {
    ($class:ident: $bits:ty, $left:expr, $right:expr, $last:expr, $($template:literal),+) => {{
        let result: $bits;
        // SAFETY: plain arithmetic.
        unsafe {
            asm!(
                $($template),+,
                out($class) result,
                in($class) $left.to_raw() as $bits,
                in($class) $right.to_raw() as $bits,
                in($class) $last as $bits,
                options(pure, nomem, nostack),
            );
        }
        Element::from_raw(result.into())
    }};
}

/// `left.combine(op, right)` if `condition` holds, else `left`.
#[inline(always)]
pub(super) fn combine_if<T: Element>(condition: bool, left: T, op: OpKind, right: T) -> T {
    as_plain_bits(match (op, T::FORMAT) {
        (OpKind::Add, F32) => compute!(
            reg32: u32, left, right, condition,
            "{{ .reg .pred p; setp.ne.u32 p, {3}, 0; mov.b32 {0}, {1};",
            "@p add.rn.f32 {0}, {1}, {2}; }}"
        ),
        (OpKind::Add, F64) => compute!(
            reg64: u64, left, right, condition,
            "{{ .reg .pred p; setp.ne.u64 p, {3}, 0; mov.b64 {0}, {1};",
            "@p add.rn.f64 {0}, {1}, {2}; }}"
        ),
        (OpKind::Add, U32 | I32) => {
            compute!(reg32: u32, left, right, condition, "mad.lo.u32 {0}, {2}, {3}, {1};")
        }
        (OpKind::Add, U64 | I64) => compute!(
            reg64: u64, left, right, condition,
            "{{ .reg .b32 low, high, weight, sum_low, sum_high;",
            "mov.b64 {{sum_low, sum_high}}, {1}; mov.b64 {{low, high}}, {2};",
            "cvt.u32.u64 weight, {3}; mul.lo.u32 low, low, weight;",
            "add.cc.u32 sum_low, sum_low, low; madc.lo.u32 sum_high, high, weight, sum_high;",
            "mov.b64 {0}, {{sum_low, sum_high}}; }}"
        ),
        (OpKind::Xor, _) => {
            let all = u32::from(condition).wrapping_neg();
            // ptxas fuses the last two, once the shift keeps it from making a select of them. A
            // `lop3` would crash it before a branch.
            let word = |left: u32, right: u32| -> u32 {
                compute!(
                    reg32: u32, left, right, all,
                    "{{ .reg .b32 taken; shr.s32 taken, {3}, 31;",
                    "and.b32 taken, taken, {2}; xor.b32 {0}, {1}, taken; }}"
                )
            };
            zip(left, right, word)
        }
        _ if condition => left.combine(op, right),
        _ => left,
    })
}

/// [`combine_if`] where `fetched` equals `own` unless `is_other`.
#[inline(always)]
pub(super) fn combine_unless_own<T: Element>(is_other: bool, own: T, op: OpKind, fetched: T) -> T {
    // A weight of 0 would turn an infinity into NaN. The smallest normal weight is lost in rounding instead.
    match (op, T::FORMAT) {
        (OpKind::Add, F32) => {
            let weight = if is_other { 1.0 } else { f32::MIN_POSITIVE };
            as_plain_bits(
                compute!(reg32: u32, own, fetched, weight.to_bits(), "fma.rn.f32 {0}, {2}, {3}, {1};"),
            )
        }
        (OpKind::Add, F64) => {
            let weight = if is_other { 1.0 } else { f64::MIN_POSITIVE };
            as_plain_bits(
                compute!(reg64: u64, own, fetched, weight.to_bits(), "fma.rn.f64 {0}, {2}, {3}, {1};"),
            )
        }
        _ => combine_if(is_other || op.is_idempotent(), own, op, fetched),
    }
}
