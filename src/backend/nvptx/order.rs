//! The steps of a sorting network, spread over two pipelines.
//!
//! Minima, maxima and selects all run on the integer pipeline, which takes a warp only in every second cycle. So some
//! of the work is written as multiplications by 1 and -1, for the multiplier, which would otherwise be idle.

use core::arch::asm;

/// A 1 that ptxas cannot fold.
#[inline(always)]
pub(super) fn one() -> u32 {
    let size: u32;
    // SAFETY: only reads a register.
    unsafe {
        asm!("mov.u32 {}, %dynamic_smem_size;", out(reg32) size, options(pure, nomem, nostack))
    };
    (size >> 31) + 1
}

/// Half of the exchanges, at any distance, get the greater word as `a + b - least`.
#[inline(always)]
pub(super) fn both(one: u32, a: u32, b: u32, index: u32) -> (u32, u32) {
    let (least, mut rest) = (a.min(b), a);
    // SAFETY: plain arithmetic.
    unsafe {
        asm!(
            "mad.lo.u32 {0}, {0}, {3}, {1}; mad.lo.u32 {0}, {2}, {4}, {0};",
            inout(reg32) rest,
            in(reg32) b,
            in(reg32) least,
            in(reg32) one,
            in(reg32) one.wrapping_neg(),
            options(pure, nomem, nostack),
        );
    }
    (
        least,
        if index.count_ones().is_multiple_of(2) {
            rest
        } else {
            a.max(b)
        },
    )
}

/// One comparison, and a predicated move on the multiplier.
#[inline(always)]
pub(super) fn keep(one: u32, mut own: u32, other: u32, is_upper: bool) -> u32 {
    // SAFETY: plain arithmetic.
    unsafe {
        asm!(
            "{{ .reg .pred upper, takes; setp.ne.u32 upper, {2}, 0; setp.gt.xor.u32 takes, {0}, {1}, upper;",
            "@takes mul.lo.u32 {0}, {1}, {3}; }}",
            inout(reg32) own,
            in(reg32) other,
            in(reg32) u32::from(is_upper),
            in(reg32) one,
            options(pure, nomem, nostack),
        );
    }
    own
}

/// As assembly, the comparison is false for a NaN even under fast math.
#[inline(always)]
pub(super) fn mark_if_at_least(mut marks: u32, bit: u32, x: f32, bound: f32) -> u32 {
    // SAFETY: plain arithmetic.
    unsafe {
        asm!(
            "{{ .reg .pred reaches; setp.ge.f32 reaches, {2}, {3}; @reaches add.u32 {0}, {0}, {1}; }}",
            inout(reg32) marks,
            in(reg32) bit,
            in(reg32) x.to_bits(),
            in(reg32) bound.to_bits(),
            options(pure, nomem, nostack),
        );
    }
    marks
}
