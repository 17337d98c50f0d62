//! Guards that keep ptxas from miscompiling the user's code around a call.

use core::arch::asm;

use super::llvm;
use crate::types::Element;

/// Returns the `result` of a `redux.sync` or a `match.sync` such that ptxas cannot find it unused.
///
/// Groups with different masks execute those instructions one after the other. When ptxas removes an unused
/// one, it keeps the divergence but drops the reconvergence, and the next shuffle misses its source.
#[inline(always)]
pub(super) fn in_use(mask: u32, result: u32) -> u32 {
    if !llvm::is_constant_mask(mask.into()) {
        // SAFETY: a mask names its caller, so the store is never made.
        unsafe {
            asm!(
                "{{ .reg .pred never; .reg .b64 null; setp.eq.u32 never, {0}, 0; mov.b64 null, 0;",
                "@never st.global.b32 [null], {1}; }}",
                in(reg32) mask,
                in(reg32) result,
                options(nomem, nostack),
            );
        }
    }
    result
}

/// The `result` of a `redux.sync`, after an instruction that changes nothing.
///
/// Before CUDA 12.5, if that result is to be the upper half of a pair of registers, sm_90 gets it in the lower.
#[inline(always)]
pub(super) fn in_own_register(result: u32) -> u32 {
    llvm::sad(result, 0, 0)
}

/// The last operand of a relative `shfl`, with the lane id in bits that the instruction ignores.
///
/// If all operands are the same in every lane, ptxas takes the result to be so too, and drops a later
/// shuffle of it. But a lane that has read an inactive one holds an undefined value, which it would then keep.
#[inline(always)]
pub(super) fn differing_by_lane(bounds: u32) -> u32 {
    bounds | llvm::laneid() << 16
}

/// [`differing_by_lane`] in a Rust kernel, where any shuffle may read an inactive lane, and the result may be an index
/// whose check ptxas must not make for one lane only.
#[inline(always)]
pub(super) fn in_safe_code(bounds: u32) -> u32 {
    match cfg!(gpuintrin_library) {
        true => bounds,
        false => differing_by_lane(bounds),
    }
}

/// A `constant` below 2²⁴ that LLVM cannot see, and so cannot use to make a `not`. ptxas folds it.
///
/// Before CUDA 13.4, ptxas loses a `not` where the caller's branch tells it the value of the operand.
/// A `lop3` does not help: ptxas crashes on one that decides a branch. Nor does inline assembly,
/// which LLVM would not move out of a loop.
#[inline(always)]
pub(super) fn hidden(constant: u32) -> u32 {
    llvm::mul24(constant, 1)
}

/// `value` in a register that no float instruction has written. Before CUDA 13.1, a store of the low
/// bits of one that has is assembled as a conversion to an integer.
#[inline(always)]
pub(super) fn as_plain_bits<T: Element>(value: T) -> T {
    match T::FORMAT.is_float() {
        true => copied(value),
        false => value,
    }
}

/// [`as_plain_bits`] of any number, since the user's 32-bit value may be the low half of an `f64`.
#[inline(always)]
pub(super) fn copied<T: Element>(value: T) -> T {
    let (wide, word): (u64, u32);
    // SAFETY: only copies a register.
    T::from_raw(unsafe {
        if const { T::FORMAT.bits() == 64 } {
            asm!("mov.b64 {}, {};", out(reg64) wide, in(reg64) value.to_raw(), options(pure, nomem, nostack));
            wide
        } else {
            asm!("mov.b32 {}, {};", out(reg32) word, in(reg32) value.to_raw() as u32, options(pure, nomem, nostack));
            word.into()
        }
    })
}
